"""The order of a report's parts."""

from __future__ import annotations

from faim_core.case.report import blocks
from faim_core.case.report.album import Album
from faim_core.case.report.appendix import appendix_blocks, signatures
from faim_core.case.report.blocks import Block, Document, Group, Text, heading
from faim_core.case.report.contents import Account, Contents
from faim_core.case.report.evidence import Evidence, gather_evidence, original_warnings
from faim_core.case.report.explanations import ROUTES
from faim_core.case.report.phrases import moment, shortened
from faim_core.case.report.sighting_page import evidence_block
from faim_core.case.report.summary import CAUTION, case_facts, reference_strip, subjects_table, summary_blocks
from faim_core.case.report.timeline import timeline_blocks
from faim_core.case.store.sql import Connection
from faim_core.jobs import Job

TITLE = "Report on reviewed sightings"
HEADER_LENGTH = 40  # characters


def findings(
    db: Connection, contents: Contents, account: Account, everything: list[Evidence], album: Album, whose: str
) -> list[Block]:
    parts = summary_blocks(contents, account, everything, album)
    if everything:
        first, *others = (evidence_block(db, account, evidence, album, whose) for evidence in everything)
        opening = Group([heading("The sightings", 2), Text(ROUTES, "small"), first])
        parts += [*timeline_blocks(account.sightings), opening, *others]
    return parts


def first_blocks(contents: Contents, analyst: str, album: Album) -> list[Block]:
    named = case_facts(contents, analyst)
    match contents.accounts:
        case []:
            after: list[Block] = [Text("No search has been made.")]
        case [only]:
            named["Subject"] = Text(only.subject.label, "strong")
            named["Reference pictures"] = reference_strip(only, album)
            after = []
        case _:
            after = [heading("Subjects", 2), subjects_table(contents, album)]
    return [heading(TITLE, 1), *blocks.warnings(contents.warnings), blocks.facts(named), Text(CAUTION), *after]


def compose(db: Connection, contents: Contents, analyst: str, job: Job) -> Document:
    """This adds to `contents.warnings` what it finds of the originals."""
    album = Album(db, job)
    accounts = contents.accounts
    evidence = [gather_evidence(db, contents, account, job) for account in accounts]
    for account, everything in zip(accounts, evidence):
        whose = f" of {account.subject.label}" if len(accounts) > 1 else ""
        contents.warnings += [f"{warning}{whose}." for warning in original_warnings(everything)]
    parts = first_blocks(contents, analyst, album)
    for account, everything in zip(accounts, evidence):
        whose = ""
        if len(accounts) > 1:
            whose = f" · {shortened(account.subject.label, HEADER_LENGTH)}"
            parts.append(heading(account.subject.label, 1, new_page=bool(everything) and account is not accounts[0]))
            parts.append(blocks.facts({"Reference pictures": reference_strip(account, album)}))
        parts += findings(db, contents, account, everything, album, whose)
    parts += [signatures(analyst), *appendix_blocks(contents, evidence)]
    case = " · ".join(shortened(text, HEADER_LENGTH) for text in (contents.name, contents.status.reference) if text)
    subject = shortened(accounts[0].subject.label, HEADER_LENGTH) if len(accounts) == 1 else "All subjects"
    footer = f"Candidates and reviewers' opinions. Written {moment(contents.time)}, log head {contents.head[:16]}"
    return Document(
        title=Text(f"{contents.name}: {TITLE.lower()}"),
        header=(Text(case, "small"), Text(subject, "small")),
        footer=Text(footer, "small"),
        blocks=parts,
    )
