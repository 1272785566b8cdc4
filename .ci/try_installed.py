"""Use an installed FAIM as a new user does: open the sample case in the window, search for a crop, and run a command.

Run it with `python -I`, in an environment that has FAIM and nothing else.
"""

import json
import os
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.window.launch import open_window
from resources import SAMPLE_GALLERY


def wait(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline, "The window did not get there in time."
        QApplication.processEvents()
        time.sleep(0.01)


def faim(*arguments: object) -> dict:
    command = Path(sysconfig.get_path("scripts"), "faim")
    return json.loads(subprocess.check_output([command, *map(str, arguments), "--json"]))


def main(home: Path) -> None:
    assert SAMPLE_GALLERY.is_relative_to(Path(sys.prefix).resolve()), "This is a checkout, not an installed FAIM."
    os.environ.update(XDG_DATA_HOME=str(home), XDG_CONFIG_HOME=str(home))
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    window = open_window(None)
    QTest.mouseClick(window.start.sample, Qt.MouseButton.LeftButton)
    wait(lambda: window.workspace)
    page = window.workspace
    grid = page.gallery.grid
    wait(lambda: not page.state.indexing and not any(worker.busy for worker in page.state.workers))
    assert page.state.status.crops == 600
    wait(lambda: grid.crops.at(0).tile)
    QTest.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=grid.visualRect(grid.crops.index(0)).center())
    QTest.keyClick(grid, Qt.Key.Key_Return)
    wait(lambda: page.subject.search)
    results = page.subject.search.results
    assert all(any(result.routes[route].chains for result in results) for route in "ABC")
    window.close()

    case = page.state.case.folder
    still = home / "still.jpg"
    still.write_bytes(min(SAMPLE_GALLERY.rglob("*person04.jpg")).read_bytes() + b"other bytes")
    assert faim("search", case, still)["results"][0]["path"].endswith("person04.jpg")
    assert faim("report", case, home / "report.pdf")["head"]
    assert faim("render", home / "people", "--people", 1, "--jobs", 1)["images"] == 40
    print(f"The FAIM in {sys.prefix} opened the sample case and searched it.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
