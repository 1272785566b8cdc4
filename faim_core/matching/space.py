"""One feature space of a gallery: its vectors, its neighbour graph, and what chance looks like in it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from faim_core.matching.adaptation import Adapted
from faim_core.matching.encoding import TICK
from faim_core.matching.linking import EXACT_UP_TO, TICKS, Table, gpus, link, make_cells, renumber
from faim_core.matching.sample import spread_over
from faim_core.matching.strangers import ENOUGH, PAIRED, among_few, pair_spread, reach_of
from faim_core.matching.vectors import Vectors, pair_cosines

CHANCE = 1.75  # deviations above the typical stranger's cosine
COMPANY = (0.65, 1.15)  # deviations above the nearest stranger's cosine, for no company and for clear company
NEAREST = 5
# Crops of one outfit are all about equally alike, so a neighbour far behind the nearest few wears something else.
SHARE_OF_NEAREST = {"clothes": 0.55}
EXACT_ON_GPU_UP_TO = 1_000_000
ARRAYS = ("lengths", "centres", "cell", "floor")


@dataclass
class Space:
    name: str
    vectors: Vectors
    lengths: np.ndarray  # see `Adapted`
    table: Table
    centres: np.ndarray
    cell: np.ndarray  # -1 for a crop that is not in the graph
    floor: np.ndarray  # a crop's neighbourhood is what lies above this cosine; infinite outside the graph
    chance: float
    reach: float  # the typical cosine of a crop's nearest stranger
    scale: float  # the cosine that counts as similarity 1
    company: float  # from 0 to 1, how clearly most sightings have two neighbours that are no strangers

    @staticmethod
    def build(
        name: str, crops: Adapted, rows: np.ndarray, sample: np.ndarray, population: float, exact: bool | None
    ) -> Space:
        """A graph of those rows. The levels come from `sample`, which holds one of them for each of some sightings."""
        if exact is None:
            exact = len(rows) <= EXACT_UP_TO or (len(rows) <= EXACT_ON_GPU_UP_TO and gpus() > 0)
        count = len(crops.lengths)
        spread = pair_spread(crops.vectors.floats(spread_over(sample, PAIRED)))
        spread = spread._replace(deviation=among_few(spread.deviation, len(sample)))
        chance = float(np.clip(spread.middle + CHANCE * spread.deviation, 0.01, 0.9))
        space = Space(
            name=name,
            vectors=crops.vectors,
            lengths=crops.lengths,
            table=Table.empty(count, chance),
            centres=make_cells(crops.vectors, rows, exact or not len(rows)),
            cell=np.full(count, -1, np.int16),
            floor=np.empty(0),
            chance=chance,
            reach=reach_of(spread, population),
            scale=1.0,
            company=0.0,
        )
        space.link(rows)
        close = np.quantile(space.table.ticks[sample, 0], 0.9) / TICKS if len(sample) else 0
        space.scale = float(max(close, min(6 * spread.deviation, 0.9)))
        if len(sample) >= ENOUGH:
            second = np.quantile(space.table.ticks[sample, 1], 0.25) / TICKS
            space.company = float(np.interp((second - space.reach) / spread.deviation, COMPANY, (0, 1)))
        return space

    def floor_of(self, ticks: np.ndarray, bar: np.ndarray | int) -> np.ndarray:
        """The floor of crops with these lines and bars of a table."""
        share = SHARE_OF_NEAREST.get(self.name, 0) / NEAREST
        return np.maximum(ticks[:, :NEAREST].sum(1) * share, bar).astype(np.float32) * TICK

    def link(self, rows: np.ndarray) -> None:
        link(self.vectors, self.table, self.centres, self.cell, rows)
        floor = self.floor_of(self.table.ticks, self.table.bar)
        self.floor = np.where(self.cell >= 0, floor, np.inf).astype(np.float32)

    def append(self, crops: Adapted) -> None:
        """Add rows. `link` must follow."""
        count = len(crops.lengths)
        self.vectors = Vectors.join([self.vectors, crops.vectors])
        self.lengths = np.concatenate([self.lengths, crops.lengths])
        self.table = Table(*map(np.concatenate, zip(self.table, Table.empty(count, self.chance))))
        self.cell = np.concatenate([self.cell, np.full(count, -1, np.int16)])

    def keep(self, kept: np.ndarray, new_row: np.ndarray) -> None:
        """Drop the other rows. `link` must follow."""
        self.vectors = Vectors(*(array[kept] for array in self.vectors))
        self.lengths = self.lengths[kept]
        self.table = Table(*(array[kept] for array in self.table))
        self.cell = self.cell[kept]
        renumber(self.table, new_row)

    def similarity(self, cosines: np.ndarray) -> np.ndarray:
        """The paper's s: 0 for strangers, 1 for crops as alike as near neighbours in this gallery."""
        return np.minimum(np.maximum(cosines / np.float32(self.scale), 0), 1)

    def between(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return self.similarity(pair_cosines(*self.vectors, first, second))

    def state(self) -> dict[str, np.ndarray]:
        state = self.vectors._asdict() | self.table._asdict() | {key: getattr(self, key) for key in ARRAYS}
        return state | {"levels": np.array([self.chance, self.reach, self.scale, self.company])}

    @staticmethod
    def restore(name: str, state: dict[str, np.ndarray]) -> Space:
        chance, reach, scale, company = state["levels"].tolist()
        return Space(
            name=name,
            vectors=Vectors(*(state[key] for key in Vectors._fields)),
            table=Table(*(state[key] for key in Table._fields)),
            chance=chance,
            reach=reach,
            scale=scale,
            company=company,
            **{key: state[key] for key in ARRAYS},
        )
