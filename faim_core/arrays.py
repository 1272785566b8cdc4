"""Named arrays as a folder of .npy files, mapped rather than read where the system allows."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from faim_core.files import replacing

# Windows cannot delete a mapped file, so an open window would block every erasure.
MAPPED = sys.platform != "win32"


def save_arrays(folder: Path, arrays: Mapping[str, np.ndarray]) -> None:
    folder.mkdir(0o700, parents=True, exist_ok=True)
    for name, array in arrays.items():
        with replacing(folder / f"{name}.npy") as file:
            np.save(file, array, allow_pickle=False)


def load_arrays(folder: Path) -> dict[str, np.ndarray]:
    """The arrays may be changed; the files never are."""
    return {path.stem: np.asarray(np.load(path, mmap_mode="c" if MAPPED else None)) for path in folder.glob("*.npy")}
