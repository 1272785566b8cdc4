"""Starting Qt."""

from __future__ import annotations

import ctypes
import gc
import os
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import PySide6

from faim_core.case.case import Case
from faim_core.errors import FaimError

if TYPE_CHECKING:
    from app.window.main import MainWindow

NEVER = 2**31 - 1


def check_libraries(*plugins: str) -> None:
    """On Linux, Qt aborts the process when it lacks a system library, so name the cause first."""
    qt = Path(PySide6.__file__).parent / "Qt"
    for name in ("lib/libQt6Gui.so.6", *plugins):
        if not (qt / name).exists():
            continue
        try:
            ctypes.CDLL(str(qt / name))
        except OSError as error:
            missing = str(error).partition(":")[0]
            raise FaimError(f"Qt needs the system library {missing}. docs/install.md lists what to install.") from error


def check_display() -> None:
    wants_x11 = sys.platform == "linux" and os.environ.get("QT_QPA_PLATFORM", "xcb") == "xcb"
    wants_x11 = wants_x11 and not os.environ.get("WAYLAND_DISPLAY")
    if wants_x11 and not os.environ.get("DISPLAY"):
        raise FaimError("There is no screen to open the window on. Run this on a desktop, or see `faim --help`.")
    if wants_x11:
        check_libraries("plugins/platforms/libqxcb.so")
    else:
        check_libraries()


def keep_collections_short() -> None:
    """Python's full collection of garbage stops every thread for a third of a second once the matcher is loaded.

    So it waits until the user turns to another program.
    """
    from PySide6.QtCore import Qt
    from PySide6.QtGui import QGuiApplication

    def collect(state: Qt.ApplicationState) -> None:
        if state != Qt.ApplicationState.ApplicationActive:
            gc.collect()

    gc.set_threshold(10_000, 1, NEVER)
    application = QGuiApplication.instance()
    assert isinstance(application, QGuiApplication)
    application.applicationStateChanged.connect(collect)


def open_window(folder: Path | None) -> MainWindow:
    """The case in that folder is opened in the background, so the window has no workspace yet."""
    check_display()
    from PySide6.QtWidgets import QApplication

    from app.window.icons import application_icon
    from app.window.main import MainWindow

    QApplication(["faim"]).setWindowIcon(application_icon())
    sys.setswitchinterval(0.001)  # painting calls Python often, and must not wait long for a worker each time
    keep_collections_short()
    window = MainWindow()
    if folder:
        window.open_case(folder)
    window.show()
    return window


def launch(folder: Path | None) -> None:
    if folder:
        Case.open(folder)  # a folder that is no case is named on the command line
    window = open_window(folder)
    from PySide6.QtWidgets import QApplication

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would hold Ctrl+C back, and a case survives any stop
    QApplication.exec()
    window.close()
