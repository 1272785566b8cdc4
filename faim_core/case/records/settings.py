"""What a search can be asked for."""

from __future__ import annotations

from datetime import datetime

from msgspec.structs import replace

from faim_core.case.paths import PathLike, spellings, within
from faim_core.case.records.base import Record
from faim_core.errors import InputError
from faim_core.matching.options import CLOTHES, METHODS, check_choice

DATE_LENGTH = len("2026-03-02")


def wall_time(text: str | None, time_of_day: str) -> str | None:
    """A limit as the store compares it. A date alone gets that time of day."""
    if not text:
        return None
    try:
        time = datetime.fromisoformat(f"{text} {time_of_day}" if len(text) <= DATE_LENGTH else text)
    except (ValueError, TypeError) as error:
        raise InputError(f"{text} is not a date and time. Write it like 2026-03-02 14:05:00.") from error
    if time.tzinfo:
        raise InputError(f"{text} has a zone, but limits apply to each camera's own corrected clock. Leave it out.")
    return time.isoformat(" ", "seconds")


def stored_folder(folder: PathLike, sources: list[str]) -> str:
    """As the case spells it."""
    for name in spellings(folder):
        if any(within(name, source) or within(source, name) for source in sources):
            return name
    raise InputError(f"{folder} is no source of this case, and lies in none. Check the path.")


class Filter(Record, frozen=True):
    """Part of a gallery. Times are written "2026-03-02 14:05:00". A crop whose time is unknown fails any such limit."""

    source: str | None = None  # a source, or a folder in one
    camera: str | None = None
    start: str | None = None
    end: str | None = None

    def checked(self, sources: list[str]) -> Filter:
        source = stored_folder(self.source, sources) if self.source else None
        start = wall_time(self.start, "00:00:00")
        end = wall_time(self.end, "23:59:59")
        if start and end and start > end:
            raise InputError(f"The start, {start}, is after the end, {end}. Swap them.")
        return replace(self, source=source, start=start, end=end)


class Settings(Record, frozen=True):
    top: int = 20
    method: str = "kr"
    clothes: str = "any"
    rejected: tuple[str, ...] = ()  # the keys of crops that take no part
    only: Filter = Filter()  # which crops may be results
    use_verdicts: bool = True  # whether the subject's verdicts guide it

    def check(self) -> None:
        check_choice("method", self.method, METHODS)
        check_choice("clothes", self.clothes, CLOTHES)
        if not isinstance(self.top, int) or self.top < 1:
            raise InputError(f"top must be a whole number, at least 1, not {self.top!r}.")
