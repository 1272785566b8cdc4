"""What can be done with any picture on the screen."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QObject, QPoint, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from app.window import dialogs
from app.window.actions.erasing import ErasureActions
from app.window.compare import Compare, Side
from app.window.images import read_crop, to_image
from app.window.search_request import Shown
from app.window.subjects.review import Review
from app.window.widgets import crop_time, popup_menu, still_flags
from faim_core.case.search.query import Still

THUMBNAIL = "Its original was out of reach, so this is the case's thumbnail."


class PictureActions(QObject):
    frames_wanted = Signal(object)  # a Candidate

    def __init__(self, page: QWidget, review: Review, erasing: ErasureActions) -> None:
        super().__init__(page)
        self.page = page
        self.review = review
        self.subject = review.subject
        self.state = review.subject.state
        self.erasing = erasing
        self.reader = self.state.worker()
        self.held: Shown | None = None  # the first of two to compare
        self.state.erased.connect(self.forget)

    def forget(self) -> None:
        self.held = None
        self.reader.drop_replaceable()

    def hold(self, picture: Shown) -> None:
        self.held = picture

    def may_join_query(self, picture: Shown) -> bool:
        query = self.subject.query
        is_new = all(still.key != picture.key for still in query)
        return bool(query) and is_new and not (self.state.read_only or self.review.agreed_on(picture.key) == "excluded")

    def show_menu(
        self,
        picture: Shown,
        point: QPoint,
        first: Mapping[str, Callable[[], object]] | None = None,
        frames: tuple[str, ...] = (),
    ) -> None:
        """`first` are entries that belong to the place where it is shown. It stands for all the `frames`, if given."""
        menu = popup_menu(self.page)
        for text, action in (first or {}).items():
            menu.addAction(text, action)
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
            what = f"all {len(frames):,} frames " if len(frames) > 1 else ""
            menu.addAction(f"Erase {what}from the case…", lambda: self.erasing.erase(frames or picture))
        menu.popup(point)

    def add_search_entries(self, menu: QMenu, picture: Shown, in_query: Still | None) -> None:
        subject = self.subject
        menu.addAction("Search for this person", lambda: subject.begin(picture))
        if subject.query and not in_query:
            add = menu.addAction("Add to the subject's pictures", lambda: subject.refine(add=picture))
            add.setEnabled(self.may_join_query(picture))
            reject = menu.addAction("Reject as a link", lambda: subject.refine(reject=picture))
            reject.setDisabled(self.review.agreed_on(picture.key) == "possible")
        if in_query and len(subject.query) > 1:
            menu.addAction("Remove from the subject's pictures", lambda: subject.refine(remove=in_query))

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
            warnings = [THUMBNAIL] if picture.is_thumbnail else []
            return Side(f"{picture.path.name}, query", to_image(picture.pixels), still_flags(picture), warnings)
        crop = next(iter(self.state.case.crops([picture.key])), picture)
        read = read_crop(self.state.case, crop)
        name = ", ".join(filter(None, [crop.path.name, crop.camera, crop_time(crop)]))
        return Side(name, read.image, read.flags, read.warnings)
