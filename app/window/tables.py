"""The Timeline and Coverage tabs. Each has a row for each camera."""

from __future__ import annotations

from datetime import date, datetime, timedelta

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem, QVBoxLayout, QWidget

from app.window.enquiry import Enquiry, Verdict
from app.window.pages import SIGNS
from app.window.session import Contents, Session
from app.window.theme import colours
from app.window.widgets import fill, label, to_pixmap, tooltip, when
from app.wording import printable
from faim_core.case.browsing import Filter
from faim_core.intake.decode import decode

UNKNOWN = "unknown"
GAP = "…"
LONG_GAP = 14  # days without any footage that are shown as one column


class CameraTable(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.note, self.table = label(role="quiet"), QTableWidget()
        self.table.setAccessibleName(name)
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.table.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        fill(QVBoxLayout(self), self.note, self.table, grow=self.table)

    def lay_out(self, cameras: list[str | None], columns: list[str]) -> None:
        self.table.clear()
        self.table.setRowCount(len(cameras))
        self.table.setColumnCount(len(columns))
        self.table.setVerticalHeaderLabels([printable(camera or UNKNOWN) for camera in cameras])
        self.table.setHorizontalHeaderLabels(columns)


class Timeline(CameraTable):
    def __init__(self, session: Session, enquiry: Enquiry) -> None:
        super().__init__("Timeline")
        self.case, self.enquiry, self.reader = session.case, enquiry, session.worker()
        self.table.setIconSize(QSize(44, 96))
        self.table.verticalHeader().setDefaultSectionSize(102)
        self.table.horizontalHeader().setDefaultSectionSize(130)
        enquiry.verdicts_changed.connect(self.read)
        self.draw([], {})

    def read(self) -> None:
        def order(judged: Verdict) -> tuple[bool, float]:
            time = judged.crop.time  # one without a zone is taken to be in this computer's
            return not time, (datetime.fromisoformat(time).astimezone().timestamp() if time else 0)

        kept = sorted((each for each in self.enquiry.verdicts.values() if each.verdict != "excluded"), key=order)
        self.reader.submit(
            lambda: self.case.thumbnails(each.crop.id for each in kept), lambda jpegs: self.draw(kept, jpegs)
        )

    def draw(self, kept: list[Verdict], jpegs: dict[int, bytes]) -> None:
        empty = "Mark candidates as possible or unsure, and they appear here in time order."
        self.note.setText("The possible and unsure candidates of this search, in time order." if kept else empty)
        cameras = list(dict.fromkeys(each.crop.camera for each in kept))
        self.lay_out(cameras, [when(each.crop).replace(" ", "\n") or UNKNOWN for each in kept])
        for column, each in enumerate(kept):
            item = QTableWidgetItem(SIGNS[each.verdict])
            item.setIcon(QIcon(to_pixmap(decode(jpegs[each.crop.id]) if each.crop.id in jpegs else None)))
            item.setToolTip(tooltip(each.crop.path, each.note))
            self.table.setItem(cameras.index(each.crop.camera), column, item)


def day_columns(days: list[str]) -> list[str]:
    """Every day from the first to the last. A long gap is one column."""
    columns = days[:1]
    for before, after in zip(map(date.fromisoformat, days), map(date.fromisoformat, days[1:])):
        steps = (after - before).days
        columns += [GAP, str(after)] if steps > LONG_GAP else [str(before + timedelta(n + 1)) for n in range(steps)]
    return columns


def day_heading(day: str | None) -> str:
    return date.fromisoformat(day).strftime("%d %b\n%Y") if day and day != GAP else day or UNKNOWN


class Coverage(CameraTable):
    chosen = Signal(object)  # a Filter

    def __init__(self, session: Session) -> None:
        super().__init__("Coverage")
        self.counts: dict[tuple[str | None, str | None], int] = {}
        self.table.horizontalHeader().setDefaultSectionSize(62)
        self.table.itemClicked.connect(self.choose)
        session.contents_changed.connect(self.show_contents)

    def choose(self, item: QTableWidgetItem) -> None:
        if only := item.data(Qt.ItemDataRole.UserRole):
            self.chosen.emit(only)

    def show_contents(self, contents: Contents) -> None:
        self.counts = contents.coverage
        if self.isVisible():
            self.draw()

    def showEvent(self, event: object) -> None:
        self.draw()

    def draw(self) -> None:
        note = 'Crops by camera and day. Where there are "none", a search says nothing. Click a count to see its crops.'
        self.note.setText(note if self.counts else "Add a folder, and its crops are counted here by camera and day.")
        cameras = sorted({camera for camera, _ in self.counts}, key=lambda name: (not name, len(name or ""), name))
        days: list[str | None] = [*day_columns(sorted({day for _, day in self.counts if day}))]
        days += {day for _, day in self.counts if not day}
        self.lay_out(cameras, [day_heading(day) for day in days])
        most = max(self.counts.values(), default=1)
        for row, camera in enumerate(cameras):
            for column, day in enumerate(days):
                item, shade = (
                    QTableWidgetItem(f"{count:,}" if (count := self.counts.get((camera, day))) else "none"),
                    QColor(colours["accent"]),
                )
                shade.setAlpha(25 + 85 * (count or 0) // most)
                item.setBackground(shade if count else colours["notice"])
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                if count and camera and day:
                    item.setData(Qt.ItemDataRole.UserRole, Filter(None, camera, f"{day} 00:00:00", f"{day} 23:59:59"))
                self.table.setItem(row, column, item)
