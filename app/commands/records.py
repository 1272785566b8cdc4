"""Commands that record, check and hand over what was done in a case."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path

import click

from app.commands.shared import PATH, case_argument, json_option, open_case, report
from app.wording import counted, log_line, verification_lines
from faim_core.errors import FaimError


@click.command()
@case_argument
@click.argument("path", type=PATH)
@click.argument("verdict", type=click.Choice(["possible", "excluded", "unsure"]))
@click.option("--note", default="", help="Why.")
@click.option("--search", type=int, help="The search's number. [default: the latest]")
@json_option
def mark(folder: Path, path: Path, verdict: str, note: str, search: int | None, as_json: bool) -> None:
    """Record a verdict on a candidate of a search."""
    from faim_core.case import verdicts

    details = verdicts.mark(open_case(folder), path, verdict, note, search)
    report(details, [f"Marked {details['path']} as {verdict} in search {details['search']}."], as_json)


@click.command()
@case_argument
@click.argument("number", metavar="ID", type=int)
@json_option
def replay(folder: Path, number: int, as_json: bool) -> None:
    """Run a logged search again, and compare."""
    from faim_core.case import replay

    found = replay.replay(open_case(folder), number)
    lines = [f"Search {number} gives {'the same' if found['same'] else 'other'} results.", *found["reasons"]]
    for change in found["differences"]:
        then, now = (
            f"{side['path']} ({side['distance']:.4f})" if side else "nothing"
            for side in (change["then"], change["now"])
        )
        lines.append(f"Rank {change['rank']}: was {then}, is {now}")
    report(found, lines, as_json)


@click.command()
@case_argument
@click.option("--head", help="A log head from an earlier report, which the log must still hold.")
@json_option
def verify(folder: Path, head: str | None, as_json: bool) -> None:
    """Check the audit log, the store and the originals' hashes."""
    from faim_core.case import verification

    found = verification.verify(open_case(folder), head)
    report(found, verification_lines(found), as_json)
    if not found["ok"]:
        raise FaimError(f"The case does not verify: {found['problems'][0]} Compare it with a copy.")


@click.command("log")
@case_argument
@json_option
def show_log(folder: Path, as_json: bool) -> None:
    """List the audit log."""
    from faim_core.case import log

    with open_case(folder).connect() as db:
        entries = list(log.entries(db))
    report({"entries": list(map(asdict, entries))}, map(log_line, entries), as_json)


@click.command()
@case_argument
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option("--reason", required=True, help="Why. It stays in the log, so name nobody.")
@click.option("--yes", is_flag=True, help="Confirm. An erasure cannot be undone.")
@json_option
def erase(folder: Path, paths: tuple[Path, ...], reason: str, yes: bool, as_json: bool) -> None:
    """Erase all that the case derived from those files or folders. The files themselves stay."""
    if not yes:
        raise click.UsageError("An erasure cannot be undone. Add --yes to confirm it.")
    from faim_core.case import erasure

    counts = erasure.erase(open_case(folder), paths, reason)
    report(
        counts,
        [f"Erased {counted(counts['crops'], 'crop')} and the names of {counted(counts['files'], 'file')}."],
        as_json,
    )


@click.command("report")
@case_argument
@click.argument("out", type=PATH)
@click.option("--show-intermediaries", is_flag=True, help="Also show those that were not marked.")
@json_option
def write_report(folder: Path, out: Path, show_intermediaries: bool, as_json: bool) -> None:
    """Write a report. The ending of OUT chooses .pdf, .html or .csv."""
    from faim_core.case.report.export import export

    def to_pdf(html: str) -> bytes:
        from app.window.launch import check_libraries

        check_libraries()
        from app import pdf

        return pdf.to_pdf(html)

    written = export(open_case(folder), out, to_pdf, show_intermediaries)
    report(written, [f"Wrote {written['path']}. The log's head was {written['head']}."], as_json)
