"""Words that the window and the command share."""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING, Any

from faim_core.errors import FaimError

if TYPE_CHECKING:
    from faim_core.case.log import Entry

CAUTION = "These are candidates for a person to review. Feasibility is not a probability of identity."
WEAK = "Even the best candidate is no closer than strangers in this gallery usually are. The person may be absent."


def printable(text: object) -> str:
    """A name with its control characters and undecodable bytes replaced, so that it cannot steer a terminal."""
    return re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", str(text))


def explain(error: BaseException) -> str:
    if isinstance(error, FaimError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'A file'}: {error.strerror}. Check the path, its permissions and the free space."
    return f"FAIM met an unexpected error ({error!r}). Try again, and report it if it comes back."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def tally(status: dict[str, Any]) -> str:
    duplicates = counted(status["duplicates"], "duplicate")
    found = counted(status["found"], "file")
    return f"{found} found: {status['indexed']:,} indexed, {duplicates}, {len(status['skipped']):,} skipped"


def verification_lines(found: dict[str, Any]) -> list[str]:
    lines = [f"Checked the log to entry {found['entries']:,} and {counted(found['originals'], 'original')}."]
    if found["offline"]:
        lines.append(f"Not checked, since their source is offline: {counted(found['offline'], 'original')}.")
    return [*lines, *(found["problems"] or [f"All is as recorded. The log's head is {found['head']}."])]


def log_line(entry: Entry) -> str:
    brief = {name: value for name, value in entry.details.items() if name not in ("results", "hashes")}
    return f"{entry.id:4} {entry.time} {entry.operator}: {entry.action} {json.dumps(brief, ensure_ascii=False)}"


def preview_summary(seen: dict[str, Any]) -> str:
    cameras = ", ".join(f"{name} ({count:,})" for name, count in list(seen["cameras"].items())[:20]) or "unknown"
    files = (
        f"{counted(seen['found'], 'file')}, {seen['with_time']:,} with a time, in {counted(seen['tracks'], 'track')}"
    )
    return f"{files}. Cameras: {cameras}."
