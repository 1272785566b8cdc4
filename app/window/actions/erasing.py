"""Erasing a picture or a source: first what would go, and then exactly that."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLineEdit, QWidget

from app.window import dialogs
from app.window.actions.running import Actions
from app.window.dialogs import Form
from app.window.images import decoded, to_image
from app.window.pictures import Picture
from app.window.search_request import Shown
from app.wording import erasure_lines
from faim_core.case.search.query import Still
from faim_core.jobs import Job
from faim_core.text import counted

if TYPE_CHECKING:
    from faim_core.case.records.erasure import ErasureOutcome
    from faim_core.case.records.erasure_plan import ErasurePlan

Doomed = Shown | Path | tuple[str, ...]  # a picture, a source, or the keys of a sighting's frames
MOST_SHOWN = 8  # thumbnails
ERASE = (
    "This removes all that the case derived from these pictures: features, thumbnails, names, verdicts and places in "
    "saved results. The files themselves stay, and are never indexed again. It cannot be undone."
)


class Planned(NamedTuple):
    plan: ErasurePlan
    thumbnails: list[QImage]


class ErasureForm(Form):
    def __init__(self, parent: QWidget, planned: Planned, erase: Callable[[ErasurePlan, str], object]) -> None:
        self.plan = planned.plan
        self.erase = erase
        self.reason = QLineEdit(placeholderText="It stays in the log, so name nobody")
        self.lines = dialogs.TextBox("What will go", erasure_lines(self.plan))
        self.picture = Picture()
        self.picture.setFixedHeight(150)
        shown = len(planned.thumbnails)
        caption = f"{shown} of {len(self.plan.crops):,} crops" if len(self.plan.crops) > shown else "To be erased"
        self.picture.present(planned.thumbnails, [caption])
        super().__init__(parent, "Erase", ERASE, {"&Reason": self.reason}, "Erase for good", self.start)
        self.rows.insertRow(1, self.picture)
        self.rows.insertRow(2, self.lines)
        self.picture.setVisible(bool(shown))
        self.confirm.setDefault(False)  # Enter after the reason must not erase for good
        self.reason.setFocus()

    def start(self) -> None:
        reason = self.reason.text().strip()
        if reason:
            self.erase(self.plan, reason)
        else:
            self.refuse("Say why it is erased.")


class ErasureActions(Actions):
    def erase(self, doomed: Doomed) -> None:
        """Nothing is erased until the user has seen the plan."""
        self.run("Finding what would be erased", lambda job: self.plan(doomed, job), self.confirm, writes=False)

    def name_of(self, doomed: Doomed) -> str | Path | tuple[str, ...]:
        """A picture is never named by its path, which may have stood for another picture too."""
        if isinstance(doomed, Path | tuple):
            return doomed
        if isinstance(doomed, Still) and not self.case.crops([doomed.key]):
            return doomed.sha256  # the case keeps an outside still whole, so its box is not enough
        return doomed.key

    def plan(self, doomed: Doomed, job: Job) -> Planned:
        plan = self.case.plan_erasure(self.name_of(doomed), job)
        thumbnails = list(map(decoded, self.case.thumbnails(plan.crops[:MOST_SHOWN]).values()))
        if isinstance(doomed, Still) and not thumbnails:
            thumbnails.append(to_image(doomed.pixels))
        return Planned(plan, thumbnails)

    def confirm(self, planned: Planned) -> None:
        dialogs.present(ErasureForm(self.page, planned, self.carry_out))

    def carry_out(self, plan: ErasurePlan, reason: str) -> None:
        self.run("Erasing", lambda job: self.case.erase(plan, reason, job), self.report)

    def report(self, outcome: ErasureOutcome) -> None:
        self.say(f"Erased {counted(outcome.crops, 'crop')} and the names of {counted(outcome.files, 'file')}.")
        if outcome.unfinished:
            self.state.failed.emit(outcome.unfinished)
