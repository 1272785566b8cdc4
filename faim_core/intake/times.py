"""Times as people type them and spreadsheets save them. Where two readings are possible, none is chosen."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime, tzinfo
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dateutil import parser

from faim_core.errors import FaimError
from faim_core.intake.instants import HALF_OF_DAY, ZONE_NAME, instant, placed_in, zone_of
from faim_core.intake.stamps import find_stamps

NUMERIC_DATE = re.compile(r"(\d{1,2})[./-](\d{1,2})[./-](\d{4}|\d\d)(?!\d)")
MONTH_AND_YEAR = re.compile(
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).*(?<![+\d])(19|20)\d\d\b", re.IGNORECASE
)
PLAIN_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d)?")
SINCE_1970 = re.compile(r"(\d{10}|\d{13}|\d{16}|\d{19})(?:[.,]\d+)?")
# Ten digits can also be a date with an hour, or with a short year and a minute.
DATE_AND_HOUR = re.compile(r"20\d\d(0[1-9]|1[0-2])[0-3]\d[0-2]\d|[2-9]\d(0[1-9]|1[0-2])[0-3]\d[0-2]\d[0-5]\d")
MINUTES_AND_SECONDS = re.compile(r"(?<![\d:])\d\d?:\d\d[.,]\d")  # as spreadsheets save a time, without its hour
CLOCK_AND_ZONE = re.compile(
    rf"(?P<clock>(?<![\d:+])\d\d?:\d\d(?P<seconds>:\d\d(?:[.,]\d+)?)?(?:\s?(?:{HALF_OF_DAY}))?)"
    rf"(?P<zone>\s*(?:{ZONE_NAME})?(?:\s*[-+−]\d\d?(?::?\d\d)?(?![\d:]))?)"
    r"(?P<remark>(?<=\d)\s(?:\([a-z ]+\)|[a-z]{3,5})$|\[[\w/+-]+\]$)?",  # which says the offset again in words
    re.IGNORECASE,
)
ORDERS = ("dmy", "mdy", "ymd")
DEFAULTS = (datetime(2000, 1, 1, 0, 0), datetime(2004, 3, 3, 1, 1))
LONGEST = 100  # characters; parsing takes time that grows with the square of the length
REMEDY = "Write times like 2026-03-02 14:05:00."


def no_further_zone(name: str | None, offset: int | None) -> None:
    """dateutil would read UTC+1 as an hour west, and the end of 14:05-14:10 as an offset."""
    if name or offset is not None:
        raise ValueError(name)


def split_zone(text: str) -> tuple[str, tzinfo | None]:
    """Raises ValueError for a zone that has two readings or none."""
    found = CLOCK_AND_ZONE.search(text)
    if not found or MINUTES_AND_SECONDS.search(text):
        raise ValueError(text)
    zone = found["zone"].strip()
    if not zone:
        return text, None
    is_bare = not found["seconds"] and not text[: found.start()].endswith("T")
    if is_bare and re.fullmatch(r"-\d\d?:\d\d", zone) and zone[1:].zfill(5) > found["clock"].zfill(5):
        raise ValueError(text)  # 08:00-09:00 can be an hour as well as an offset
    return f"{text[: found.end('clock')]} {text[found.end() :]}", zone_of(zone)


def read_run_together(text: str) -> str | None:
    """A count from 1970, or a time as it stands in a file's name."""
    if (count := SINCE_1970.fullmatch(text)) and not DATE_AND_HOUR.fullmatch(text):
        return instant({"s": count[1]})
    stamps = find_stamps(text)
    is_whole = stamps and (stamps[0].start, stamps[0].end) == (0, len(text))
    return stamps[0].time if is_whole and not stamps[0].is_span else None


def read_one(text: str, order: str) -> str | None:
    """None unless the text gives a year, month, day, hour and minute."""
    if match := NUMERIC_DATE.match(text):
        date = dict(zip(order, match.groups()))
        if len(date["d"]) > 2:
            return None
        text = f"{date['y'].rjust(4, '_').replace('__', '20')}-{date['m']:0>2}-{date['d']:0>2}{text[match.end() :]}"
    text = re.sub(r"^(\d{4})[:./](\d\d?)[:./](\d\d?)\b", r"\1-\2-\3", text)
    if not re.search(r"(?<![-+\d])\d\d?:\d\d", text):
        return read_run_together(text)
    # dateutil would read 2026-25-03 with day and month swapped.
    if not re.match(r"\d{4}-(0?[1-9]|1[0-2])-|\d{8}[T ]", text) and not MONTH_AND_YEAR.search(text):
        return None
    try:
        if PLAIN_ISO.fullmatch(text):
            return datetime.fromisoformat(text).isoformat()
        text, zone = split_zone(text)
        first, second = (parser.parse(text, default=default, tzinfos=no_further_zone) for default in DEFAULTS)
    except (ValueError, OverflowError):
        return None
    is_one_time = first == second and len(CLOCK_AND_ZONE.findall(text)) == 1
    return first.replace(tzinfo=zone).isoformat(timespec="seconds") if is_one_time else None


def in_zone(time: str, zone: str, where: str) -> str:
    """`zone` is an offset, an abbreviation, or a name such as Europe/London."""
    try:
        return placed_in(datetime.fromisoformat(time), ZoneInfo(zone) if "/" in zone else zone_of(zone)).isoformat()
    except (ValueError, ZoneInfoNotFoundError, OSError) as error:
        raise FaimError(f"{where}: {zone[:40]} is not one time zone. Write it like +01:00 or Europe/London.") from error


def read_times(path: Path, cells: Mapping[int, str]) -> dict[int, str]:
    """Read a column, by line. Dates with dots and dates with slashes come from different programs."""
    forms: dict[str, dict[int, str]] = defaultdict(dict)
    for line, text in cells.items():
        date = NUMERIC_DATE.match(text)
        forms[text[date.end(1)] if date else ""][line] = text
    return {line: time for alike in forms.values() for line, time in read_alike(path, alike).items()}


def read_alike(path: Path, cells: Mapping[int, str]) -> dict[int, str]:
    """One date such as 25/03/2026 settles the order of day and month for all."""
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
