"""What a reader sees first: the case, the subject, what was found, and the table of sightings."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime, timedelta, timezone

from faim_core.case.records.moments import on_one_clock
from faim_core.case.report import blocks
from faim_core.case.report.album import Album, Room
from faim_core.case.report.blocks import Block, Stack, Table, Text
from faim_core.case.report.contents import Account, Contents
from faim_core.case.report.evidence import Evidence
from faim_core.case.report.explanations import STRENGTHS
from faim_core.case.report.phrases import moment, seen_words, standing_words, tally
from faim_core.case.report.references import Reference
from faim_core.text import counted

REFERENCE = Room(30, 36)
ICON = Room(9, 9)
MOST_REFERENCES = 12  # that are pictured here
CAUTION = (
    "These are candidates that software proposed and a person reviewed. A verdict is a reviewer's opinion: "
    "neither it nor any figure here establishes who someone is, or gives a probability of that. "
    "Across a change of clothes the software is often wrong. The appendix gives its measured results and its limits."
)
ZONES_ASSUMED = "Some times have a zone and some have none, so the order of sightings across cameras is assumed."
REWRITTEN = "An erasure has removed part of this subject's record, so verdicts, notes, chains and counts may lack it."
NOTHING_KEPT = "No sighting is marked possible or unsure. That does not show that the person was absent."


def case_facts(contents: Contents, analyst: str) -> dict[str, str | Block]:
    reviewers = dict.fromkeys(verdict.reviewer for account in contents.accounts for verdict in account.verdicts)
    return {
        "Case": contents.name,
        "Case reference": contents.status.reference,
        "Purpose": contents.status.purpose,
        "Analyst": analyst,
        "Reviewers": "\n".join(reviewers) if list(reviewers) != [analyst] else "",
        "Written": moment(contents.time),
    }


def current_references(account: Account) -> list[Reference]:
    return [reference for reference in account.references.values() if not reference.is_removed]


def reference_strip(account: Account, album: Album) -> Block:
    references = current_references(account)
    if not references:
        return Text("None can be shown. The list of searches says why.")
    figures = [
        album.copy(each.record, REFERENCE).figure(REFERENCE, "Query", account.reference_words(each), least_width=18)
        for each in references[:MOST_REFERENCES]
    ]
    remarks = [
        f"Reference {each.number}: {seen_words(each.crop)}" for each in references[:MOST_REFERENCES] if each.crop
    ]
    if more := len(references) - len(figures):
        remarks.append(f"The appendix names {more:,} more.")
    return Stack([blocks.strip(figures), *(Text(remark, "small") for remark in remarks)])


def found_words(account: Account) -> str:
    sightings = account.sightings
    if not sightings:
        return NOTHING_KEPT
    words = f"This report presents {counted(len(sightings), 'sighting')}: {tally(sightings)}."
    cameras = {sighting.crop.camera for sighting in sightings}
    if None not in cameras:
        words += f" {counted(len(cameras), 'camera')} recorded {'them' if len(sightings) > 1 else 'it'}."
    times = [sighting.crop.time for sighting in sightings if sighting.crop.time]
    if len(set(times)) > 1:
        words += f" The earliest known time is {moment(times[0])}, and the latest {moment(times[-1])}."
    return words


def with_strong(strengths: list[str | None]) -> str:
    strong = strengths.count("strong")
    return f" FAIM had rated {strong:,} of those strong." if strong else ""


def review_lines(account: Account) -> Iterator[str]:
    """What was set aside, left unseen or taken back, which bears on the weight of the rest."""
    if account.excluded:
        ranked = [account.rankings.of_verdict(verdict) for verdict in account.verdicts]
        strengths = {each.result.crop: each.result.strength for each in ranked if each and not each.is_circular}
        strong = with_strong([strengths[key] for key in account.privacy.excluded & strengths.keys()])
        save = " except as a reference picture" if excluded_references(account) else ""
        excluded = counted(account.excluded, "sighting")
        yield f"Excluded by every reviewer, and neither pictured nor named here{save}: {excluded}.{strong}"
    marked = {key for verdict in account.verdicts for key in verdict.crops}
    latest = account.searches[account.subject.latest_search.id].listed
    if unseen := [each.strength for each in latest if marked.isdisjoint(each.keys)]:
        yield f"Without a verdict: {counted(len(unseen), 'candidate')} of the last search.{with_strong(unseen)}"
    if account.former:
        yield f"Since changed, withdrawn or undone, and kept in the log: {counted(len(account.former), 'verdict')}."


def excluded_references(account: Account) -> list[Reference]:
    return [reference for reference in account.references.values() if reference.frames & account.privacy.excluded]


def known_times(account: Account) -> list[datetime]:
    return [datetime.fromisoformat(sighting.crop.time) for sighting in account.sightings if sighting.crop.time]


def subject_warnings(contents: Contents, account: Account, everything: list[Evidence]) -> Iterator[str]:
    """Of searches, only those that the sightings rest on. The appendix has the others'."""
    searches = {number for evidence in everything for number in evidence.searches}
    yield from account.search_warnings(searches or [account.subject.latest_search.id])
    for reference in excluded_references(account):
        yield f"Reference {reference.number} was taken from a sighting with frames that every reviewer excluded."
    if len({time.tzinfo is None for time in known_times(account)}) > 1:
        yield ZONES_ASSUMED
    if account.subject.id in contents.rewritten.values():
        yield REWRITTEN


def time_cell(time: str | None, offset: timedelta | None) -> Block:
    """A time in another zone than the timeline's is also given in that one, so that the order can be followed."""
    own = datetime.fromisoformat(time) if time else None
    if not own or offset is None or own.utcoffset() in (None, offset):
        return Text(moment(time))
    try:
        converted = own.astimezone(timezone(offset))
    except OverflowError:  # at an end of the calendar
        return Text(moment(time))
    return Stack([Text(moment(time)), Text(f"= {moment(converted.isoformat())}", "small")])


def sighting_row(evidence: Evidence, album: Album, offset: timedelta | None) -> list[Block]:
    sighting = evidence.sighting
    strength = evidence.result.standing if evidence.result else ""
    verdict = [Text(standing_words(sighting), sighting.standing)]
    if sighting.standing == "disputed":
        verdict.append(Text(", ".join(dict.fromkeys(each.verdict for each in sighting.verdicts)), "small"))
    if evidence.warnings:
        verdict.append(Text("See its warnings", "warning"))
    return [
        Text(str(sighting.number), "strong"),
        album.copy(sighting.crop, ICON).fitted(ICON, "Sighting"),
        time_cell(sighting.crop.time, offset),
        Text(sighting.crop.camera or "unknown"),
        Text(f"{len(sighting.frames):,}"),
        Text(
            f"{strength}, aided" if strength and evidence.ranked and evidence.ranked.aids else strength or "Not rated"
        ),
        Stack(verdict),
    ]


def summary_blocks(contents: Contents, account: Account, everything: list[Evidence], album: Album) -> list[Block]:
    summary: list[Block] = [blocks.heading("Summary", 2), Text(found_words(account))]
    if review := " ".join(review_lines(account)):
        summary.append(Text(review))
    summary += blocks.warnings(list(subject_warnings(contents, account, everything)))
    if everything:
        titles = [Text(title, "quiet") for title in ("No.", "", "Time", "Camera", "Frames", "Strength", "Verdict")]
        offset = on_one_clock(known_times(account)).offset
        rows = [sighting_row(evidence, album, offset) for evidence in everything]
        summary.append(Table([0.05, 0.07, 0.25, 0.22, 0.08, 0.14, 0.19], rows, titles, centred=True))
        summary.append(Text(f"Strength is the software's rating. {STRENGTHS}", "small"))
    return summary


def subjects_table(contents: Contents, album: Album) -> Block:
    """For a report on several."""
    rows = []
    for account in contents.accounts:
        references = current_references(account)
        picture = album.copy(references[0].record, ICON).fitted(ICON, "Reference") if references else Text("")
        name = Text(account.subject.label, "strong")
        rows.append([picture, name, Text(tally(account.sightings) or "None"), Text(f"{account.excluded:,}")])
    titles = [Text(title, "quiet") for title in ("", "Subject", "Sightings presented", "Excluded")]
    return Table([0.07, 0.4, 0.41, 0.12], rows, titles, centred=True)
