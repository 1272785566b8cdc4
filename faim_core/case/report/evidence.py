"""Each possible or unsure sighting in full: pictures, camera and times, strength, warnings, verdicts and chains."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from typing import cast

from faim_core.case.paths import stored_path
from faim_core.case.records.crops import ORIGINAL_WARNINGS
from faim_core.case.records.moments import looks_unset
from faim_core.case.records.results import Result
from faim_core.case.records.time_sources import time_source_words
from faim_core.case.records.verdicts import Verdict
from faim_core.case.report import blocks
from faim_core.case.report.album import Album, Room
from faim_core.case.report.blocks import WIDTH, Block, Columns, Group, Stack, Style, Text
from faim_core.case.report.chains import chain_blocks, first_reference
from faim_core.case.report.contents import Account, frame_warnings
from faim_core.case.report.phrases import FAULTS, box_words, clock_words, limit_words, moment, standing_words
from faim_core.case.report.rankings import CIRCULAR, Ranked
from faim_core.case.report.sightings import Sighting
from faim_core.case.store.sql import Connection
from faim_core.case.wording import STRENGTH_MEANINGS
from faim_core.jobs import Job

FEW_SIGHTINGS = 6  # up to so many get larger pictures
LARGE = Room(36, 68)
COMPACT = Room(27, 38)
FRAME = Room(11, 17)
BRIEF_NOTES = 400  # characters
MOST_FRAMES = 8  # that are pictured beside the marked one
MOST_NAMED = 3  # files in one warning
SHARED = "Frames of this sighting are also marked possible or unsure for another subject of the case."
UNSET_CLOCK = "Its date is one that clocks start from when they have lost their setting, so its time is in doubt."


@dataclass
class Evidence:
    sighting: Sighting
    ranked: Ranked | None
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


def gather_evidence(db: Connection, account: Account, job: Job) -> list[Evidence]:
    rankings = account.rankings.of_sightings(account.sightings)
    gathered = []
    for sighting in account.sightings:
        job.step("Checking originals", sighting.number - 1, len(account.sightings))
        ranked = rankings[sighting.number]
        about_frames = {frame.key: frame_warnings(db, frame) for frame in sighting.frames}
        searches = [verdict.search for verdict in sighting.verdicts] + ([ranked.search] if ranked else [])
        warnings = [warning for number in sorted(set(searches)) for warning in account.search_warnings(number)]
        warnings += file_warnings(sighting, about_frames)
        if sighting.keys & account.shared:
            warnings.append(SHARED)
        if sighting.crop.time and looks_unset(datetime.fromisoformat(sighting.crop.time)):
            warnings.append(UNSET_CLOCK)
        gathered.append(Evidence(sighting, ranked, about_frames, warnings))
    return gathered


def original_warnings(everything: list[Evidence]) -> Iterator[str]:
    """For the first page."""
    for state, words in FAULTS.items():
        warning = ORIGINAL_WARNINGS[state]
        numbers = [each.sighting.number for each in everything if warning in chain(*each.about_frames.values())]
        if numbers:
            yield f"An original {words} in sighting {', '.join(map(str, numbers))}"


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


def ranking_facts(evidence: Evidence) -> dict[str, str]:
    result = evidence.result
    if not (evidence.ranked and result):
        return {"Strength": f"Not rated. {why_unrated(evidence.sighting, evidence.ranked)}"}
    meaning = STRENGTH_MEANINGS[result.strength].lower() if result.strength else ""
    rank = f"{result.rank:,} in search {evidence.ranked.search}, and {result.direct_rank:,} by direct comparison alone"
    limits = limit_words(evidence.ranked.within)
    return {
        "Strength": f"{result.standing}: {meaning}" if meaning else "Not rated. An earlier FAIM made the search.",
        "Rank": f"{rank}. The list was limited: {limits}" if limits else rank,
    }


def sighting_facts(evidence: Evidence) -> Block:
    sighting = evidence.sighting
    crop = sighting.crop
    times = sorted(frame.time for frame in sighting.frames if frame.time)
    span = f", from {moment(times[0])} to {moment(times[-1])}" if len(set(times)) > 1 else ""
    source = time_source_words(crop.time_source)
    named = {
        "Seen": f"Camera {crop.camera or 'unknown'}, time {moment(crop.time)}",
        "Camera's clock": clock_words(crop) + (f" Read {source}." if source else ""),
        **ranking_facts(evidence),
        "Frames": f"{len(sighting.frames):,}{span}" if len(sighting.frames) > 1 else "",
        "File": stored_path(str(crop.path)).name,
        "Box": box_words(crop.box),
    }
    return blocks.facts(named, name_share=0.21)


def verdict_blocks(verdict: Verdict, sighting: Sighting) -> list[Block]:
    covered = [str(number) for number, frame in enumerate(sighting.frames, 1) if frame.key in verdict.crops]
    part = ""
    if len(covered) < len(sighting.frames):
        part = f" ({'frames' if len(covered) > 1 else 'frame'} {', '.join(covered)} only)"
    line = f"{verdict.verdict.capitalize()}{part}, marked {moment(verdict.time)} by {verdict.reviewer}"
    if not verdict.is_by(verdict.operator):
        line += f", from the account {verdict.operator}"
    return [Text(line, cast(Style, verdict.verdict)), *blocks.paragraphs(verdict.note).blocks]


def frame_strip(sighting: Sighting, album: Album) -> list[Block]:
    """An even spread of its other frames, numbered as in the appendix."""
    others = list(enumerate(sighting.frames, 1))[1:]
    count = min(len(others), MOST_FRAMES)
    spread = [others[place * len(others) // count] for place in range(count)]
    figures = [album.copy(frame, FRAME).figure(FRAME, "Frame", f"Frame {number}") for number, frame in spread]
    return [blocks.strip(figures, gap=1)] if figures else []


def evidence_block(db: Connection, account: Account, evidence: Evidence, album: Album, whose: str) -> Block:
    """`whose` ends its heading, in a report on several subjects."""
    sighting = evidence.sighting
    room = LARGE if len(account.sightings) <= FEW_SIGHTINGS else COMPACT
    pair = [album.copy(sighting.crop, room).figure(room, "Candidate", "Candidate, frame 1", least_width=20)]
    if reference := first_reference(account, evidence.ranked):
        caption = f"Reference {account.reference_number(reference)}"
        pair.insert(0, album.copy(reference, room).figure(room, "Reference", caption, least_width=16))
    share = (sum(figure.width for figure in pair) + 7) / WIDTH
    verdicts = [block for verdict in sighting.verdicts for block in verdict_blocks(verdict, sighting)]
    # A long note goes under the pictures, where it has the page's whole width.
    is_brief = sum(len(verdict.note) + 60 * verdict.note.count("\n") for verdict in sighting.verdicts) <= BRIEF_NOTES
    beside = [sighting_facts(evidence), *(verdicts if is_brief else []), *frame_strip(sighting, album)]
    below = [*blocks.warnings(evidence.warnings)]
    if evidence.ranked and evidence.result:
        below += chain_blocks(db, account, evidence.ranked, album)
    title = blocks.heading(f"Sighting {sighting.number}: {standing_words(sighting).lower()}{whose}", 3)
    pictured = Group([title, Columns([share, 1 - share], [blocks.strip(pair), Stack(beside)]), *below])
    return pictured if is_brief else Group([pictured, *verdicts])
