"""The ways in which a still from outside becomes a query: opening, dropping and pasting."""

from __future__ import annotations

import hashlib
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMimeData
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from app.window import dialogs
from app.window.actions.sources import SourceActions
from app.window.box import BoxDialog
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
        self.reader.submit(lambda _: Still.open(path), lambda still: self.ask_for_box(still, same_subject))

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
        elif data.hasImage():
            image = QImage(data.imageData())
            self.reader.submit(lambda _: pasted(image), self.ask_for_box)
        else:
            self.state.failed.emit("There is no picture or folder to take. Copy a picture first.")

    def ask_for_box(self, still: Still, same_subject: bool = False) -> None:
        def cut(box: Box | None, name: str | None) -> None:
            self.reader.submit(
                lambda _: Still.from_bytes(still.path, still.data, box),
                lambda boxed: self.subject.refine(add=boxed) if name is None else self.subject.begin(boxed, name),
            )

        reading = self.subject.reading
        dialogs.present(BoxDialog(self.page, still, reading.label if reading else None, same_subject, cut))
