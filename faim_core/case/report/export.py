"""Writing a report to a file, and recording that it left the case."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from faim_core.case import log
from faim_core.case.case import Case
from faim_core.case.report.contents import gather
from faim_core.case.report.page import write_html
from faim_core.case.report.spreadsheet import write_csv
from faim_core.errors import FaimError
from faim_core.files import replacing

ENDINGS = (".pdf", ".html", ".csv")


def check_destination(case: Case, out: Path) -> None:
    """Only an unchanged report of this case is overwritten."""
    if out.suffix.lower() not in ENDINGS:
        raise FaimError(f"{out} has no known ending. End it in .pdf, .html or .csv.")
    if not out.parent.is_dir():
        raise FaimError(f"There is no folder at {out.parent}. Create it, or choose another place.")
    if any(map(out.resolve().is_relative_to, [case.folder, *(source["path"] for source in case.status()["sources"])])):
        raise FaimError(f"{out} lies inside the case or one of its sources. Write the report elsewhere.")
    if out.exists():
        with case.connect() as db:
            earlier = {entry.details["report"] for entry in log.entries(db, "action = 'export'")}
        if not out.is_file() or hashlib.sha256(out.read_bytes()).hexdigest() not in earlier:
            raise FaimError(f"{out} already exists and is no report of this case. Choose another name.")


def export(case: Case, out: Path, to_pdf: Callable[[str], bytes], show_intermediaries: bool = False) -> dict[str, Any]:
    """`to_pdf` lays out HTML. The core has no Qt, so the app lends it."""
    check_destination(case, out)
    contents, ending = gather(case, show_intermediaries), out.suffix.lower()
    data = write_csv(contents) if ending == ".csv" else write_html(case, contents)
    data = to_pdf(data.decode()) if ending == ".pdf" else data
    details = {"report": hashlib.sha256(data).hexdigest(), "format": ending[1:], "masked": not show_intermediaries}
    with replacing(out) as file, case.connect() as db:
        file.write(data)
        file.flush()
        log.append(db, "export", details)
    return {"path": str(out.resolve()), "sha256": details["report"], "head": contents.head}
