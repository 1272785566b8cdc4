"""Data sets, recognised from their layout and read from file names alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from faim_core.errors import FaimError
from trainer.layouts import LAYOUTS, SPLITS, Crop

__all__ = ["Crop", "Dataset", "Labels", "open_dataset"]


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
            numbered([crop.tracklet or crop.camera for crop in crops]),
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

    def counts(self) -> dict[str, dict[str, Any]]:
        return {
            name: {
                "images": len(crops),
                "people": len({crop.person for crop in crops}),
                "outfits": len({(crop.person, crop.outfit) for crop in crops if crop.outfit}),
                "cameras": dict(Counter(sorted(crop.camera for crop in crops))),
            }
            for name, crops in self.splits.items()
        }

    def protocol_cameras(self) -> dict[str, set[str]]:
        """VC-Clothes' published figures each use two of its four cameras. Rendered people only share its layout."""
        cameras = {crop.camera for crop in self.splits["gallery"]}
        published = (
            self.layout == "vc-clothes"
            and cameras == {"01", "02", "03", "04"}
            and not (self.root / "truth.csv").exists()
        )
        return {"cc": {"03", "04"}, "sc": {"02", "03"}} if published else {}


def open_dataset(root: Path) -> Dataset:
    if not root.is_dir():
        raise FaimError(f"There is no folder at {root}. Check the path.")
    for name, read in LAYOUTS.items():
        if rows := list(read(root)):
            return Dataset(root, name, {split: [crop for where, crop in rows if where == split] for split in SPLITS})
    raise FaimError(f"{root} has no known layout. Add a manifest.csv with the columns path, person, camera and split.")
