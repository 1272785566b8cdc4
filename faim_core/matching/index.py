"""All that the matcher keeps about a gallery, and how it grows, shrinks and is stored."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from faim_core.errors import InputError
from faim_core.features import SPACES, Features, Rows
from faim_core.matching.adaptation import Adaptation
from faim_core.matching.labels import UNKNOWN, check_sightings, label_keys, track_keys, tracks_or_rows
from faim_core.matching.outfits import Outfits, outfits_of
from faim_core.matching.sample import Sampler, spread_over
from faim_core.matching.space import Space
from faim_core.matching.strangers import PAIRED, pair_spread
from faim_core.matching.tracks import assign_anchors

SAMPLE = 3000  # sightings
ARRAYS = ("squared_reliability", "track", "anchor", "sample")


def make_sampler(features: Rows, sightings: np.ndarray | None) -> tuple[Sampler, np.ndarray]:
    """Also gives each row's track."""
    cameras = label_keys(features.camera, len(features))
    track = track_keys(features, cameras)
    if sightings is None:
        sightings = tracks_or_rows(track, np.arange(len(track)))
    check_sightings(sightings, len(track))
    return Sampler(features, cameras, sightings), track


class UsualOutfits(NamedTuple):
    """A sample of the gallery's outfits, nearly all of them strangers to any query."""

    outfits: Outfits
    deviation: float  # of the cosine between two of their bodies


@dataclass
class Index:
    adaptation: Adaptation
    spaces: dict[str, Space]
    squared_reliability: np.ndarray
    track: np.ndarray
    anchor: np.ndarray  # the row that stands for each row in the graphs, mostly itself
    sample: np.ndarray  # one row each of up to SAMPLE sightings. They show what strangers are like
    population: float  # about how many sightings the gallery holds
    built: int  # how many rows the adaptation and the levels of chance were taken from
    changes: int  # rows added and removed since

    def __post_init__(self) -> None:
        self.summarise()

    def __len__(self) -> int:
        return len(self.anchor)

    def summarise(self) -> None:
        self.followers = np.flatnonzero(self.anchor != np.arange(len(self)))
        self.has_tracks = bool((self.track != UNKNOWN).any())
        # When any clothes are sought, identity counts for as much as the model trusts it in this gallery.
        typical = self.squared_reliability[self.sample].mean() if len(self.sample) else 1
        self.identity_weight = float(np.clip((2 * typical) ** 2, 0.05, 0.9))
        self._usual_outfits: UsualOutfits | None = None

    def usual_outfits(self) -> UsualOutfits:
        """Made when a search first needs them."""
        if not self._usual_outfits:
            outfits = outfits_of(self.spaces, self.anchor[spread_over(self.sample, PAIRED)], self.squared_reliability)
            self._usual_outfits = UsualOutfits(outfits, pair_spread(outfits.bodies).deviation)
        return self._usual_outfits

    @staticmethod
    def build(gallery: Rows, sightings: np.ndarray | None, names: list[str], exact: bool | None) -> Index:
        sampler, track = make_sampler(gallery, sightings)
        sample = sampler.draw(np.arange(len(gallery)), SAMPLE, names)
        adaptation = Adaptation.fit(sampler, sample)
        sampled = sample.rows
        population = sample.population
        del sample  # its vectors would add to the peak of memory
        adapted = adaptation.encode(sampler)
        del sampler
        squared_reliability = np.square(gallery.reliability)
        anchor = np.full(len(gallery), -1, np.int32)
        rows = assign_anchors(
            adapted["identity"].vectors, adapted["clothes"].vectors, track, squared_reliability, anchor
        )
        spaces = {name: Space.build(name, adapted[name], rows, anchor[sampled], population, exact) for name in names}
        return Index(adaptation, spaces, squared_reliability, track, anchor, sampled, population, len(gallery), 0)

    def check(self, features: Features) -> None:
        for name, space in self.spaces.items():
            given = getattr(features, name).shape[1]
            width = space.vectors.codes.shape[1]
            if given != width:
                raise InputError(
                    f"{name} has {given} dimensions, but the gallery's has {width}. Use one model for both."
                )

    def rows(self, given: Sequence[int] | np.ndarray) -> np.ndarray:
        rows = np.asarray(given if isinstance(given, np.ndarray) else list(given))
        if rows.size and (rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= len(self)):
            raise InputError(f"Rows must be whole numbers from 0 to {len(self) - 1}.")
        return rows.astype(np.int64).ravel()

    def link_loose_rows(self, changes: int) -> None:
        identity = self.spaces["identity"].vectors
        clothes = self.spaces["clothes"].vectors
        rows = assign_anchors(identity, clothes, self.track, self.squared_reliability, self.anchor)
        for space in self.spaces.values():
            space.link(rows)
        self.changes += changes
        self.summarise()

    def add(self, features: Features, sightings: np.ndarray | None) -> None:
        sampler, track = make_sampler(features, sightings)
        for name, adapted in self.adaptation.encode(sampler).items():
            self.spaces[name].append(adapted)
        sample = sampler.draw(np.arange(len(features)), SAMPLE, ["clothes"])
        self.sample = np.concatenate([self.sample, len(self) + sample.rows])[:SAMPLE]
        self.population += sample.population
        self.squared_reliability = np.concatenate([self.squared_reliability, np.square(features.reliability)])
        self.track = np.concatenate([self.track, track])
        self.anchor = np.concatenate([self.anchor, np.full(len(features), -1, np.int32)])
        self.link_loose_rows(len(features))

    def remove(self, rows: np.ndarray) -> None:
        kept = np.ones(len(self), bool)
        kept[rows] = False
        new_row = np.where(kept, np.cumsum(kept) - 1, -1)
        for space in self.spaces.values():
            space.keep(kept, new_row)
        self.population *= np.count_nonzero(kept[self.sample]) / max(len(self.sample), 1)
        self.sample = new_row[self.sample[kept[self.sample]]]
        self.squared_reliability = self.squared_reliability[kept]
        self.track = self.track[kept]
        self.anchor = new_row[self.anchor[kept]].astype(np.int32)
        self.link_loose_rows(int((~kept).sum()))

    def state(self) -> dict[str, np.ndarray]:
        state = {name: getattr(self, name) for name in ARRAYS} | self.adaptation.state()
        state["counts"] = np.array([self.population, self.built, self.changes], np.float64)
        for name, space in self.spaces.items():
            state |= {f"{name}-{key}": array for key, array in space.state().items()}
        return state

    @staticmethod
    def restore(state: Mapping[str, np.ndarray]) -> Index:
        names = [name for name in SPACES if f"{name}-codes" in state]
        parts = {name: {key.removeprefix(f"{name}-"): array for key, array in state.items()} for name in names}
        population, built, changes = state["counts"].tolist()
        return Index(
            adaptation=Adaptation.restore(state, names),
            spaces={name: Space.restore(name, parts[name]) for name in names},
            population=population,
            built=int(built),
            changes=int(changes),
            **{name: state[name] for name in ARRAYS},
        )
