"""One feature space of a gallery: its vectors, its neighbour graph, and what chance looks like in it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from faim_core.matching.centring import spread_over
from faim_core.matching.encoding import TICK
from faim_core.matching.linking import EXACT_UP_TO, TICKS, Table, gpus, link, make_cells, renumber
from faim_core.matching.vectors import Vectors, pair_cosines

CHANCE = 1.75  # deviations above the typical stranger's cosine
NEAREST = 5
# Crops of one outfit are all about equally alike, so a neighbour far behind the nearest few wears something else.
SHARE_OF_NEAREST = {"clothes": 0.55}
EXACT_ON_GPU_UP_TO = 1_000_000


def strangers(vectors: Vectors, rows: np.ndarray) -> tuple[float, float]:
    """The typical cosine of two crops, and its deviation. Medians keep one person's own pairs from counting."""
    least = vectors.codes.shape[1] ** -0.5  # that of random directions
    if len(rows) < 10:
        return 0.0, max(least, 0.15)
    sample = vectors.floats(spread_over(rows, 512))
    cosines = (sample @ sample.T)[np.triu_indices(len(sample), 1)]
    middle = np.median(cosines)
    return float(middle), max(least, min(1.4826 * float(np.median(np.abs(cosines - middle))), 0.2))


@dataclass
class Space:
    name: str
    vectors: Vectors
    table: Table
    centres: np.ndarray
    cell: np.ndarray  # -1 for a crop that is not in the graph
    floor: np.ndarray  # a crop's neighbourhood is what lies above this cosine; infinite outside the graph
    chance: float
    scale: float  # the cosine that counts as similarity 1

    @staticmethod
    def build(name: str, vectors: Vectors, rows: np.ndarray, exact: bool | None) -> Space:
        """A graph of those rows."""
        if exact is None:
            exact = len(rows) <= EXACT_UP_TO or (len(rows) <= EXACT_ON_GPU_UP_TO and gpus() > 0)
        count, (middle, deviation) = len(vectors.steps), strangers(vectors, rows)
        chance = float(np.clip(middle + CHANCE * deviation, 0.01, 0.9))
        centres, cell = make_cells(vectors, rows, exact or not len(rows)), np.full(count, -1, np.int32)
        space = Space(name, vectors, Table.empty(count, chance), centres, cell, np.empty(0), chance, 1.0)
        space.link(rows)
        close = np.quantile(space.table.ticks[rows, 0], 0.9) / TICKS if len(rows) else 0
        space.scale = float(max(close, min(6 * deviation, 0.9)))
        return space

    def floor_of(self, ticks: np.ndarray, bar: np.ndarray | int) -> np.ndarray:
        """The floor of crops with these lines and bars of a table."""
        share = SHARE_OF_NEAREST.get(self.name, 0) / NEAREST
        return np.maximum(ticks[:, :NEAREST].sum(1) * share, bar).astype(np.float32) * TICK

    def link(self, rows: np.ndarray) -> None:
        link(self.vectors, self.table, self.centres, self.cell, rows)
        floor = self.floor_of(self.table.ticks, self.table.bar)
        self.floor = np.where(self.cell >= 0, floor, np.inf).astype(np.float32)

    def append(self, vectors: Vectors) -> None:
        """Add rows. `link` must follow."""
        count = len(vectors.steps)
        self.vectors = Vectors.join([self.vectors, vectors])
        self.table = Table(*map(np.concatenate, zip(self.table, Table.empty(count, self.chance))))
        self.cell = np.concatenate([self.cell, np.full(count, -1, np.int32)])

    def keep(self, kept: np.ndarray, new_row: np.ndarray) -> None:
        """Drop the other rows. `link` must follow."""
        self.vectors = Vectors(*(array[kept] for array in self.vectors))
        self.table, self.cell = Table(*(array[kept] for array in self.table)), self.cell[kept]
        renumber(self.table, new_row)

    def similarity(self, cosines: np.ndarray) -> np.ndarray:
        """The paper's s: 0 for strangers, 1 for crops as alike as near neighbours in this gallery."""
        return np.minimum(np.maximum(cosines / np.float32(self.scale), 0), 1)

    def between(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return self.similarity(pair_cosines(*self.vectors, first, second))

    def state(self) -> dict[str, np.ndarray]:
        arrays = {"centres": self.centres, "cell": self.cell, "floor": self.floor}
        return self.vectors._asdict() | self.table._asdict() | arrays | {"levels": np.array([self.chance, self.scale])}

    @staticmethod
    def restore(name: str, state: dict[str, np.ndarray]) -> Space:
        vectors, table = Vectors(*(state[k] for k in Vectors._fields)), Table(*(state[k] for k in Table._fields))
        return Space(name, vectors, table, state["centres"], state["cell"], state["floor"], *state["levels"].tolist())
