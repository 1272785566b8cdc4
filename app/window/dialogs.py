"""Plain dialogs. None blocks: each calls back, and deletes itself when it closes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent, QTextCursor
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QDialog,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from app.window.icons import icon
from app.window.widgets import Emblem, Notice, button, fill, label
from faim_core.text import printable

IMAGES = "Images (*.jpg *.jpeg *.png *.webp *.bmp *.tif *.tiff *.heic *.heif)"
MODELS = "Models (*.safetensors)"
BATCH = 300  # lines


def present(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def choose_file(
    parent: QWidget, title: str, kinds: str | None, then: Callable[[Path], object], new: bool = False
) -> QFileDialog:
    """With no `kinds`, a folder. A `new` file need not exist."""
    dialog = QFileDialog(parent, title, filter=f"{kinds};;All files (*)" if kinds else "")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile if kinds else QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly, not kinds)
    if new:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setFileMode(QFileDialog.FileMode.AnyFile)
    dialog.fileSelected.connect(lambda path: then(Path(path)))
    present(dialog)
    return dialog


class TextBox(QPlainTextEdit):
    """Read-only lines. They are added a batch at a time, so that a long list never stalls the window."""

    def __init__(self, name: str, lines: Iterable[str]) -> None:
        super().__init__(readOnly=True)
        self.setAccessibleName(name)
        self.setUndoRedoEnabled(False)
        self.waiting = iter(lines)
        self.timer = QTimer(self, singleShot=True, interval=0)
        self.timer.timeout.connect(self.add_batch)
        self.add_batch()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def add_batch(self) -> None:
        if batch := list(map(printable, islice(self.waiting, BATCH))):
            end = QTextCursor(self.document())
            end.movePosition(QTextCursor.MoveOperation.End)
            end.insertText(("" if self.document().isEmpty() else "\n") + "\n".join(batch))
            self.timer.start()


class Sheet(QDialog):
    """A dialog to read or work in, with a Close button. Its maker fills `body`, and may add to the `foot`."""

    def __init__(self, parent: QWidget, title: str, width: int = 820, height: int = 560) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.resize(QSize(width, height).boundedTo(parent.window().size()))
        self.body = QVBoxLayout()
        self.foot = QHBoxLayout()
        self.dismiss = button("Close", self.reject)
        fill(QVBoxLayout(self), self.body, fill(QHBoxLayout(), self.foot, None, self.dismiss))


class TextDialog(Sheet):
    def __init__(self, parent: QWidget, title: str, lines: Iterable[str]) -> None:
        super().__init__(parent, title)
        self.body.addWidget(TextBox(title, lines))


def show_text(parent: QWidget, title: str, lines: Iterable[str]) -> None:
    present(TextDialog(parent, title, lines))


class PathField(QWidget):
    browsed = Signal(Path)  # the field shows it already

    def __init__(self, title: str, kinds: str | None, text: str = "", placeholder: str = "", new: bool = False) -> None:
        super().__init__()
        self.edit = QLineEdit(text, placeholderText=placeholder)
        self.edit.setAccessibleName(title)
        self.browsed.connect(self.set_path)
        browse = button("Browse…", lambda: self.browse(title, kinds, new), icon="folder-open-outline")
        fill(QHBoxLayout(self), self.edit, browse, margin=0)
        self.setFocusProxy(self.edit)

    def browse(self, title: str, kinds: str | None, new: bool) -> None:
        dialog = choose_file(self, title, kinds, self.browsed.emit, new)
        if path := self.path:
            dialog.setDirectory(str(path if path.is_dir() else path.parent))
            dialog.selectFile(path.name if new else "")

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
        glyph: str = "information-outline",
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(580)
        self.fields = fields
        self.action = action
        self.alarm = Notice(role="banner")
        self.problem = self.alarm.message
        self.confirm = button(verb, self.submit, "primary")
        self.rows = QFormLayout(self)
        self.rows.setSpacing(8)
        introduction = label(text)
        head = fill(QHBoxLayout(), Emblem(icon(f"mdi6.{glyph}", "accent")), introduction, grow=introduction, spacing=10)
        self.rows.addRow(head)
        for name, field in fields.items():
            self.rows.addRow(name, field)
        self.rows.addRow(self.alarm)
        self.rows.addRow(fill(QHBoxLayout(), None, button("Cancel", self.reject), self.confirm))
        self.confirm.setDefault(True)

    def showEvent(self, event: QShowEvent) -> None:
        """Qt leaves room for its text to wrap at a narrower width than it gets."""
        super().showEvent(event)
        if not self.findChildren(QAbstractScrollArea, options=Qt.FindChildOption.FindDirectChildrenOnly):
            self.resize(self.width(), self.heightForWidth(self.width()))

    def refuse(self, problem: str) -> None:
        """An empty problem takes the last one away."""
        self.alarm.say(problem)
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    def submit(self) -> None:
        self.refuse("")
        self.action()
        if not self.problem.text():
            self.accept()
