"""From the parts of a time, as some text gives them, to ISO 8601. Names, patterns, tables and EXIF all end here."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta, timezone, tzinfo

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = rf"(?:{'|'.join(MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"

# The halves of the day on a 12-hour clock, as systems in several languages write them.
MORNING = r"a\.?\s?m\.?|vorm\.?|in the morning|π\.?μ\.?|fm\b|ÖÖ|ص|上午|午前|오전"
AFTERNOON = r"p\.?\s?m\.?|nachm\.?|in the afternoon|in the evening|μ\.?μ\.?|em\b|ÖS|م|下午|午後|오후"
HALF_OF_DAY = f"{MORNING}|{AFTERNOON}"

# Hours east of Greenwich. None marks an abbreviation that is in wide use for several zones.
ZONES: dict[str, float | None] = {
    **{"UTC": 0, "GMT": 0, "Z": 0, "BST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3},
    **{"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8, "HST": -10},
    **{"SAST": 2, "PKT": 5, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "NZST": 12, "NZDT": 13},
    **{"AWST": 8, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11},
    **dict.fromkeys(("CST", "IST", "AST", "ADT", "GST", "NST", "SST")),
}
ZONE_NAME = rf"(?:(?-i:{'|'.join(ZONES)})|utc|gmt)(?![a-z])"
COLONS = ":꞉∶：\uf03a\uf022"  # with what stands in for a colon where a file system forbids it
OFFSET = re.compile(rf"([-+−])(\d\d?)(?:[-_.{COLONS}]?(00|30|45))?")
OFFSET_HOURS = (-12, 14)
SECONDS_DIGITS = 10  # of a time counted from 1970; further digits are parts of a second


def zone_of(text: str) -> timezone:
    """From Z, CET, -05:00, GMT +1 and the like. Raises ValueError unless it stands for just one offset."""
    name, offset = re.findall(r"^([A-Z]*)_?(.*)", re.sub(r"\s", "", text.upper()))[0]
    hours = ZONES.get(name)
    if offset:
        parts = OFFSET.fullmatch(offset)
        if not parts:
            raise ValueError(text)
        stated = (int(parts[2]) + int(parts[3] or 0) / 60) * (1 if parts[1] == "+" else -1)
        if hours and hours != stated:  # POSIX writes CET-1 for an hour east
            raise ValueError(text)
        hours = stated
    if hours is None or not OFFSET_HOURS[0] <= hours <= OFFSET_HOURS[1]:
        raise ValueError(text)
    return timezone(timedelta(hours=hours))


def placed_in(time: datetime, zone: tzinfo) -> datetime:
    """A time that falls in a change of the clocks gets no zone, since it has two readings or none."""
    first = time.replace(tzinfo=zone, fold=0)
    return first if first.utcoffset() == first.replace(fold=1).utcoffset() else time


def since_1970(digits: str) -> datetime:
    """Seconds, or thousandths, millionths or billionths of them. Raises ValueError for any other number."""
    if len(digits) not in (SECONDS_DIGITS, 13, 16, 19):
        raise ValueError(digits)
    return datetime.fromtimestamp(int(digits[:SECONDS_DIGITS]), UTC)


def hour_of_day(hour: int, half: str | None) -> int:
    if not half:
        return hour
    is_afternoon = bool(re.fullmatch(AFTERNOON, half, re.IGNORECASE))
    if (hour > 12 and not is_afternoon) or (hour == 0 and is_afternoon) or hour > 23:
        raise ValueError(hour)
    return hour % 12 + 12 * is_afternoon


def instant(parts: Mapping[str, str | None]) -> str | None:
    """None if there is no such time. The parts go by the letters that `strftime` has for them."""
    given = {letter: text for letter, text in parts.items() if text}
    try:
        if "s" in given:
            return since_1970(given["s"]).isoformat()
        return datetime(
            year=int(given["Y"]) if "Y" in given else datetime.strptime(given["y"], "%y").year,
            month=MONTHS.index(given["b"][:3].lower()) + 1 if "b" in given else int(given["m"]),
            day=int(given["d"]),
            hour=hour_of_day(int(given.get("H") or given["I"]), given.get("p")),
            minute=int(given["M"]),
            second=int(given.get("S", 0)),
            tzinfo=zone_of(given["z"]) if "z" in given else None,
        ).isoformat()
    except (KeyError, ValueError):
        return None


def has_zone(time: str) -> bool:
    return len(time) > len("2026-03-02T14:05:00")


def apart(first: str, second: str) -> timedelta:
    """How far two times differ: as instants if both have a zone, and otherwise as their clocks show them."""
    times = [datetime.fromisoformat(time) for time in (first, second)]
    if not (has_zone(first) and has_zone(second)):
        times = [time.replace(tzinfo=None) for time in times]
    return abs(times[0] - times[1])


def completed(by_pattern: str | None, by_name: str | None) -> str | None:
    """A pattern's star can pass over a PM or a zone. The name's own reading has them, and else is the same."""
    if not (by_pattern and by_name) or has_zone(by_pattern):
        return by_pattern
    return by_name if apart(by_pattern, by_name) in (timedelta(), timedelta(hours=12)) else by_pattern


def name_or_exif(named: str | None, exif: str | None) -> str | None:
    """The one with a zone, or else the name's. Where both give one moment, EXIF also knows the zone of the place."""
    if not (named and exif and has_zone(exif)):
        return named or exif
    return named if has_zone(named) and apart(named, exif) > timedelta(minutes=1) else exif
