"""How the command prints candidates, verdicts and subjects."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from app.commands.shared import (
    report,
)
from app.wording import CAUTION
from faim_core.text import counted

if TYPE_CHECKING:
    from faim_core.case.case import Case
    from faim_core.case.records.results import Result
    from faim_core.case.records.verdicts import Subject, Verdict
    from faim_core.case.search.saved import Search

MOST_FRAMES = 12  # that are named under one result; the JSON has them all


def result_lines(case: Case, search: Search, result: Result, verdicts: list[Verdict]) -> Iterator[str]:
    from faim_core.case.records.results import query_caption

    facts = [
        result.standing.lower(),
        f"distance {result.distance:.3f}",
        f"direct rank {result.direct_rank}",
        result.camera,
        result.time,
    ]
    yield f"{result.rank:3}. {result.path}" + (f", box {list(result.box)}, key {result.crop}" if result.box else "")
    details = [", ".join(filter(None, facts)), *result.warnings]
    if result.others:
        names = [crop.path.name for crop in case.crops(result.others[:MOST_FRAMES])]
        more = ", ..." if len(result.others) > MOST_FRAMES else ""
        details.append(f"With {counted(len(result.others), 'more crop')} of this sighting: {', '.join(names)}{more}")
    for verdict in verdicts:
        if covered := set(verdict.crops) & set(result.sighting):
            part = "" if len(covered) == len(result.sighting) else f", on {len(covered)} of its crops"
            details.append(f"Marked {verdict.verdict} by {verdict.reviewer}{part}")
    if result.rests_on_own_mark:
        details.append("It is marked possible, which lifts its rank. Chains that start from itself are not shown.")
    for name, route in result.routes.items():
        for chain in result.chains_to_show(name)[:1]:
            start = f"from {query_caption(name, chain, len(search.images)).lower()} " if len(search.images) > 1 else ""
            if chain.reference:
                start = f"from {search.crops[chain.reference].path}, which is marked possible, "
            links = [
                f"{path} ({caption.lower()})" if (caption := result.link_caption(key)) else path
                for key, path in zip(chain.crops, chain.intermediaries)
            ]
            details.append(f"{name}: feasibility {route.feasibility:.2f}, {start}through {' and '.join(links)}")
    yield from (f"     {line}" for line in details)


def report_search(case: Case, search: Search, as_json: bool) -> None:
    from msgspec.structs import asdict

    def lines() -> Iterator[str]:
        verdicts = case.verdicts(search.subject)
        yield f"Search {search.id}, for subject {search.subject}"
        yield from filter(None, [search.guidance.summary(), *search.warnings])
        for result in search.results:
            yield from result_lines(case, search, result, verdicts)
        yield CAUTION

    document = {name: getattr(search, name) for name in ("id", "subject", "weak", "warnings", "guidance")}
    document["results"] = [
        asdict(result) | {"time_source": search.crops[result.crop].time_source} for result in search.results
    ]
    report(document, lines(), as_json)


def verdict_document(verdict: Verdict) -> dict[str, object]:
    given = ("subject", "search", "verdict", "note", "reviewer", "crops", "warnings")
    document = {name: getattr(verdict, name) for name in given} | {"marked": verdict.time}
    return document | {
        name: getattr(verdict.crop, name) for name in ("path", "camera", "time", "camera_time", "time_source")
    }


def verdict_line(verdict: Verdict) -> str:
    crop = verdict.crop
    seen = f"{crop.time or 'time unknown'}, {crop.camera or 'camera unknown'}"
    note = f": {verdict.note}" if verdict.note else ""
    note += "".join(f" [{warning}]" for warning in verdict.warnings)
    return f"{seen}, {crop.path} ({counted(len(verdict.crops), 'crop')}), {verdict.verdict} by {verdict.reviewer}{note}"


def subject_lines(subject: Subject) -> Iterator[str]:
    yield f"{subject.label}: {counted(len(subject.searches), 'search')}, {counted(len(subject.verdicts), 'verdict')}"
    yield from (f"    {verdict_line(verdict)}" for verdict in subject.verdicts)
