"""Data sets, recognised from their layout and read from file names alone."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from faim_core.errors import FaimError
from faim_core.intake.table import label, read_table

SPLITS = ("train", "query", "gallery")


class Crop(NamedTuple):
    path: str  # relative to the data set's folder
    person: str
    camera: str
    outfit: str  # named per person; empty when unknown


class Labels(NamedTuple):
    """Crops' labels as numbers from 0. No two people share an outfit number."""

    person: np.ndarray
    camera: np.ndarray
    outfit: np.ndarray

    @staticmethod
    def of(crops: Sequence[Crop]) -> Labels:
        def numbered(names: list[object]) -> np.ndarray:
            seen: dict[object, int] = {}
            return np.array([seen.setdefault(name, len(seen)) for name in names], np.int64)

        return Labels(
            numbered([crop.person for crop in crops]),
            numbered([crop.camera for crop in crops]),
            numbered([(crop.person, crop.outfit) for crop in crops]),
        )

    def take(self, rows: np.ndarray | slice | int) -> Labels:
        return Labels(*(column[rows] for column in self))


@dataclass(frozen=True)
class Dataset:
    root: Path
    layout: str
    splits: dict[str, list[Crop]]

    def split(self, name: str) -> list[Crop]:
        if not self.splits[name]:
            raise FaimError(f"{self.root} has no {name} images. Choose a data set with a {name} split.")
        return self.splits[name]


class Layout(NamedTuple):
    folders: tuple[str, str, str]  # in the order of SPLITS
    name: str  # a pattern with groups for person, camera and perhaps outfit


LAYOUTS = {
    "vc-clothes": Layout(SPLITS, r"(?P<person>\d+)-(?P<camera>\d+)-(?P<outfit>\d+)-\d+\.jpg"),
}


def read_layout(root: Path, layout: Layout) -> Iterator[tuple[str, Crop]]:
    pattern = re.compile(layout.name, re.IGNORECASE)
    for split, folder in zip(SPLITS, layout.folders):
        for name in sorted(os.listdir(root / folder)) if (root / folder).is_dir() else []:  # noqa: PTH208
            if match := pattern.fullmatch(name):
                yield split, Crop(f"{folder}/{name}", *match.group("person", "camera", "outfit"))


def read_manifest(path: Path) -> Iterator[tuple[str, Crop]]:
    for line, row in read_table(path, ("path", "person", "camera", "split")):
        if (split := row["split"].lower()) not in SPLITS:
            raise FaimError(f"{path}, line {line}: the split is {row['split']}. Write train, query or gallery.")
        labels = (label(row.get(column, "")) for column in ("person", "camera", "outfit"))
        yield split, Crop(row["path"].replace("\\", "/"), *labels)


def open_dataset(root: Path) -> Dataset:
    if not root.is_dir():
        raise FaimError(f"There is no folder at {root}. Check the path.")
    readers = {name: read_layout(root, layout) for name, layout in LAYOUTS.items()}
    if (root / "manifest.csv").exists():
        readers = {"manifest": read_manifest(root / "manifest.csv")}
    for name, reader in readers.items():
        if rows := list(reader):
            return Dataset(root, name, {split: [crop for where, crop in rows if where == split] for split in SPLITS})
    raise FaimError(f"{root} has no known layout. Add a manifest.csv with the columns path, person, camera and split.")
