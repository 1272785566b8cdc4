"""Starting Qt."""

from __future__ import annotations

import ctypes
import os
import signal
import sys
from pathlib import Path

import PySide6

from faim_core.case.case import Case
from faim_core.errors import FaimError


def check_display() -> None:
    """Qt aborts the process when it lacks a screen or a system library, so name the cause first."""
    if sys.platform != "linux":
        return
    libraries = ["lib/libQt6Gui.so.6"]
    if os.environ.get("QT_QPA_PLATFORM", "xcb") == "xcb":
        if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
            raise FaimError("There is no screen to open the window on. Run this on a desktop, or see `faim --help`.")
        libraries += [] if os.environ.get("WAYLAND_DISPLAY") else ["plugins/platforms/libqxcb.so"]
    for path in [path for name in libraries for path in Path(PySide6.__file__).parent.glob(f"Qt/{name}")]:
        try:
            ctypes.CDLL(str(path))
        except OSError as error:
            missing = str(error).partition(":")[0]
            raise FaimError(
                f"The window needs the system library {missing}. README.md lists what to install."
            ) from error


def launch(folder: Path | None) -> None:
    case = Case(folder) if folder else None
    check_display()
    from PySide6.QtWidgets import QApplication

    from app.window.main import MainWindow
    from app.window.style import light_palette

    application = QApplication(["faim"])
    application.setStyle("Fusion")
    application.setPalette(light_palette())
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would hold Ctrl+C back, and a case survives any stop
    window = MainWindow()
    if case:
        window.show_case(case)
    window.show()
    application.exec()
