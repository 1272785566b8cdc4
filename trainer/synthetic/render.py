"""Write a data set of rendered people in the VC-Clothes layout, with a truth.csv beside it.

The seed sets the cameras; the seed and a person's number set everything about that person.
"""

from __future__ import annotations

import csv
import multiprocessing
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

import cv2
from numpy.random import Generator, default_rng
from tqdm import tqdm

from trainer.synthetic.body import Person, another_day, make_person
from trainer.synthetic.cameras import Camera, plain_cameras, varied_cameras
from trainer.synthetic.clothes import dress, dress_from
from trainer.synthetic.mesh import Mesh
from trainer.synthetic.photograph import photograph
from trainer.synthetic.wardrobe import everyday_wardrobes

COLUMNS = ["path", "yaw", "pixel_height", "face_visible", "occluded", "sex", "skin_tone"]
VARIED_OUTFITS = 8
UNIFORMS = 24
PASSERS = 16


@cache
def passer_by(seed: int, number: int) -> tuple[Person, Mesh]:
    rng = default_rng([seed, 3, number])
    person = make_person(rng, varied=True)
    return person, dress(rng, person, varied=True)


@dataclass(frozen=True)
class Crowd:
    """Styles other than "plain" are for training: people's hair and glasses can change.

    Some "varied" people share a uniform. "everyday" people often change only a part of their outfit.
    """

    out: Path
    seed: int
    split: str
    per_outfit: int
    style: str

    @property
    def varied(self) -> bool:
        return self.style != "plain"

    def outfits(self, rng: Generator, person: Person) -> Iterator[tuple[Mesh, tuple[Person, Mesh], list[int]]]:
        """Each outfit, with someone who may walk past and the cameras that see it."""
        if self.style == "everyday":
            for wardrobe in islice(everyday_wardrobes(rng), VARIED_OUTFITS):
                outfit = dress_from(wardrobe, another_day(rng, person), varied=True)
                stranger = passer_by(self.seed, int(rng.integers(PASSERS)))
                yield outfit, stranger, rng.permutation(len(self.cameras))[: self.per_outfit].tolist()
        elif self.varied:
            for uniform in rng.permutation(UNIFORMS)[:VARIED_OUTFITS]:
                tailor = default_rng([self.seed, 4, uniform]) if rng.random() < 0.12 else rng
                outfit = dress(tailor, another_day(rng, person), varied=True)
                stranger = passer_by(self.seed, int(rng.integers(PASSERS)))
                yield outfit, stranger, rng.permutation(len(self.cameras))[: self.per_outfit].tolist()
        else:
            passer = make_person(rng, varied=False)
            stranger = (passer, dress(rng, passer, varied=False))
            for _ in range(rng.integers(2, 6)):
                outfit = dress(rng, person, varied=False)
                yield outfit, stranger, rng.permutation(len(self.cameras))[: rng.integers(2, 5)].tolist()

    @property
    def cameras(self) -> list[Camera]:
        return varied_cameras(self.seed) if self.varied else plain_cameras(self.seed)

    def write_person(self, number: int) -> list[list[object]]:
        """Write one person's crops and return their rows of truth.csv."""
        cv2.setNumThreads(1)
        rng = default_rng([self.seed, 1, number])
        person = make_person(rng, self.varied)
        rows: list[list[object]] = []
        for outfit_number, (outfit, stranger, seen_by) in enumerate(self.outfits(rng, person), 1):
            for count in range(self.per_outfit):
                camera, yaw = seen_by[count % len(seen_by)], int(rng.integers(360))
                shot = photograph(rng, self.cameras[camera], person, outfit, yaw, stranger)
                folder = "train" if self.split == "train" else "query" if count == 0 else "gallery"
                path = f"{folder}/{number:04d}-{camera + 1:02d}-{outfit_number:02d}-{count + 1:02d}.jpg"
                (self.out / path).write_bytes(shot.jpeg)
                sex = "female" if person.female else "male"
                rows.append(
                    [path, yaw, shot.height, int(shot.face_visible), int(shot.occluded), sex, f"{person.tone:.2f}"]
                )
        return rows

    def write(self, numbers: range, jobs: int) -> int:
        """Render those people, and return how many crops that made. The images do not depend on `jobs`."""
        for folder in ["train"] if self.split == "train" else ["query", "gallery"]:
            (self.out / folder).mkdir(parents=True, exist_ok=True)
        with multiprocessing.get_context("spawn").Pool(jobs) as pool:
            people = tqdm(pool.imap(self.write_person, numbers), total=len(numbers), unit=" people", disable=None)
            rows = [row for person in people for row in person]
        self.add_truth(rows)
        return len(rows)

    def add_truth(self, rows: list[list[object]]) -> None:
        path = self.out / "truth.csv"
        earlier = list(csv.reader(path.read_text("utf-8").splitlines()))[1:] if path.exists() else []
        table: dict[str, Sequence[object]] = {row[0]: row for row in earlier}
        table |= {str(row[0]): row for row in rows}
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, lineterminator="\n").writerows([COLUMNS, *(table[key] for key in sorted(table))])
