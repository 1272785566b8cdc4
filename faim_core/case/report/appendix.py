"""What an expert needs to check a report: searches, hashes, the case's record, the model and the method's limits."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from faim_core.case.paths import stored_path
from faim_core.case.records.crops import Crop
from faim_core.case.records.results import QueryRecord
from faim_core.case.report import blocks
from faim_core.case.report.blocks import Block, Columns, Group, Line, Stack, Table, Text, heading
from faim_core.case.report.contents import Account, Contents, Searched
from faim_core.case.report.evidence import Evidence
from faim_core.case.report.explanations import GLOSSARY, HOW_TO_CHECK, LIMITS
from faim_core.case.report.phrases import box_words, limit_words, moment
from faim_core.case.wording import CLOTHES_TITLES, METHOD_TITLES, clock_error
from faim_core.intake.discovery import hash_file
from faim_core.text import counted

HASH_SHARES = [0.47, 0.53]
NOT_AT_PATH = "No file with this hash is at that path now. The case's own copy is shown."


def small(*lines: str) -> Stack:
    return Stack([Text(line, "small") for line in lines if line])


def titles(*names: str) -> list[Block]:
    return [Text(name, "quiet") for name in names]


def picture_words(account: Account, record: QueryRecord | None) -> str:
    if reference := account.reference(record):
        return f"reference {reference.number}"
    if not record:
        return "a picture since erased"
    return f"a picture since {'excluded' if record.key in account.privacy.excluded else 'withdrawn'}"


def search_row(contents: Contents, account: Account, search: Searched) -> list[Block]:
    made = search.made
    settings = made.settings
    pictures = ", ".join(picture_words(account, record) for record in made.images)
    method = f"{METHOD_TITLES[settings.method]} ({settings.method})"
    how = [f"Query: {pictures}. {CLOTHES_TITLES[settings.clothes]}. {method}.", made.guidance.summary()]
    if made.refines:
        how.append(f"It repeats search {made.refines} with changes.")
    if settings.rejected:
        how.append(f"Rejected as links: {counted(len(settings.rejected), 'crop')}.")
    if limits := limit_words(settings.only):
        how.append(f"Limits: {limits}")
    marked = sum(verdict.search == made.search for verdict in account.verdicts)
    outcome = f"{made.listed:,} listed from {counted(made.gallery.crops, 'crop')}; "
    outcome += counted(marked, "verdict") if marked else "none marked"
    when = moment(search.time) + (f", with FAIM {search.faim}" if search.faim not in (None, contents.faim) else "")
    model = [Text("Earlier model:", "small"), Text(made.model, "hash")]
    return [
        small(f"Search {made.search}", "undone since" if search.undone else ""),
        small(when, f"by {search.operator}"),
        Stack(
            [
                Text(" ".join(filter(None, how)), "small"),
                *(model if made.model != contents.status.model.sha256 else []),
                Text(outcome, "small"),
                *blocks.warnings(search.warnings),
            ]
        ),
    ]


def searches_table(contents: Contents, account: Account) -> Block:
    rows = [search_row(contents, account, search) for search in account.searches.values()]
    return Table([0.12, 0.22, 0.66], rows, titles("Search", "Made", "Pictures, settings and outcome"))


def frame_lines(evidence: Evidence, frames: list[tuple[int, Crop]]) -> Iterator[list[Block]]:
    for number, frame in frames:
        name = ", ".join(filter(None, [box_words(frame.box), stored_path(str(frame.path)).name]))
        said = blocks.warnings(evidence.about_frames[frame.key])
        yield [Stack([Text(f"Frame {number}: {name}", "small"), *said]), Text(frame.sha256, "hash")]


def hash_blocks(account: Account, everything: list[Evidence]) -> Iterator[Block]:
    for reference in account.references.values():
        record = reference.record
        name = ", ".join(filter(None, [box_words(record.box), record.path]))
        moved = [] if hash_file(record.path) == record.sha256 else blocks.warnings([NOT_AT_PATH])
        line = Text(f"{account.reference_words(reference)}: {name}", "small")
        yield Table(HASH_SHARES, [[Stack([line, *moved]), Text(record.sha256, "hash")]], ruled=False)
    for evidence in everything:
        numbered = enumerate(evidence.sighting.frames, 1)
        for folder, frames in groupby(numbered, lambda each: stored_path(str(each[1].path)).parent):
            title = Text(f"Sighting {evidence.sighting.number}, in {folder}", "small")
            yield Group([title, Table(HASH_SHARES, list(frame_lines(evidence, list(frames))), ruled=False)])


def erasure_lines(contents: Contents) -> Iterator[str]:
    """A reason may be about anyone, so a report on one subject leaves it out."""
    for entry in contents.erasures:
        yield f"{counted(entry.event.crops, 'crop')}, {moment(entry.time)} by {entry.operator}"
        if contents.subject is None:
            yield f"Reason: {entry.event.reason}"


def clock_lines(contents: Contents) -> Iterator[str]:
    for camera, entry in contents.clocks.items():
        error = clock_error(entry.event.offset) if entry.event.offset else "uncorrected"
        zone = f", in {entry.event.zone}" if entry.event.zone else ""
        yield f"Camera {camera} was recorded as {error}{zone}, at {moment(entry.time)} by {entry.operator}"


def record_facts(contents: Contents) -> Block:
    status = contents.status
    files = f"{status.found:,} found: {status.indexed:,} indexed, {counted(status.duplicates, 'duplicate')}"
    cameras = (f"{camera.name or 'unknown'} ({counted(camera.crops, 'crop')})" for camera in status.cameras)
    masking = "Shown, except those that the case's verdicts or searches give a reason to mask"
    if not contents.shows_unmarked:
        masking = "Masked unless they were searched with or marked possible or unsure, since they may be bystanders"
    return blocks.facts(
        {
            "Sources": "\n".join(source.path + ("" if source.online else " (offline)") for source in status.sources),
            "Files": f"{files}, {len(status.skipped):,} skipped",
            "Gallery": f"{counted(status.crops, 'crop')} in {counted(status.sightings, 'sighting')}",
            "Cameras": "; ".join(cameras),
            "Clocks": "\n".join(clock_lines(contents)),
            "Erasures": "\n".join(erasure_lines(contents)),
            "Links": masking,
            "Written with": f"FAIM {contents.faim}, by the system account {contents.operator}",
            "Log head": Stack([Text(contents.head, "hash"), Text(f"After entry {contents.entries:,}. {HOW_TO_CHECK}")]),
        }
    )


def model_blocks(contents: Contents) -> list[Block]:
    model = contents.status.model
    name, *lines = (line for line in model.card_lines() if "`faim " not in line)  # advice on commands is for users
    parts = [list(own) for is_text, own in groupby(lines, bool) if is_text]
    identity = blocks.facts({"Name": name, "SHA-256": Text(model.sha256, "hash")})
    return [Group([heading("The model", 2), identity]), *(Group([small(*part)]) for part in parts)]


def signatures(analyst: str) -> Block:
    shares = [0.4, 0.4, 0.2]
    return Group(
        [
            heading("Signatures", 2),
            Columns(shares, [Line(Text(f"Analyst: {analyst}")), Line(Text("Signature")), Line(Text("Date"))]),
            Columns(shares, [Line(Text("Checked by")), Line(Text("Signature")), Line(Text("Date"))]),
        ]
    )


def appendix_blocks(contents: Contents, evidence: list[list[Evidence]]) -> Iterator[Block]:
    """`evidence` has a list for each subject."""

    def whose(account: Account) -> list[Block]:
        return [heading(account.subject.label, 3)] if len(contents.accounts) > 1 else []

    yield heading("Appendix", 1)
    yield Group([heading("What the method cannot show", 2), blocks.facts(LIMITS, ruled=True)])
    if contents.accounts:
        yield heading("Searches", 2)
        for account in contents.accounts:
            yield from [*whose(account), searches_table(contents, account)]
        yield heading("Files and their SHA-256 hashes", 2)
        for account, everything in zip(contents.accounts, evidence):
            yield from [*whose(account), *hash_blocks(account, everything)]
    yield Group([heading("The case and its record", 2), record_facts(contents)])
    yield from model_blocks(contents)
    meanings = {word: small(meaning) for word, meaning in GLOSSARY.items()}
    yield Group([heading("Glossary", 2), blocks.facts(meanings, ruled=True)])
