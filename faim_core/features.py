"""What the network says about a set of crops."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from faim_core.errors import InputError

SPACES = ("original", "identity", "clothes")


@dataclass(frozen=True, eq=False)
class Features:
    """One row a crop: three (n, d) feature matrices and an (n,) reliability between 0 and 1.

    `camera` and `track` are optional labels, numbers or text; None, "" and negative numbers mean unknown.
    Indexing takes a number, a slice, a mask or a list of numbers, and always gives `Features`.
    """

    original: np.ndarray
    identity: np.ndarray
    clothes: np.ndarray
    reliability: np.ndarray
    camera: np.ndarray | None = None
    track: np.ndarray | None = None

    def __post_init__(self) -> None:
        for name, given in list(vars(self).items()):
            if given is None and name in ("camera", "track"):
                continue
            array = np.asarray(given, None if name in ("camera", "track") else np.float32)
            object.__setattr__(self, name, array)
            if array.ndim != (2 if name in SPACES else 1):
                raise InputError(f"{name} must have shape {'(n, d)' if name in SPACES else '(n,)'}, not {array.shape}.")
            if len(array) != len(self.original):
                raise InputError(f"{name} has {len(array)} rows, but original has {len(self.original)}.")
            if name not in ("camera", "track") and array.size and not np.isfinite([array.min(), array.max()]).all():
                row = np.argwhere(~np.isfinite(array))[0, 0]
                raise InputError(f"{name} holds NaN or infinity in row {row}. Remove that row or compute it again.")
        if ((self.reliability < 0) | (self.reliability > 1)).any():
            raise InputError("reliability must lie between 0 and 1.")

    def __len__(self) -> int:
        return len(self.reliability)

    def __getitem__(self, rows: Any) -> Features:
        if isinstance(rows, int | np.integer):
            rows = [rows]
        return Features(**{name: array[rows] for name, array in vars(self).items() if array is not None})

    @staticmethod
    def concatenate(parts: Sequence[Features]) -> Features:
        """Labels are kept when every part has them."""
        columns = {name: [vars(part)[name] for part in parts] for name in vars(parts[0])}
        return Features(**{name: np.concatenate(c) for name, c in columns.items() if all(a is not None for a in c)})


class Rows(Protocol):
    """`Features`, or a gallery that fetches them as they are asked for and so need not fit in memory."""

    @property
    def reliability(self) -> np.ndarray: ...
    @property
    def camera(self) -> np.ndarray | None: ...
    @property
    def track(self) -> np.ndarray | None: ...
    def __len__(self) -> int: ...
    def __getitem__(self, rows: Any) -> Features: ...
