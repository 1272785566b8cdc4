"""The folders inside a source, each with a tick that can be taken off to leave it out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from app.window.charts.page import camera_order
from app.window.widgets import tooltip
from faim_core.text import printable

MOST_SHOWN = 300  # folders in one folder; a tracker makes one for each track
PATH = Qt.ItemDataRole.UserRole

Branches = dict[str, dict[str, int]]  # for each folder, those in it and all the files under each


def branches(roots: Iterable[Path], files: Mapping[str, int]) -> Branches:
    """Call this in a worker. `files` counts those that lie directly in each folder."""
    tops = set(roots)
    found: Branches = defaultdict(lambda: defaultdict(int))
    for name, count in files.items():
        folder = Path(name)
        while folder not in tops and folder != folder.parent:
            found[str(folder.parent)][str(folder)] += count
            folder = folder.parent
    return {
        parent: {name: inside[name] for name in sorted(inside, key=camera_order)} for parent, inside in found.items()
    }


class FolderTree(QTreeWidget):
    """A folder's rows are made when it is opened."""

    changed = Signal()

    def __init__(self, left_out: Iterable[Path]) -> None:
        super().__init__()
        self.setAccessibleName("Folders to add")
        self.setHeaderLabels(["Untick to leave out", "Files"])
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, self.header().ResizeMode.Stretch)
        self.setColumnWidth(1, self.fontMetrics().horizontalAdvance("0,000,000"))
        self.setUniformRowHeights(True)
        self.setStyleSheet("QTreeView::indicator:unchecked { border: 1px solid gray; }")  # or a dark theme hides it
        self.left_out = set(map(str, left_out))
        self.branches: Branches = {}
        self.itemExpanded.connect(self.open_folder)
        self.itemChanged.connect(self.note_tick)

    def present(self, roots: Iterable[Path], found: Branches) -> None:
        self.branches = found
        for root in roots:
            self.add_rows(self.invisibleRootItem(), str(root))

    def open_folder(self, item: QTreeWidgetItem) -> None:
        if not item.childCount():
            self.add_rows(item, item.data(0, PATH))

    def add_rows(self, parent: QTreeWidgetItem, folder: str) -> None:
        inside = list(self.branches.get(folder, {}).items())
        with QSignalBlocker(self):
            for place, (path, files) in enumerate(inside):
                if place < MOST_SHOWN or path in self.left_out:
                    item = QTreeWidgetItem(parent, [printable(Path(path).name), f"{files:,}" if files else ""])
                    item.setData(0, PATH, path)
                    item.setToolTip(0, tooltip(path))
                    item.setCheckState(0, Qt.CheckState.Unchecked if path in self.left_out else Qt.CheckState.Checked)
                    self.offer_branches(item)
            if len(inside) > MOST_SHOWN:
                QTreeWidgetItem(parent, [f"and {len(inside) - MOST_SHOWN:,} more"]).setDisabled(True)

    def offer_branches(self, item: QTreeWidgetItem) -> None:
        """What lies in a folder that is left out has no tick of its own to show."""
        path = item.data(0, PATH)
        opens = path in self.branches and path not in self.left_out
        policy = QTreeWidgetItem.ChildIndicatorPolicy
        item.setChildIndicatorPolicy(policy.ShowIndicator if opens else policy.DontShowIndicatorWhenChildless)
        if not opens:
            item.setExpanded(False)
            item.takeChildren()

    def note_tick(self, item: QTreeWidgetItem) -> None:
        if item.checkState(0) == Qt.CheckState.Checked:
            self.left_out.discard(item.data(0, PATH))
        else:
            self.left_out.add(item.data(0, PATH))
        with QSignalBlocker(self):
            self.offer_branches(item)
        self.changed.emit()
