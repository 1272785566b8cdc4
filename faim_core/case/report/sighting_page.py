"""Each possible or unsure sighting in full: pictures, camera and times, strength, warnings, verdicts and chains."""

from __future__ import annotations

from typing import cast

from faim_core.case.paths import stored_path
from faim_core.case.records.time_sources import time_source_words
from faim_core.case.records.verdicts import Verdict
from faim_core.case.report import blocks
from faim_core.case.report.album import Album, Room
from faim_core.case.report.blocks import WIDTH, Block, Columns, Figure, Group, Stack, Style, Text
from faim_core.case.report.chains import chain_blocks, chain_pictures
from faim_core.case.report.contents import Account
from faim_core.case.report.evidence import Evidence, why_unrated
from faim_core.case.report.phrases import box_words, clock_words, limit_words, moment, seen_words, standing_words
from faim_core.case.report.sightings import Sighting
from faim_core.case.store.sql import Connection
from faim_core.case.wording import STRENGTH_MEANINGS
from faim_core.text import counted

FEW_SIGHTINGS = 6  # up to so many get larger pictures
LARGE = Room(36, 68)
COMPACT = Room(27, 38)
FRAME = Room(11, 17)
BRIEF_NOTES = 400  # characters
MOST_FRAMES = 8  # that are pictured beside the marked one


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
        "Aided": aid_words(evidence),
    }


def aid_words(evidence: Evidence) -> str:
    if not (evidence.ranked and evidence.ranked.aids):
        return ""
    words = f"That search also used {counted(evidence.ranked.aids, 'sighting')} marked possible, and relies on that."
    if unaided := evidence.unaided:
        rated = f"rated it {unaided.result.strength}, at" if unaided.result.strength else "gave it"
        words += f" Search {unaided.search}, which used none, {rated} rank {unaided.result.rank:,}."
    return words


def sighting_facts(evidence: Evidence) -> Block:
    sighting = evidence.sighting
    crop = sighting.crop
    times = sorted(frame.time for frame in sighting.frames if frame.time)
    span = f", from {moment(times[0])} to {moment(times[-1])}" if len(set(times)) > 1 else ""
    split_off = evidence.ranked.split_off if evidence.ranked else 0
    source = time_source_words(crop.time_source)
    named = {
        "Seen": seen_words(crop),
        "Camera's clock": clock_words(crop) + (f" Read {source}." if source else ""),
        **ranking_facts(evidence),
        "Frames": f"{len(sighting.frames):,}{span}" if len(sighting.frames) > 1 else "",
        "Split off": f"A reviewer took {counted(split_off, 'frame')} out of it" if split_off else "",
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
    # Each line of a note is quoted, so that none can pass for the report's own words.
    quoted = "\n".join(f"“{each}”" for each in verdict.note.split("\n") if each.strip())
    note = [blocks.facts({"Note": quoted}, name_share=0.09)] if quoted else []
    return [Text(line, cast(Style, verdict.verdict)), *note]


def former_lines(account: Account, sighting: Sighting) -> list[Block]:
    keys = sighting.keys
    return [
        Text(f"No longer stands: {former.verdict}, given {moment(former.time)} by {former.reviewer}", "quiet")
        for former in account.former
        if not keys.isdisjoint(former.crops)
    ]


def reference_figure(account: Account, evidence: Evidence, album: Album, room: Room) -> Figure:
    """A picture that its own search used, and never one of its own frames."""
    search = evidence.ranked.search if evidence.ranked else evidence.sighting.verdicts[0].search
    images = account.searches[search].made.images
    starts = chain_pictures(evidence.result) if evidence.result else []
    for reference in map(account.reference, [*(images[place] for place in starts), *images]):
        if reference and reference.record.key not in evidence.sighting.keys:
            caption = account.reference_words(reference)
            return album.copy(reference.record, room).figure(room, "Reference", caption, least_width=16)
    return album.masked.figure(room, "No reference", "Reference not shown" if all(images) else "Reference erased", 16)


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
    candidate = album.copy(sighting.crop, room).figure(room, "Candidate", "Candidate, frame 1", least_width=20)
    pair = [reference_figure(account, evidence, album, room), candidate]
    share = (sum(figure.width for figure in pair) + 7) / WIDTH
    verdicts = [block for verdict in sighting.verdicts for block in verdict_blocks(verdict, sighting)]
    verdicts += former_lines(account, sighting)
    # A long note goes under the pictures, where it has the page's whole width.
    is_brief = sum(len(verdict.note) + 60 * verdict.note.count("\n") for verdict in sighting.verdicts) <= BRIEF_NOTES
    beside = [sighting_facts(evidence), *(verdicts if is_brief else []), *frame_strip(sighting, album)]
    below = [*blocks.warnings(evidence.warnings)]
    if evidence.ranked and evidence.result:
        below += chain_blocks(db, account, evidence.ranked, album)
    title = blocks.heading(f"Sighting {sighting.number}: {standing_words(sighting).lower()}{whose}", 3)
    pictured = Group([title, Columns([share, 1 - share], [blocks.strip(pair), Stack(beside)]), *below])
    return pictured if is_brief else Group([pictured, *verdicts])
