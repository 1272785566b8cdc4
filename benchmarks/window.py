"""How soon the window answers on a case. `benchmarks.case` runs this; it needs a screen, such as xvfb-run's."""

import statistics
import sys
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from app.indexing_process import IndexFolders
from app.window.grid import Grid
from app.window.launch import open_window
from app.window.workspace import Workspace
from benchmarks.measuring import timed
from faim_core import Filter, Still
from resources import SAMPLE_GALLERY


def wait(condition: Callable[[], object]) -> None:
    loop = QEventLoop()
    timer = QTimer(interval=2)
    timer.timeout.connect(lambda: loop.quit() if condition() else None)
    timer.start()
    loop.exec()


class Painted(QObject):
    """Notes when a grid is painted with its thumbnails at hand."""

    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self.crops = grid.crops
        self.done = False
        grid.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint and self.crops.numbers and self.crops.numbers[0] in self.crops.loaded:
            self.done = True
        return False


def settle(page: Workspace) -> None:
    wait(lambda: not any(worker.busy for worker in page.state.workers))


def confirm(*texts: object) -> None:
    """Wait for a form, fill in its first text fields, and confirm it."""
    wait(QApplication.activeModalWidget)
    form = QApplication.activeModalWidget()
    for edit, text in zip(form.findChildren(QLineEdit), texts):
        edit.setText(str(text))
    form.confirm.click()


def measure(page: Workspace, name: str, *steps: Callable[[], object]) -> None:
    """From the first step until nothing is left to do, while the gallery is scrolled."""
    bar = page.gallery.grid.verticalScrollBar()
    beats = [time.perf_counter()]
    failures: list[str] = []

    def beat() -> None:
        beats.append(time.perf_counter())
        bar.setValue(bar.value() + 40)

    page.tabs.setCurrentIndex(0)
    page.state.failed.connect(failures.append)
    timer = QTimer(interval=10)
    timer.timeout.connect(beat)
    timer.start()
    for step in steps:
        step()
    workers = [page.state.indexer, page.action_bar.worker, page.subject.writer]
    wait(lambda: not any(worker.busy for worker in workers))
    seconds = time.perf_counter() - beats[0]
    wait(lambda: not (page.state.watcher.busy or page.state.lister.busy))
    stall = max(after - before for before, after in pairwise([*beats, time.perf_counter()]))
    assert not failures, failures
    print(f"window, {name}: {seconds:.3f} s, longest stall {1000 * stall:.0f} ms", flush=True)
    if dialog := QApplication.activeModalWidget():
        dialog.reject()


def measure_clicks(page: Workspace) -> None:
    gallery = page.gallery.grid
    search = page.state.case.search
    searches = []
    extras = []

    def timed_search(*pictures: object, **options: object) -> object:
        seconds, found = timed(lambda: search(*pictures, **options))
        searches.append(seconds)
        return found

    page.state.case.search = timed_search
    painted = Painted(page.results.grid)
    for row in range(15):
        page.tabs.setCurrentIndex(0)
        settle(page)
        painted.done = False
        start = time.perf_counter()
        place = gallery.visualRect(gallery.crops.index(row)).center()
        QTest.mouseClick(gallery.viewport(), Qt.MouseButton.LeftButton, pos=place)
        wait(lambda: painted.done)
        extras.append(time.perf_counter() - start - searches[-1])
    print(f"window, a search itself: {1000 * statistics.median(searches):.0f} ms (median)")
    usual = 1000 * statistics.median(extras)
    worst = 1000 * max(extras)
    print(f"window, click to painted results, beyond that: {usual:.0f} ms, at worst {worst:.0f}")


def main(case: Path, more_crops: Path, doomed: Path, launched: float) -> None:
    window = open_window(case)
    wait(lambda: window.workspace)
    page = window.workspace
    painted = Painted(page.gallery.grid)
    wait(lambda: painted.done)
    print(f"window, from launch to thumbnails: {time.time() - launched:.2f} s")
    settle(page)
    measure_clicks(page)
    subject = page.subject
    source = doomed.parents[1]
    still = Still.open(min(SAMPLE_GALLERY.rglob("*.jpg")))
    measure(page, "the first search with another image", lambda: subject.begin(still))
    measure(page, "mark", lambda: subject.mark(subject.search, subject.search.results[0], "unsure", ""))
    measure(page, "search one camera", lambda: subject.refine(only=Filter(camera="crops/cam3")))
    measure(page, "refresh", lambda: page.state.start_indexing(IndexFolders((source,))))
    measure(page, "add crops", lambda: page.state.start_indexing(IndexFolders((more_crops,))))
    measure(page, "report", page.record_actions.export, confirm)
    measure(page, "verify", page.record_actions.verify)
    measure(page, "relink", lambda: page.source_actions.relink(str(source)), lambda: confirm(source))
    picture = Still.open(doomed)
    measure(page, "erase one crop", lambda: page.erasure_actions.erase(picture), lambda: confirm("A benchmark"))
    window.close()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:4]), float(sys.argv[4]))
