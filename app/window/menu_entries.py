"""What the menus offer for an open case, with each entry's key and when it applies."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QGuiApplication

from app.window.candidates.verdict_bar import KEYS
from app.window.viewer import ZOOM_STEP
from app.window.workspace import TABS, Workspace


def always(page: Workspace) -> bool:
    return True


def has_subject(page: Workspace) -> bool:
    return bool(page.subject.search)


def is_reviewing(page: Workspace) -> bool:
    return page.is_reviewing


def has_candidate(page: Workspace) -> bool:
    return page.is_reviewing and bool(page.results.current)


class Entry(NamedTuple):
    text: str
    act: Callable[[Workspace], object]
    keys: str = ""  # several are parted by "; "
    icon: str = ""
    needs: Callable[[Workspace], bool] = always
    writes: bool = True  # if so, a read-only case disables it


Entries = list[Entry | None]  # None is a line between groups


def show_tab(number: int, page: Workspace) -> None:
    page.tabs.setCurrentIndex(number)


def paste(page: Workspace) -> None:
    page.still_actions.take(QGuiApplication.clipboard().mimeData())


def mark(verdict: str, page: Workspace) -> None:
    page.panel.review.mark_and_advance(verdict)


def looking(text: str, act: Callable[[Workspace], object], keys: str, icon: str = "") -> Entry:
    """An entry that changes only how the selected candidate is shown."""
    return Entry(text, act, keys, icon, has_candidate, writes=False)


CASE: Entries = [
    Entry(
        "&Report…",
        lambda page: page.record_actions.export(page.subject.id),
        "Ctrl+E",
        "file-document-outline",
        writes=False,
    ),
    Entry("Export &originals…", lambda page: page.record_actions.export_originals(page.subject.id), writes=False),
    None,
    Entry("Audit &log", lambda page: page.record_actions.show_log(), "Ctrl+L", "format-list-numbered", writes=False),
    Entry("&Verify the case", lambda page: page.record_actions.verify(), icon="shield-check-outline", writes=False),
    None,
    Entry("About the &model", lambda page: page.model_actions.show_card(), writes=False),
    Entry("C&hange the model…", lambda page: page.model_actions.change()),
]
GALLERY: Entries = [
    Entry("&Add a folder…", lambda page: page.source_actions.choose_folder(), "Ctrl+D", "folder-plus-outline"),
    Entry("&Refresh all sources", lambda page: page.state.refresh_sources(), "F5", "refresh"),
    Entry("&Skipped files", lambda page: page.source_actions.list_skipped(), writes=False),
    None,
    Entry("&Cameras and clocks…", lambda page: page.camera_actions.manage(), icon="cctv", writes=False),
    None,
    Entry("Re&link a source…", lambda page: page.source_actions.relink()),
    Entry("&Drop offline files…", lambda page: page.source_actions.drop_offline()),
    Entry("Re&pair", lambda page: page.source_actions.repair()),
]
SUBJECT: Entries = [
    Entry("&New subject…", lambda page: page.still_actions.choose(), "Ctrl+I", "account-plus"),
    Entry("&Paste a picture", paste, "Ctrl+V", "content-paste"),
    None,
    Entry("&Add another picture…", lambda page: page.still_actions.choose(True), "", "image-plus", has_subject),
    Entry("&Rename…", lambda page: page.subject_actions.rename(page.subject.id), "F2", "pencil", has_subject),
    Entry("&Search again", lambda page: page.subject.refine(), "Ctrl+R", "magnify", has_subject),
    Entry(
        "Search &history…",
        lambda page: page.subject_actions.show_history(page.subject.id),
        "Ctrl+H",
        "history",
        has_subject,
        writes=False,
    ),
    Entry("Search &method…", lambda page: page.subject_actions.choose_method(), needs=has_subject),
    None,
    Entry("Remo&ve…", lambda page: page.subject_actions.remove(page.subject.id), needs=has_subject),
]
REVIEW: Entries = [
    Entry("Un&do the last verdict or search", lambda page: page.review.undo(), "Ctrl+Z", "undo", is_reviewing),
    Entry("&Redo", lambda page: page.review.redo(), "Ctrl+Y; Ctrl+Shift+Z", "redo", is_reviewing),
    None,
    *(Entry(f"Mark as &{each}", partial(mark, each), key, needs=has_candidate) for each, key in KEYS.items()),
    Entry("&Take the verdict away", lambda page: page.panel.review.mark(None), "Backspace", "eraser", has_candidate),
    Entry("Write a &note", lambda page: page.panel.review.write_note(), "N", "note-text", is_reviewing),
    None,
    looking("See all its &frames…", lambda page: page.frames.present(page.results.current), "F"),
    looking("Ne&xt frame", lambda page: page.panel.comparison.step_frame(1), "."),
    looking("Pre&vious frame", lambda page: page.panel.comparison.step_frame(-1), ","),
    looking("Next &query picture", lambda page: page.panel.comparison.step_query(), "Q"),
    Entry(
        "&Add this frame to the subject's pictures",
        lambda page: page.panel.add_to_query(),
        "Ctrl+Shift+A",  # a bare letter could be typed by mistake, and would change every result
        "image-plus",
        has_candidate,
    ),
    None,
    Entry("&Erase the selected from the case…", lambda page: page.erase_selected(), needs=has_candidate),
]
VIEW: Entries = [
    *(
        Entry(f"&{name}", partial(show_tab, number), f"Ctrl+{number + 1}", TABS[name], writes=False)
        for number, name in enumerate(TABS)
    ),
    None,
    Entry("&Hide or show reviewed", lambda page: page.results.toggle_reviewed(), "H", "", is_reviewing, writes=False),
    Entry("Larger tiles", lambda page: page.resize_tiles(1), "Ctrl++; Ctrl+=", writes=False),
    Entry("Smaller tiles", lambda page: page.resize_tiles(-1), "Ctrl+-", writes=False),
    None,
    looking("&Enlarge the comparison", lambda page: page.panel.toggle_routes(), "C", "arrow-expand"),
    looking("Zoom &in", lambda page: page.panel.comparison.lens.zoom_by(ZOOM_STEP), "+; =", "magnify-plus-outline"),
    looking("Zoom &out", lambda page: page.panel.comparison.lens.zoom_by(1 / ZOOM_STEP), "-", "magnify-minus-outline"),
    looking("&Brighter", lambda page: page.panel.controls.step_brightness(1), "]", "brightness-6"),
    looking("Dar&ker", lambda page: page.panel.controls.step_brightness(-1), "["),
    looking("&Reset zoom and brightness", lambda page: page.panel.comparison.lens.reset(), "0", "restore"),
]
