"""The menu bar, which also holds every shortcut."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from app.window import help
from app.window.icons import icon
from app.window.menu_entries import CASE, GALLERY, REVIEW, SUBJECT, VIEW, Entries, Entry

if TYPE_CHECKING:
    from app.window.main import MainWindow


class Menus:
    def __init__(self, window: MainWindow) -> None:
        self.window = window
        self.entries: dict[QAction, Entry] = {}
        bar = window.menuBar()
        case = bar.addMenu("&Case")
        case.addAction(icon("mdi6.briefcase-plus-outline"), "&New…", QKeySequence("Ctrl+N"), window.new_case)
        case.addAction(icon("mdi6.folder-open-outline"), "&Open…", QKeySequence("Ctrl+O"), window.choose_case)
        self.add(case, [None, *CASE, None, Entry("&Close", lambda _: window.close_case(), "Ctrl+W", writes=False)])
        case.addAction("&Quit", QKeySequence("Ctrl+Q"), window.close)
        self.add(bar.addMenu("&Gallery"), GALLERY)
        self.add(bar.addMenu("&Subject"), SUBJECT)
        self.add(bar.addMenu("&Review"), REVIEW)
        view = bar.addMenu("&View")
        self.add(view, [*VIEW, None])
        view.addAction(icon("mdi6.white-balance-sunny"), "&Light theme", lambda: window.set_theme("light"))
        view.addAction(icon("mdi6.weather-night"), "&Dark theme", lambda: window.set_theme("dark"))
        manual = bar.addMenu("&Help")
        manual.addAction(
            icon("mdi6.help-circle-outline"), "&How FAIM works", QKeySequence("F1"), lambda: help.show_guide(window)
        )
        manual.addAction(icon("mdi6.book-open-variant"), "&Glossary", lambda: help.show_glossary(window))
        manual.addAction(icon("mdi6.keyboard-outline"), "&Keys", lambda: help.show_keys(window))
        manual.addAction(icon("mdi6.information-outline"), "&About FAIM", lambda: help.show_about(window))

    def add(self, menu: QMenu, entries: Entries) -> None:
        for entry in entries:
            if not entry:
                menu.addSeparator()
                continue
            action = menu.addAction(entry.text)
            action.setShortcuts(QKeySequence.listFromString(entry.keys) if entry.keys else [])
            action.setAutoRepeat(not entry.writes)  # a key that is held down must not mark what nobody has seen
            if entry.icon:
                action.setIcon(icon(f"mdi6.{entry.icon}"))
            action.triggered.connect(partial(self.act, entry))
            self.entries[action] = entry

    def act(self, entry: Entry, _checked: bool = False) -> None:
        if self.window.workspace:
            entry.act(self.window.workspace)

    def enable(self) -> None:
        page = self.window.workspace
        for action, entry in self.entries.items():
            action.setEnabled(page is not None and entry.needs(page) and not (entry.writes and page.state.read_only))
