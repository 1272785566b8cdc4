"""Help: how to work a case, what the words mean, the keys, and what FAIM is."""

from __future__ import annotations

import html
from collections.abc import Iterator, Mapping

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QMainWindow, QMenu, QTabWidget, QTextBrowser, QVBoxLayout

from app.window.dialogs import Sheet, present
from app.window.glossary import GLOSSARY
from app.window.icons import application_icon, icon
from app.window.start import PROMISE, STEPS, TAGLINE
from app.window.tables import holds_all
from app.window.widgets import Emblem, fill, label
from faim_core import __version__

LIMITS = {
    "A candidate is no identification": "The strongest candidate can be a stranger. Only your review makes it a lead.",
    "Other clothes are much harder": "The right person may be listed as weak, or not at all. Review further down.",
    "Not found is not absent": "The Coverage tab shows when each camera has crops. Elsewhere a search says nothing.",
    "Cameras' clocks are often wrong": "Correct them, in the Gallery menu, before you rely on an order of events.",
    "Your decisions are logged": "Searches, verdicts and reports go into the case's audit log, and are saved at once.",
}
OTHER_KEYS = {
    "Candidates and Gallery": {
        "Arrow keys": "Move between pictures",
        "Shift+click, Ctrl+click": "Select several candidates",
        "Ctrl+A": "Select all that are listed",
        "Enter, double click": "In the Gallery, search for that person. In Candidates, open the sighting's frames",
        "Wheel": "Zoom the large view",
    },
    "Timeline and Coverage": {
        "+, -, Ctrl+wheel": "Zoom in and out",
        "Drag": "Move along the time axis",
        "Left, Right": "Step through the timeline's sightings, or move along the coverage",
        "Enter": "Open that sighting",
        "Home": "Go back to the first view",
    },
}
CREDITS = (
    "It follows “Clothes-Changing Person Re-Identification with Feasibility-Aware Intermediary Matching”, by Zhao, "
    "Hou, Chang, Gu and others. Its window uses Qt (LGPL 3) and Material Design Icons (Apache 2.0)."
)

Sections = Mapping[str, Mapping[str, str]]


def as_html(sections: Sections, words: list[str]) -> str:
    """Each section is a heading over a table of the terms and meanings that hold those words."""
    parts = []
    for heading, terms in sections.items():
        rows = "".join(
            f"<tr><td width='27%'><b>{html.escape(term)}</b></td><td>{html.escape(meaning)}</td></tr>"
            for term, meaning in terms.items()
            if holds_all(f"{term} {meaning}", words)
        )
        if rows:
            parts.append(f"<h3>{html.escape(heading)}</h3><table width='100%' cellpadding='4'>{rows}</table>")
    return "".join(parts)


def menu_keys(window: QMainWindow) -> Iterator[tuple[str, dict[str, str]]]:
    """Read from the menus themselves, so that the list cannot go out of date."""
    for menu in window.menuBar().findChildren(QMenu):
        keys = {
            action.shortcut().toString(QKeySequence.SequenceFormat.NativeText): action.iconText().rstrip("…")
            for action in menu.actions()
            if not action.shortcut().isEmpty()
        }
        if keys:
            yield f"{menu.title().replace('&', '')} menu", keys


class Help(Sheet):
    def __init__(self, window: QMainWindow, first: str) -> None:
        super().__init__(window, "Help", 820, 640)
        steps = {f"{number}. {step.title}": step.text for number, step in enumerate(STEPS, 1)}
        pages: list[tuple[str, str, Sections]] = [
            ("How FAIM works", "lightbulb-outline", {"Working a case": steps, "Bear in mind": LIMITS}),
            ("Glossary", "book-open-variant", {"What the words mean": dict(sorted(GLOSSARY.items()))}),
            ("Keys", "keyboard-outline", dict(menu_keys(window)) | OTHER_KEYS),
        ]
        self.pages: dict[QTextBrowser, Sections] = {}
        self.words = QLineEdit(placeholderText="Find a word", clearButtonEnabled=True)
        self.words.addAction(icon("mdi6.magnify", "quiet"), QLineEdit.ActionPosition.LeadingPosition)
        self.tabs = QTabWidget()
        for name, glyph, sections in pages:
            browser = QTextBrowser()
            browser.setAccessibleName(name)
            browser.document().setDocumentMargin(12)
            self.pages[browser] = sections
            place = self.tabs.addTab(browser, icon(f"mdi6.{glyph}"), name)
            if name == first:
                self.tabs.setCurrentIndex(place)
        fill(self.body, self.words, self.tabs)
        self.words.textChanged.connect(self.search)
        QShortcut(QKeySequence.StandardKey.Find, self, self.words.setFocus)
        self.words.setFocus()
        self.search("")

    def search(self, text: str) -> None:
        """If this tab has none of it, the first that has comes forward."""
        having = []
        for browser, sections in self.pages.items():
            found = as_html(sections, text.casefold().split())
            browser.setHtml(found or "Nothing here has those words.")
            if found:
                having.append(browser)
        if having and self.tabs.currentWidget() not in having:
            self.tabs.setCurrentWidget(having[0])


def show_guide(window: QMainWindow) -> None:
    present(Help(window, "How FAIM works"))


def show_glossary(window: QMainWindow) -> None:
    present(Help(window, "Glossary"))


def show_keys(window: QMainWindow) -> None:
    present(Help(window, "Keys"))


def show_about(window: QMainWindow) -> None:
    about = Sheet(window, "About FAIM", 600, 260)
    texts = (label(f"FAIM {__version__}", "heading"), label(TAGLINE), label(PROMISE), label(CREDITS, "quiet"))
    left = fill(QVBoxLayout(), Emblem(application_icon(), 88), None)
    fill(about.body, fill(QHBoxLayout(), left, fill(QVBoxLayout(), *texts, None, spacing=10), spacing=18, margin=8))
    present(about)
