"""Named arrays as a folder of .npy files, which are mapped rather than read."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from faim_core.files import replacing


def save_arrays(folder: Path, arrays: Mapping[str, np.ndarray]) -> None:
    folder.mkdir(0o700, parents=True, exist_ok=True)
    for name, array in arrays.items():
        with replacing(folder / f"{name}.npy") as file:
            np.save(file, array, allow_pickle=False)


def load_arrays(folder: Path) -> dict[str, np.ndarray]:
    """The arrays may be changed; the files never are."""
    return {path.stem: np.asarray(np.load(path, mmap_mode="c")) for path in folder.glob("*.npy")}
