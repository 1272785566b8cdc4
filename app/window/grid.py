"""Virtual grids of thumbnails: the gallery, the candidates, and a sighting's frames."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QListView, QSlider

from app.window.crop_model import LARGEST, CropModel, Role
from app.window.theme import colours, remembered
from app.window.tiles import TilePainter
from app.window.widgets import slider

SIZE_STEP = 32
SIDEWAYS = {QListView.CursorAction.MoveLeft: -1, QListView.CursorAction.MoveRight: 1}


class Grid(QListView):
    """`placeholder` says what to do while the grid is empty."""

    opened = Signal(object)  # a crop, by a double click or by Enter
    menu_wanted = Signal(object, QPoint)

    def __init__(self, crops: CropModel, name: str, placeholder: str = "", headed: bool = False) -> None:
        super().__init__()
        self.placeholder = placeholder
        self.crops = crops
        self.tile_painter = TilePainter(self, headed)
        self.setModel(crops)
        self.setItemDelegate(self.tile_painter)
        self.setAccessibleName(name)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setSpacing(1)
        self.setMouseTracking(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        crops.redrawn.connect(self.viewport().update)
        self.doubleClicked.connect(self.open)
        self.customContextMenuRequested.connect(self.ask_for_menu)

    def open(self, index: QModelIndex) -> None:
        if crop := index.data(Role.UserRole):
            self.opened.emit(crop)

    def ask_for_menu(self, point: QPoint) -> None:
        if crop := self.indexAt(point).data(Role.UserRole):
            self.menu_wanted.emit(crop, self.viewport().mapToGlobal(point))

    def resize_tiles(self, tall: int) -> None:
        self.tile_painter.tall = tall
        self.crops.fit(tall)
        self.scheduleDelayedItemsLayout()

    def size_slider(self, setting: str, smallest: int) -> QSlider:
        """A slider for the size of its tiles, which is remembered under that name."""

        def resize(tall: int) -> None:
            remembered().setValue(setting, tall)
            self.resize_tiles(tall)

        control = slider("Tile size", smallest, LARGEST, resize, int(str(remembered().value(setting, 128))))
        control.setSingleStep(SIZE_STEP)
        self.resize_tiles(control.value())
        return control

    def on_selection(self, react: Callable[[], object]) -> None:
        self.selectionModel().selectionChanged.connect(lambda *_: react())

    def doItemsLayout(self) -> None:
        self.tile_painter.measure()
        super().doItemsLayout()

    def keyboardSearch(self, search: str) -> None:
        """Typing must not jump to a caption: that would read every crop."""

    def moveCursor(self, action: QListView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """Left and right go on past the end of a row."""
        if action not in SIDEWAYS:
            return super().moveCursor(action, modifiers)
        row = self.currentIndex().row() + SIDEWAYS[action]
        index = self.crops.index(row + SIDEWAYS[action] if row == self.crops.divider else row)
        return index if index.isValid() else self.currentIndex()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.open(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.crops.numbers:
            with QPainter(self.viewport()) as painter:
                painter.setPen(colours["quiet"])
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(40, 0, -40, 0), flags, self.placeholder)
