"""Times as people type them and spreadsheets save them. Where two readings are possible, none is chosen."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from pathlib import Path

from dateutil import parser

from faim_core.errors import FaimError

NUMERIC_DATE = re.compile(r"(\d{1,2})[./-](\d{1,2})[./-](\d{4}|\d\d)(?!\d)")
MONTH_AND_YEAR = re.compile(
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).*(?<![+\d])(19|20)\d\d\b", re.IGNORECASE
)
ORDERS = ("dmy", "mdy", "ymd")
DEFAULTS = (datetime(2000, 1, 1, 0, 0), datetime(2004, 3, 3, 1, 1))
LONGEST = 100  # characters; parsing takes time that grows with the square of the length
REMEDY = "Write times like 2026-03-02 14:05:00."


def known_zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset)) if offset else UTC
    if name:
        raise ValueError(name)  # CST alone is America's, China's and Cuba's
    return None


def read_one(text: str, order: str) -> str | None:
    """None unless the text gives a year, month, day, hour and minute."""
    if match := NUMERIC_DATE.match(text):
        date = dict(zip(order, match.groups()))
        if len(date["d"]) > 2:
            return None
        text = f"{date['y'].rjust(4, '_').replace('__', '20')}-{date['m']:0>2}-{date['d']:0>2}{text[match.end() :]}"
    # dateutil would read UTC+1 as an hour west, and 2026-25-03 with day and month swapped.
    text = re.sub(r"(?:UTC|GMT)(?=[+-])", "", re.sub(r"^(\d{4})[:./](\d\d?)[:./](\d\d?)\b", r"\1-\2-\3", text))
    if not re.match(r"\d{4}-(0?[1-9]|1[0-2])-|\d{8}T", text) and not MONTH_AND_YEAR.search(text):
        return None
    try:
        if re.match(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d)?$", text):
            return datetime.fromisoformat(text).isoformat()
        first, second = (parser.parse(text, default=default, tzinfos=known_zone) for default in DEFAULTS)
    except (ValueError, OverflowError):
        return None
    return first.isoformat(timespec="seconds") if first == second else None


def read_times(path: Path, cells: Mapping[int, str]) -> dict[int, str]:
    """Read a column, by line. One date such as 25/03/2026 settles the order of day and month for all."""
    readings: dict[str, dict[int, str]] = {order: {} for order in ORDERS}
    for line, text in cells.items():
        if len(text) > LONGEST:
            raise FaimError(f"{path}, line {line}: {text[:40]}... is too long to be a time. {REMEDY}")
        ordered = NUMERIC_DATE.match(text)
        plain = None if ordered else read_one(text, ORDERS[0])
        found = {order: read_one(text, order) if ordered else plain for order in readings}
        readings = {order: readings[order] for order, time in found.items() if time}
        if not readings:
            raise FaimError(f"{path}, line {line}: {text} is not a full date and time, or fits no other line. {REMEDY}")
        for order, times in readings.items():
            times[line] = str(found[order])
    first, *others = readings.values()
    for line in cells if others else ():
        if rival := next((times[line] for times in others if times[line] != first[line]), None):
            raise FaimError(f"{path}, line {line}: {cells[line]} could be {first[line][:10]} or {rival[:10]}. {REMEDY}")
    return first
