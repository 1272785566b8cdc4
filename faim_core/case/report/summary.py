"""What a reader sees first: the case, the subject, what was found, and the table of sightings."""

from __future__ import annotations

from faim_core.case.report import blocks
from faim_core.case.report.album import Album, Room
from faim_core.case.report.blocks import Block, Stack, Table, Text
from faim_core.case.report.contents import Account, Contents
from faim_core.case.report.evidence import Evidence
from faim_core.case.report.phrases import moment, standing_words, tally
from faim_core.text import counted

REFERENCE = Room(30, 36)
ICON = Room(9, 9)
MOST_REFERENCES = 12  # that are pictured here
CAUTION = (
    "These are candidates that software proposed and a person reviewed. A verdict is a reviewer's opinion: "
    "neither it nor any figure here establishes who someone is, or gives a probability of that. "
    "The appendix says what the method cannot show."
)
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


def reference_strip(account: Account, album: Album) -> Block:
    records = list(account.references.values())
    if not records:
        return Text("None can be shown. The list of searches says why.")
    figures = [
        album.copy(record, REFERENCE).figure(REFERENCE, "Query", f"Reference {number}", least_width=15)
        for number, record in enumerate(records[:MOST_REFERENCES], 1)
    ]
    more = len(records) - len(figures)
    return Stack([blocks.strip(figures), *([Text(f"The appendix names {more:,} more.", "small")] if more else [])])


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


def review_lines(account: Account) -> list[str]:
    """What was set aside or left unseen, which bears on the weight of the rest."""
    lines = []
    if account.excluded:
        ranked = [account.rankings.of_verdict(verdict) for verdict in account.verdicts]
        results = {each.result.crop: each.result for each in ranked if each}
        strong = with_strong([results[key].strength for key in account.privacy.excluded & results.keys()])
        excluded = counted(account.excluded, "sighting")
        lines.append(f"Excluded by every reviewer, and neither pictured nor named here: {excluded}.{strong}")
    marked = {key for verdict in account.verdicts for key in verdict.crops}
    latest = account.searches[account.subject.latest_search.id].listed
    if unseen := [each.strength for each in latest if marked.isdisjoint(each.keys)]:
        listed = counted(len(latest), "candidate")
        lines.append(f"Without a verdict: {len(unseen):,} of the {listed} of the last search.{with_strong(unseen)}")
    return lines


def sighting_row(evidence: Evidence, album: Album) -> list[Block]:
    sighting = evidence.sighting
    verdict = [Text(standing_words(sighting), sighting.standing)]
    if sighting.standing == "disputed":
        verdict.append(Text(", ".join(dict.fromkeys(each.verdict for each in sighting.verdicts)), "small"))
    if evidence.warnings:
        verdict.append(Text("See its warnings", "warning"))
    return [
        Text(str(sighting.number), "strong"),
        album.copy(sighting.crop, ICON).fitted(ICON, "Sighting"),
        Text(moment(sighting.crop.time)),
        Text(sighting.crop.camera or "unknown"),
        Text(f"{len(sighting.frames):,}"),
        Text((evidence.result and evidence.result.standing) or "Not rated"),
        Stack(verdict),
    ]


def summary_blocks(account: Account, everything: list[Evidence], album: Album) -> list[Block]:
    summary: list[Block] = [blocks.heading("Summary", 2), Text(found_words(account))]
    summary += [Text(" ".join(lines))] if (lines := review_lines(account)) else []
    summary += blocks.warnings(account.search_warnings(account.subject.latest_search.id))
    if everything:
        titles = [Text(title, "quiet") for title in ("No.", "", "Time", "Camera", "Frames", "Strength", "Verdict")]
        rows = [sighting_row(evidence, album) for evidence in everything]
        summary.append(Table([0.05, 0.07, 0.25, 0.22, 0.08, 0.14, 0.19], rows, titles, centred=True))
    return summary


def subjects_table(contents: Contents, album: Album) -> Block:
    """For a report on several."""
    rows = []
    for account in contents.accounts:
        record = next(iter(account.references.values()), None)
        picture = album.copy(record, ICON).fitted(ICON, "Reference") if record else Text("")
        name = Text(account.subject.label, "strong")
        rows.append([picture, name, Text(tally(account.sightings) or "None"), Text(f"{account.excluded:,}")])
    titles = [Text(title, "quiet") for title in ("", "Subject", "Sightings presented", "Excluded")]
    return Table([0.07, 0.4, 0.41, 0.12], rows, titles, centred=True)
