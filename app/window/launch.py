"""Starting Qt."""

from __future__ import annotations

import ctypes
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


def check_libraries(*plugins: str) -> None:
    """On Linux, Qt aborts the process when it lacks a system library, so name the cause first."""
    for path in [
        path for name in ("lib/libQt6Gui.so.6", *plugins) for path in Path(PySide6.__file__).parent.glob(f"Qt/{name}")
    ]:
        try:
            ctypes.CDLL(str(path))
        except OSError as error:
            missing = str(error).partition(":")[0]
            raise FaimError(f"Qt needs the system library {missing}. docs/install.md lists what to install.") from error


def check_display() -> None:
    wants_x11 = sys.platform == "linux" and os.environ.get("QT_QPA_PLATFORM", "xcb") == "xcb"
    wants_x11 = wants_x11 and not os.environ.get("WAYLAND_DISPLAY")
    if wants_x11 and not os.environ.get("DISPLAY"):
        raise FaimError("There is no screen to open the window on. Run this on a desktop, or see `faim --help`.")
    check_libraries(*["plugins/platforms/libqxcb.so"] * wants_x11)


def open_window(case: Case | None) -> MainWindow:
    check_display()
    from PySide6.QtWidgets import QApplication

    from app.window.main import MainWindow

    QApplication(["faim"])
    sys.setswitchinterval(0.001)  # painting calls Python often, and must not wait long for a worker each time
    window = MainWindow()
    if case:
        window.show_case(case)
    window.show()
    return window


def launch(folder: Path | None) -> None:
    window = open_window(Case(folder) if folder else None)
    from PySide6.QtWidgets import QApplication

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would hold Ctrl+C back, and a case survives any stop
    QApplication.exec()
    window.close()
