"""Which of a camera's crops are compared when sightings are joined. A case and `faim eval` both join through here."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from faim_core.matching.centring import draw_back, trust_in_mean
from faim_core.matching.sample import spread_over
from faim_core.matching.sightings import Evidence, join, split_by_time, stranger_cosine
from faim_core.matching.vectors import unit

BLOCK = 1024  # crops that are compared with one another; more would hold more strangers who look alike
SAMPLE = 512  # crops from which a mean is taken
CROWD = 500  # a whole gallery of so many crops is always centred


class Setting(NamedTuple):
    """Crops that differ in any of these are never joined."""

    evidence: Evidence
    place: object  # their track, or their folder if their camera is unknown
    has_zone: bool | None = None  # None if their time is unknown


class Member(NamedTuple):
    """One crop of a camera."""

    id: int
    path: str
    setting: Setting
    seconds: float = 0.0
    sighting: int | None = None  # the one that it is in already


class Baseline(NamedTuple):
    mean: np.ndarray  # of the clothes features
    strangers: float  # their cosine once that is removed


def blocks(run: list[Member]) -> Iterator[list[Member]]:
    """Stretches of a run, none of which cuts through an existing sighting."""
    units = defaultdict(list)
    for member in run:
        units[member.sighting or -member.id].append(member)
    block: list[Member] = []
    for members in units.values():
        if block and len(block) + len(members) > BLOCK:
            yield block
            block = []
        block += members
    yield block


class Joiner:
    """`clothes_of` gives the clothes features of the crops with some ids, and `everyone` has the gallery's ids."""

    def __init__(self, clothes_of: Callable[[list[int]], np.ndarray], everyone: list[int]) -> None:
        self.clothes_of = clothes_of
        self.overall = self.baseline(everyone, None, least_trust=len(everyone) >= CROWD)

    def baseline(self, ids: list[int], parent: np.ndarray | None, least_trust: float = 0) -> Baseline:
        """As in the matcher, a mean is drawn back to `parent` as far as it may be a few people's own."""
        clothes = self.directions(spread_over(np.array(ids), SAMPLE).tolist())
        sample = {"clothes": clothes}
        parents = {"clothes": np.zeros_like(clothes[0]) if parent is None else parent}
        mean = draw_back(sample, parents, max(trust_in_mean(sample, parents), least_trust))["clothes"]
        return Baseline(mean, stranger_cosine(clothes - mean))

    def directions(self, ids: list[int]) -> np.ndarray:
        return unit(self.clothes_of(ids).astype(np.float32))

    def join_block(self, block: list[Member], baseline: Baseline) -> list[list[int]]:
        block = sorted(block, key=lambda member: member.seconds)
        ids = [member.id for member in block]
        if len(block) == 1:
            return [ids]
        seconds = [member.seconds for member in block]
        groups = join(self.directions(ids) - baseline.mean, seconds, block[0].setting.evidence, baseline.strangers)
        return [[ids[place] for place in group] for group in groups]

    def join_camera(self, members: list[Member]) -> Iterator[list[list[int]]]:
        """For each stretch that holds a crop without a sighting, the ids in each of its sightings."""
        own = self.baseline([member.id for member in members], self.overall.mean)
        # A camera may have seen one person only, so the whole gallery has a say in what strangers look like.
        baseline = own._replace(strangers=min(own.strangers, (own.strangers + self.overall.strangers) / 2))
        seconds = [member.seconds for member in members]
        settings = defaultdict(list)
        for place in sorted(range(len(members)), key=lambda place: (seconds[place], members[place].path)):
            settings[members[place].setting].append(place)
        for setting, places in settings.items():
            for run in split_by_time(places, seconds, setting.evidence.gap):
                for block in blocks([members[place] for place in run]):
                    if any(member.sighting is None for member in block):
                        yield self.join_block(block, baseline)
