"""Finding a date and time anywhere in a file's name. Where the name allows two readings, none is chosen."""

from __future__ import annotations

import re
from datetime import datetime, timedelta, timezone
from functools import cache
from typing import NamedTuple

from faim_core.intake.instants import COLONS, HALF_OF_DAY, MONTH, ZONE_NAME, apart, has_zone, instant

YEAR = r"(?:19[7-9]|20\d)\d"
DATES = (
    rf"(?P<Y>{YEAR})[-_.]?(?P<m>[01]\d)[-_.]?(?P<d>[0-3]\d)",
    rf"(?P<Y>{YEAR})[-_. 年](?P<m>\d\d?)[-_. 月](?P<d>\d\d?)(?!\d)日?",
    rf"(?P<Y>{YEAR})[-_ ]?(?P<b>{MONTH})[-_ ]?(?P<d>\d\d?)(?!\d)",
    rf"(?P<d>\d\d?)[-_. ]{{0,2}}(?P<b>{MONTH})[-_., ]{{0,2}}(?P<Y>{YEAR})",
    rf"(?<![a-z])(?P<b>{MONTH})[-_. ]{{0,2}}(?P<d>\d\d?)[-_, ]{{1,2}}(?P<Y>{YEAR})",
    rf"(?P<first>\d\d?)(?P<mark>[-_.])(?P<second>\d\d?)(?P=mark)(?P<Y>{YEAR})",
    rf"(?P<first>[0-3]\d)(?P<second>[0-3]\d)(?P<Y>{YEAR})",
)
AT = r"at|um|à|a las?|a la\(s\)|às|alle|om|kl\.?|klo|o|в|о"  # as in "Screenshot 2026-03-02 at 14.05.00"
JOINT = rf"(?P<joint>[-_.,@\s]{{0,3}}|_?T|,?[\s_-](?:{AT})[\s_-])(?:(?P<early>{HALF_OF_DAY})[\s_-]?)?"
CLOCKS = (
    r"(?P<H>\d\d)(?P<M>\d\d)(?P<S>\d\d)(?:\d{3}){0,2}",
    rf"(?P<H>\d\d?)(?P<tick>[-_. {COLONS}])(?P<M>\d\d)(?P=tick)(?P<S>\d\d)(?:\d{{3}})?",
    r"(?P<H>\d\d?)[h時时][-_]?(?P<M>\d\d)(?:(?:m|min|分)[-_]?(?P<S>\d\d)(?:[s秒]\d{0,3})?|m|分)?",
    # Without seconds, two numbers could as well be counters. Something else must show that they are a time.
    rf"(?P<H>\d\d?)[{COLONS}](?P<M>\d\d)",
    rf"(?P<H>\d\d?)[-_.]?(?P<M>\d\d)(?=[\s_-]?(?:{HALF_OF_DAY}|{ZONE_NAME})(?![a-z]))",
    r"(?<=T)(?P<H>\d\d)[-_.]?(?P<M>\d\d)(?![-_.]\d)",
    r"(?<=[-.]\d\d[_\s])(?P<H>\d\d)[-.](?P<M>\d\d)(?![-_.]?\d)",
)
HALF = rf"(?:[\s_.-]?(?P<p>{HALF_OF_DAY})(?![a-z\d]))?"
ZONE_OR_HALF = rf"\+|-[01]\d[03]0\b|[\s_-]?(?:{ZONE_NAME}|(?:{HALF_OF_DAY})(?![a-z]))"
FRACTION = rf"(?:[.,]\d{{1,9}}|[-_]\d{{3}}(?:\d{{3}})?(?={ZONE_OR_HALF}))?"
DIGITS_OF_OFFSET = rf"\d\d?(?:[-_.{COLONS}]?\d\d)?(?!\d)"
ZONE = (
    rf"(?:[\s_.(\[-]{{0,2}}(?P<named>(?<=\d)Z(?![a-z\d])|(?!Z){ZONE_NAME}(?:[\s_]?[-+−]{DIGITS_OF_OFFSET})?)"
    rf"|(?P<gap>[\s_]?)(?P<offset>[-+−]{DIGITS_OF_OFFSET}))?"
)
DATE_FORMS = [re.compile(rf"(?<!\d){date}", re.IGNORECASE) for date in DATES]
CLOCK_BEFORE = re.compile(rf"(?<![\d.-])(?P<H>\d\d)(?P<tick>[-.{COLONS}])(?P<M>\d\d)(?P=tick)(?P<S>\d\d)[_ ]$")
SECOND_CLOCK = re.compile(r"[-_~ ]+(?:to[-_ ])?(?P<H>\d\d)(?P<tick>[-_.:]?)(?P<M>\d\d)(?P=tick)(?P<S>\d\d)(?!\d)")
MORE_OF_ZONE = re.compile(r"\d|[.,]\d|[-_ ]?(?:minus|plus)", re.IGNORECASE)
STRAY_HALF = re.compile(r"(?<![^\W\d_])(?:(?P<am>AM)|PM|pm|(?<=  )[Pp]$)(?![^\W\d_])")
# A screenshot's name can end in a word for the half of the day, in any language.
UNKNOWN_HALF = re.compile(r"(?:[1-9]|1[0-2])\.\d\d\.\d\d\s(?!copy)[^\W\d]")
STRAY_ZONE = re.compile(rf"(?<![a-z])(?!Z){ZONE_NAME}", re.IGNORECASE)
HAS_YEAR = re.compile(YEAR)
ZONE_BEFORE = re.compile(r"(?<![a-z])(?:utc|gmt)[-_ ]?$", re.IGNORECASE)

# From 2014 to 2033. Outside those years such a number is more likely an identifier, or a date with an hour.
SINCE_1970 = re.compile(
    r"(?<![\d.])(?P<s>1[4-9]\d{8}(?:\d{3}){0,3})(?!\d)(?:\.\d+)?|(?<=\D\.)(?P<dotted>1[4-9]\d{8})\b"
)
IDENTIFIER = re.compile(
    r"(?<![a-z])(?:id|no|nr|sn|serial|frame|track|case|ref|tel|phone)[-_ #]?\d{9,}"
    r"|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"
    r"|(?<![\da-z])(?=(?:\d*[a-f]){2})(?=[a-f]*\d+[a-f]+\d)[\da-f]{16,}(?![\da-z])",  # a hash
    re.IGNORECASE,
)
LONG_NUMBER = re.compile(r"\d{9}")
FARTHEST_NOON = timedelta(hours=26)  # from any moment of its day, in any zone
QUARTER_HOUR = timedelta(minutes=15)


class Stamp(NamedTuple):
    start: int
    end: int
    time: str | None  # None for a date alone, and for a time with two readings or none
    has_clock: bool
    is_span: bool = False  # an end follows its time
    noon: str | None = None  # of a date alone


@cache
def clock_form(clock: str) -> re.Pattern[str]:
    """Compiling all of them would take longer than most commands do, and most names need only the first."""
    return re.compile(rf"{JOINT}{clock}(?!\d){FRACTION}{HALF}{ZONE}", re.IGNORECASE)


def zone_after(clock: re.Match[str]) -> str | None:
    """Raises ValueError where a number after a hyphen could be an offset as well as a counter."""
    offset = clock["offset"]
    zone = clock["named"] or (offset if offset and offset.startswith("+") else None)
    if zone and (MORE_OF_ZONE.match(clock.string, clock.end()) or re.fullmatch(r"\+\d", zone)):
        raise ValueError(zone)
    if clock["named"] or not offset or not offset.startswith("-") or clock["gap"]:
        return clock["named"] or offset
    parts = re.fullmatch(rf"-(0[1-9]|1[0-2]|00(?=.))(?:([-_.{COLONS}]?)(00|30|45))?", offset)
    is_iso = clock["joint"].endswith("T")
    if not parts or not (is_iso or (parts[3] and parts[1] != "00")):
        return None
    hyphens_divide = "-" in clock.string[clock.start() : clock.start("offset")].replace(" - ", "")
    if parts[3] and (is_iso or parts[2] in set(COLONS) or not hyphens_divide):
        return offset
    raise ValueError(offset)


def time_of(date: re.Match[str], clock: re.Match[str]) -> str | None:
    parts = date.groupdict() | clock.groupdict() | {"p": clock["p"] or clock["early"]}
    if not (parts["p"] or clock["named"]) and UNKNOWN_HALF.match(clock.string, clock.start("H")):
        return None
    try:
        parts["z"] = zone_after(clock) or ("Z" if ZONE_BEFORE.search(date.string, 0, date.start()) else None)
    except ValueError:
        return None
    if "first" not in parts:
        return instant(parts)
    orders = [{"d": date["first"], "m": date["second"]}, {"m": date["first"], "d": date["second"]}]
    readings = {instant(parts | order) for order in orders} - {None}
    return readings.pop() if len(readings) == 1 else None


def end_of_span(clock: re.Match[str]) -> re.Match[str] | None:
    """Six bare digits are more often a counter or a part of a second, unless they come within the hour."""
    end = SECOND_CLOCK.match(clock.string, clock.end("S")) if clock.groupdict().get("S") else None
    if not end:
        return None
    first, second = (int(each["H"]) * 3600 + int(each["M"]) * 60 + int(each["S"]) for each in (clock, end))
    is_time = int(end["H"]) < 24 and int(end["M"]) < 60 and int(end["S"]) < 60
    return end if is_time and (end["tick"] or 0 < second - first <= 3600) else None


def stamp_at(date: re.Match[str]) -> Stamp:
    for form in map(clock_form, CLOCKS):
        if clock := form.match(date.string, date.end()):
            if end := end_of_span(clock):
                start = form.match(date.string, date.end(), end.start())
                return Stamp(date.start(), end.end(), start and time_of(date, start), True, is_span=True)
            return Stamp(date.start(), clock.end(), time_of(date, clock), True)
    if clock := CLOCK_BEFORE.search(date.string, 0, date.start()):
        return Stamp(clock.start(), date.end(), instant(date.groupdict() | clock.groupdict()), True)
    return Stamp(date.start(), date.end(), None, False, noon=instant(date.groupdict() | {"H": "12", "M": "0"}))


def dated_stamps(name: str) -> list[Stamp]:
    """Where two overlap, as 01-02-2026 does with 2026-03-02 in 01-02-2026-03-02-14-05-00, the longer one counts."""
    found = [stamp_at(date) for form in DATE_FORMS for date in form.finditer(name)] if HAS_YEAR.search(name) else []
    found = [stamp for stamp in found if stamp.has_clock or not name[stamp.end : stamp.end + 1].isdecimal()]
    stamps: list[Stamp] = []
    for stamp in sorted(found, key=lambda stamp: (not stamp.has_clock, -stamp.end, stamp.start)):
        rivals = [other for other in stamps if stamp.start < other.end and other.start < stamp.end]
        if not rivals:
            stamps.append(stamp)
        elif stamp.time and stamp.time != rivals[0].time and stamp.start < rivals[0].start:
            stamps[stamps.index(rivals[0])] = rivals[0]._replace(start=stamp.start, time=None)
    return stamps


def blanked(name: str, stamps: list[Stamp]) -> str:
    """The name with spaces where its stamps were."""
    for stamp in stamps:
        name = name[: stamp.start] + " " * (stamp.end - stamp.start) + name[stamp.end :]
    return name


def find_stamps(name: str) -> list[Stamp]:
    """Dates, times and counts from 1970, in the order in which they stand."""
    if not LONG_NUMBER.search(name):
        return sorted(dated_stamps(name))
    name = IDENTIFIER.sub(lambda found: "#" * len(found[0]), name)
    stamps = dated_stamps(name)
    rest = blanked(name, stamps)
    counts = [
        Stamp(*found.span(), instant({"s": found["s"] or found["dotted"]}), True) for found in SINCE_1970.finditer(rest)
    ]
    among_identifiers = LONG_NUMBER.search(blanked(rest, counts))
    return sorted(stamps if among_identifiers else stamps + counts)


def one_moment(first: str, second: str) -> str | None:
    """A local time beside the same moment in UTC tells the local zone."""
    if has_zone(first) == has_zone(second):
        return None if apart(first, second) else first
    local, zoned = map(datetime.fromisoformat, sorted((first, second), key=has_zone))
    difference = local.replace(tzinfo=zoned.tzinfo) - zoned
    shift = round(difference / QUARTER_HOUR) * QUARTER_HOUR
    offset = shift + (zoned.utcoffset() or timedelta())
    if abs(difference - shift) > timedelta(seconds=2) or abs(offset) > timedelta(hours=14):
        return None
    return local.replace(tzinfo=timezone(offset)).isoformat()


def is_contradicted(time: str, rest: str) -> bool:
    """Whether the rest of the name has a PM or a zone that stands apart from the time, but may belong to it."""
    half = STRAY_HALF.search(rest)
    is_morning = datetime.fromisoformat(time).hour < 12
    return bool(half and bool(half["am"]) != is_morning) or (not has_zone(time) and bool(STRAY_ZONE.search(rest)))


def read_time(name: str, is_video: bool = False) -> str | None:
    """A picture's name with two times, such as its video's start and end, gives none. A video's gives its start."""
    found = find_stamps(name)
    stamps = [stamp for stamp in found if stamp.has_clock]
    if not stamps or (stamps[0].is_span and not is_video):
        return None
    time = stamps[0].time
    for other in stamps[1:]:
        agreed = time and other.time and one_moment(time, other.time)
        time = agreed or (time if is_video else None)
    if time and has_zone(time) and any(stamp.noon and apart(stamp.noon, time) > FARTHEST_NOON for stamp in found):
        return None  # a count from 1970 beside another day is something else, such as 15:05:00 and a fraction
    return None if not time or is_contradicted(time, blanked(name, stamps)) else time
