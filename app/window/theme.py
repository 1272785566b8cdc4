"""Light and dark themes, and the settings that the window remembers."""

from __future__ import annotations

from pathlib import Path

from platformdirs import user_config_path
from PySide6.QtCore import QSettings
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

THEMES = {
    "light": {
        "window": "#f3f5f8",
        "base": "#ffffff",
        "text": "#15191f",
        "quiet": "#566070",
        "line": "#d0d6df",
        "accent": "#1d5fb8",
        "on_accent": "#ffffff",
        "chosen": "#e6effb",
        "clothes": "#a34f00",
        "body": "#0b6e63",
        "notice": "#fff3d1",
        "alarm": "#fdecea",
        "success": "#e2f4e6",
        "info": "#e6effb",
        "good": "#1a7f37",
        "possible": "#1a7f37",
        "unsure": "#9a6700",
        "excluded": "#c0322b",
        "stage": "#2b2f36",
    },
    "dark": {
        "window": "#23272e",
        "base": "#181b20",
        "text": "#e9ecf1",
        "quiet": "#a5afbe",
        "line": "#414957",
        "accent": "#7fb2f5",
        "on_accent": "#10141a",
        "chosen": "#243650",
        "clothes": "#f2ab66",
        "body": "#62d4c5",
        "notice": "#4a3f1c",
        "alarm": "#55282a",
        "success": "#1f3d2a",
        "info": "#243650",
        "good": "#5fd07f",
        "possible": "#5fd07f",
        "unsure": "#f0c050",
        "excluded": "#ff8a80",
        "stage": "#0e1013",
    },
}
SHEET = """
QLabel#title {{ font-size: 30pt; font-weight: 600; }}
QLabel#heading {{ font-size: 11pt; font-weight: 600; }}
QLabel#name {{ font-size: 13pt; font-weight: 600; }}
QLabel#strong {{ font-weight: 600; }}
QLabel#quiet {{ color: {quiet}; }}
QFrame#banner {{ background: {alarm}; }}
QFrame#notice {{ background: {notice}; }}
QFrame#success {{ background: {success}; }}
QFrame#info {{ background: {info}; }}
QFrame#card {{ background: {base}; border: 1px solid {line}; border-radius: 6px; }}
QPushButton {{ padding: 4px 9px; background: {base}; border: 1px solid {line}; border-radius: 4px; }}
QPushButton:hover, QPushButton:focus {{ border-color: {accent}; }}
QPushButton:disabled {{ color: {line}; }}
QPushButton#primary, QPushButton:checked {{ background: {accent}; color: {on_accent}; border-color: {accent}; }}
QPushButton#primary:hover, QPushButton#primary:focus {{ border-color: {text}; }}
QPushButton#primary:disabled {{ background: {line}; border-color: {line}; }}
QPushButton:checked:disabled {{ background: {quiet}; border-color: {quiet}; }}
QPushButton#small {{ padding: 0 6px; }}
QPushButton#tiny {{ padding: 0 4px; font-size: 8pt; }}
QPushButton#possible, QPushButton#unsure, QPushButton#excluded {{ padding: 6px 4px; font-weight: 600; }}
QPushButton#possible:checked {{ background: {possible}; border-color: {possible}; }}
QPushButton#unsure:checked {{ background: {unsure}; border-color: {unsure}; }}
QPushButton#excluded:checked {{ background: {excluded}; border-color: {excluded}; }}
QListWidget#subjects::item {{ padding: 4px 2px; border-left: 3px solid transparent; }}
QListWidget#subjects::item:selected {{ background: {chosen}; color: {text}; border-color: {accent}; }}
QLineEdit {{ background: {base}; border: 1px solid {line}; border-radius: 3px; padding: 3px; }}
QLineEdit:focus {{ border-color: {accent}; }}
QCheckBox::indicator:unchecked {{ background: {base}; border: 1px solid {quiet}; }}
QCheckBox::indicator:checked {{ background: #1d5fb8; border: 1px solid {accent}; image: url("{tick}"); }}
QMenu {{ background: {window}; border: 1px solid {quiet}; padding: 3px; }}
QMenu::item {{ padding: 3px 16px 3px 8px; }}
QMenu::item:selected {{ background: {chosen}; color: {text}; }}
QMenu::item:disabled {{ color: {line}; }}
QTableView {{ gridline-color: {line}; }}
QSlider::groove {{ background: {line}; height: 4px; }}
QSlider::handle {{ background: {accent}; width: 12px; margin: -5px 0; border-radius: 6px; }}
QTabBar::tab {{ padding: 7px 14px; border: none; border-bottom: 3px solid transparent; }}
QTabBar::tab:selected {{ border-color: {accent}; }}
"""
colours: dict[str, QColor] = {}  # those of the current theme


def remembered() -> QSettings:
    return QSettings(str(user_config_path("faim", appauthor=False) / "window.ini"), QSettings.Format.IniFormat)


def apply_theme(name: str) -> str:
    """Set the palette, and return the style sheet that goes with it."""
    values = THEMES.get(name, THEMES["light"])
    if not colours:  # setting the style again would take a fifth of a second
        QApplication.setStyle("Fusion")
    colours.update({key: QColor(value) for key, value in values.items()})
    palette = QPalette(colours["window"], colours["window"])
    role = QPalette.ColorRole
    palette.setColor(role.Base, colours["base"])
    palette.setColor(role.Highlight, colours["accent"])
    palette.setColor(role.HighlightedText, colours["on_accent"])
    palette.setColor(role.PlaceholderText, colours["quiet"])
    for part in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(part, colours["text"])
        palette.setColor(QPalette.ColorGroup.Disabled, part, colours["quiet"])
    QApplication.setPalette(palette)
    return SHEET.format(**values, tick=Path(__file__).with_name("tick.svg").as_posix())
