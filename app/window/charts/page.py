"""What the Timeline and Coverage tabs put around their chart."""

from __future__ import annotations

import re
from datetime import datetime
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from app.window.case_state import CaseState
from app.window.charts.lanes import UNKNOWN_CAMERA, ZOOM, LaneChart
from app.window.widgets import Notice, button, fill, label, tool
from faim_core.case.records.moments import looks_unset
from faim_core.jobs import Job

MOST_NAMED = 3  # cameras in one warning


def camera_order(name: str | None) -> tuple[bool, list[tuple[int, str]]]:
    """A key that puts cam2 before cam10, and the unknown camera last."""
    parts = re.split(r"(\d+)", (name or "").casefold())
    return name is None, [(len(part) if place % 2 else 0, part) for place, part in enumerate(parts)]


def clock_warning(camera_times: dict[str | None, datetime]) -> str:
    """About cameras with a time that is far from the others, or that no working clock would show."""
    if not camera_times:
        return ""
    named = [f"{camera or UNKNOWN_CAMERA} ({time.year})" for camera, time in camera_times.items()]
    more = f" and {len(named) - MOST_NAMED:,} more" if len(named) > MOST_NAMED else ""
    unset = all(map(looks_unset, camera_times.values()))
    doubt = "look as if a clock was never set" if unset else "lie over a year from the others"
    return f"Times from {', '.join(named[:MOST_NAMED])}{more} {doubt}. See Cameras and clocks, in the Gallery menu."


class ChartPage(QWidget):
    """It reads the case in the background, and only while it is in view. Subclasses read, present and clear."""

    def __init__(self, state: CaseState, chart: LaneChart) -> None:
        super().__init__()
        self.case = state.case
        self.reader = state.worker()
        self.changed_meanwhile = False  # whether the case changed during the reading that is under way
        self.lanes = chart
        self.note = label(role="quiet")
        self.empty = label(role="quiet")
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.all_dates = button("Show all dates", lambda: chart.show_period(chart.bounds or chart.home))
        self.warning = Notice(self.all_dates)
        self.earlier = tool("chevron-left", "Earlier", lambda: chart.pan(-0.5))
        self.later = tool("chevron-right", "Later", lambda: chart.pan(0.5))
        self.zoom_out = tool("magnify-minus-outline", "Zoom out", lambda: chart.zoom(1 / ZOOM))
        self.zoom_in = tool("magnify-plus-outline", "Zoom in", lambda: chart.zoom(ZOOM))
        self.fit = button("Fit", lambda: chart.show_period(chart.home), tip="Back to the first view")
        self.tools = QWidget()
        fill(QHBoxLayout(self.tools), self.earlier, self.later, self.zoom_out, self.zoom_in, self.fit, margin=0)
        self.head = fill(QHBoxLayout(), self.tools)
        column = fill(QVBoxLayout(self), self.head, self.warning, chart, self.empty, self.note, grow=chart)
        column.setStretchFactor(self.empty, 1)
        self.show_empty("Reading…")
        chart.view_changed.connect(self.enable_tools)
        state.erased.connect(self.forget)

    def read(self, job: Job) -> Any:
        """This runs in the reader's thread."""
        raise NotImplementedError

    def present(self, found: Any) -> None:
        raise NotImplementedError

    def clear(self) -> None:
        raise NotImplementedError

    def enable_tools(self) -> None:
        view = self.lanes.view
        bounds = self.lanes.bounds or view
        self.tools.setVisible(bool(self.lanes.bounds))
        self.earlier.setEnabled(view.start > bounds.start + 1)
        self.later.setEnabled(view.end < bounds.end - 1)
        self.zoom_out.setEnabled(view.length < bounds.length - 1)
        self.zoom_in.setEnabled(view.length > self.lanes.shortest + 1)
        self.fit.setEnabled(view != self.lanes.home)
        self.all_dates.setVisible(self.lanes.home.length < bounds.length / 2 and view.length < bounds.length - 1)

    def show_empty(self, why: str) -> None:
        self.empty.setText(why)
        self.empty.show()
        for widget in (self.lanes, self.note, self.warning, self.tools):
            widget.hide()

    def show_chart(self, note: str, *warnings: str) -> None:
        self.empty.hide()
        self.lanes.show()
        self.note.setText(note)
        self.note.show()
        self.warning.say(*warnings)

    def refresh(self) -> None:
        """A reading that is under way is let finish, or indexing would keep replacing it."""
        self.changed_meanwhile = self.reader.busy
        if self.isVisible() and not self.reader.busy:
            self.reader.submit(self.read, self.finish_reading)

    def finish_reading(self, found: Any) -> None:
        self.present(found)
        if self.changed_meanwhile:
            self.refresh()

    def forget(self) -> None:
        self.reader.drop_replaceable()
        self.clear()
        self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
