"""The ways in which a still from outside becomes a query: opening, dropping and pasting."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMimeData
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from app.window import dialogs
from app.window.actions.sources import SourceActions
from app.window.box import BoxDialog
from app.window.images import to_image
from app.window.subjects.state import SubjectState
from faim_core.case.records.keys import Box
from faim_core.case.search.query import Still


def pasted(image: QImage) -> Still:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    data = bytes(buffer.data().data())
    return Still.from_bytes(f"pasted-{hashlib.sha256(data).hexdigest()[:8]}.png", data)


class StillActions:
    def __init__(self, page: QWidget, subject: SubjectState, sources: SourceActions) -> None:
        self.page = page
        self.subject = subject
        self.state = subject.state
        self.sources = sources
        self.reader = self.state.worker()

    def choose(self, same_subject: bool = False) -> None:
        title = "Choose a picture of the person sought"
        dialogs.choose_file(self.page, title, dialogs.IMAGES, lambda path: self.take_file(path, same_subject))

    def take_file(self, path: Path, same_subject: bool = False) -> None:
        self.read(lambda: Still.open(path), same_subject)

    def read(self, get_still: Callable[[], Still], same_subject: bool = False) -> None:
        def work(_: object) -> tuple[Still, QImage]:
            still = get_still()
            return still, to_image(still.pixels)

        self.reader.submit(work, lambda found: self.ask_for_box(*found, same_subject))

    def take(self, data: QMimeData) -> None:
        """What was dropped or pasted: folders to index, or a still."""
        if not self.state.may_write():
            return
        paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
        folders = [path for path in paths if path.is_dir()]
        if folders:
            self.sources.add_folders(folders)
        elif paths:
            self.take_file(paths[0])
            if len(paths) > 1:
                self.state.said.emit(f"Only {paths[0].name} was taken. Add pictures one by one, or add their folder.")
        elif data.hasImage():
            image = QImage(data.imageData())
            self.read(lambda: pasted(image))
        else:
            self.state.failed.emit("There is no picture or folder to take. Copy a picture first.")

    def ask_for_box(self, still: Still, image: QImage, same_subject: bool) -> None:
        def cut(box: Box | None, name: str | None) -> None:
            self.reader.submit(
                lambda _: Still.from_bytes(still.path, still.data, box),
                lambda boxed: self.subject.refine(add=boxed) if name is None else self.subject.begin(boxed, name),
            )

        reading = self.subject.reading
        dialogs.present(BoxDialog(self.page, image, reading.label if reading else None, same_subject, cut))
