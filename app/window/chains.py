"""Why this candidate? One row a route, with its feasibility and its chain of pictures."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QPixmap, QPolygon
from PySide6.QtWidgets import QFrame, QHBoxLayout, QProgressBar, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from app.window.style import BODY_COLOUR, CLOTHES_COLOUR, crop_tooltip, draw_fitted, label, to_pixmap, tooltip, when
from app.wording import printable
from faim_core.matching.hits import HOP_NAMES, HOPS, Hit, Route

if TYPE_CHECKING:
    from faim_core.case.searching import Search

FEASIBILITY = "How good this route's intermediaries are, from 0 to 1. It is not a probability of identity."


class Picture(QWidget):
    """A crop, as large as there is room for, above a caption."""

    def __init__(self) -> None:
        super().__init__()
        self.pixmap, self.caption = QPixmap(), ""
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(60, 80)

    def present(self, pixels: np.ndarray | None, caption: list[str], tip: str) -> None:
        self.pixmap = QPixmap() if pixels is None else to_pixmap(pixels)
        self.caption = "\n".join(map(printable, caption))
        self.setToolTip(tip)
        self.setAccessibleName(self.caption)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            font = painter.font()
            font.setPointSizeF(font.pointSizeF() - 1)
            painter.setFont(font)
            lines, step = self.caption.split("\n"), painter.fontMetrics().height()
            box = self.rect().adjusted(0, 0, 0, -step * len(lines) - 1)
            if not self.pixmap.isNull():
                draw_fitted(painter, box, self.pixmap)
            for number, line in enumerate(lines):
                line = painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideMiddle, self.width())
                place = QRect(0, box.bottom() + 2 + number * step, self.width(), step)
                painter.drawText(place, Qt.AlignmentFlag.AlignCenter, line)


class Hop(QWidget):
    """An arrow that says what two neighbouring pictures have in common, and how alike they are."""

    def __init__(self, space: str) -> None:
        super().__init__()
        self.name, self.similarity = HOP_NAMES[space], 0.0
        self.colour = CLOTHES_COLOUR if space == "clothes" else BODY_COLOUR
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("clothes") + 6)
        self.setToolTip(tooltip(f"Similarity of {self.name}, from 0 (as strangers are) to 1"))

    def present(self, similarity: float) -> None:
        self.similarity = similarity
        self.setAccessibleName(f"{self.name} {similarity:.2f}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(self.colour, 1.6))
            painter.setBrush(self.colour)
            line = self.fontMetrics().height()
            tip = QPoint(self.width() - 3, self.height() // 2 - line)
            painter.drawLine(QPoint(2, tip.y()), tip)
            painter.drawPolygon(QPolygon([tip, tip + QPoint(-6, -3), tip + QPoint(-6, 3)]))
            for text, top in ((self.name, tip.y() - line - 5), (f"{self.similarity:.2f}", tip.y() + 5)):
                painter.drawText(QRect(0, top, self.width(), line), Qt.AlignmentFlag.AlignCenter, text)


class RouteRow(QFrame):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setObjectName("card")
        self.route, self.shown = Route(0, 1, []), 0
        self.search: Search | None = None
        self.candidate = 0
        self.pixels: dict[int, np.ndarray] = {}
        self.feasibility, self.position = label(wrap=False), label(role="quiet", wrap=False)
        self.bar = QProgressBar(maximum=100, textVisible=False)
        self.bar.setFixedSize(QSize(60, 9))
        self.bar.setAccessibleName(f"Feasibility of route {name}")
        self.feasibility.setToolTip(tooltip(FEASIBILITY))
        self.previous, self.next = self.stepper("Stronger chain", -1), self.stepper("Weaker chain", 1)
        head = QHBoxLayout()
        head.addWidget(label(f"Route {name}", "strong", wrap=False))
        head.addSpacing(8)
        head.addWidget(self.bar)
        head.addWidget(self.feasibility, 1)
        for widget in (self.position, self.previous, self.next):
            head.addWidget(widget)
        self.chain, self.hops = QWidget(), [Hop(space) for space in HOPS[name]]
        self.pictures = [Picture() for _ in range(len(self.hops) + 1)]
        strip = QHBoxLayout(self.chain)
        strip.setContentsMargins(0, 0, 0, 0)
        strip.setSpacing(0)
        strip.addWidget(self.pictures[0])
        for hop, picture in zip(self.hops, self.pictures[1:]):
            strip.addWidget(hop)
            strip.addWidget(picture)
        self.nothing = label(f"No intermediary found by {', then '.join(hop.name for hop in self.hops)}.", "quiet")
        self.nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 4, 10, 4)
        layout.setSpacing(3)
        layout.addLayout(head)
        layout.addWidget(self.chain, 1)
        layout.addWidget(self.nothing, 1)

    def stepper(self, name: str, step: int) -> QToolButton:
        widget = QToolButton(arrowType=Qt.ArrowType.RightArrow if step > 0 else Qt.ArrowType.LeftArrow, autoRaise=True)
        widget.setToolTip(name)
        widget.setAccessibleName(name)
        widget.clicked.connect(lambda: self.show_chain(self.shown + step))
        return widget

    def present(self, search: Search, candidate: int, route: Route) -> None:
        self.search, self.candidate, self.route, self.pixels = search, candidate, route, {}
        self.feasibility.setText(f"feasibility {route.feasibility:.2f}")
        self.bar.setValue(round(100 * route.feasibility))
        for widget in (self.chain, self.position, self.previous, self.next):
            widget.setVisible(bool(route.chains))
        self.nothing.setVisible(not route.chains)
        self.show_chain(0)

    def show_chain(self, number: int) -> None:
        if not (self.search and self.route.chains):
            return
        self.shown, chain, count = number, self.route.chains[number], len(self.route.chains)
        self.position.setText(f"chain {number + 1} of {count}")
        self.previous.setEnabled(number > 0)
        self.next.setEnabled(number < count - 1)
        query = self.search.images[0]
        self.pictures[0].present(query.pixels, ["Query", ""], tooltip(query.path))
        for picture, hop, similarity, row in zip(
            self.pictures[1:], self.hops, chain.similarities, [*chain.intermediaries, self.candidate]
        ):
            crop = self.search.crops[row]
            day, _, clock = when(crop).partition(" ")
            caption = [f"{crop.camera or 'Intermediary'} {clock}".strip(), day]
            if row == self.candidate:
                caption = ["Candidate", ""]
            picture.present(self.pixels.get(crop.id), caption, crop_tooltip(crop))
            hop.present(similarity)


class ChainPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.summary = label(role="quiet", wrap=False)
        self.hint = label(role="quiet")
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.rows = {name: RouteRow(name) for name in HOPS}
        head = QHBoxLayout()
        head.addWidget(label("Why this candidate?", "heading", wrap=False), 1)
        head.addWidget(self.summary)
        layout = QVBoxLayout(self)
        layout.addLayout(head)
        for widget in (self.hint, *self.rows.values()):
            layout.addWidget(widget, 1)
        self.setMinimumWidth(480)
        self.clear()

    def clear(
        self, hint: str = "After a search, the pictures that link your query to a candidate appear here."
    ) -> None:
        self.hint.setText(hint)
        self.summary.clear()
        self.hint.show()
        for row in self.rows.values():
            row.hide()

    def present(self, search: Search, rank: int, hit: Hit) -> None:
        self.summary.setText(f"Rank {rank}; {hit.direct_rank:,} by direct search")
        self.hint.hide()
        for name, row in self.rows.items():
            row.present(search, hit.index, hit.routes[name])
            row.show()

    def add_pictures(self, pixels: dict[int, np.ndarray]) -> None:
        for row in self.rows.values():
            row.pixels = pixels
            row.show_chain(row.shown)
