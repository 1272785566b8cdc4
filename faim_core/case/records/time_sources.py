"""Where a crop's time came from."""

from __future__ import annotations

from typing import Literal

from faim_core.case.paths import stored_path
from faim_core.case.records.copies import named_origin, pattern_origin
from faim_core.case.store.sources import Source

TimeSource = Literal["table", "pattern", "name", "exif", "earlier"]
WORDS: dict[TimeSource, str] = {
    "table": "from a CSV file",
    "pattern": "from the file's name, by the source's pattern",
    "name": "from the file's name",
    "exif": "from the picture's EXIF data",
    "earlier": "from an earlier name or reading of the file",
}


def time_source_words(source: TimeSource | None) -> str:
    """Words that can follow a time, such as "from the file's name". They are empty where there is no time."""
    return WORDS[source] if source else ""


def find_time_source(
    time: str | None, path: str, source: Source | None, in_table: bool, exif_time: str | None
) -> TimeSource | None:
    """The strongest of the things known of a file that gives this very time."""
    if not time:
        return None
    if in_table:
        return "table"
    if named_origin(source, path).time == time:
        return "pattern" if pattern_origin(source, stored_path(path)).time == time else "name"
    return "exif" if exif_time == time else "earlier"
