"""Dialogs. None blocks: each calls back, and deletes itself when it closes."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from platformdirs import user_documents_path
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from app.window.style import button, label
from app.wording import explain, printable
from faim_core.case.case import Case
from faim_core.errors import FaimError
from resources import STARTER_MODEL

Button = QDialogButtonBox.StandardButton


def present(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def choose_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    dialog = QFileDialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.fileSelected.connect(lambda path: then(Path(path)))
    present(dialog)


def choose_image(parent: QWidget, then: Callable[[Path], object]) -> None:
    kinds = "Images (*.jpg *.jpeg *.png *.webp *.bmp *.tif *.tiff *.heic *.heif);;All files (*)"
    dialog = QFileDialog(parent, "Choose a crop of the person sought", filter=kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda path: then(Path(path)))
    present(dialog)


def show_text(parent: QWidget, title: str, lines: list[str]) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.resize(760, 520)
    close = QDialogButtonBox(Button.Close)
    close.rejected.connect(dialog.reject)
    layout = QVBoxLayout(dialog)
    layout.addWidget(QPlainTextEdit("\n".join(map(printable, lines)), readOnly=True))
    layout.addWidget(close)
    present(dialog)


class NewCase(QDialog):
    def __init__(self, parent: QWidget, then: Callable[[Case], object]) -> None:
        super().__init__(parent)
        self.then = then
        self.setWindowTitle("New case")
        self.setMinimumWidth(520)
        self.name, self.purpose = QLineEdit(), QLineEdit(placeholderText="Why this search is made")
        self.location, self.problem = QLineEdit(str(user_documents_path())), label(role="strong")
        self.location.setAccessibleName("Location")
        browse = button(
            "Browse…", lambda: choose_folder(self, "Keep the case in", lambda p: self.location.setText(str(p)))
        )
        browse.setAutoDefault(False)
        place = QHBoxLayout()
        place.addWidget(self.location)
        place.addWidget(browse)
        self.buttons = QDialogButtonBox(Button.Ok | Button.Cancel)
        self.buttons.button(Button.Ok).setText("Create")
        self.buttons.accepted.connect(self.create_case)
        self.buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow("&Name", self.name)
        form.addRow("&Purpose", self.purpose)
        form.addRow("Location", place)
        form.addRow(self.problem)
        form.addRow(self.buttons)

    def create_case(self) -> None:
        name = self.name.text().strip()
        try:
            if not name or Path(name).name != name:
                raise FaimError("Give the case a name without slashes. It becomes the name of a folder.")
            case = Case.create(Path(self.location.text()).expanduser() / name, self.purpose.text(), STARTER_MODEL)
        except (FaimError, OSError) as error:
            self.problem.setText(printable(explain(error)))
        else:
            self.accept()
            self.then(case)
