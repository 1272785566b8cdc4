"""Putting times with and without zones on one clock, with no help from this computer's own zone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta
from math import inf
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")


class OneClock(NamedTuple):
    seconds: list[float]  # where each time lies on it, as `seconds_of` counts
    offset: timedelta | None  # its offset from UTC, which is the commonest; None if no time has one
    converted: int  # how many times have another offset
    assumed: int  # how many have none, while others do


def seconds_of(time: datetime) -> float:
    """What its clock shows, counted from the year 1. Timestamps would fail on Windows in and before 1970."""
    return (time.replace(tzinfo=None) - datetime.min).total_seconds()


def time_at(seconds: float) -> datetime:
    return datetime.min + timedelta(seconds=seconds)


def on_one_clock(times: Sequence[datetime]) -> OneClock:
    """A time without a zone is taken to have the commonest offset, so that such times keep their order."""
    offsets = [offset for time in times if (offset := time.utcoffset()) is not None]
    if not offsets:
        return OneClock([seconds_of(time) for time in times], None, 0, 0)
    common, count = Counter(offsets).most_common(1)[0]

    def place(time: datetime) -> float:
        offset = time.utcoffset()
        return seconds_of(time) + (0 if offset is None else (common - offset).total_seconds())

    return OneClock(list(map(place, times)), common, len(offsets) - count, len(times) - len(offsets))


def in_time_order(items: Iterable[Item], time_of: Callable[[Item], str | None]) -> list[Item]:
    """Those without a time come last. Ties keep their order."""
    listed = list(items)
    times = {place: datetime.fromisoformat(time) for place, item in enumerate(listed) if (time := time_of(item))}
    seconds = dict(zip(times, on_one_clock(list(times.values())).seconds))
    return [listed[place] for place in sorted(range(len(listed)), key=lambda place: seconds.get(place, inf))]


def looks_unset(time: datetime) -> bool:
    """Whether it is a date that a clock starts from when it has lost its setting."""
    return time.year <= 1980 or (time.year, time.month) == (2000, 1)
