"""How soon the window answers on a case, which it changes, as it does the window's settings.

It needs a screen, such as xvfb-run's. `benchmarks.case` runs this. A stall is the time between two beats of a 5 ms
timer on the window's thread. Brackets give the processor time of all threads instead, which other programs affect less.
"""

import argparse
import gc
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit

from app.indexing_process import IndexFolders
from app.window.grid import Grid
from app.window.launch import open_window
from app.window.workspace import Workspace
from faim_core import Filter, Still
from resources import SAMPLE_GALLERY

Key = Qt.Key
CTRL = Qt.KeyboardModifier.ControlModifier


def wait(condition: Callable[[], object]) -> None:
    loop = QEventLoop()
    timer = QTimer(interval=2)
    timer.timeout.connect(lambda: loop.quit() if condition() else None)
    timer.start()
    loop.exec()


def pause(seconds: float) -> None:
    end = time.perf_counter() + seconds
    wait(lambda: time.perf_counter() > end)


class Painted(QObject):
    """Notes when a grid is painted with its thumbnails at hand."""

    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self.crops = grid.crops
        self.done = False
        grid.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        self.done |= event.type() == QEvent.Type.Paint and bool(self.crops.numbers and self.crops.loaded)
        return False


class Bench:
    def __init__(self, page: Workspace) -> None:
        self.page = page
        self.failures: list[str] = []
        page.state.failed.connect(self.failures.append)

    def settle(self) -> None:
        for _ in range(2):  # painting asks for thumbnails
            wait(lambda: not any(worker.busy for worker in self.page.state.workers))
            pause(0.01)

    def measure(self, name: str, *steps: Callable[[], object]) -> None:
        """From the first step until nothing is left to do. The gallery is scrolled meanwhile, if it is in view."""
        bar = self.page.gallery.grid.verticalScrollBar()
        beats = [time.perf_counter()]
        spent = [time.process_time()]

        def beat() -> None:
            beats.append(time.perf_counter())
            spent.append(time.process_time())
            if self.page.action_bar.worker.busy or self.page.state.indexing:
                bar.setValue(bar.value() + 20)

        timer = QTimer(interval=5)
        timer.timeout.connect(beat)
        timer.start()
        for step in steps:
            step()
            pause(0.01)
        self.settle()
        stall, busy = (1000 * max(after - before for before, after in pairwise(each)) for each in (beats, spent))
        assert not self.failures, self.failures
        print(f"window, {name}: {beats[-1] - beats[0]:.2f} s, longest stall {stall:.0f} ms ({busy:.0f})", flush=True)
        if dialog := QApplication.activeModalWidget():
            dialog.reject()

    def keys(self, *keys: Qt.Key, modifier: Qt.KeyboardModifier = Qt.KeyboardModifier.NoModifier) -> list[Callable]:
        def press(key: Qt.Key) -> None:
            self.page.window().activateWindow()
            wait(QApplication.focusWidget)
            QTest.keyClick(QApplication.focusWidget(), key, modifier)

        return [partial(press, key) for key in keys]


def confirm(*texts: object) -> None:
    """Wait for a form, fill in its first text fields, untick its boxes, and confirm it."""
    wait(QApplication.activeModalWidget)
    form = QApplication.activeModalWidget()
    for edit, text in zip(form.findChildren(QLineEdit), texts):
        edit.setText(str(text))
    for box in form.findChildren(QCheckBox):  # one of them would open the report in another program
        box.setChecked(False)
    form.confirm.click()


def browse(bench: Bench) -> None:
    page = bench.page
    window = page.window()
    camera = Filter(camera=min(page.state.cameras))
    bench.measure("show the gallery", *bench.keys(Key.Key_2, modifier=CTRL))
    bench.measure("page through it", *bench.keys(*[Key.Key_PageDown] * 10, Key.Key_End, Key.Key_Home))
    bench.measure("size its tiles", *bench.keys(*[Key.Key_Plus] * 3, *[Key.Key_Minus] * 3, modifier=CTRL))
    bench.measure("resize the window", lambda: window.resize(1920, 1080), lambda: window.resize(1366, 768))
    bench.measure("limit the gallery", lambda: page.browse(camera), bench.settle, lambda: page.browse(Filter()))
    bench.measure("change the theme", lambda: window.set_theme("dark"), lambda: window.set_theme("light"))
    bench.measure("coverage", *bench.keys(Key.Key_4, modifier=CTRL))


def review(bench: Bench) -> None:
    page = bench.page
    still = Still.open(min(SAMPLE_GALLERY.rglob("*.jpg")))
    search = [*bench.keys(Key.Key_2, modifier=CTRL), *bench.keys(Key.Key_Down, Key.Key_Return)]
    bench.measure("the first search", *search)
    bench.measure("another search", *search)
    bench.measure("the first search with another image", lambda: page.subject.begin(still))
    bench.measure("30 verdicts", *bench.keys(*[Key.Key_P, Key.Key_X, Key.Key_U] * 10))
    bench.measure("undo and redo", *bench.keys(Key.Key_Z, Key.Key_Y, modifier=CTRL))
    bench.measure("zoom and brighten", *bench.keys(*[Key.Key_Plus, Key.Key_BracketRight] * 5, Key.Key_0))
    bench.measure("open a tile", *bench.keys(Key.Key_F))
    bench.measure("load 250 more candidates", *[*bench.keys(Key.Key_End), bench.settle] * 5)
    bench.measure("mark all 300", *bench.keys(Key.Key_A, modifier=CTRL), *bench.keys(Key.Key_X))
    bench.measure("undo that", *bench.keys(Key.Key_Z, modifier=CTRL))
    bench.measure("hide reviewed", *bench.keys(Key.Key_H, Key.Key_H))
    bench.measure("one camera's candidates", lambda: page.results.limit(Filter(camera=min(page.state.cameras))))
    bench.measure("search again", *bench.keys(Key.Key_R, modifier=CTRL))
    bench.measure("timeline", *bench.keys(Key.Key_3, modifier=CTRL))
    bench.measure("audit log", page.record_actions.show_log)


def keep_up(bench: Bench, more_crops: Path, doomed: Path) -> None:
    page = bench.page
    source = next(Path(each.path) for each in page.state.sources if doomed.is_relative_to(each.path))
    picture = Still.open(doomed)
    page.tabs.setCurrentWidget(page.gallery)
    bench.measure("report", page.record_actions.export, confirm)
    bench.measure("refresh", lambda: page.state.start_indexing(IndexFolders((source,))))
    bench.measure("add crops", lambda: page.state.start_indexing(IndexFolders((more_crops,))))
    bench.measure("verify", page.record_actions.verify)
    bench.measure("relink", lambda: page.source_actions.relink(str(source)), lambda: confirm(source))
    bench.measure("erase one crop", lambda: page.erasure_actions.erase(picture), lambda: confirm("A benchmark"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", type=Path)
    parser.add_argument("upkeep", type=Path, nargs="*", help="A folder of more crops, and a file to erase.")
    parser.add_argument("launched", type=float, help="When this program was started, in seconds since 1970.")
    arguments = parser.parse_args()
    gc.set_threshold(50_000)  # as the command does
    window = open_window(arguments.case)
    wait(lambda: window.workspace)
    page = window.workspace
    grids = [Painted(page.gallery.grid), Painted(page.results.grid)]
    wait(lambda: any(grid.done for grid in grids))
    print(f"window, from launch to thumbnails: {time.time() - arguments.launched:.2f} s ({time.process_time():.2f})")
    bench = Bench(page)
    bench.measure("the rest of opening", lambda: pause(1))
    browse(bench)
    review(bench)
    if arguments.upkeep:
        keep_up(bench, *arguments.upkeep)
    window.close()


if __name__ == "__main__":
    main()
