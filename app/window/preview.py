"""Adding folders: what would be read from them, and what to say about them first."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from app.indexing_process import IndexFolders
from app.window.case_state import CaseState
from app.window.dialogs import Form, PathField
from app.window.findings import HEADINGS, THUMBNAIL, Findings, find
from app.window.folder_tree import FolderTree
from app.window.forms import lend
from app.window.jobs import Worker
from app.window.tables import Table
from app.window.widgets import Notice, fill, label, tooltip
from faim_core.case.paths import resolved
from faim_core.case.records.status import SourceStatus
from faim_core.jobs import Progress
from faim_core.text import counted

TEXT = "Check the camera and time of these examples from {}. Files are only read; bad ones are listed later."
PATTERN_HELP = (
    "Only needed if the examples above are read wrongly.",
    "Write the end of a file's path, with {camera}, {time:…} and {track} where those stand, and * for anything else.",
    "In the time, %Y is the year, %m the month, %d the day, %H the hour, %M the minute and %S the second.",
)
TYPING_PAUSE = 400  # milliseconds
INSIDE = "./"  # how a source's own sub-folders start among its exclusions


def if_changed(text: str, stored: str | None) -> str | None:
    """None has a source keep what it has."""
    return None if text.strip() == (stored or "") else text.strip()


class PreviewForm(Form):
    """For a folder that is a source already, the fields start as it has them."""

    def __init__(self, parent: QWidget, state: CaseState, reader: Worker, folders: list[Path]) -> None:
        self.state = state
        self.reader = reader
        self.folders = tuple(map(resolved, folders))
        known = [source for source in state.sources if (Path(source.path),) == self.folders]
        self.stored = known[0] if known else SourceStatus("", 0, True)
        names = [text for text in self.stored.exclude if not text.startswith(INSIDE)]
        self.tree = FolderTree(self.folders[0] / text for text in self.stored.exclude if text not in names)
        self.camera = QLineEdit(self.stored.camera or "")
        self.camera.setPlaceholderText("Optional: if one camera took all of these, its name, such as Front gate")
        self.names = QLineEdit("; ".join(names))
        self.names.setPlaceholderText("Optional: names of files or folders, such as *_small.jpg; previews")
        self.pattern = QLineEdit(self.stored.pattern or "")
        self.pattern.setPlaceholderText(
            "Optional, if names are read wrongly: {camera}/{time:%Y%m%d_%H%M%S}_{track}.jpg"
        )
        self.pattern.setToolTip(tooltip(*PATTERN_HELP))
        columns = "Optional: a spreadsheet with the columns path, camera, time and track"
        self.metadata = PathField("CSV file", "CSV (*.csv *.tsv)", placeholder=columns)
        self.own_cameras: list[str] | None = None  # as the files gave them at the first reading
        self.first_exclusions = self.exclusions()
        fields = {"C&amera": self.camera, "&Leave out": self.names, "Name &pattern": self.pattern}
        text = TEXT.format(self.folders[0] if len(folders) == 1 else counted(len(folders), "folder"))
        title = "Read a folder again" if known else "Add a folder"
        verb = "Read it again" if known else "Add to the case"
        super().__init__(
            parent, title, text, fields | {"&CSV file": self.metadata}, verb, self.start, "folder-plus-outline"
        )
        self.summary = label(role="strong")
        self.warnings = Notice()
        self.examples = Table("Examples", HEADINGS, 1)
        self.lay_out()
        self.typing_timer = QTimer(self, singleShot=True, interval=TYPING_PAUSE)
        self.typing_timer.timeout.connect(self.read)
        for edit in (self.camera, self.names, self.pattern, self.metadata.edit):
            edit.textChanged.connect(lambda: self.typing_timer.start())
        self.tree.changed.connect(self.typing_timer.start)
        self.finished.connect(self.typing_timer.stop)
        state.erased.connect(self.reject)
        reader.progressed.connect(self.show_progress)
        reader.failed.connect(self.show_problem)
        lend(reader, self)
        self.read()

    def lay_out(self) -> None:
        self.examples.setTextElideMode(Qt.TextElideMode.ElideLeft)
        self.examples.verticalHeader().setDefaultSectionSize(THUMBNAIL.height() + 4)
        self.tree.setFixedWidth(250)
        self.tree.hide()
        self.rows.insertRow(1, self.summary)
        self.rows.insertRow(2, fill(QHBoxLayout(), self.examples, self.tree, grow=self.examples))
        self.rows.insertRow(3, self.warnings)
        self.resize(1060, 660)
        self.camera.setFocus()

    def exclusions(self) -> tuple[str, ...]:
        return *sorted(self.tree.left_out), *filter(None, map(str.strip, self.names.text().split(";")))

    def order(self) -> IndexFolders:
        return IndexFolders(
            folders=self.folders,
            pattern=if_changed(self.pattern.text(), self.stored.pattern),
            metadata=self.metadata.path,
            camera=if_changed(self.camera.text(), self.stored.camera),
            exclude=None if self.exclusions() == self.first_exclusions else self.exclusions(),
        )

    def start(self) -> None:
        if self.state.indexing:
            self.refuse("Another folder is being indexed. Wait until that is done, and then confirm again.")
        else:
            self.state.start_indexing(self.order())

    def read(self) -> None:
        order = self.order()
        left_out = list(self.tree.left_out)
        self.summary.setText("Looking through the files…")
        self.reader.submit(lambda job: find(self.state.case, order, left_out, job), self.present)

    def show_progress(self, progress: Progress) -> None:
        if self.reader.busy and progress.done:
            self.summary.setText(f"{progress.stage}: {progress.done:,} so far. You need not wait for this.")

    def show_problem(self, problem: str) -> None:
        self.refuse(problem)
        self.summary.clear()
        self.warnings.hide()
        self.examples.present([])
        self.confirm.setEnabled(False)

    def cautions(self) -> Iterator[str]:
        camera = self.camera.text().strip()
        if camera and len(self.own_cameras or ()) > 1:
            yield f"These files name {len(self.own_cameras or ()):,} cameras, which would all become “{camera}”."
        for source in self.state.sources:
            path = Path(source.path)
            if path not in self.folders and any(
                path.is_relative_to(each) or each.is_relative_to(path) for each in self.folders
            ):
                yield f"This overlaps {path}, which is in the case already. No file is indexed twice."

    def present(self, found: Findings) -> None:
        if not self.confirm.isEnabled():  # only what reading found wrong is put right by reading again
            self.refuse("")
        self.summary.setText(found.summary)
        self.own_cameras = found.cameras if self.own_cameras is None else self.own_cameras
        self.warnings.say(*self.cautions(), *found.warnings)
        self.confirm.setEnabled(bool(found.files or self.stored.path))
        self.examples.present(found.examples)
        if not self.tree.topLevelItemCount():
            self.tree.present(self.folders, found.branches)
            self.tree.setVisible(bool(self.tree.topLevelItemCount()))
