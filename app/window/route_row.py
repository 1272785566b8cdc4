"""One route from the query to a candidate: its feasibility, and one of its chains of pictures."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QProgressBar, QToolButton, QVBoxLayout, QWidget

from app.window.images import CropImage, to_image
from app.window.picture_actions import PictureActions
from app.window.pictures import Hop, Picture
from app.window.search_request import Shown
from app.window.widgets import button, crop_tooltip, fill, label, still_flags, tooltip, when
from faim_core.case.records.crops import Crop
from faim_core.case.records.results import Chain, Result, query_caption
from faim_core.case.search.query import Still
from faim_core.case.search.saved import Search
from faim_core.matching.hits import HOPS

FEASIBILITY = "How good this route's intermediaries are, from 0 to 1. It is not a probability of identity."
REJECT = "This is someone else. Search again without it."
CAPTION_LINES = 3
CAPTION_LETTERS = 15


class ShownChain(NamedTuple):
    start: list[Still]  # the query picture that made the first hop, or all of them
    caption: str  # of the start
    crops: list[Crop]  # the intermediaries, then the candidate
    similarities: tuple[float, ...]
    reference: Crop | None  # a crop that is marked possible, if that made the first hop instead

    @staticmethod
    def of(search: Search, result: Result, route: str, chain: Chain) -> ShownChain:
        start = search.images if chain.query is None else search.images[chain.query : chain.query + 1]
        return ShownChain(
            start=list(filter(None, start)),
            caption=query_caption(route, chain, len(search.images)),
            crops=[search.crops[key] for key in (*chain.crops, result.crop)],
            similarities=chain.similarities,
            reference=search.crops[chain.reference] if chain.reference else None,
        )

    def pictures_at(self, place: int) -> list[Shown]:
        """Place 0 is the start."""
        if place:
            return [self.crops[place - 1]]
        return [self.reference] if self.reference else [*self.start]


class RouteRow(QFrame):
    def __init__(self, name: str, actions: PictureActions) -> None:
        super().__init__()
        self.setObjectName("card")
        self.name = name
        self.picture_actions = actions
        self.chains: list[ShownChain] = []
        self.position = 0  # of the chain that is shown
        self.images: Mapping[str, CropImage] = {}  # by the crops' keys
        self.hops = [Hop(feature) for feature in HOPS[name]]
        self.pictures = [Picture() for _ in range(len(self.hops) + 1)]
        self.strip = QWidget()
        row = fill(QHBoxLayout(self.strip), self.pictures[0], grow=self.pictures[0], margin=0, spacing=0)
        for place, (hop, picture) in enumerate(zip(self.hops, self.pictures[1:]), 1):
            hop.clicked.connect(partial(self.compare, place - 1, place))
            fill(row, hop, picture, grow=picture)
        for place, picture in enumerate(self.pictures):
            picture.clicked.connect(partial(self.compare, 0, place or len(self.hops)))
            picture.customContextMenuRequested.connect(partial(self.show_menu, place))
        self.nothing = label(f"No intermediary found by {', then '.join(hop.name for hop in self.hops)}.", "quiet")
        self.nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = fill(QVBoxLayout(self), self.build_head(), self.strip, grow=self.strip, spacing=3)
        layout.addWidget(self.nothing, 1)
        layout.setContentsMargins(8, 2, 8, 3)

    def build_head(self) -> QHBoxLayout:
        self.bar = QProgressBar(maximum=100, textVisible=False)
        self.bar.setObjectName("meter")
        self.bar.setFixedSize(QSize(50, 8))
        self.bar.setAccessibleName(f"Feasibility of route {self.name}")
        self.feasibility = label(wrap=False)
        self.feasibility.setToolTip(tooltip(FEASIBILITY))
        texts = ["Reject link"] if len(self.hops) == 2 else ["Reject 1st", "Reject 2nd"]
        self.rejects = [button(text, partial(self.reject, link), "small", REJECT) for link, text in enumerate(texts)]
        for reject in self.rejects:
            reject.setDisabled(self.picture_actions.state.read_only)
        self.previous = self.stepper("Stronger chain", -1)
        self.counter = label(role="quiet", wrap=False)
        self.next = self.stepper("Weaker chain", 1)
        self.controls = [*self.rejects, self.previous, self.counter, self.next]
        title = label(f"Route {self.name}", "strong", wrap=False)
        return fill(QHBoxLayout(), title, self.bar, self.feasibility, None, *self.controls)

    def stepper(self, name: str, step: int) -> QToolButton:
        widget = QToolButton(arrowType=Qt.ArrowType.RightArrow if step > 0 else Qt.ArrowType.LeftArrow, autoRaise=True)
        widget.setToolTip(name)
        widget.setAccessibleName(name)
        widget.clicked.connect(lambda: self.show_chain(self.position + step))
        return widget

    @property
    def chain(self) -> ShownChain:
        return self.chains[self.position]

    def reject(self, link: int) -> None:
        self.picture_actions.subject.refine(reject=self.chain.crops[link])

    def compare(self, left: int, right: int, _checked: bool = False) -> None:
        self.picture_actions.compare(self.chain.pictures_at(left), self.chain.crops[right - 1])

    def show_menu(self, place: int, point: QPoint) -> None:
        """Several pictures in one place have no menu, since it would not be clear which one it acts on."""
        pictures = self.chain.pictures_at(place)
        if len(pictures) == 1:
            self.picture_actions.show_menu(pictures[0], self.pictures[place].mapToGlobal(point))

    def present(self, search: Search, result: Result, keep_position: bool) -> None:
        route = result.routes[self.name]
        self.chains = [ShownChain.of(search, result, self.name, chain) for chain in route.chains]
        self.feasibility.setText(f"feasibility {route.feasibility:.2f}")
        self.bar.setValue(round(100 * route.feasibility))
        for widget in (self.strip, *self.controls):
            widget.setVisible(bool(self.chains))
        self.nothing.setVisible(not self.chains)
        self.show_chain(self.position if keep_position and self.position < len(self.chains) else 0)

    def show_images(self, images: Mapping[str, CropImage]) -> None:
        self.images = images
        self.show_chain(self.position)

    def clear(self) -> None:
        self.chains = []
        self.show_images({})

    def show_chain(self, position: int) -> None:
        self.position = position
        if not self.chains:
            for picture in self.pictures:
                picture.present([], [])
            return
        self.counter.setText(f"{position + 1} of {len(self.chains)}")
        self.previous.setEnabled(position > 0)
        self.next.setEnabled(position < len(self.chains) - 1)
        for hop, similarity in zip(self.hops, self.chain.similarities):
            hop.present(similarity)
        self.show_start()
        for picture, crop in zip(self.pictures[1:], self.chain.crops):
            self.show_crop(picture, crop)

    def show_start(self) -> None:
        start = self.chain.start
        caption = textwrap.wrap(self.chain.caption, CAPTION_LETTERS)
        caption += [""] * (CAPTION_LINES - len(caption))  # so that all pictures are equally tall
        if self.chain.reference:
            self.show_crop(self.pictures[0], self.chain.reference, caption)
            return
        tip = tooltip(self.chain.caption, *(still.path for still in start))
        flags = still_flags(*start) if start else ["damaged"]
        self.pictures[0].present([to_image(still.pixels) for still in start], caption, tip, flags)

    def show_crop(self, picture: Picture, crop: Crop, caption: list[str] | None = None) -> None:
        day, _, clock = when(crop).partition(" ")
        caption = caption or [
            f"{crop.camera or 'no camera'} {clock}".strip(),
            day,
            f"reliability {crop.reliability:.2f}",
        ]
        read = self.images.get(crop.key)
        if read:
            picture.present([read.image], caption, crop_tooltip(crop, *read.warnings), read.flags)
        else:
            picture.present([], caption, crop_tooltip(crop))
