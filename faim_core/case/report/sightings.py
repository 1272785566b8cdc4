"""From a subject's verdicts to the numbered sightings that a report presents and an export copies.

Reviewers' verdicts on one sighting need not cover the same crops: one may have split a frame off, or have seen it
after more crops had joined. So verdicts that share a crop count as being on one sighting.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from faim_core.case.records.crops import Crop, read_by_key
from faim_core.case.records.verdicts import Verdict, timeline
from faim_core.case.store.sql import Connection

Standing = Literal["possible", "unsure", "disputed"]


@dataclass(frozen=True)
class Sighting:
    """One that at least one reviewer marked possible or unsure."""

    number: int  # within its subject, in the order of time
    frames: list[Crop]  # the one that was marked comes first
    verdicts: list[Verdict]  # all on any of its frames: possible first, then unsure, then excluded

    @property
    def crop(self) -> Crop:
        return self.frames[0]

    @property
    def keys(self) -> set[str]:
        return {frame.key for frame in self.frames}

    @property
    def standing(self) -> Standing:
        """The verdict if all reviewers give the same, or else "disputed"."""
        given = {verdict.verdict for verdict in self.verdicts}
        if len(given) > 1:
            return "disputed"
        return "possible" if "possible" in given else "unsure"


def overlapping(sets: Iterable[Sequence[str]]) -> list[list[str]]:
    """Join those that share a key, directly or through others. Keys stay in the order in which they first came."""
    parents: dict[str, str] = {}

    def root(key: str) -> str:
        while parents.setdefault(key, key) != key:
            key = parents[key]
        return key

    for keys in sets:
        for key in keys:
            first = root(keys[0])
            parents[root(key)] = first
    groups = defaultdict(list)
    for key in parents:
        groups[root(key)].append(key)
    return list(groups.values())


def kept_keys(verdicts: Iterable[Verdict]) -> set[str]:
    """The crops that some reviewer marked possible or unsure."""
    return {key for verdict in verdicts if verdict.verdict != "excluded" for key in verdict.crops}


def excluded_sightings(verdicts: list[Verdict]) -> list[list[str]]:
    """The keys of each sighting, or split-off frame, that all who reviewed it excluded."""
    kept = kept_keys(verdicts)
    return overlapping([key for key in verdict.crops if key not in kept] for verdict in verdicts)


def kept_sightings(db: Connection, verdicts: list[Verdict]) -> list[Sighting]:
    """`verdicts` are one subject's. Sightings without a time come last."""
    ordered = sorted(verdicts, key=lambda verdict: ("possible", "unsure", "excluded").index(verdict.verdict))
    groups = overlapping(verdict.crops for verdict in ordered if verdict.verdict != "excluded")
    group_of = {key: place for place, keys in enumerate(groups) for key in keys}
    given: dict[int, list[Verdict]] = defaultdict(list)
    for verdict in ordered:
        for place in {group_of[key] for key in verdict.crops if key in group_of}:
            given[place].append(verdict)
    known = {verdict.crop.key: verdict.crop for verdict in ordered} | read_by_key(db, group_of)
    places = [group_of[first.crop.key] for first in timeline([given[place][0] for place in range(len(groups))])]
    return [
        Sighting(number, [known[key] for key in groups[place] if key in known], given[place])
        for number, place in enumerate(places, 1)
    ]
