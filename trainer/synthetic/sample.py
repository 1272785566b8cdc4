"""The sample gallery: a few people on three days, in other clothes each day, as a tracker would save them."""

from __future__ import annotations

from datetime import datetime, timedelta
from pathlib import Path

from numpy.random import default_rng

from trainer.synthetic.body import make_person
from trainer.synthetic.cameras import plain_cameras
from trainer.synthetic.clothes import dress
from trainer.synthetic.photograph import photograph
from trainer.synthetic.render import passer_by

FIRST_MORNING = datetime(2026, 3, 2, 8)
DAYS, CAMERAS, PASSES, FRAMES = 3, 6, 4, 2


def write_sample(out: Path, numbers: range, seed: int) -> int:
    """Write CAMERA/trackN/TIME-PERSON.jpg, with tracks numbered in time order, and return how many crops that made."""
    cameras = sorted(plain_cameras(seed), key=lambda camera: -camera.height)[:CAMERAS]  # the clearest ones
    passes = []
    for number in numbers:
        rng = default_rng([seed, 5, number])
        person = make_person(rng, varied=False)
        for day in range(DAYS):
            outfit, time = dress(rng, person, varied=False), FIRST_MORNING + timedelta(day, hours=rng.uniform(0, 8))
            for camera in rng.permutation(CAMERAS)[:PASSES]:
                time += timedelta(minutes=rng.uniform(1, 15))
                headings = rng.uniform(0, 360) + rng.normal(0, 25, FRAMES)
                shots = [photograph(rng, cameras[camera], person, outfit, yaw, passer_by(seed, 0)) for yaw in headings]
                passes.append((time, camera, number, shots))
    for track, (time, camera, number, shots) in enumerate(sorted(passes, key=lambda seen: seen[0]), 1):
        folder = out / f"cam{camera + 1}" / f"track{track:03d}"
        folder.mkdir(parents=True, exist_ok=True)
        for frame, shot in enumerate(shots):
            (folder / f"{time + timedelta(seconds=2 * frame):%Y%m%d-%H%M%S}-person{number:02d}.jpg").write_bytes(
                shot.jpeg
            )
    return len(passes) * FRAMES
