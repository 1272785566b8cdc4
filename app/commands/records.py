"""Commands that check, erase from and hand over what was done in a case."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from app.commands.shared import (
    KEY_OR_PATH,
    PATH,
    case_argument,
    json_option,
    open_case,
    progress_bar,
    report,
    subject_option,
)
from app.wording import BOX_ERASED, erasure_lines, verification_lines
from faim_core.case.records.keys import box_in
from faim_core.errors import FaimError
from faim_core.text import counted

if TYPE_CHECKING:
    from faim_core.case.search.replay import Side


def side_text(side: Side | None) -> str:
    return f"{side.path} ({side.distance:.4f})" if side else "nothing"


@click.command()
@case_argument
@click.argument("number", metavar="ID", type=int)
@json_option
def replay(folder: Path, number: int, as_json: bool) -> None:
    """Run a logged search again, and compare."""
    found = open_case(folder).replay(number)
    lines = [f"Search {number} gives {'the same' if found.same else 'other'} results.", *found.reasons]
    lines += [f"Rank {each.rank}: was {side_text(each.then)}, is {side_text(each.now)}" for each in found.differences]
    if not found.logged:
        lines.append("This replay is not logged, because the case is read-only.")
    report(found, lines, as_json)


@click.command()
@case_argument
@click.option("--head", help="A log head from an earlier report, which the log must still hold.")
@json_option
def verify(folder: Path, head: str | None, as_json: bool) -> None:
    """Check the audit log, the store and the originals' hashes."""
    with progress_bar() as job:
        found = open_case(folder).verify(head, job)
    report(found, verification_lines(found), as_json)
    if not found.ok:
        raise FaimError(f"The case does not verify: {found.problems[0]}")


@click.command("log")
@case_argument
@json_option
def show_log(folder: Path, as_json: bool) -> None:
    """List the audit log in plain words. --json gives every detail."""
    entries = open_case(folder).log()
    if as_json:
        report({"entries": [entry.as_written() for entry in entries]}, [], as_json)
        return
    from app.log_wording import log_lines

    lines = []
    for entry, sentence, *_ in log_lines(entries):
        lines.append(f"{entry.id:4} {entry.time} {entry.operator}: {' '.join(sentence.splitlines())}")
    report(None, lines, as_json)


@click.command()
@case_argument
@click.argument("names", metavar="PATH...", nargs=-1, required=True, type=KEY_OR_PATH)
@click.option("--reason", help="Why. It stays in the log, so name nobody.")
@click.option("--preview", is_flag=True, help="Show what would be erased, and stop.")
@click.option("--yes", is_flag=True, help="Confirm. An erasure cannot be undone.")
@json_option
def erase(folder: Path, names: tuple[str, ...], reason: str | None, preview: bool, yes: bool, as_json: bool) -> None:
    """Erase all that the case derived from those files, folders or crops' keys. The files themselves stay."""
    if not preview and (reason is None or not yes):
        raise click.UsageError("An erasure cannot be undone. See --preview, then give a --reason and --yes.")
    case = open_case(folder)
    with progress_bar() as job:
        plan = case.plan_erasure(names, job)
        outcome = None if preview else case.erase(plan, reason or "", job)
    if not outcome:
        report(plan, [*erasure_lines(plan), "Nothing was erased."], as_json)
        return
    lines = [f"Erased {counted(outcome.crops, 'crop')} and the names of {counted(outcome.files, 'file')}."]
    if any(map(box_in, plan.keys)):
        lines.append(BOX_ERASED)
    if plan.frames_left:
        lines.append(f"The case still holds {counted(plan.frames_left, 'other crop')} of the same sightings.")
    report(outcome, lines, as_json)
    if outcome.unfinished:
        raise FaimError(outcome.unfinished)


@click.command("report")
@case_argument
@click.argument("out", type=PATH)
@subject_option
@click.option("--analyst", metavar="NAME", help="Who signs it. [default: this system account]")
@click.option("--show-intermediaries", is_flag=True, help="Also show links that nobody marked, who may be bystanders.")
@json_option
def write_report(
    folder: Path, out: Path, subject: str | None, analyst: str | None, show_intermediaries: bool, as_json: bool
) -> None:
    """Write a report, on one subject or on all. The ending of OUT chooses .pdf, .html or .csv."""
    with progress_bar() as job:
        written = open_case(folder).report(out, subject, show_intermediaries, job=job, analyst=analyst)
    report(written, [*written.warnings, f"Wrote {written.path}. The log's head was {written.head}."], as_json)


@click.command("export-originals")
@case_argument
@click.argument("out", metavar="FOLDER", type=PATH)
@subject_option
@json_option
def export_originals(folder: Path, out: Path, subject: str | None, as_json: bool) -> None:
    """Copy the originals of the possible and unsure sightings into a new folder, with a list of their hashes."""
    with progress_bar() as job:
        exported = open_case(folder).export_originals(out, subject, job)
    copied = f"Copied {counted(exported.files, 'original')} to {exported.folder}, with a list of their hashes."
    report(exported, [*exported.warnings, copied], as_json)
    if exported.left_out:
        raise FaimError(f"The export lacks {counted(len(exported.left_out), 'original')}. Its list says why.")
