"""The left column: the query, the saved searches and the sources."""

from __future__ import annotations

from pathlib import Path
from time import monotonic

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QMenu, QProgressBar, QVBoxLayout, QWidget

from app.window.chores import Chores
from app.window.crop_actions import CropActions
from app.window.enquiry import Enquiry
from app.window.pictures import Picture
from app.window.session import Contents, Session
from app.window.widgets import Choice, Notice, button, fill, label, tooltip
from app.wording import counted, printable, tally

CLOTHES = {"any": "In any clothes", "same": "In the same clothes", "changed": "In other clothes"}
METHODS = {"kr": "k-reciprocal method", "gnn": "GNN method", "direct": "Direct, with no links"}
DATA = Qt.ItemDataRole.UserRole


def plain_list(name: str) -> QListWidget:
    widget = QListWidget()
    widget.setAccessibleName(name)
    widget.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    widget.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    widget.setMinimumHeight(44)
    return widget


def add_item(widget: QListWidget, text: str, data: object, *tip: object) -> None:
    item = QListWidgetItem(printable(text), widget)
    item.setData(DATA, data)
    item.setToolTip(tooltip(*tip))


class QueryBox(QWidget):
    def __init__(self, enquiry: Enquiry, actions: CropActions) -> None:
        super().__init__()
        self.enquiry, self.crop_actions = enquiry, actions
        self.pictures: list[Picture] = []
        self.strip, self.warning = QWidget(), Notice()
        self.strip.setFixedHeight(150)
        self.row = fill(QHBoxLayout(self.strip), margin=0)
        self.hint = label("Click a crop in the gallery, or open, drop or paste a still.", "quiet")
        self.open = button("Open a still…", actions.choose_still, "small")
        self.clothes = Choice("Clothes sought", CLOTHES, lambda value: enquiry.refine(clothes=value))
        self.method = Choice("Method", METHODS, lambda value: enquiry.refine(method=value))
        head = fill(QHBoxLayout(), label("Query", "heading"), None, self.open)
        fill(
            QVBoxLayout(self), head, self.hint, self.strip, self.warning, self.clothes, self.method, margin=0
        ).setSpacing(4)
        enquiry.ended.connect(self.show_query)
        self.show_query()

    def show_query(self) -> None:
        search = self.enquiry.search
        shown = list(zip(search.images, search.reliabilities)) if search else []
        while self.pictures:
            self.pictures.pop().deleteLater()
        for image, reliability in shown:
            self.pictures.append(picture := Picture())
            caption = [f"{'reliability ' * (len(shown) < 3)}{reliability:.2f}"]
            picture.present(image.pixels, caption, tooltip(image.path, f"Reliability: {reliability:.2f}"))
            picture.customContextMenuRequested.connect(
                lambda at, i=image, p=picture: self.crop_actions.show_menu(i, p.mapToGlobal(at))
            )
            self.row.addWidget(picture, 1)
        self.hint.setVisible(not shown)
        self.strip.setVisible(bool(shown))
        self.warning.say(min((image.warning(reliability) for image, reliability in shown), default=""))
        self.clothes.select(self.enquiry.settings.clothes)
        self.method.select(self.enquiry.settings.method)


class SearchList(QWidget):
    def __init__(self, enquiry: Enquiry) -> None:
        super().__init__()
        self.enquiry, self.list = enquiry, plain_list("Saved searches")
        self.hint = label("Every search is saved here.", "quiet")
        for signal in (self.list.itemClicked, self.list.itemActivated):
            signal.connect(lambda item: enquiry.reopen(item.data(DATA)))
        fill(QVBoxLayout(self), label("Searches", "heading"), self.hint, self.list, margin=0).setSpacing(4)
        enquiry.history_changed.connect(self.show_history)

    def show_history(self, searches: list[tuple[int, int, str, str]]) -> None:
        self.list.clear()
        self.hint.setVisible(not searches)
        for number, enquiry, time, path in reversed(searches):
            name = Path(path).name if number == enquiry else f"refines search {enquiry}"
            add_item(self.list, f"{number}. {name}", number, path, time)
            if self.enquiry.search and number == self.enquiry.search.id:
                self.list.setCurrentRow(self.list.count() - 1)


class SourcesBox(QWidget):
    def __init__(self, session: Session, chores: Chores) -> None:
        super().__init__()
        self.session, self.chores = session, chores
        self.since: tuple[float, int] | None = None  # the time and count from which the rate is taken
        self.folders, self.tally, self.frames, self.stage = (
            plain_list("Sources"),
            label(role="quiet"),
            Notice(),
            label(),
        )
        self.folders.setMaximumHeight(90)
        self.folders.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.folders.customContextMenuRequested.connect(lambda at: self.show_menu(self.folders.itemAt(at), at))
        self.add = button("Add a folder…", chores.choose_folder, "primary")
        self.skipped = button("Skipped…", chores.list_skipped, "small")
        self.bar, self.pause, self.cancel = (
            QProgressBar(),
            button("Pause", self.toggle_pause),
            button("Cancel", self.stop),
        )
        self.resume = button("Resume", lambda: session.index(session.unfinished) if session.unfinished else None)
        self.bar.setAccessibleName("Indexing")
        head = fill(QHBoxLayout(), label("Sources", "heading"), None, self.skipped)
        controls = fill(QHBoxLayout(), self.pause, self.cancel, self.resume, self.add)
        fill(
            QVBoxLayout(self), head, self.folders, self.tally, self.frames, self.stage, self.bar, controls, margin=0
        ).setSpacing(4)
        self.skipped.hide()
        self.show_state()
        session.contents_changed.connect(self.show_contents)
        session.progressed.connect(self.show_progress)
        session.indexing_changed.connect(self.show_state)

    def show_menu(self, item: QListWidgetItem | None, at: QPoint) -> None:
        if item:
            menu, path = QMenu(self), Path(item.data(DATA))
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction("Index again…", lambda: self.chores.add_folders([path]))
            menu.addAction("Relink…", self.chores.relink)
            menu.addAction("Erase from the case…", lambda: self.chores.erase(path))
            menu.popup(self.folders.viewport().mapToGlobal(at))

    def toggle_pause(self) -> None:
        if process := self.session.indexing:
            (process.pause.clear if process.pause.is_set() else process.pause.set)()
            self.pause.setText("Resume" if process.pause.is_set() else "Pause")
            self.stage.setText("Paused" if process.pause.is_set() else "Indexing")
            self.since = None

    def stop(self) -> None:
        if self.session.indexing:
            self.session.indexing.cancel.set()

    def show_state(self) -> None:
        busy, stopped = bool(self.session.indexing), bool(self.session.unfinished and not self.session.indexing)
        for widget in (self.bar, self.pause, self.cancel):
            widget.setVisible(busy)
        self.add.setVisible(not busy)
        self.resume.setVisible(stopped)
        self.stage.setVisible(busy or stopped)
        self.stage.setText("Starting" if busy else "Stopped. What was done is kept.")
        self.pause.setText("Pause")
        self.bar.setRange(0, 0)
        self.since = None

    def show_progress(self, stage: str, done: int, total: int) -> None:
        self.bar.setRange(0, total if done else 0)
        self.bar.setValue(done)
        text = f"{done:,} of {total:,}" if done else stage
        if done and self.since and monotonic() - self.since[0] > 0.5:  # batches come in bursts
            rate = (done - self.since[1]) / (monotonic() - self.since[0])
            left = (total - done) / rate
            text += (
                f", {rate:.0f} a second, {counted(round(left / 60), 'minute') if left > 60 else 'under a minute'} left"
            )
        paused = self.session.indexing and self.session.indexing.pause.is_set()
        self.since = (self.since or (monotonic(), done)) if done and not paused else None
        self.stage.setText("Paused" if paused else text)

    def show_contents(self, contents: Contents) -> None:
        self.folders.clear()
        for source in contents.status["sources"]:
            name = f"{Path(source['path']).name} ({source['found']:,}{'' if source['online'] else ', offline'})"
            add_item(self.folders, name, source["path"], source["path"])
        frames = contents.status["whole_frames"]
        self.tally.setText(tally(contents.status))
        self.frames.say(f"Whole frames, not crops? {len(frames):,}. No one would be found in those." if frames else "")
        self.frames.setToolTip(tooltip(*frames[:10]))
        self.skipped.setVisible(bool(contents.status["skipped"]))


class Sidebar(QWidget):
    def __init__(self, session: Session, enquiry: Enquiry, actions: CropActions) -> None:
        super().__init__()
        self.query, self.searches, self.sources = (
            QueryBox(enquiry, actions),
            SearchList(enquiry),
            SourcesBox(session, actions.chores),
        )
        self.setFixedWidth(16 * self.fontMetrics().height())
        fill(QVBoxLayout(self), self.query, self.searches, self.sources, grow=self.searches, margin=8).setSpacing(10)
