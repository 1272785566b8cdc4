"""Plain dialogs. None blocks: each calls back, and deletes itself when it closes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from app.window.widgets import button, fill, label
from faim_core.text import printable

IMAGES = "Images (*.jpg *.jpeg *.png *.webp *.bmp *.tif *.tiff *.heic *.heif)"
MODELS = "Models (*.safetensors)"


def present(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def choose_file(
    parent: QWidget, title: str, kinds: str | None, then: Callable[[Path], object], new: bool = False
) -> None:
    """With no `kinds`, a folder. A `new` file need not exist."""
    dialog = QFileDialog(parent, title, filter=f"{kinds};;All files (*)" if kinds else "")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile if kinds else QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly, not kinds)
    if new:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setFileMode(QFileDialog.FileMode.AnyFile)
        dialog.setDefaultSuffix("pdf")
    dialog.fileSelected.connect(lambda path: then(Path(path)))
    present(dialog)


def text_box(name: str, lines: Iterable[str]) -> QPlainTextEdit:
    box = QPlainTextEdit("\n".join(map(printable, lines)), readOnly=True)
    box.setAccessibleName(name)
    return box


class TextDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, lines: Iterable[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.resize(820, 560)
        foot = fill(QHBoxLayout(), None, button("Close", self.reject))
        fill(QVBoxLayout(self), text_box(title, lines), foot)


def show_text(parent: QWidget, title: str, lines: Iterable[str]) -> None:
    present(TextDialog(parent, title, lines))


class PathField(QWidget):
    def __init__(self, title: str, kinds: str | None, text: str = "", placeholder: str = "", new: bool = False) -> None:
        super().__init__()
        self.edit = QLineEdit(text, placeholderText=placeholder)
        self.edit.setAccessibleName(title)
        browse = button("Browse…", lambda: choose_file(self, title, kinds, self.set_path, new))
        fill(QHBoxLayout(self), self.edit, browse, margin=0)
        self.setFocusProxy(self.edit)

    def set_path(self, path: Path) -> None:
        self.edit.setText(str(path))

    @property
    def path(self) -> Path | None:
        return Path(self.edit.text()).expanduser() if self.edit.text().strip() else None


class Form(QDialog):
    """Labelled fields and one action, which closes the form unless it calls `refuse`."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        text: str,
        fields: Mapping[str, QWidget],
        verb: str,
        action: Callable[[], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(580)
        self.fields = fields
        self.action = action
        self.problem = label(role="strong")
        self.confirm = button(verb, self.submit, "primary")
        self.rows = QFormLayout(self)
        self.rows.addRow(label(text))
        for name, field in fields.items():
            self.rows.addRow(name, field)
        self.rows.addRow(self.problem)
        self.rows.addRow(fill(QHBoxLayout(), None, button("Cancel", self.reject), self.confirm))
        self.confirm.setDefault(True)

    def refuse(self, problem: str) -> None:
        self.problem.setText(printable(problem))

    def submit(self) -> None:
        self.problem.clear()
        self.action()
        if not self.problem.text():
            self.accept()
