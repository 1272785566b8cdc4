"""A subject's sightings on a true time axis, with a lane for each camera."""

from __future__ import annotations

from collections import Counter, defaultdict
from datetime import datetime, timezone
from typing import NamedTuple

from faim_core.case.records.moments import OneClock, on_one_clock
from faim_core.case.records.time_axis import Period, main_period, ticks
from faim_core.case.report.blocks import WIDTH, Block, Drawing, Group, Table, Text, heading
from faim_core.case.report.sightings import Sighting
from faim_core.text import counted

NAME_SHARE = 0.17
LANE_WIDTH = WIDTH * (1 - NAME_SHARE) - 2
LANE_HEIGHT = 7.5
MARGIN = 6  # at each end of a lane, for the labels there
LABEL_ROOM = 9
DAY_ROOM = 25
MOST_TICKS = 9
SHAPES = {
    "possible": "<circle r='1.4' fill='#166534' stroke='white' stroke-width='0.2'/>",
    "unsure": "<path d='M0 -1.6 1.6 0 0 1.6 -1.6 0Z' fill='white' stroke='#8a5200' stroke-width='0.45'/>",
    "disputed": "<path d='M0 -1.7 1.6 1.3 -1.6 1.3Z' fill='#5b2d8f' stroke='white' stroke-width='0.2'/>",
}
LEGEND = "Each mark has its sighting's number. Disc: possible. Diamond: unsure. Triangle: reviewers differ."


class Mark(NamedTuple):
    x: float
    sighting: Sighting


def label(x: float, y: float, words: str, anchor: str = "middle") -> str:
    """`words` are numbers and dates. What users wrote never goes into a drawing."""
    style = "font-size='2.5' font-family='Libertinus Serif, sans-serif' fill='#1b1f24'"
    return f"<text x='{x:.2f}' y='{y}' text-anchor='{anchor}' {style}>{words}</text>"


def drawing(shapes: list[str], alt: str) -> Drawing:
    return Drawing("".join(shapes), alt, LANE_WIDTH, LANE_HEIGHT)


class Axis:
    def __init__(self, period: Period) -> None:
        self.period = period
        self.ticks = [tick for tick in ticks(period, MOST_TICKS) if period.holds(tick.time)]

    def x(self, time: float) -> float:
        return MARGIN + (time - self.period.start) / self.period.length * (LANE_WIDTH - 2 * MARGIN)

    def labels(self) -> Drawing:
        """Each day or year is named at its first tick. Where two would collide, the later one is kept."""
        shapes = [label(self.x(tick.time), 6.8, tick.text) for tick in self.ticks]
        firsts = {tick.above: self.x(tick.time) for tick in reversed(self.ticks)}
        free_until = LANE_WIDTH
        for words, x in firsts.items():
            left = min(x - MARGIN / 2, LANE_WIDTH - DAY_ROOM + MARGIN)
            if left + DAY_ROOM - MARGIN <= free_until:
                shapes.append(label(left, 3.2, words, "start"))
                free_until = left
        return drawing(shapes, "Time axis")

    def lane(self, marks: list[Mark]) -> Drawing:
        """Marks that lie too close for a label each share one."""
        lines = "".join(f"M{self.x(tick.time):.2f} 0V{LANE_HEIGHT}" for tick in self.ticks)
        shapes = [f"<path d='{lines}' stroke='#d5dae1' stroke-width='0.15'/>"]
        clusters: list[list[Mark]] = []
        for mark in marks:
            shapes.append(f"<g transform='translate({mark.x:.2f} 5.3)'>{SHAPES[mark.sighting.standing]}</g>")
            if not clusters or mark.x - clusters[-1][0].x > LABEL_ROOM:
                clusters.append([])
            clusters[-1].append(mark)
        for cluster in clusters:
            numbers = [str(mark.sighting.number) for mark in cluster]
            words = ", ".join(numbers) if len(numbers) < 3 else f"{numbers[0]} +{len(numbers) - 1}"
            shapes.append(label(cluster[0].x - 0.7, 2.8, words, "start"))
        return drawing(shapes, "Sightings " + ", ".join(str(mark.sighting.number) for mark in marks))


def clock_remarks(clock: OneClock) -> list[str]:
    remarks = [] if clock.offset is None else [f"The axis is in {timezone(clock.offset)}."]
    if clock.assumed:
        remarks.append("For a time without a zone, one is assumed.")
    return remarks


def timeline_blocks(sightings: list[Sighting]) -> list[Block]:
    title = heading("Timeline", 2)
    timed = [sighting for sighting in sightings if sighting.crop.time]
    if not timed:
        return [
            title,
            Text("No sighting has a time, so there is no timeline. Their numbers say nothing of their order."),
        ]
    clock = on_one_clock([datetime.fromisoformat(str(sighting.crop.time)) for sighting in timed])
    axis = Axis(main_period(Counter(clock.seconds)).padded(60))
    lanes = defaultdict(list)
    far = []
    for sighting, time in zip(timed, clock.seconds):
        if axis.period.holds(time):
            lanes[sighting.crop.camera or "Unknown camera"].append(Mark(axis.x(time), sighting))
        else:
            far.append(str(sighting.number))
    remarks = [LEGEND, *clock_remarks(clock)]
    if any(len(marks) > 2 for marks in lanes.values()):
        remarks.append("A label such as “4 +2” stands for sighting 4 and the next two in its lane.")
    if far:
        remarks.append(f"Over a year from the others, and not drawn: sighting {', '.join(far)}.")
    if len(timed) < len(sightings):
        remarks.append(f"Without a time, and not drawn: the last {counted(len(sightings) - len(timed), 'sighting')}.")
    rows: list[list[Block]] = [[Text(camera), axis.lane(marks)] for camera, marks in lanes.items()]
    lanes_table = Table([NAME_SHARE, 1 - NAME_SHARE], rows, [Text("Camera", "quiet"), axis.labels()], centred=True)
    return [Group([title, lanes_table, Text(" ".join(remarks), "small")])]
