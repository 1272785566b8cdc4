"""How each known data set names its files."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from faim_core.errors import FaimError
from faim_core.intake.table import label, read_table

SPLITS = ("train", "query", "gallery")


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
    for line, row in read_table(path, ("path", "person", "camera", "split")) if path.exists() else ():
        if (split := row["split"].lower()) not in SPLITS:
            raise FaimError(f"{path}, line {line}: the split is {row['split']}. Write train, query or gallery.")
        labels = (label(row.get(column, "")) for column in ("person", "camera", "outfit"))
        yield split, Crop(row["path"].replace("\\", "/"), *labels)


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
