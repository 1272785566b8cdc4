"""All that a report knows of each possible or unsure sighting, with every warning that must travel with it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import chain

from faim_core.case.records.crops import ORIGINAL_WARNINGS
from faim_core.case.records.moments import looks_unset
from faim_core.case.records.results import Result
from faim_core.case.report.contents import Account, Contents, frame_warnings
from faim_core.case.report.phrases import FAULTS
from faim_core.case.report.rankings import CIRCULAR, Ranked
from faim_core.case.report.sightings import Sighting
from faim_core.case.store.sql import Connection
from faim_core.jobs import Job

MOST_NAMED = 3  # files in one warning
SHARED = "Frames of this sighting are also marked possible or unsure for another subject of the case."
SEARCH_REWRITTEN = "An erasure has changed the record of its search, so stronger chains than these may be missing."
VERDICT_REWRITTEN = "An erasure has changed the record of a verdict on it, so a frame or a note may be missing."
UNSET_CLOCK = "Its date is one that clocks start from when they have lost their setting, so its time is in doubt."


@dataclass
class Evidence:
    sighting: Sighting
    ranked: Ranked | None
    unaided: Ranked | None  # as in `Rating`
    searches: set[int]  # in which it was marked or rated
    about_frames: dict[str, list[str]]  # the warnings about each frame's original and record, by key
    warnings: list[str]  # all

    @property
    def result(self) -> Result | None:
        """None unless its rank, strength and chains say something of this sighting."""
        return self.ranked.result if self.ranked and not why_unrated(self.sighting, self.ranked) else None


def why_unrated(sighting: Sighting, ranked: Ranked | None) -> str:
    if not ranked:
        return "The search's result for it has been erased."
    if ranked.is_circular:
        return CIRCULAR
    if ranked.result.split_from or ranked.result.crop not in sighting.keys:
        return "The search ranked it by a frame that a reviewer has set apart from it."
    return ""


def record_warnings(contents: Contents, account: Account, sighting: Sighting, ranked: Ranked | None) -> Iterator[str]:
    if sighting.keys & account.shared and contents.subject is None:
        yield SHARED
    if sighting.crop.time and looks_unset(datetime.fromisoformat(sighting.crop.time)):
        yield UNSET_CLOCK
    if ranked and (ranked.entry or account.searches[ranked.search].entry) in contents.rewritten:
        yield SEARCH_REWRITTEN
    if any(verdict.entry in contents.rewritten for verdict in sighting.verdicts):
        yield VERDICT_REWRITTEN


def gather_evidence(db: Connection, contents: Contents, account: Account, job: Job) -> list[Evidence]:
    ratings = account.rankings.of_sightings(account.sightings)
    gathered = []
    for sighting in account.sightings:
        job.step("Checking originals", sighting.number - 1, len(account.sightings))
        ranked, unaided = ratings[sighting.number]
        about_frames = {frame.key: frame_warnings(db, frame) for frame in sighting.frames}
        searches = {verdict.search for verdict in sighting.verdicts} | ({ranked.search} if ranked else set())
        warnings = [
            *account.search_warnings(searches),
            *file_warnings(sighting, about_frames),
            *record_warnings(contents, account, sighting, ranked),
        ]
        gathered.append(Evidence(sighting, ranked, unaided, searches, about_frames, warnings))
    return gathered


def original_warnings(everything: list[Evidence]) -> Iterator[str]:
    """For the first page."""
    for state, words in FAULTS.items():
        warning = ORIGINAL_WARNINGS[state]
        numbers = [each.sighting.number for each in everything if warning in chain(*each.about_frames.values())]
        if numbers:
            yield f"An original {words} in this report's sighting {', '.join(map(str, numbers))}"


def file_warnings(sighting: Sighting, about_frames: dict[str, list[str]]) -> list[str]:
    paths = defaultdict(list)
    for frame in sighting.frames:
        for warning in about_frames[frame.key]:
            paths[warning].append(str(frame.path))
    lines = []
    for warning, own in paths.items():
        names = own if len(own) <= MOST_NAMED else [f"Each of {len(own):,} frames, which the appendix names"]
        lines += [f"{name}: {warning}" for name in names]
    return lines
