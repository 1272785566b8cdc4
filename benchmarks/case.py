"""Whole commands and the window on a case of some size, timed as a user waits for them.

Up to 5,000 crops are really indexed. A larger case is indexed with simulated features in place of the model's.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measuring import timed
from benchmarks.simulated import simulate
from faim_core import Features
from faim_core.case.case import Case
from faim_core.case.indexing import index
from faim_core.case.searching import Searcher
from resources import SAMPLE_GALLERY, STARTER_MODEL

REALLY_UP_TO = 5000


def write_crops(folder: Path, count: int, first: int = 0) -> list[Path]:
    """Bytes after a JPEG's end make it another file with the same picture."""
    samples = [path.read_bytes() for path in sorted(SAMPLE_GALLERY.rglob("*.jpg"))]
    paths = [folder / f"cam{number % 12}" / f"{number:07d}.jpg" for number in range(count)]
    for number, path in enumerate(paths):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(samples[number % len(samples)] + (first + number).to_bytes(4))
    return paths


def index_simulated(case: Case, crops: Path, count: int) -> None:
    features, done = simulate(count)[0], 0

    def describe(pixels: list[object]) -> Features:
        nonlocal done
        done += len(pixels)
        return features[done - len(pixels) : done]

    vars(case)["embedder"] = describe
    index(case, [crops])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("crops", type=int)
    count = parser.parse_args().crops

    def command(name: str, *arguments: object) -> None:
        line = [sys.executable, "-m", "app", *map(str, arguments)]
        print(
            f"{name}: {timed(lambda: subprocess.run(line, check=True, stdout=subprocess.DEVNULL))[0]:.2f} s", flush=True
        )

    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        crops, case = root / "crops", Case.create(root / "case", "A benchmark", STARTER_MODEL)
        paths = write_crops(crops, count)
        Searcher(case).warm_up()  # a new installation compiles the matcher once
        if count <= REALLY_UP_TO:
            command("index", "index", case.folder, crops)
        else:
            index_simulated(case, crops, count)
        size = sum(path.stat().st_size for path in case.folder.rglob("*") if path != case.model.path)
        print(f"size without the model: {size / count / 1000:.1f} KB a crop")
        command("index, nothing changed", "index", case.folder, crops)
        command("status", "status", case.folder)
        command("search with a gallery crop", "search", case.folder, paths[0])
        command("search with another image", "search", case.folder, min(SAMPLE_GALLERY.rglob("*.jpg")))
        seconds, _ = timed(lambda: subprocess.run([sys.executable, "-c", "import torch"], check=True))
        print(f"import torch: {seconds:.2f} s", flush=True)
        write_crops(root / "more", 2000, first=count)
        home = {name: str(root) for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME")}
        line = [sys.executable, "-m", "benchmarks.window", str(case.folder), str(root / "more"), str(time.time())]
        subprocess.run(line, check=True, env=os.environ | home)
        command("report", "report", case.folder, root / "report.pdf")
        command("verify", "verify", case.folder)
        command("erase one crop", "erase", case.folder, paths[1], "--reason", "A benchmark", "--yes")


if __name__ == "__main__":
    main()
