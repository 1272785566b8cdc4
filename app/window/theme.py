"""Light and dark themes, and the settings that the window remembers."""

from __future__ import annotations

from platformdirs import user_config_path
from PySide6.QtCore import QSettings
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

NAMES = (
    "window",
    "base",
    "text",
    "quiet",
    "line",
    "accent",
    "on_accent",
    "chosen",
    "clothes",
    "body",
    "notice",
    "alarm",
)
THEMES = {
    "light": "#f3f5f8 #ffffff #15191f #566070 #d0d6df #1d5fb8 #ffffff #e6effb #a34f00 #0b6e63 #fff3d1 #fdecea",
    "dark": "#23272e #181b20 #e9ecf1 #a5afbe #414957 #7fb2f5 #10141a #243650 #f2ab66 #62d4c5 #4a3f1c #55282a",
}
SHEET = """
QLabel#title {{ font-size: 30pt; font-weight: 600; }}
QLabel#heading {{ font-size: 11pt; font-weight: 600; }}
QLabel#strong {{ font-weight: 600; }}
QLabel#quiet {{ color: {quiet}; }}
QFrame#banner {{ background: {alarm}; }}
QFrame#notice {{ background: {notice}; }}
QFrame#card {{ background: {base}; border: 1px solid {line}; border-radius: 6px; }}
QPushButton {{ padding: 4px 9px; background: {base}; border: 1px solid {line}; border-radius: 4px; }}
QPushButton:hover, QPushButton:focus {{ border-color: {accent}; }}
QPushButton:disabled {{ color: {line}; }}
QPushButton#primary, QPushButton:checked {{ background: {accent}; color: {on_accent}; border-color: {accent}; }}
QPushButton#primary:hover, QPushButton#primary:focus {{ border-color: {text}; }}
QPushButton#primary:disabled {{ background: {line}; border-color: {line}; }}
QPushButton#small {{ padding: 0 6px; }}
QLineEdit {{ background: {base}; border: 1px solid {line}; border-radius: 3px; padding: 3px; }}
QLineEdit:focus {{ border-color: {accent}; }}
QCheckBox::indicator:unchecked {{ background: {base}; border: 1px solid {quiet}; }}
QTableView {{ gridline-color: {line}; }}
QSlider::groove {{ background: {line}; height: 4px; }}
QSlider::handle {{ background: {accent}; width: 12px; margin: -5px 0; border-radius: 6px; }}
QProgressBar#meter {{ background: {line}; border: none; }}
QProgressBar#meter::chunk {{ background: {accent}; }}
QTabBar::tab {{ padding: 7px 14px; border: none; border-bottom: 3px solid transparent; }}
QTabBar::tab:selected {{ border-color: {accent}; }}
"""
colours: dict[str, QColor] = {}  # those of the current theme


def remembered() -> QSettings:
    return QSettings(str(user_config_path("faim", appauthor=False) / "window.ini"), QSettings.Format.IniFormat)


def apply_theme(name: str) -> str:
    """Set the palette, and return the style sheet that goes with it."""
    values = dict(zip(NAMES, THEMES.get(name, THEMES["light"]).split()))
    colours.update({key: QColor(value) for key, value in values.items()})
    palette, role = QPalette(colours["window"], colours["window"]), QPalette.ColorRole
    roles = {
        role.Base: "base",
        role.Highlight: "accent",
        role.HighlightedText: "on_accent",
        role.PlaceholderText: "quiet",
    }
    for part, key in (roles | dict.fromkeys([role.Text, role.WindowText, role.ButtonText], "text")).items():
        palette.setColor(part, colours[key])
    for part in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, part, colours["quiet"])
    QApplication.setStyle("Fusion")
    QApplication.setPalette(palette)
    return SHEET.format(**values)
