"""Why this candidate? One row a route, with its feasibility and its chain of pictures."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QProgressBar, QToolButton, QVBoxLayout, QWidget

from app.window.crop_actions import CropActions
from app.window.enquiry import Enquiry, Reference
from app.window.pictures import Hop, Picture
from app.window.review import ReviewBar
from app.window.session import Session
from app.window.widgets import button, crop_tooltip, fill, label, tooltip, when
from faim_core.case.case import Crop
from faim_core.case.saved import Result, Search, paths_in
from faim_core.matching.hits import HOPS

FEASIBILITY = "How good this route's intermediaries are, from 0 to 1. It is not a probability of identity."
REJECT = "This is someone else. Search again without it."
HINT = "After a search, the pictures that link your query to a candidate appear here."


class RouteRow(QFrame):
    def __init__(self, name: str, actions: CropActions) -> None:
        super().__init__()
        self.setObjectName("card")
        self.chains: list[tuple[list[Reference | None], list[float]]] = []
        self.pixels: dict[str, np.ndarray | None] = {}
        self.shown, self.crop_actions = 0, actions
        self.feasibility, self.position = label(wrap=False), label(role="quiet", wrap=False)
        self.bar = QProgressBar(maximum=100, textVisible=False)
        self.bar.setObjectName("meter")
        self.bar.setFixedSize(QSize(50, 8))
        self.bar.setAccessibleName(f"Feasibility of route {name}")
        self.feasibility.setToolTip(tooltip(FEASIBILITY))
        self.previous, self.next = self.stepper("Stronger chain", -1), self.stepper("Weaker chain", 1)
        self.chain, self.hops = QWidget(), [Hop(space) for space in HOPS[name]]
        self.pictures = [Picture() for _ in range(len(self.hops) + 1)]
        self.rejects = [
            button("Reject link", partial(self.reject, place), "small", REJECT) for place in range(1, len(self.hops))
        ]
        strip = fill(QHBoxLayout(self.chain), self.pictures[0], grow=self.pictures[0], margin=0)
        strip.setSpacing(0)
        for place, (hop, picture) in enumerate(zip(self.hops, self.pictures[1:])):
            hop.clicked.connect(lambda _=None, place=place: actions.compare(*self.members[place : place + 2]))
            fill(strip, hop, picture, grow=picture)
        for place, picture in enumerate(self.pictures):
            picture.clicked.connect(
                lambda _=None, place=place: actions.compare(self.members[0], self.members[place or -1])
            )
            picture.customContextMenuRequested.connect(partial(self.show_menu, place))
        for place, reject in enumerate(self.rejects if name == "C" else []):
            reject.setText(("Reject 1st", "Reject 2nd")[place])
        self.nothing = label(f"No intermediary found by {', then '.join(hop.name for hop in self.hops)}.", "quiet")
        self.nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.extras = [*self.rejects, self.previous, self.position, self.next]
        head = fill(
            QHBoxLayout(), label(f"Route {name}", "strong", wrap=False), self.bar, self.feasibility, None, *self.extras
        )
        layout = fill(QVBoxLayout(self), head, self.chain, grow=self.chain)
        layout.addWidget(self.nothing, 1)
        layout.setContentsMargins(8, 2, 8, 3)
        layout.setSpacing(3)

    @property
    def members(self) -> list[Reference | None]:
        """The query, the intermediaries and the candidate of the chain that is shown."""
        return self.chains[self.shown][0]

    def stepper(self, name: str, step: int) -> QToolButton:
        widget = QToolButton(arrowType=Qt.ArrowType.RightArrow if step > 0 else Qt.ArrowType.LeftArrow, autoRaise=True)
        widget.setToolTip(name)
        widget.setAccessibleName(name)
        widget.clicked.connect(lambda: self.show_chain(self.shown + step))
        return widget

    def reject(self, place: int) -> None:
        if isinstance(crop := self.members[place], Crop):
            self.crop_actions.enquiry.reject(crop)

    def show_menu(self, place: int, point: QPoint) -> None:
        if member := self.members[place]:
            self.crop_actions.show_menu(member, self.pictures[place].mapToGlobal(point))

    def present(self, search: Search, candidate: str, route: dict[str, Any]) -> None:
        query = search.images[0] if search.images else None
        self.chains = [
            ([query, *(search.crops[path] for path in [*chain["intermediaries"], candidate])], chain["similarities"])
            for chain in route["chains"]
        ]
        self.feasibility.setText(f"feasibility {route['feasibility']:.2f}")
        self.bar.setValue(round(100 * route["feasibility"]))
        for widget in (self.chain, *self.extras):
            widget.setVisible(bool(self.chains))
        self.nothing.setVisible(not self.chains)
        self.show_chain(0)

    def show_chain(self, number: int) -> None:
        if not self.chains:
            return
        self.shown = number
        self.position.setText(f"{number + 1} of {len(self.chains)}")
        self.previous.setEnabled(number > 0)
        self.next.setEnabled(number < len(self.chains) - 1)
        for hop, similarity in zip(self.hops, self.chains[number][1]):
            hop.present(similarity)
        for picture, member in zip(self.pictures, self.members):
            if isinstance(member, Crop):
                day, _, clock = when(member).partition(" ")
                caption = [
                    f"{member.camera or 'no camera'} {clock}".strip(),
                    day,
                    f"reliability {member.reliability:.2f}",
                ]
                picture.present(self.pixels.get(member.sha256), caption, crop_tooltip(member))
            else:
                tip = tooltip(member.path if member else "Erased")
                picture.present(member.pixels if member else None, ["Query", "", ""], tip)


class ChainPanel(QWidget):
    def __init__(self, session: Session, enquiry: Enquiry, actions: CropActions) -> None:
        super().__init__()
        self.case, self.enquiry, self.reader = session.case, enquiry, session.worker()
        self.summary, self.hint, self.review = label(role="quiet", wrap=False), label(HINT, "quiet"), ReviewBar(enquiry)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.rows = {name: RouteRow(name, actions) for name in HOPS}
        self.last: tuple[int, str, int, str] = (0, "", 0, "")  # search, candidate, rank, and what was said of its move
        layout = fill(
            QVBoxLayout(self),
            fill(QHBoxLayout(), label("Why this candidate?", "heading", wrap=False), None, self.summary),
        )
        for widget in (self.hint, *self.rows.values()):
            layout.addWidget(widget, 1)
        layout.addWidget(self.review)
        layout.setContentsMargins(6, 4, 8, 6)
        layout.setSpacing(4)
        self.setMinimumWidth(500)
        self.present(None)

    def present(self, result: Result | None) -> None:
        search = self.enquiry.search
        self.hint.setVisible(not result)
        for widget in (self.summary, self.review, *self.rows.values()):
            widget.setVisible(bool(result))
        self.review.present(search.crops[result["path"]] if search and result else None)
        if not (search and result):
            self.last = (0, "", 0, "")
            return
        number, path, rank, move = self.last
        if (number, path) != (search.id, result["path"]):
            move = f" (was {rank})" if path == result["path"] and rank != result["rank"] else ""
        self.last = (search.id, result["path"], result["rank"], move)
        self.summary.setText(f"Rank {result['rank']}{move}; {result['direct_rank']:,} by direct search")
        for name, row in self.rows.items():
            row.present(search, result["path"], result["routes"][name])
        crops = {search.crops[path] for path in paths_in(result)}
        self.reader.submit(
            lambda: {crop.sha256: self.case.picture(crop.path, crop.sha256) for crop in crops}, self.add_pictures
        )

    def add_pictures(self, pixels: dict[str, np.ndarray | None]) -> None:
        for row in self.rows.values():
            row.pixels = pixels
            row.show_chain(row.shown)
