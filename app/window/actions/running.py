"""The bar that runs case actions in turn, and shows how far the current one is."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from app.window.case_state import CaseState
from app.window.jobs import Work
from app.window.progress import ProgressView
from app.window.widgets import fill
from faim_core.jobs import Job, Progress

Outcome = TypeVar("Outcome")


class ActionBar(QFrame):
    def __init__(self, state: CaseState) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.state = state
        self.worker = state.worker()
        self.progress = ProgressView(self.worker, "Progress")
        self.progress.bar.setFixedWidth(220)
        parts = (self.progress.stage, self.progress.bar, self.progress.cancel)
        fill(QHBoxLayout(self), *parts, grow=self.progress.stage, margin=6)
        self.hide()
        self.worker.progressed.connect(self.show_progress)
        self.worker.cancelled.connect(lambda: state.said.emit("It was cancelled."))

    def show_progress(self, progress: Progress) -> None:
        self.progress.present(progress)

    def run(self, doing: str, work: Work[Outcome], then: Callable[[Outcome], object], writes: bool = True) -> None:
        """Work that `writes` is finished even if the window closes, and the case is read again after it."""

        def announced(job: Job) -> Outcome:
            job.report(doing)
            return work(job)

        def end() -> None:
            self.progress.reset("")
            self.setVisible(self.worker.busy)
            if writes:
                self.state.catch_up()

        def finish(outcome: Outcome) -> None:
            end()
            then(outcome)

        if not self.worker.busy:
            self.progress.reset(f"{doing}…")
        self.state.said.emit("")
        self.show()
        self.worker.enqueue(announced, finish, end, essential=writes)


class Actions:
    """What all case actions need. `page` is the parent of their dialogs."""

    def __init__(self, page: QWidget, bar: ActionBar) -> None:
        self.page = page
        self.state = bar.state
        self.case = bar.state.case
        self.run = bar.run
        self.say = bar.state.said.emit
