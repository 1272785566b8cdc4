"""The menu bar, which also holds every shortcut."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu

from app.window import help
from app.window.review import KEYS
from app.window.workspace import TABS, Workspace

if TYPE_CHECKING:
    from app.window.main import MainWindow


class Entry(NamedTuple):
    """A menu entry that needs an open case."""

    text: str
    act: Callable[[Workspace], object]
    shortcut: str = ""
    writes: bool = True  # if so, a read-only case disables it


def show_tab(number: int, page: Workspace) -> None:
    page.tabs.setCurrentIndex(number)


def paste(page: Workspace) -> None:
    page.still_actions.take(QGuiApplication.clipboard().mimeData())


CASE = [
    Entry("About the &model", lambda page: page.model_actions.show_card(), writes=False),
    Entry("C&hange the model…", lambda page: page.model_actions.change()),
    Entry("Audit &log", lambda page: page.record_actions.show_log(), "Ctrl+L", writes=False),
    Entry("&Verify", lambda page: page.record_actions.verify(), writes=False),
    Entry("&Export report…", lambda page: page.record_actions.export(), "Ctrl+E", writes=False),
    Entry("Export &originals…", lambda page: page.record_actions.export_originals(), writes=False),
]
GALLERY = [
    Entry("&Add a folder…", lambda page: page.source_actions.choose_folder(), "Ctrl+D"),
    Entry("&Refresh all sources", lambda page: page.state.refresh_sources(), "F5"),
    Entry("&Skipped files", lambda page: page.source_actions.list_skipped(), writes=False),
    Entry("Re&link a source…", lambda page: page.source_actions.relink()),
    Entry("&Drop offline files…", lambda page: page.source_actions.drop_offline()),
    Entry("Re&pair", lambda page: page.source_actions.repair()),
    Entry("&Cameras and clocks…", lambda page: page.camera_actions.manage(), writes=False),
]
SEARCH = [
    Entry("&Open a still…", lambda page: page.still_actions.choose(), "Ctrl+I"),
    Entry("&Paste a still", paste, "Ctrl+V"),
    Entry("&Rename the subject…", lambda page: page.searches.rename_current(), "F2"),
    Entry("&Undo", lambda page: page.subject.undo(), "Ctrl+Z"),
]
REVIEW = [
    *(Entry(f"Mark as &{verdict}", partial(Workspace.mark, verdict=verdict), key) for verdict, key in KEYS.items()),
    Entry("Write a &note", lambda page: page.panel.review.note.setFocus(), "N"),
    Entry("&Add to the query", lambda page: page.panel.review.add_to_query(), "A"),
    Entry("&Compare with the query", Workspace.compare_with_query, "C", writes=False),
]
VIEW = [
    Entry(f"&{name}", partial(show_tab, number), f"Ctrl+{number + 1}", writes=False) for number, name in enumerate(TABS)
]


class Menus:
    def __init__(self, window: MainWindow) -> None:
        self.window = window
        self.entries: dict[QAction, Entry] = {}
        bar = window.menuBar()
        case = bar.addMenu("&Case")
        case.addAction("&New…", QKeySequence("Ctrl+N"), window.new_case)
        case.addAction("&Open…", QKeySequence("Ctrl+O"), window.choose_case)
        case.addSeparator()
        self.add(case, CASE)
        case.addSeparator()
        self.add(case, [Entry("&Close", lambda _: window.close_case(), "Ctrl+W", writes=False)])
        case.addAction("&Quit", QKeySequence("Ctrl+Q"), window.close)
        self.add(bar.addMenu("&Gallery"), GALLERY)
        self.add(bar.addMenu("&Search"), SEARCH)
        self.add(bar.addMenu("&Review"), REVIEW)
        view = bar.addMenu("&View")
        self.add(view, VIEW)
        view.addSeparator()
        view.addAction("&Light theme", lambda: window.set_theme("light"))
        view.addAction("&Dark theme", lambda: window.set_theme("dark"))
        help_menu = bar.addMenu("&Help")
        help_menu.addAction("&How FAIM works", QKeySequence("F1"), lambda: help.show_guide(window))
        help_menu.addAction("&Glossary", lambda: help.show_glossary(window))
        help_menu.addAction("&Keys", lambda: help.show_keys(window))
        help_menu.addAction("&About FAIM", lambda: help.show_about(window))

    def add(self, menu: QMenu, entries: list[Entry]) -> None:
        for entry in entries:
            action = menu.addAction(entry.text, QKeySequence(entry.shortcut))
            action.triggered.connect(partial(self.act, entry))
            self.entries[action] = entry

    def act(self, entry: Entry, _checked: bool = False) -> None:
        if self.window.workspace:
            entry.act(self.window.workspace)

    def enable_for(self, page: Workspace | None) -> None:
        for action, entry in self.entries.items():
            action.setEnabled(page is not None and not (entry.writes and page.state.read_only))
