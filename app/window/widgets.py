"""Small parts that all views share. Each shows users' text as text."""

from __future__ import annotations

import html
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSlider,
    QToolButton,
    QWidget,
)

from app.window import icons
from faim_core.case.records.crops import Crop
from faim_core.case.records.time_sources import time_source_words
from faim_core.case.search.query import Still
from faim_core.text import printable

Layout = TypeVar("Layout", bound=QBoxLayout)
MOST_LINES = 5  # of a notice


def label(text: str = "", role: str = "", wrap: bool = True) -> QLabel:
    widget = QLabel(printable(text), wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    widget.setObjectName(role)
    return widget


class Title(QLabel):
    """One line that takes the room that is left, and is shortened to fit it."""

    def __init__(self, role: str, text: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setObjectName(role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            shortened = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, shortened)


def button(text: str, action: Callable[[], object], role: str = "", tip: str = "", icon: str = "") -> QPushButton:
    """A click leaves the keyboard where it was, as with every control here. `icon` is a Material Design name."""
    widget = QPushButton(text)
    if icon:
        widget.setIcon(icons.icon(f"mdi6.{icon}", "on_accent" if role == "primary" else "text"))
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setObjectName(role)
    widget.setAutoDefault(False)
    widget.setToolTip(tip and tooltip(tip))
    widget.clicked.connect(lambda: action())
    return widget


def tool(icon: str, name: str, action: Callable[[], object]) -> QToolButton:
    """A button that is only an icon."""
    widget = QToolButton(autoRaise=True)
    widget.setIcon(icons.icon(f"mdi6.{icon}"))
    widget.setIconSize(QSize(18, 18))
    widget.setAccessibleName(name)
    widget.setToolTip(tooltip(name))
    widget.clicked.connect(lambda: action())
    return widget


class Emblem(QWidget):
    """An icon by itself. It is painted afresh, so that it follows the theme."""

    def __init__(self, picture: QIcon, size: int = 28) -> None:
        super().__init__()
        self.picture = picture
        self.setFixedSize(size, size)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.picture.paint(painter, self.rect())


def symbol(icon: str) -> Emblem:
    """A small icon that labels the control beside it."""
    return Emblem(icons.icon(f"mdi6.{icon}", "quiet"), 16)


def slider(name: str, least: int, most: int, changed: Callable[[int], object], value: int = 0) -> QSlider:
    widget = QSlider(Qt.Orientation.Horizontal)
    widget.setRange(least, most)
    widget.setValue(value)
    widget.setAccessibleName(name)
    widget.setToolTip(name)
    widget.setFixedWidth(80)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.valueChanged.connect(changed)
    return widget


def fill(
    layout: Layout,
    *parts: QWidget | QLayout | None,
    grow: QWidget | None = None,
    margin: int | None = None,
    spacing: int | None = None,
) -> Layout:
    """Add the parts to a layout, and return it. None is a gap that stretches, and `grow` takes any spare room."""
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part, int(part is grow))
    if margin is not None:
        layout.setContentsMargins(margin, margin, margin, margin)
    if spacing is not None:
        layout.setSpacing(spacing)
    return layout


def popup_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def plain_list(name: str) -> QListWidget:
    widget = QListWidget()
    widget.setAccessibleName(name)
    widget.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    widget.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    widget.setMinimumHeight(44)
    return widget


def add_item(widget: QListWidget, text: str, data: object, *tip: object) -> QListWidgetItem:
    item = QListWidgetItem(printable(text), widget)
    item.setData(Qt.ItemDataRole.UserRole, data)
    item.setToolTip(tooltip(*tip))
    return item


class Choice(QComboBox):
    """`chosen` is called for the user's choices only."""

    def __init__(self, name: str, options: Mapping[Any, str], chosen: Callable[[Any], object] | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(9)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.options: dict[Any, str] = {}
        self.offer(options)
        if chosen:
            self.activated.connect(lambda: chosen(self.value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past it must not choose anything."""
        event.ignore()

    @property
    def value(self) -> Any:
        return list(self.options)[self.currentIndex()] if self.options else None

    def select(self, value: Any) -> None:
        self.setCurrentIndex(list(self.options).index(value) if value in self.options else 0)

    def offer(self, options: Mapping[Any, str]) -> None:
        if options != self.options:
            value = self.value
            self.options = dict(options)
            self.clear()
            self.addItems([printable(text) for text in options.values()])
            self.select(value)


class Notice(QFrame):
    """A coloured line with a message and perhaps one thing to do about it. It hides when it has nothing to say."""

    def __init__(self, action: QPushButton | None = None, role: str = "notice") -> None:
        super().__init__()
        self.setObjectName(role)
        self.message = label()
        self.action = action
        row = fill(QHBoxLayout(self), self.message, grow=self.message, margin=6)
        if action:
            row.addWidget(action)
        self.hide()

    def say(self, *lines: str) -> None:
        """The tooltip has what is too long to show."""
        shown = [printable(line) for line in lines if line]
        if len(shown) > MOST_LINES:
            self.message.setToolTip(tooltip(*shown))
            shown[MOST_LINES - 1 :] = [f"Point here for {len(shown) - MOST_LINES + 1} more."]
        else:
            self.message.setToolTip("")
        self.message.setText("\n".join(shown))
        self.setVisible(bool(shown))


def tooltip(*lines: object) -> str:
    """Qt guesses whether a tooltip is markup, so make it markup and escape the text."""
    return "<p style='white-space: pre'>" + "<br>".join(html.escape(printable(line)) for line in lines) + "</p>"


def when(crop: Crop, seconds: bool = False) -> str:
    """Its corrected time, to the minute unless the `seconds` are asked for."""
    return crop.time[: 19 if seconds else 16].replace("T", " ") if crop.time else ""


def crop_time(crop: Crop) -> str:
    """Its corrected time in full, with its zone if that is known."""
    zone = datetime.fromisoformat(crop.time).tzname() if crop.time else None
    return " ".join(filter(None, [when(crop, seconds=True), zone]))


def crop_caption(crop: Crop) -> str:
    return ", ".join(filter(None, [crop.camera or "no camera", crop_time(crop) or "no time"]))


def crop_tooltip(crop: Crop, *remarks: str) -> str:
    time = f"{crop_time(crop)} {time_source_words(crop.time_source)}".strip() if crop.time else "unknown"
    facts = [f"Camera: {crop.camera or 'unknown'}", f"Time: {time}"]
    if crop.camera_time and crop.clock.offset:
        facts.append(f"The camera showed {crop.camera_time.replace('T', ' ')}, corrected by {crop.clock.offset:+} s")
    if crop.id:
        facts += [f"Reliability: {crop.reliability:.2f}", f"{crop.width} × {crop.height} pixels"]
    else:
        facts.append("No longer in the gallery")
    return tooltip(crop.path, *facts, *filter(None, remarks))


def still_flags(*stills: Still) -> list[str]:
    """A word to draw on query pictures, if the case's thumbnail stood for an original that was out of reach."""
    return ["thumbnail"] if any(still.is_thumbnail for still in stills) else []
