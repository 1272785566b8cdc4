"""How each known data set names its files."""

from __future__ import annotations

import csv
import logging
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from faim_core.errors import FaimError
from faim_core.intake.discovery import discover
from faim_core.intake.labels import folded, label
from faim_core.intake.listed_paths import Finder, is_from_elsewhere
from faim_core.intake.table import CAMERA_HEADINGS, PATH_HEADINGS, Table
from faim_core.text import printable

SPLITS = ("train", "query", "gallery")
MANIFEST_HEADINGS = {
    "path": PATH_HEADINGS,
    "person": "person person_id pid identity identity_id",
    "camera": CAMERA_HEADINGS,
    "split": "split subset set partition",
    "outfit": "outfit outfit_id clothes clothes_id cloth_id clothing",
}
log = logging.getLogger(__name__)


class Crop(NamedTuple):
    path: str  # relative to the data set's folder
    person: str
    camera: str
    outfit: str  # named per person; empty when unknown
    tracklet: str = ""  # where there is one, it stands in for the camera in scoring


Rows = Iterator[tuple[str, Crop]]  # each with its split


def by_names(folders: tuple[str, str, str], name: str, root: Path) -> Rows:
    """`folders` are in the order of SPLITS. `name` has groups for person, camera and perhaps outfit."""
    pattern = re.compile(name, re.IGNORECASE)
    for split, folder in zip(SPLITS, folders):
        for file in sorted(path.name for path in (root / folder).glob("*")):
            if match := pattern.fullmatch(file):
                yield (
                    split,
                    Crop(f"{folder}/{file}", match["person"], match["camera"], match.groupdict().get("outfit", "")),
                )


def prcc(root: Path) -> Rows:
    """Cameras A and B saw one outfit and C another. A is the gallery."""
    for path in sorted([*root.glob("rgb/train/*/[ABC]_*.jpg"), *root.glob("rgb/test/[ABC]/*/[!.]*.jpg")]):
        relative = path.relative_to(root)
        camera = path.name[0] if (training := relative.parts[1] == "train") else relative.parts[2]
        split = "train" if training else "gallery" if camera == "A" else "query"
        yield split, Crop(relative.as_posix(), path.parent.name, camera, "2" if camera == "C" else "1")


def deepchange(root: Path) -> Rows:
    """It has no outfit labels. For training the camera stands in for them, as in the paper."""
    for split, folder in zip(SPLITS, ("train-set", "test-set-query", "test-set-gallery")):
        for listing in [*root.glob(f"{folder}-bbox.txt"), *root.glob(f"{folder}/{folder}-bbox.txt")][:1]:
            for line, row in enumerate(csv.reader(listing.read_text("utf-8-sig").splitlines()), 1):
                if len(row) > 1 and (match := re.match(r"p(\d+)_c(\d+)_", row[0])):
                    yield split, Crop(f"{folder}/{row[0]}", match[1], match[2], match[2] * (split == "train"), row[1])
                elif row:
                    raise FaimError(f"{listing}, line {line}: expected a file's name and its tracklet. Correct it.")


def manifest(root: Path) -> Rows:
    path = root / "manifest.csv"
    if not path.exists():
        return
    table = Table(path, MANIFEST_HEADINGS, required=("path", "person", "camera", "split"))
    rows = dict(table.rows())
    if table.ignored:
        log.warning("Ignored these columns of %s: %s", path, printable(", ".join(table.ignored)))
    moved = moved_files(root, [row["path"] for row in rows.values()])
    cameras: dict[str, str] = {}  # each under its first spelling
    for line, row in rows.items():
        if (split := row["split"].lower()) not in SPLITS:
            raise FaimError(f"{path}, line {line}: the split is {row['split']}. Write train, query or gallery.")
        camera = cameras.setdefault(folded(label(row["camera"])), label(row["camera"]))
        file = moved.get(row["path"], row["path"].replace("\\", "/"))
        yield split, Crop(file, label(row["person"]), camera, label(row["outfit"]))


def moved_files(root: Path, listed: list[str]) -> dict[str, str]:
    """Where the files that were listed by their paths on another machine are in the data set's folder."""
    foreign = list(filter(is_from_elsewhere, listed))
    if not foreign:
        return {}
    folder = root.resolve()
    found = Finder((file.path for file in discover(folder)), [str(folder)], folder).find(foreign)
    return {path: Path(files[0]).relative_to(folder).as_posix() for path, files in found.items() if len(files) == 1}


LAYOUTS: dict[str, Callable[[Path], Rows]] = {
    "manifest": manifest,
    "ltcc": partial(by_names, ("train", "query", "test"), r"(?P<person>\d+)_(?P<outfit>\d+)_c(?P<camera>\d+)_\d+\.png"),
    "prcc": prcc,
    "deepchange": deepchange,
    "vc-clothes": partial(by_names, SPLITS, r"(?P<person>\d+)-(?P<camera>\d+)-(?P<outfit>\d+)-\d+\.jpg"),
    # Person -1 is junk, which the pattern leaves out. Person 0 is a distractor, and stays.
    "market-1501": partial(
        by_names,
        ("bounding_box_train", "query", "bounding_box_test"),
        r"(?P<person>\d+)_c(?P<camera>\d+)s\d+_\d+_\d+(\.jpg)+",
    ),
}
