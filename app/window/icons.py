"""Icons from QtAwesome's Material Design font, in the colours of whichever theme is current when they are painted."""

from __future__ import annotations

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

from app.window.theme import colours

APPLICATION_ICON = Path(__file__).with_name("faim.svg")


class IconFont(NamedTuple):
    family: str
    codes: dict[str, str]  # each icon's character, in hexadecimal, by its name


@cache
def icon_font() -> IconFont:
    """Only QtAwesome's files are used. Importing it would add a fifth of a second to the window's start."""
    package = find_spec("qtawesome")
    assert package and package.origin
    fonts = Path(package.origin).with_name("fonts")
    number = QFontDatabase.addApplicationFont(str(max(fonts.glob("materialdesignicons6-*.ttf"))))
    codes = json.loads(max(fonts.glob("materialdesignicons6-*.json")).read_bytes())
    return IconFont(QFontDatabase.applicationFontFamilies(number)[0], codes)


class Glyph(QIconEngine):
    def __init__(self, name: str, colour: str) -> None:
        super().__init__()
        self.character = chr(int(icon_font().codes[name.removeprefix("mdi6.")], 16))
        self.colour = colour

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        font = QFont(icon_font().family)
        font.setPixelSize(max(round(0.9 * rect.height()), 1))
        font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
        painter.save()
        painter.setFont(font)
        painter.setPen(colours["line" if mode == QIcon.Mode.Disabled else self.colour])
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, self.character)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, QRect(QPoint(), size), mode, state)
        return pixmap


@cache
def icon(name: str, colour: str = "text") -> QIcon:
    """`name` is as QtAwesome has it, such as "mdi6.magnify". `colour` is one of the theme's."""
    return QIcon(Glyph(name, colour))


def application_icon() -> QIcon:
    return QIcon(str(APPLICATION_ICON))
