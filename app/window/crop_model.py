"""The rows behind a grid of thumbnails."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QStringListModel, Qt, QTimer, Signal
from PySide6.QtGui import QImage

from app.window.case_state import CaseState, Contents
from app.window.images import read_crop, thumbnail_image
from app.window.widgets import crop_tooltip, when
from faim_core.case.paths import within
from faim_core.case.records.crops import Crop
from faim_core.jobs import Job
from faim_core.text import printable

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROLES = (Role.DisplayRole, Role.ToolTipRole, Role.UserRole)
LARGEST = 320  # pixels that a tile's picture can be tall
INSERTED = 250  # rows at a time, since Qt takes a time that grows with the square of their number
KEPT = 1500  # thumbnails in memory
ENLARGED = 160  # pixels; taller tiles are drawn from the originals, since thumbnails would be blurred


class Tile(NamedTuple):
    """What is said on and under one thumbnail."""

    crop: Crop
    headline: str = ""
    is_faint: bool = False  # whether the headline is
    verdict: str | None = None
    note: str = ""
    seconds: bool = False  # whether its time is given to the second
    badge: str = ""  # in its corner
    flags: Sequence[str] = ()  # short warnings across its foot
    remarks: Sequence[str] = ()  # for its tooltip

    @property
    def details(self) -> list[str]:
        return [printable(self.crop.camera or self.crop.path.name), when(self.crop, self.seconds)]


class Loaded(NamedTuple):
    tile: Tile | None  # None if the case no longer holds the crop
    image: QImage


NOTHING = Loaded(None, QImage())


class CropModel(QStringListModel):
    """Holds crops' numbers alone, and reads what is painted in the background.

    Its base class counts rows without calling Python, which keeps a layout of 200,000 of them quick.
    """

    redrawn = Signal()  # unlike `dataChanged`, it does not lay the rows out again
    divider: int | None = None  # the row that is a line across the grid, and no crop
    divider_text = ""

    def __init__(self, state: CaseState, check_originals: bool) -> None:
        """With `check_originals`, each file is read and hashed. Without, it is as the case last found it."""
        super().__init__()
        self.case = state.case
        self.check_originals = check_originals
        self.tallest: int | None = None  # that an original is scaled to; None where thumbnails serve
        self.reader = state.worker()
        self.numbers: list[int] = []
        self.loaded: OrderedDict[int, Loaded] = OrderedDict()
        self.lacking: set[int] = set()
        self.unplugged: list[str] = []  # the sources that are offline
        self.fetch_timer = QTimer(self, singleShot=True, interval=0)
        self.fetch_timer.timeout.connect(self.fetch)
        state.erased.connect(self.forget)
        state.contents_changed.connect(self.note_unplugged)

    def note_unplugged(self, contents: Contents) -> None:
        unplugged = [source.path for source in contents.status.sources if not source.online]
        if unplugged != self.unplugged:
            self.unplugged = unplugged
            self.forget()

    def fit(self, tall: int) -> None:
        """Read pictures that suit tiles of that height."""
        tallest = 2 * tall if self.check_originals else LARGEST if tall > ENLARGED else None
        if tallest != self.tallest:
            self.tallest = tallest
            self.forget()

    def is_offline(self, crop: Crop) -> bool:
        return crop.state == "missing" or any(within(str(crop.path), source) for source in self.unplugged)

    def show(self, numbers: list[int]) -> None:
        """A list that only grew keeps its scroll position and its selection."""
        if numbers[: len(self.numbers)] != self.numbers:
            self.setStringList([])
        self.numbers = numbers
        for row in range(self.rowCount(), len(numbers), INSERTED):
            self.insertRows(row, min(INSERTED, len(numbers) - row))
        self.repaint()

    def forget(self) -> None:
        """Drop all that was read, and all that is being read."""
        self.reader.drop_replaceable()
        self.loaded.clear()
        self.repaint()

    def repaint(self) -> None:
        self.redrawn.emit()

    def fetch(self) -> None:
        wanted = self.lacking - self.loaded.keys()
        self.lacking = set()
        if wanted and not self.reader.busy:  # the repaint after this one asks again for what is still lacking
            self.reader.submit(lambda job: self.load(wanted, job), self.keep)

    def load(self, numbers: set[int], job: Job) -> dict[int, Loaded]:
        """This runs in the reader's thread."""
        found = dict.fromkeys(numbers, NOTHING)
        tallest = self.tallest
        jpegs = {} if tallest else self.case.thumbnails(numbers)
        for crop in self.case.crops(numbers):
            if tallest:
                job.step("Reading crops")
                read = read_crop(self.case, crop, tallest)
                tile = Tile(crop, seconds=self.check_originals, flags=read.flags, remarks=read.warnings)
                found[crop.id] = Loaded(tile, read.image)
            else:
                tile = Tile(crop, flags=["offline"] if self.is_offline(crop) else [])
                found[crop.id] = Loaded(tile, thumbnail_image(jpegs.get(crop.id, b"")))
        return found

    def keep(self, found: dict[int, Loaded]) -> None:
        self.loaded.update(found)
        while len(self.loaded) > KEPT:
            self.loaded.popitem(last=False)
        self.repaint()

    def at(self, row: int) -> Loaded:
        """What is at hand for a row. What is not is asked for."""
        number = self.numbers[row]
        if number not in self.loaded:
            self.lacking.add(number)
            self.fetch_timer.start()
        return self.loaded.get(number, NOTHING)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole and index.row() == self.divider:
            return self.divider_text
        tile = self.at(index.row()).tile if role in ROLES and index.isValid() else None
        if not tile:
            return None
        if role == Role.DisplayRole:  # a screen reader speaks this
            return "\n".join([tile.headline, tile.verdict or "", *tile.details, tile.badge, *tile.flags])
        remarks = [*tile.remarks, tile.verdict and f"Marked {tile.verdict}", tile.note and f"Your note: {tile.note}"]
        return crop_tooltip(tile.crop, *filter(None, remarks)) if role == Role.ToolTipRole else tile.crop
