"""What the Candidates tab shows until a subject is open."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from app.window.stills import StillActions
from app.window.widgets import button, fill, label

HOW = "Start from a picture of the person. You can also drop or paste one here."


class Invitation(QWidget):
    def __init__(self, stills: StillActions, show_gallery: Callable[[], object]) -> None:
        super().__init__()
        texts = [label("Who are you looking for?", "name"), label(HOW, "quiet")]
        for text in texts:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.open = button("Open a picture…", stills.choose, "primary", icon="account-plus")
        self.pick = button("Pick them in the Gallery", show_gallery, icon="image-multiple")
        fill(QVBoxLayout(self), None, *texts, fill(QHBoxLayout(), None, self.open, self.pick, None), None, spacing=12)
        self.setDisabled(stills.state.read_only)
