"""The Timeline tab's chart: a shape at each sighting's time, tied to its picture."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QLine, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QPainter, QPaintEvent, QPen, QPixmap

from app.window.charts import cards
from app.window.charts.lanes import GAP, NO_ZONE, Align, LaneChart
from app.window.charts.marks import Mark
from app.window.charts.page import camera_order
from app.window.icons import icon
from app.window.images import draw_fitted, draw_verdict
from app.window.theme import colours
from app.window.widgets import popup_menu, tooltip
from faim_core.case.records.time_axis import MINUTE, Period
from faim_core.text import counted, printable

SHAPES = ("circle", "square", "triangle", "rhombus", "star", "hexagon", "plus-thick")
COLOURS = ("accent", "clothes", "body", "text")
PICTURE_HEIGHTS = (44, 96)  # the least and the most, in pixels
SHAPE = 14
BADGE = 15
CROWD = 4  # cards
MOST_LISTED = 25  # sightings in a menu


class Shown(NamedTuple):
    """A card in a lane, for one sighting or for a crowd of them."""

    box: QRect
    marks: list[Mark]
    xs: list[int]  # where each one's shape is


def subject_icon(place: int) -> QIcon:
    """Each subject has its own pair of shape and colour, until all 28 are taken."""
    return icon(f"mdi6.{SHAPES[place % len(SHAPES)]}", COLOURS[place % len(COLOURS)])


class SightingChart(LaneChart):
    chosen = Signal(object)  # a Mark

    def __init__(self) -> None:
        super().__init__("Timeline")
        self.margins = self.fontMetrics().height() + SHAPE + 14  # what a lane holds besides its pictures
        self.lane_heights = (PICTURE_HEIGHTS[0] + self.margins, PICTURE_HEIGHTS[1] + self.margins)
        self.lanes: list[list[Mark]] = []
        self.order: list[Mark] = []  # by time, and then those without one
        self.times: dict[Mark, float] = {}
        self.places: dict[int, int] = {}  # of each subject in the legend
        self.subjects: set[int] = set()  # those that are shown
        self.shapes: dict[int, QPixmap] = {}
        self.current: Mark | None = None  # where the arrow keys have got to

    def present(self, marks: list[Mark], times: dict[Mark, float], places: dict[int, int], home: Period | None) -> None:
        self.times = times
        self.places = places
        self.subjects = {mark.subject for mark in marks}
        self.current = None
        self.order = sorted(marks, key=lambda mark: times.get(mark, float("inf")))
        by_camera: dict[str | None, list[Mark]] = {}
        for mark in self.order:
            by_camera.setdefault(mark.crop.camera, []).append(mark)
        cameras = sorted(by_camera, key=camera_order)
        self.lanes = [by_camera[camera] for camera in cameras]
        untimed = max((sum(mark not in times for mark in lane) for lane in self.lanes), default=0)
        self.untimed_width = untimed and min(untimed, CROWD) * cards.WIDTH + 2 * GAP
        bounds = Period(min(times.values()), max(times.values())).padded(5 * MINUTE) if times else None
        zones = {
            camera: {time.tzname() or NO_ZONE for mark in by_camera[camera] if (time := mark.time)}
            for camera in cameras
        }
        self.lay_out(zones, bounds, home and home.padded(5 * MINUTE))

    def cards_in(self, lane: int) -> list[Shown]:
        box = self.lane_box(lane)
        place = QRect(2, box.top() + 4, cards.WIDTH - 4, box.height() - self.margins)
        timed = [mark for mark in self.lanes[lane] if mark in self.times and self.view.holds(self.times[mark])]
        xs = self.xs_of([self.times[mark] for mark in timed])
        shown = [
            Shown(place.translated(card.left, 0), card.share_of(timed), card.share_of(xs))
            for card in cards.spread(xs, box.left(), box.right(), CROWD)
        ]
        untimed = [mark for mark in self.lanes[lane] if mark not in self.times]
        column = self.untimed_box(lane).adjusted(GAP, 0, 0, 0)
        for card in cards.row_of_cards(range(len(untimed)), column.left(), max(column.width() // cards.WIDTH, 1)):
            own = place.translated(card.left, 0)
            shown.append(Shown(own, card.share_of(untimed), [own.center().x()] * len(card.members)))
        return shown

    def shape_box(self, x: int, card: QRect) -> QRect:
        return QRect(x - SHAPE // 2, card.bottom() + self.margins - SHAPE - 5, SHAPE, SHAPE)

    def card_at(self, point: QPoint | None) -> Shown | None:
        """By its picture, or by the shape of any of its sightings."""
        if point is None or (lane := self.lane_at(point)) is None:
            return None
        for card in self.cards_in(lane):
            if card.box.contains(point) or any(self.shape_box(x, card.box).contains(point) for x in set(card.xs)):
                return card
        return None

    def paintEvent(self, event: QPaintEvent) -> None:
        """Each shape is drawn once, and then stamped."""
        size = QSize(SHAPE, SHAPE) * self.devicePixelRatioF()
        self.shapes = {subject: subject_icon(self.places[subject]).pixmap(size) for subject in self.subjects}
        super().paintEvent(event)

    def paint_lane(self, painter: QPainter, lane: int) -> None:
        pointed = self.card_at(self.pointer) if self.pointer and self.lane_at(self.pointer) == lane else None
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for card in self.cards_in(lane):
            self.paint_shapes(painter, card)
            self.paint_card(painter, card, card == pointed or self.current in card.marks)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        times = [self.times[mark] for mark in self.lanes[lane] if mark in self.times]
        earlier = sum(time < self.view.start for time in times)
        later = sum(time > self.view.end for time in times)
        self.paint_out_of_view(painter, lane, earlier, later)

    def paint_shapes(self, painter: QPainter, card: Shown) -> None:
        foot = QPoint(card.box.center().x(), card.box.bottom() + self.fontMetrics().height())
        spots = {(x // 3, mark.subject): x for x, mark in zip(card.xs, card.marks)}
        painter.setPen(colours["quiet"])
        if card.marks[0] in self.times:  # a crowd is tied to its first and its last
            painter.drawLines([QLine(foot, self.shape_box(x, card.box).center()) for x in {card.xs[0], card.xs[-1]}])
        for (_, subject), x in spots.items():
            painter.drawPixmap(self.shape_box(x, card.box), self.shapes[subject])

    def paint_card(self, painter: QPainter, card: Shown, lit: bool) -> None:
        box = card.box
        mark = card.marks[0]
        alone = len(card.marks) == 1
        edge = colours[COLOURS[self.places[mark.subject] % len(COLOURS)] if alone else "quiet"]
        painter.setBrush(colours["chosen" if lit else "window"])
        painter.setPen(QPen(edge, 3 if lit else 1.5))
        painter.drawRoundedRect(box, 3, 3)
        painter.setPen(colours["text"])
        if not alone:
            painter.setOpacity(0.25)
            draw_fitted(painter, box.adjusted(2, 2, -2, -2), mark.image)
            painter.setOpacity(1)
            painter.drawText(box, Align.AlignCenter, f"×{len(card.marks):,}")
            return
        draw_fitted(painter, box.adjusted(2, 2, -2, -2), mark.image)
        for place, verdict in enumerate(mark.opinions):
            draw_verdict(painter, QRect(box.right() - BADGE, box.top() + 1 + place * BADGE, BADGE, BADGE), verdict)
        if not mark.verdicts:
            corner = QRect(box.right() - BADGE, box.top() + 1, BADGE, BADGE)
            painter.fillRect(corner, colours["accent"])
            icon("mdi6.magnify", "on_accent").paint(painter, corner)
        if mark.warnings:
            corner = QRect(box.left() + 1, box.bottom() - BADGE, BADGE, BADGE)
            painter.fillRect(corner, colours["notice"])
            icon("mdi6.alert").paint(painter, corner)
        if mark in self.times:
            caption = QRect(box.left(), box.bottom() + 1, box.width(), self.fontMetrics().height())
            painter.drawText(caption, Align.AlignCenter, f"{mark.time:%H:%M}")

    def tip_at(self, point: QPoint) -> str:
        if card := self.card_at(point):
            crowd = tooltip(f"{counted(len(card.marks), 'sighting')}. Click to list them.")
            return card.marks[0].tip if len(card.marks) == 1 else crowd
        lane = self.lane_at(point)
        return tooltip(self.names[lane]) if lane is not None and point.x() < self.names_width else ""

    def click(self, point: QPoint) -> None:
        card = self.card_at(point)
        if card and len(card.marks) == 1:
            self.choose(card.marks[0])
        elif card:
            self.list_crowd(card.marks, self.viewport().mapToGlobal(card.box.bottomLeft()))

    def choose(self, mark: Mark) -> None:
        self.chosen.emit(mark)

    def list_crowd(self, marks: list[Mark], where: QPoint) -> None:
        """A crowd that zooming cannot part is listed whole."""
        menu = popup_menu(self)
        times = [self.times[mark] for mark in marks if mark in self.times]
        if times and (closer := Period(times[0], times[-1]).padded(MINUTE / 2)).length < self.view.length / 1.1:
            menu.addAction("Zoom in on these", lambda: self.show_period(closer))
            menu.addSeparator()
            marks = marks[:MOST_LISTED]
        for mark in marks:
            picture = QIcon(QPixmap.fromImage(mark.image))
            menu.addAction(picture, printable(mark.title).replace("&", "&&"), partial(self.choose, mark))
        menu.popup(where)

    def zoom(self, factor: float, around: float | None = None) -> None:
        """The buttons and keys close in on a sighting, and never on an empty night."""
        middle = (self.view.start + self.view.end) / 2
        if around is None and factor > 1 and self.times:
            nearest = min(self.times.values(), key=lambda time: abs(time - middle))
            self.pan((nearest - middle) / self.view.length)
            around = nearest
        super().zoom(factor, around)

    def step(self, steps: int) -> None:
        """Light the next or the last sighting, and bring it into view."""
        place = self.order.index(self.current) + steps if self.current else 0
        mark = self.order[min(max(place, 0), len(self.order) - 1)]
        self.current = mark
        self.setAccessibleDescription(printable(mark.title))
        lane = next(lane for lane, marks in enumerate(self.lanes) if mark in marks)
        self.verticalScrollBar().setValue(lane * self.lane_height - (self.plot.height() - self.lane_height) // 2)
        time = self.times.get(mark, self.view.start)
        self.pan(0 if self.view.holds(time) else (time - self.view.start) / self.view.length - 0.5)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right) and self.order:
            self.step(1 if event.key() == Qt.Key.Key_Right else -1)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.current:
            self.choose(self.current)
        else:
            super().keyPressEvent(event)
