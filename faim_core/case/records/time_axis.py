"""A stretch of time and the marks along it. Times are seconds from the year 1, as `moments.seconds_of` gives them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import count
from typing import NamedTuple

from faim_core.case.records.moments import looks_unset, seconds_of, time_at

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
MONTH = 30 * DAY
YEAR = 365 * DAY
LAST = seconds_of(datetime.max.replace(microsecond=0))
STEPS = [
    *(1, 5, 15, 30),
    *(minutes * MINUTE for minutes in (1, 5, 15, 30)),
    *(hours * HOUR for hours in (1, 2, 3, 6, 12)),
    *(days * DAY for days in (1, 2, 7, 14)),
    *(months * MONTH for months in (1, 3, 6)),
    *(years * YEAR for years in (1, 2, 5, 10, 50, 100, 500, 5000)),
]


class Period(NamedTuple):
    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start

    def holds(self, time: float) -> bool:
        return self.start <= time <= self.end

    def padded(self, least: float) -> Period:
        """A little longer at each end, by at least that many seconds."""
        margin = max(self.length / 25, least)
        return Period(max(self.start - margin, 0), min(self.end + margin, LAST))

    def inside(self, bounds: Period) -> Period:
        """Moved into the bounds, and shortened if it does not fit."""
        length = min(self.length, bounds.length)
        start = min(max(self.start, bounds.start), bounds.end - length)
        return Period(start, start + length)


class Tick(NamedTuple):
    time: float
    text: str
    above: str  # the day or year that it lies in


def main_period(weights: Mapping[float, int]) -> Period:
    """The heaviest run of times with no gap of over a year, so that one wrong clock cannot squash all the others."""
    runs: list[list[float]] = []
    for time in sorted(weights):
        if not runs or time - runs[-1][-1] > YEAR:
            runs.append([])
        runs[-1].append(time)
    best = max(runs, key=lambda run: (not looks_unset(time_at(run[0])), sum(weights[time] for time in run)))
    return Period(best[0], best[-1])


def day_text(time: datetime) -> str:
    return f"{time:%a} {time.day} {time:%b} {time.year}"


def month_ticks(period: Period, step: int) -> Iterator[Tick]:
    months = round(step / (YEAR / 12))
    first = time_at(period.start)
    for number in count((first.year * 12 + first.month - 1) // months * months, months):
        year, month = divmod(number, 12)
        if year > time_at(period.end).year:
            return
        if year:
            time = datetime(year, month + 1, 1)
            yield Tick(seconds_of(time), *((str(year), "") if step >= YEAR else (f"{time:%b}", str(year))))


def even_ticks(period: Period, step: int) -> Iterator[Tick]:
    """The year 1 began on a Monday, so weeks do."""
    for seconds in range(int(period.start // step * step), int(period.end) + 1, step):
        time = time_at(seconds)
        if step >= DAY:
            yield Tick(seconds, f"{time:%a} {time.day}", f"{time:%B} {time.year}")
        else:
            yield Tick(seconds, f"{time:%H:%M:%S}" if step < MINUTE else f"{time:%H:%M}", day_text(time))


def ticks(period: Period, most: int) -> list[Tick]:
    """About that many at most, at round times. The first may lie before the period."""
    step = next((step for step in STEPS if period.length / step <= most), STEPS[-1])
    found = month_ticks(period, step) if step >= MONTH else even_ticks(period, step)
    return [tick for tick in found if tick.time <= period.end]
