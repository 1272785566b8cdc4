"""What can be done with any picture on the screen."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from app.window import dialogs
from app.window.actions.erasing import ErasureActions
from app.window.compare import Compare, Side
from app.window.images import read_crop, to_image
from app.window.search_request import Shown
from app.window.subject_state import SubjectState
from app.window.widgets import popup_menu, when
from faim_core.case.search.query import Still


class PictureActions:
    def __init__(self, page: QWidget, subject: SubjectState, erasing: ErasureActions) -> None:
        self.page = page
        self.subject = subject
        self.state = subject.state
        self.erasing = erasing
        self.reader = self.state.worker()
        self.held: Shown | None = None  # the first of two to compare
        self.state.erased.connect(self.forget)

    def forget(self) -> None:
        self.held = None
        self.reader.drop_replaceable()

    def hold(self, picture: Shown) -> None:
        self.held = picture

    def show_menu(self, picture: Shown, point: QPoint) -> None:
        menu = popup_menu(self.page)
        query = self.subject.query
        in_query = next((still for still in query if still.key == picture.key), None)
        if not self.state.read_only:
            self.add_search_entries(menu, picture, in_query)
        if query and not in_query:
            menu.addAction("Compare with the query", lambda: self.compare_with_query(picture))
        menu.addAction("Choose for comparing", lambda: self.hold(picture))
        if held := self.held:
            menu.addAction("Compare with the chosen one", lambda: self.compare([held], picture))
        if picture.path.is_absolute():  # a pasted picture has no place
            menu.addAction("Reveal file", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(picture.path.parent)))
            menu.addAction("Copy path", lambda: QGuiApplication.clipboard().setText(str(picture.path)))
        if not self.state.read_only:
            menu.addAction("Erase from the case…", lambda: self.erasing.erase(picture))
        menu.popup(point)

    def add_search_entries(self, menu: QMenu, picture: Shown, in_query: Still | None) -> None:
        subject = self.subject
        menu.addAction("Search for this person", lambda: subject.begin(picture))
        if subject.query and not in_query:
            menu.addAction("Add to the query", lambda: subject.refine(add=picture))
            menu.addAction("Reject as a link", lambda: subject.refine(reject=picture))
        if in_query and len(subject.query) > 1:
            menu.addAction("Remove from the query", lambda: subject.refine(remove=in_query))

    def compare_with_query(self, picture: Shown) -> None:
        self.compare(self.subject.query, picture)

    def compare(self, left: Sequence[Shown], right: Shown) -> None:
        if left:
            self.reader.submit(
                lambda _: [self.side(picture) for picture in (*left, right)],
                lambda sides: dialogs.present(Compare(self.page, sides)),
            )

    def side(self, picture: Shown) -> Side:
        """This runs in the reader's thread. A crop is read again, since its time or path may have been corrected."""
        if isinstance(picture, Still):
            warning = "Its original was out of reach, so this is the case's thumbnail." if picture.is_thumbnail else ""
            return Side(f"{picture.path.name}, query", to_image(picture.pixels), warning)
        crop = next(iter(self.state.case.crops([picture.key])), picture)
        read = read_crop(self.state.case, crop)
        name = ", ".join(filter(None, [crop.path.name, crop.camera, when(crop)]))
        return Side(name, read.image, " ".join(read.warnings))
