"""How far a job is, with a button that cancels it."""

from __future__ import annotations

from time import monotonic
from typing import NamedTuple

from PySide6.QtWidgets import QProgressBar

from app.window.jobs import Worker
from app.window.widgets import button, label
from faim_core.jobs import Progress
from faim_core.text import counted

SHORTEST_SAMPLE = 0.5  # seconds; batches come in bursts, so a shorter time gives a wild rate


class Sample(NamedTuple):
    stage: str
    time: float
    done: int


class ProgressView:
    """Three widgets that follow a worker's current job. Their owner lays them out."""

    def __init__(self, worker: Worker, name: str) -> None:
        self.worker = worker
        self.first: Sample | None = None  # from which the rate is taken
        self.held = False  # whether the text stays as it is
        self.stage = label()
        self.bar = QProgressBar()
        self.bar.setAccessibleName(name)
        self.cancel = button("Cancel", self.stop)

    def reset(self, text: str) -> None:
        self.say(text)
        self.bar.setRange(0, 0)
        self.cancel.setEnabled(True)

    def say(self, text: str, held: bool = False) -> None:
        self.stage.setText(text)
        self.held = held
        self.first = None

    def stop(self) -> None:
        self.worker.cancel_current()
        self.cancel.setEnabled(False)
        self.say("Stopping…", held=True)

    def present(self, progress: Progress) -> None:
        self.bar.setRange(0, progress.total if progress.done else 0)
        self.bar.setValue(progress.done if progress.total else 0)
        if not self.held:
            self.stage.setText(self.wording(progress))

    def wording(self, progress: Progress) -> str:
        if not progress.done:
            self.first = None
            return f"{progress.stage}…"
        if not progress.total:
            return f"{progress.stage}: {progress.done:,}"
        if not self.first or self.first.stage != progress.stage:
            self.first = Sample(progress.stage, monotonic(), progress.done)
        text = f"{progress.stage}: {progress.done:,} of {progress.total:,}"
        seconds = monotonic() - self.first.time
        if seconds < SHORTEST_SAMPLE or progress.done <= self.first.done:
            return text
        rate = (progress.done - self.first.done) / seconds
        minutes = (progress.total - progress.done) / rate / 60
        left = counted(round(minutes), "minute") if minutes > 1 else "under a minute"
        return f"{text}, {rate:.0f} a second, {left} left"
