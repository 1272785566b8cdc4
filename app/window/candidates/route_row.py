"""One route from the query to a candidate: its feasibility, and one of its chains of pictures."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping
from datetime import datetime
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QVBoxLayout

from app.window.images import CropImage
from app.window.picture_actions import PictureActions
from app.window.pictures import Hop, Meter, Picture
from app.window.search_request import Shown
from app.window.subjects.listing import Candidate
from app.window.widgets import Title, button, crop_tooltip, fill, label, still_flags, tool, tooltip
from faim_core.case.records.crops import Crop
from faim_core.case.records.results import Chain, query_caption
from faim_core.case.search.query import Still
from faim_core.case.wording import ROUTE_TITLES
from faim_core.matching.hits import HOPS

FEASIBILITY = (
    "How good this route's links are, from 0 to 1.",
    "It compares candidates within this search only, and is not a probability of identity.",
)
REJECT = "This is someone else. Search again without it and the rest of its sighting."
CAPTION_LETTERS = 15
DATED = 150  # pixels for each picture; with fewer, a caption has no room for the date
HEIGHTS = (158, 300)  # the least and the most, in pixels


class Images(NamedTuple):
    crops: Mapping[str, CropImage] = {}  # by their keys
    stills: Mapping[Still, QImage] = {}


def two_lines(text: str) -> list[str]:
    """Always two, so that all pictures are equally tall."""
    first, *rest = textwrap.wrap(text, CAPTION_LETTERS)
    return [first, " ".join(rest)]


def seen_at(crop: Crop, dated: bool) -> str:
    """Its camera and time, without the year."""
    time = datetime.fromisoformat(crop.time) if crop.time else None
    day = f"{time.day} {time:%b}" if time and dated else ""
    return " ".join(filter(None, [crop.camera or "no camera", day, f"{time:%H:%M}" if time else ""]))


class ShownChain(NamedTuple):
    start: list[Still]  # the query picture that made the first hop, or all of them
    caption: str  # of the start
    crops: list[Crop]  # the intermediaries, then the candidate
    similarities: tuple[float, ...]
    reference: Crop | None  # a crop that is marked possible, if that made the first hop instead
    cautions: list[str]  # for each intermediary: why it is no independent evidence, or nothing

    @staticmethod
    def of(candidate: Candidate, route: str, chain: Chain) -> ShownChain:
        search, result = candidate
        start = search.images if chain.query is None else search.images[chain.query : chain.query + 1]
        return ShownChain(
            start=list(filter(None, start)),
            caption=query_caption(route, chain, len(search.images)),
            crops=[search.crops[key] for key in (*chain.crops, result.crop)],
            similarities=chain.similarities,
            reference=search.crops[chain.reference] if chain.reference else None,
            cautions=[result.link_caption(key) for key in chain.crops],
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
        self.images = Images()
        self.verdicts: dict[str, str | None] = {}  # on its crops, by their keys
        self.hops = [Hop(feature) for feature in HOPS[name]]
        self.pictures = [Picture() for _ in range(len(self.hops) + 1)]
        self.rejects = [self.reject_button(link) for link in range(len(self.hops) - 1)]
        row = fill(QHBoxLayout(), self.pictures[0], grow=self.pictures[0], margin=0, spacing=0)
        for place, (hop, picture) in enumerate(zip(self.hops, self.pictures[1:]), 1):
            hop.clicked.connect(partial(self.compare, place - 1, place))
            fill(row, hop, picture, grow=picture)
        for place, picture in enumerate(self.pictures):
            picture.clicked.connect(partial(self.compare, 0, place or len(self.hops)))
            picture.customContextMenuRequested.connect(partial(self.show_menu, place))
        fill(QVBoxLayout(self), self.build_head(), row, spacing=2).setContentsMargins(8, 2, 4, 3)
        actions.review.changed.connect(self.follow_verdicts)
        self.setMinimumHeight(HEIGHTS[0])
        self.setMaximumHeight(HEIGHTS[1])

    def reject_button(self, link: int) -> QPushButton:
        """It lies over the last line of its picture's caption."""
        reject = button("Reject link", partial(self.reject, link), "tiny", REJECT)
        reject.installEventFilter(self)
        reject.setDisabled(self.picture_actions.state.read_only)
        place = fill(QVBoxLayout(self.pictures[link + 1]), margin=0)
        place.addWidget(reject, alignment=Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter)
        return reject

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A double click's second half would reject whichever link has taken the place of the first."""
        return event.type() == QEvent.Type.MouseButtonDblClick

    def build_head(self) -> QHBoxLayout:
        self.title = Title("strong", f"{self.name}: {ROUTE_TITLES[self.name]}")
        self.title.setToolTip(tooltip(f"Route {self.title.text()}"))
        self.bar = Meter()
        self.feasibility = label(wrap=False)
        self.feasibility.setToolTip(tooltip(*FEASIBILITY))
        self.previous = tool("chevron-left", "Previous chain", lambda: self.show_chain(self.position - 1))
        self.counter = label(role="quiet", wrap=False)
        self.next = tool("chevron-right", "Next chain", lambda: self.show_chain(self.position + 1))
        parts = (self.title, self.bar, self.feasibility, self.previous, self.counter, self.next)
        return fill(QHBoxLayout(), *parts, grow=self.title, spacing=3)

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

    def present(self, candidate: Candidate, keep_position: bool) -> None:
        """A route without a chain takes no room."""
        route = candidate.result.routes[self.name]
        chains = candidate.result.chains_to_show(self.name)
        self.chains = [ShownChain.of(candidate, self.name, chain) for chain in chains]
        self.verdicts = self.read_verdicts()
        self.feasibility.setText(f"feasibility {route.feasibility:.2f}")
        self.bar.present(route.feasibility)
        self.setVisible(bool(self.chains))
        self.show_chain(self.position if keep_position and self.position < len(self.chains) else 0)

    def show_images(self, images: Images) -> None:
        self.images = images
        self.show_chain(self.position)

    def read_verdicts(self) -> dict[str, str | None]:
        keys = (crop.key for chain in self.chains for crop in filter(None, [chain.reference, *chain.crops]))
        return {key: self.picture_actions.review.agreed_on(key) for key in keys}

    def follow_verdicts(self) -> None:
        if self.verdicts != (verdicts := self.read_verdicts()):
            self.verdicts = verdicts
            self.show_chain(self.position)

    def clear(self) -> None:
        self.chains = []
        self.show_images(Images())

    def show_chain(self, position: int) -> None:
        self.position = position
        if not self.chains:
            for picture in self.pictures:
                picture.present([], [])
            return
        self.counter.setText(f"{position + 1}/{len(self.chains)}")
        self.previous.setEnabled(position > 0)
        self.next.setEnabled(position < len(self.chains) - 1)
        for hop, similarity in zip(self.hops, self.chain.similarities):
            hop.present(similarity)
        self.show_start()
        dated = self.width() >= DATED * len(self.pictures)
        for picture, reject, crop, caution in zip(
            self.pictures[1:], self.rejects, self.chain.crops, self.chain.cautions
        ):
            verdict = "Marked possible" if self.verdicts[crop.key] == "possible" else ""
            self.show_crop(picture, crop, two_lines(caution) if caution else [seen_at(crop, dated), verdict])
            reject.setHidden(bool(caution or verdict))  # rejecting either would take a wanted sighting off the list
        self.show_crop(self.pictures[-1], self.chain.crops[-1], [seen_at(self.chain.crops[-1], dated), "Candidate"])

    def show_start(self) -> None:
        start = self.chain.start
        caption = two_lines(self.chain.caption)
        if self.chain.reference:
            self.show_crop(self.pictures[0], self.chain.reference, caption)
            return
        tip = tooltip(self.chain.caption, *(still.path for still in start))
        images = [self.images.stills.get(still, QImage()) for still in start]
        self.pictures[0].present(images, caption, tip, still_flags(*start) if start else ["damaged"])

    def show_crop(self, picture: Picture, crop: Crop, caption: list[str]) -> None:
        excluded = ["excluded"] if self.verdicts.get(crop.key) == "excluded" else []
        if read := self.images.crops.get(crop.key):
            picture.present([read.image], caption, crop_tooltip(crop, *read.warnings), [*read.flags, *excluded])
        else:
            picture.present([], caption, crop_tooltip(crop))
