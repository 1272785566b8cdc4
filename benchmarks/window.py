"""How soon the window answers on a case. `benchmarks.case` runs this; it needs a screen, such as xvfb-run's."""

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtTest import QTest

from app.indexing_process import Order
from app.window.grid import Grid
from app.window.launch import open_window
from benchmarks.measuring import timed
from faim_core.case.case import Case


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


def main(case: Path, more_crops: Path, launched: float) -> None:
    window = open_window(Case(case))
    assert (page := window.workspace)
    gallery, session = page.gallery.grid, page.session
    painted = Painted(gallery)
    wait(lambda: painted.done)
    print(f"window, from launch to thumbnails: {time.time() - launched:.2f} s")

    wait(lambda: not page.enquiry.finder.busy)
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

    page.tabs.setCurrentIndex(0)
    beats, bar, timer = [time.perf_counter()], gallery.verticalScrollBar(), QTimer(interval=10)
    timer.timeout.connect(lambda: (beats.append(time.perf_counter()), bar.setValue(bar.value() + 40)))
    timer.start()
    session.index(Order((more_crops,)))
    wait(lambda: not session.indexing and not session.lister.busy)
    stall = max(after - before for before, after in zip(beats, beats[1:]))
    print(f"window, longest stall while scrolling during indexing: {1000 * stall:.0f} ms")
    window.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), float(sys.argv[3]))
