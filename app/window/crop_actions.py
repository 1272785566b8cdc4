"""What can be done with any picture, and the ways in which a still becomes a query."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QIODevice, QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication, QImage
from PySide6.QtWidgets import QMenu, QWidget

from app.window import dialogs
from app.window.box import BoxDialog
from app.window.chores import Chores
from app.window.compare import Compare
from app.window.enquiry import Enquiry, Reference
from app.window.session import Session
from app.window.widgets import when
from faim_core.case.case import Crop
from faim_core.case.query import Box, QueryImage, open_crop, open_data, open_file


class CropActions:
    def __init__(self, page: QWidget, session: Session, enquiry: Enquiry, chores: Chores) -> None:
        self.page, self.session, self.enquiry, self.chores = page, session, enquiry, chores
        self.reader = session.worker()
        self.held: Reference | None = None  # the first of two to compare

    def show_menu(self, picture: Reference, point: QPoint) -> None:
        menu, query = QMenu(self.page), self.enquiry.query
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        in_query = picture.sha256 in [each.sha256 for each in query]
        entries: list[tuple[str, Callable[[], object], object]] = [
            ("Search for this person", lambda: self.enquiry.begin(picture), True),
            ("Add to the query", lambda: self.enquiry.add(picture), query and not in_query),
            (
                "Remove from the query",
                lambda: self.enquiry.refine([e for e in query if e is not picture]),
                len(query) > 1 and any(e is picture for e in query),
            ),
            (
                "Reject as a link",
                lambda: self.enquiry.reject(picture),
                query and not in_query,
            ),
            ("Compare with the query", lambda: self.compare(query[0], picture), query and not in_query),
            ("Choose for comparing", lambda: setattr(self, "held", picture), True),
            ("Compare with the chosen one", lambda: self.compare(self.held, picture), self.held),
            (
                "Reveal file",
                lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(picture.path.parent)),
                picture.path.is_absolute(),
            ),
            ("Copy path", lambda: QGuiApplication.clipboard().setText(str(picture.path)), picture.path.is_absolute()),
            ("Erase from the case…", lambda: self.chores.erase(picture.path), True),
        ]
        for text, action, offered in entries:
            if offered:
                menu.addAction(text, action)
        menu.popup(point)

    def compare(self, *pair: Reference | None) -> None:
        def side(picture: Reference) -> tuple[str, np.ndarray]:
            image = open_crop(self.session.case, picture) if isinstance(picture, Crop) else picture
            facts = [picture.camera, when(picture)] if isinstance(picture, Crop) else ["query"]
            reduced = "thumbnail only, the original is out of reach" if image.still != image.sha256 else ""
            return ", ".join(filter(None, [picture.path.name, *facts, reduced])), image.pixels

        if all(pair):
            self.reader.submit(
                lambda: [side(each) for each in pair if each], lambda sides: dialogs.present(Compare(self.page, sides))
            )

    def choose_still(self) -> None:
        dialogs.choose_file(self.page, "Choose a picture of the person sought", dialogs.IMAGES, self.take_file)

    def take_file(self, path: Path) -> None:
        self.reader.submit(lambda: open_file(path), self.ask_for_box)

    def take(self, data: QMimeData) -> None:
        """What was dropped or pasted: folders to index, or a still."""
        paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
        if folders := [path for path in paths if path.is_dir()]:
            self.chores.add_folders(folders)
        elif paths:
            self.take_file(paths[0])
        elif data.hasImage():
            self.reader.submit(partial(pasted, QImage(data.imageData())), self.ask_for_box)
        else:
            self.session.failed.emit("There is no picture or folder to take. Copy a picture first.")

    def ask_for_box(self, still: QueryImage) -> None:
        def search(box: Box | None, same_person: bool) -> None:
            self.reader.submit(
                lambda: open_data(still.path, still.data, box), self.enquiry.add if same_person else self.enquiry.begin
            )

        dialogs.present(BoxDialog(self.page, still, bool(self.enquiry.query), search))


def pasted(image: QImage) -> QueryImage:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    data = bytes(buffer.data().data())
    return open_data(Path(f"pasted-{hashlib.sha256(data).hexdigest()[:8]}.png"), data)
