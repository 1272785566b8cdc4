"""How soon the window answers on a case. `benchmarks.case` runs this; it needs a screen, such as xvfb-run's."""

import statistics
import sys
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit

from app.indexing_process import Order
from app.window.grid import Grid
from app.window.launch import open_window
from app.window.workspace import Workspace
from benchmarks.measuring import timed
from faim_core.case.browsing import Filter
from faim_core.case.case import Case
from faim_core.case.query import open_file
from resources import SAMPLE_GALLERY


def wait(condition: Callable[[], object]) -> None:
    loop, timer = QEventLoop(), QTimer(interval=2)
    timer.timeout.connect(lambda: loop.quit() if condition() else None)
    timer.start()
    loop.exec()


class Painted(QObject):
    """Notes when a grid is painted with its thumbnails at hand."""

    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self.crops, self.done = grid.crops, False
        grid.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        self.done |= event.type() == QEvent.Type.Paint and bool(self.crops.ids) and self.crops.ids[0] in self.crops.read
        return False


def pick(source: Path) -> None:
    QApplication.activeModalWidget().findChild(QComboBox).setCurrentText(str(source))


def confirm(*texts: object) -> None:
    """Fill in the first text fields of the open form, and confirm it."""
    form = QApplication.activeModalWidget()
    for edit, text in zip(form.findChildren(QLineEdit), texts):
        edit.setText(str(text))
    form.confirm.click()


def chore(page: Workspace, name: str, start: Callable[[], object]) -> None:
    """Until nothing is left to do, while the gallery is scrolled."""
    page.tabs.setCurrentIndex(0)
    beats, bar, timer = [time.perf_counter()], page.gallery.grid.verticalScrollBar(), QTimer(interval=10)
    timer.timeout.connect(lambda: (beats.append(time.perf_counter()), bar.setValue(bar.value() + 40)))
    timer.start()
    failures: list[str] = []
    page.session.failed.connect(failures.append)
    start()
    workers = [page.session.follower, page.chores.worker, page.enquiry.finder, page.enquiry.scribe]
    wait(lambda: not any(worker.busy for worker in workers))
    seconds = time.perf_counter() - beats[0]
    wait(lambda: not page.session.lister.busy)
    stall = max(after - before for before, after in pairwise([*beats, time.perf_counter()]))
    assert not failures, failures
    print(f"window, {name}: {seconds:.3f} s, longest stall {1000 * stall:.0f} ms", flush=True)
    if dialog := QApplication.activeModalWidget():
        dialog.reject()


def clicks(page: Workspace) -> None:
    gallery, session = page.gallery.grid, page.session
    search, searches, extras = page.enquiry.searcher.search, [], []

    def timed_search(*request: object) -> object:
        seconds, found = timed(lambda: search(*request))
        searches.append(seconds)
        return found

    page.enquiry.searcher.search, painted = timed_search, Painted(page.results.grid)
    for row in range(15):
        page.tabs.setCurrentIndex(0)
        wait(lambda: not any(worker.busy for worker in session.workers))
        painted.done, start = False, time.perf_counter()
        QTest.mouseClick(
            gallery.viewport(), Qt.MouseButton.LeftButton, pos=gallery.visualRect(gallery.crops.index(row)).center()
        )
        wait(lambda: painted.done)
        extras.append(time.perf_counter() - start - searches[-1])
    print(f"window, a search itself: {1000 * statistics.median(searches):.0f} ms (median)")
    usual, worst = 1000 * statistics.median(extras), 1000 * max(extras)
    print(f"window, click to painted results, beyond that: {usual:.0f} ms, at worst {worst:.0f}")


def main(case: Path, more_crops: Path, doomed: Path, launched: float) -> None:
    window = open_window(Case(case))
    assert (page := window.workspace)
    painted = Painted(page.gallery.grid)
    wait(lambda: painted.done)
    print(f"window, from launch to thumbnails: {time.time() - launched:.2f} s")
    session, enquiry, chores, crops = page.session, page.enquiry, page.chores, doomed.parents[1]
    wait(lambda: not any(worker.busy for worker in session.workers))
    clicks(page)
    still = open_file(min(SAMPLE_GALLERY.rglob("*.jpg")))
    chore(page, "the first search with another image", lambda: enquiry.begin(still))
    chore(page, "mark", lambda: enquiry.judge(enquiry.search.crops[enquiry.search.results[0]["path"]], "unsure"))
    chore(page, "search one camera", lambda: enquiry.refine(only=Filter(camera="cam3")))
    chore(page, "refresh", lambda: session.index(Order((crops,))))
    chore(page, "add crops", lambda: session.index(Order((more_crops,))))
    chore(page, "report", lambda: (chores.export(), confirm()))
    chore(page, "verify", chores.verify)
    chore(page, "relink", lambda: (chores.relink(), pick(crops), confirm(crops)))
    chore(page, "erase one crop", lambda: (chores.erase(doomed), confirm("A benchmark")))
    window.close()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:4]), float(sys.argv[4]))
