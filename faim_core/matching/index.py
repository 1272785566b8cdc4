"""All that the matcher keeps about a gallery, and how it grows, shrinks and is stored."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from faim_core.errors import InputError
from faim_core.features import SPACES, Features, Rows
from faim_core.matching.centring import UNKNOWN, Centring, label_keys
from faim_core.matching.space import Space
from faim_core.matching.tracks import assign_anchors

ROW_ARRAYS = ("worth", "track", "anchor")


def track_keys(features: Rows, cameras: np.ndarray) -> np.ndarray:
    """Two cameras may both have a track 7."""
    tracks = label_keys(features.track, len(features))
    return np.where(tracks == UNKNOWN, UNKNOWN, tracks ^ (cameras >> 1))


class Exclusions(NamedTuple):
    excluded: np.ndarray  # anchors that take no part
    hidden: np.ndarray  # rows that are no results
    spoken_for: np.ndarray  # those of them whose anchors are results in their place


@dataclass
class Index:
    centring: Centring
    spaces: dict[str, Space]
    worth: np.ndarray  # squared reliability
    track: np.ndarray
    anchor: np.ndarray  # the row that stands for each row in the graphs, mostly itself
    built: int  # how many rows the camera means and the levels of chance were taken from
    changes: int  # rows added and removed since

    def __post_init__(self) -> None:
        self.summarise()

    def summarise(self) -> None:
        self.followers = np.flatnonzero(self.anchor != np.arange(len(self.anchor)))
        self.has_tracks = bool((self.track != UNKNOWN).any())
        # When any clothes are sought, identity counts for as much as the model trusts it in this gallery.
        self.identity_weight = float(np.clip(2 * self.worth.mean(), 0.05, 0.9)) if len(self.worth) else 0.9

    @staticmethod
    def build(gallery: Rows, names: list[str], exact: bool | None) -> Index:
        centring, cameras = Centring.fit(gallery, names), label_keys(gallery.camera, len(gallery))
        vectors = centring.encode(gallery, cameras)
        worth, track, anchor = np.square(gallery.reliability), track_keys(gallery, cameras), np.full(len(gallery), -1)
        rows = assign_anchors(vectors["identity"], vectors["clothes"], track, worth, anchor)
        spaces = {name: Space.build(name, vectors[name], rows, exact) for name in names}
        return Index(centring, spaces, worth, track, anchor, len(gallery), 0)

    def check(self, features: Features) -> None:
        for name, space in self.spaces.items():
            if (given := getattr(features, name).shape[1]) != (size := space.vectors.codes.shape[1]):
                raise InputError(
                    f"{name} has {given} dimensions, but the gallery's has {size}. Use one model for both."
                )

    def centre(self, query: Features) -> dict[str, np.ndarray]:
        places = self.centring.places(label_keys(query.camera, len(query)))
        return {name: self.centring.centre(name, getattr(query, name), places) for name in self.spaces}

    def rows(self, given: Sequence[int] | np.ndarray) -> np.ndarray:
        rows = np.asarray(given if isinstance(given, np.ndarray) else list(given))
        if rows.size and (rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= len(self.anchor)):
            raise InputError(f"Rows must be whole numbers from 0 to {len(self.anchor) - 1}.")
        return rows.astype(np.int64).ravel()

    def exclusions(self, exclude: Sequence[int] | np.ndarray, allowed: np.ndarray | None) -> Exclusions:
        """Excluding a frame excludes its run. A frame is a result only if its anchor may not be."""
        excluded, followers = self.anchor[self.rows(exclude)], self.followers
        gone = np.isin(self.anchor[followers], excluded) if len(excluded) else np.zeros(len(followers), bool)
        if allowed is None:
            return Exclusions(excluded, np.concatenate([excluded, followers]), followers[~gone])
        if (allowed := np.asarray(allowed)).shape != self.anchor.shape or allowed.dtype != bool:
            raise InputError(f"allowed must be a mask of {len(self.anchor)} booleans, one for each crop.")
        spoken_for = followers[allowed[followers] & allowed[self.anchor[followers]] & ~gone]
        hidden = np.concatenate([excluded, followers[gone], spoken_for, np.flatnonzero(~allowed)])
        return Exclusions(excluded, hidden, spoken_for)

    def link_loose_rows(self, changes: int) -> None:
        identity, clothes = self.spaces["identity"].vectors, self.spaces["clothes"].vectors
        rows = assign_anchors(identity, clothes, self.track, self.worth, self.anchor)
        for space in self.spaces.values():
            space.link(rows)
        self.changes += changes
        self.summarise()

    def add(self, features: Features) -> None:
        cameras = label_keys(features.camera, len(features))
        for name, vectors in self.centring.encode(features, cameras).items():
            self.spaces[name].append(vectors)
        self.worth = np.concatenate([self.worth, np.square(features.reliability)])
        self.track = np.concatenate([self.track, track_keys(features, cameras)])
        self.anchor = np.concatenate([self.anchor, np.full(len(features), -1)])
        self.link_loose_rows(len(features))

    def remove(self, rows: np.ndarray) -> None:
        kept = np.ones(len(self.anchor), bool)
        kept[rows] = False
        new_row = np.where(kept, np.cumsum(kept) - 1, -1)
        for space in self.spaces.values():
            space.keep(kept, new_row)
        self.worth, self.track, self.anchor = self.worth[kept], self.track[kept], new_row[self.anchor[kept]]
        self.link_loose_rows(int((~kept).sum()))

    def state(self) -> dict[str, np.ndarray]:
        state = {name: getattr(self, name) for name in ROW_ARRAYS}
        state |= {"cameras": self.centring.cameras, "counts": np.array([self.built, self.changes])}
        for name, space in self.spaces.items():
            state |= {
                f"{name}-{key}": array for key, array in (space.state() | {"means": self.centring.means[name]}).items()
            }
        return state

    @staticmethod
    def restore(state: Mapping[str, np.ndarray]) -> Index:
        names = [name for name in SPACES if name != "original" or "original-codes" in state]
        parts = {name: {key.removeprefix(f"{name}-"): array for key, array in state.items()} for name in names}
        centring = Centring(state["cameras"], {name: parts[name]["means"] for name in names})
        spaces = {name: Space.restore(name, parts[name]) for name in names}
        built, changes = state["counts"].tolist()
        return Index(centring, spaces, state["worth"], state["track"], state["anchor"], built, changes)
