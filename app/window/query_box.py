"""The query's pictures, and what is sought with them."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from app.window.images import to_image
from app.window.picture_actions import PictureActions
from app.window.pictures import Picture
from app.window.stills import StillActions
from app.window.widgets import Choice, button, fill, label, still_flags, tooltip
from faim_core.case.search.query import Still
from faim_core.case.search.saved import Search

CLOTHES = {"any": "In any clothes", "same": "In the same clothes", "changed": "In other clothes"}
METHODS = {"kr": "k-reciprocal method", "gnn": "GNN method", "direct": "Direct, with no links"}


class QueryBox(QWidget):
    def __init__(self, actions: PictureActions, stills: StillActions) -> None:
        super().__init__()
        self.subject = actions.subject
        self.picture_actions = actions
        self.pictures: list[Picture] = []
        self.strip = QWidget()
        self.strip.setFixedHeight(150)
        self.row = fill(QHBoxLayout(self.strip), margin=0)
        self.hint = label("Click a crop in the gallery, or open, drop or paste a still.", "quiet")
        if actions.state.read_only:
            self.hint.setText("Click a search below to reopen it.")
        self.open = button("Open a still…", stills.choose, "small")
        self.clothes = Choice("Clothes sought", CLOTHES, lambda value: self.subject.refine(clothes=value))
        self.method = Choice("Method", METHODS, lambda value: self.subject.refine(method=value))
        for control in (self.open, self.clothes, self.method):
            control.setDisabled(actions.state.read_only)
        head = fill(QHBoxLayout(), label("Query", "heading"), None, self.open)
        fill(QVBoxLayout(self), head, self.hint, self.strip, self.clothes, self.method, margin=0, spacing=4)
        self.subject.ended.connect(self.show_query)
        self.subject.search_updated.connect(self.show_query)
        self.subject.started.connect(lambda at_once: self.show_pictures(None) if at_once else None)
        self.show_query()

    def show_query(self) -> None:
        self.show_pictures(self.subject.search)
        self.hint.setVisible(not self.pictures)
        self.strip.setVisible(bool(self.pictures))
        self.clothes.select(self.subject.settings.clothes)
        self.method.select(self.subject.settings.method)

    def show_pictures(self, search: Search | None) -> None:
        for picture in self.pictures:
            picture.hide()
            picture.deleteLater()
        self.pictures = []
        for place, still in enumerate(search.images if search else ()):
            if search and still:
                self.add_picture(search, place, still)

    def add_picture(self, search: Search, place: int, still: Still) -> None:
        """Several are numbered, as chains and warnings name them."""
        reliability = f"{search.reliabilities[place]:.2f}"
        caption = [f"reliability {reliability}" if len(search.images) < 3 else reliability]
        if len(search.images) > 1:
            caption.insert(0, str(place + 1))
        tip = tooltip(still.path, f"Reliability: {reliability}", *search.image_warnings[place])
        picture = Picture()
        picture.present([to_image(still.pixels)], caption, tip, still_flags(still))
        picture.customContextMenuRequested.connect(partial(self.show_menu, picture, still))
        self.row.addWidget(picture, 1)
        self.pictures.append(picture)

    def show_menu(self, picture: Picture, still: Still, point: QPoint) -> None:
        self.picture_actions.show_menu(still, picture.mapToGlobal(point))
