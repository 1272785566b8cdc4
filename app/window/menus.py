"""The menu bar, which also holds every shortcut."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QGuiApplication, QKeySequence

from app.window.review import KEYS
from app.window.workspace import Workspace

if TYPE_CHECKING:
    from app.window.main import MainWindow

Entry = tuple[str, str, Callable[[Workspace], object]]  # text, shortcut, and what it does to the open case


def show_tab(number: int, page: Workspace) -> None:
    page.tabs.setCurrentIndex(number)


def judge(verdict: str, page: Workspace) -> None:
    page.judge(verdict)


def compare(page: Workspace) -> None:
    page.crop_actions.compare(next(iter(page.enquiry.query), None), page.chains.review.crop)


MENUS: dict[str, list[Entry]] = {
    "&Case": [
        ("About the &model", "", lambda page: page.chores.show_card()),
        ("C&hange the model…", "", lambda page: page.chores.change_model()),
        ("Audit &log", "Ctrl+L", lambda page: page.chores.show_log()),
        ("&Verify", "", lambda page: page.chores.verify()),
        ("&Export report…", "Ctrl+E", lambda page: page.chores.export()),
    ],
    "&Gallery": [
        ("&Add a folder…", "Ctrl+D", lambda page: page.chores.choose_folder()),
        ("&Refresh all sources", "F5", lambda page: page.session.refresh()),
        ("&Skipped files", "", lambda page: page.chores.list_skipped()),
        ("Re&link a source…", "", lambda page: page.chores.relink()),
        ("Camera &clock…", "", lambda page: page.chores.set_clock()),
    ],
    "&Search": [
        ("&Open a still…", "Ctrl+I", lambda page: page.crop_actions.choose_still()),
        ("&Paste a still", "Ctrl+V", lambda page: page.crop_actions.take(QGuiApplication.clipboard().mimeData())),
        ("&Undo", "Ctrl+Z", lambda page: page.enquiry.undo()),
    ],
    "&Review": [
        *((f"Mark as &{verdict}", key, partial(judge, verdict)) for verdict, key in KEYS.items()),
        ("Write a &note", "N", lambda page: page.chains.review.note.setFocus()),
        ("&Add to the query", "A", lambda page: page.chains.review.add_to_query()),
        ("&Compare with the query", "C", compare),
    ],
    "&View": [
        (f"&{name}", f"Ctrl+{n + 1}", partial(show_tab, n))
        for n, name in enumerate(["Gallery", "Results", "Timeline", "Coverage"])
    ],
}


def build_menus(window: MainWindow) -> list[QAction]:
    """Return the actions that need an open case."""
    menus, needy = {title: window.menuBar().addMenu(title) for title in MENUS}, []
    menus["&Case"].addAction("&New…", QKeySequence("Ctrl+N"), window.new_case)
    menus["&Case"].addAction("&Open…", QKeySequence("Ctrl+O"), window.choose_case)
    menus["&Case"].addSeparator()
    for title, entries in MENUS.items():
        for text, key, act in entries:
            needy.append(action := menus[title].addAction(text, QKeySequence(key)))
            action.triggered.connect(lambda _=False, act=act: window.workspace and act(window.workspace))
        if title in ("&Case", "&View"):
            menus[title].addSeparator()
    needy.append(menus["&Case"].addAction("&Close", QKeySequence("Ctrl+W"), window.close_case))
    menus["&Case"].addAction("&Quit", QKeySequence("Ctrl+Q"), window.close)
    menus["&View"].addAction("&Light theme", lambda: window.set_theme("light"))
    menus["&View"].addAction("&Dark theme", lambda: window.set_theme("dark"))
    return needy
