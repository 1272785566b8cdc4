"""Words that the window and the command share."""

from __future__ import annotations

import re
from typing import Any

from faim_core.errors import FaimError

CAUTION = "These are candidates for a person to review. Feasibility is not a probability of identity."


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
