"""Asking what to put in a report, or which originals to export."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from datetime import date
from itertools import count
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_documents_path
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from app.sample import is_sample
from app.window.dialogs import Form, PathField
from app.window.start import folder_name
from app.window.theme import remembered
from app.window.widgets import Choice, label, tooltip
from faim_core.case.case import Case

REPORT = (
    "A report has a summary, the timeline and each possible or unsure sighting, with an appendix for an expert. "
    "People whom every reviewer excluded are counted, and never pictured."
)
ORIGINALS = (
    "Copies the original files of the possible and unsure sightings into a new folder, with a list of their hashes. "
    "The originals stay as they are."
)
LINKS = "A link is a picture between the subject and a candidate. Those that nobody has marked are masked by default."
FORMATS = {".pdf": "PDF, to print or serve", ".html": "Web page (HTML)", ".csv": "Spreadsheet (CSV) of every verdict"}
LONGEST_PART = 40  # characters of a name that go into a file's


class Subjects(NamedTuple):
    labels: dict[int | None, str]  # None stands for all of them
    marked: Counter[int | None]  # how many possible or unsure sightings each has


class ReportOrder(NamedTuple):
    out: Path
    subject: int | None
    analyst: str
    show_links: bool
    then_open: bool


def read_subjects(case: Case) -> Subjects:
    """Call this in a worker."""
    sightings = {(verdict.subject, verdict.crop.key) for verdict in case.timeline()}
    marked: Counter[int | None] = Counter(subject for subject, _ in sightings)
    marked[None] = marked.total()
    return Subjects({subject.id: subject.label for subject in case.subject_searches()} | {None: "All subjects"}, marked)


def usual_place(case: Case) -> Path:
    """Beside the case, unless that is the sample, which lies where no user would look."""
    if not is_sample(case):
        return case.folder.parent
    return user_documents_path() if user_documents_path().is_dir() else Path.home()


def unused_path(case: Case, what: str, ending: str) -> Path:
    """Never the name of an earlier report or export."""
    stem = folder_name(f"{case.folder.name[:LONGEST_PART]} - {what} - {date.today()}")
    names = (f"{stem} ({number}){ending}" if number > 1 else f"{stem}{ending}" for number in count(1))
    return next(path for name in names if not (path := usual_place(case) / name).exists())


class SubjectForm(Form):
    """Its subclasses make `place` and call `start_with` before the form is built."""

    place: PathField

    def start_with(self, case: Case, subjects: Subjects, subject: int | None) -> None:
        self.case = case
        self.subjects = subjects
        self.suggested = ""
        self.subject = Choice("Subject", subjects.labels, lambda _: self.follow_choices())
        self.subject.select(subject if subject in subjects.labels else None)
        self.marked = label(role="quiet", wrap=False)
        self.then_open = QCheckBox("Open it when it is written")
        self.then_open.setChecked(bool(remembered().value("open_exports", True, bool)))
        self.then_open.clicked.connect(lambda ticked: remembered().setValue("open_exports", ticked))

    def suggestion(self, subject: str) -> Path:
        raise NotImplementedError

    def follow_choices(self) -> None:
        """The suggested name follows them until the user gives one."""
        marked = self.subjects.marked[self.subject.value]
        self.marked.setText(
            f"Marked possible or unsure: {marked:,}." if marked else "Nothing is marked possible or unsure."
        )
        if self.place.edit.text() == self.suggested:
            self.suggested = str(self.suggestion(self.subjects.labels[self.subject.value][:LONGEST_PART]))
            self.place.edit.setText(self.suggested)

    def destination(self) -> Path | None:
        """A bare name goes to the usual place, and not wherever the program was started."""
        return usual_place(self.case) / path if (path := self.place.path) else None


class ReportForm(SubjectForm):
    def __init__(
        self,
        parent: QWidget,
        case: Case,
        subjects: Subjects,
        subject: int | None,
        then: Callable[[ReportOrder], object],
    ) -> None:
        self.start_with(case, subjects, subject)
        self.then = then
        self.analyst = QLineEdit(str(remembered().value("analyst", "")) or case.reviewer)
        self.format = Choice("Format", FORMATS, self.change_ending)
        self.place = PathField("Report", "Reports (*.pdf *.html *.csv)", new=True)
        self.links = QCheckBox("Show unmarked links, who may be bystanders")
        self.links.setToolTip(tooltip(LINKS))
        fields = {"&Subject": self.subject, "&Analyst": self.analyst, "For&mat": self.format, "&File": self.place}
        super().__init__(parent, "Report", REPORT, fields, "Write the report", self.order, "file-document-outline")
        self.rows.insertRow(2, "", self.marked)
        self.rows.insertRow(6, "", self.links)
        self.rows.insertRow(7, "", self.then_open)
        self.setMinimumWidth(700)
        self.place.edit.textChanged.connect(self.follow_ending)
        self.follow_choices()

    def suggestion(self, subject: str) -> Path:
        return unused_path(self.case, subject, self.format.value)

    def follow_ending(self, text: str) -> None:
        if (ending := Path(text).suffix.lower()) in FORMATS:
            self.format.select(ending)

    def change_ending(self, ending: str) -> None:
        self.follow_choices()
        if (path := self.place.path) and path.suffix.lower() in FORMATS:
            self.place.set_path(path.with_suffix(ending))

    def order(self) -> None:
        out = self.destination()
        if not out:
            self.refuse("Name the report's file.")
            return
        if out.suffix.lower() not in FORMATS:
            out = Path(f"{out}{self.format.value}")
        analyst = self.analyst.text().strip()
        remembered().setValue("analyst", analyst)
        self.then(ReportOrder(out, self.subject.value, analyst, self.links.isChecked(), self.then_open.isChecked()))


class OriginalsForm(SubjectForm):
    def __init__(
        self,
        parent: QWidget,
        case: Case,
        subjects: Subjects,
        subject: int | None,
        then: Callable[[Path, int | None, bool], object],
    ) -> None:
        self.start_with(case, subjects, subject)
        self.then = then
        self.place = PathField("Where to make the folder", None)
        self.place.browsed.connect(lambda place: self.place.set_path(place / Path(self.suggested).name))
        fields = {"&Subject": self.subject, "New &folder": self.place}
        super().__init__(parent, "Export originals", ORIGINALS, fields, "Export", self.order, "export-variant")
        self.rows.insertRow(2, "", self.marked)
        self.rows.insertRow(4, "", self.then_open)
        self.setMinimumWidth(700)
        self.follow_choices()

    def suggestion(self, subject: str) -> Path:
        return unused_path(self.case, f"{subject} - originals", "")

    def order(self) -> None:
        folder = self.destination()
        if not self.subjects.marked[self.subject.value]:
            self.refuse("There is nothing to export. Mark some candidates as possible or unsure first.")
        elif not folder:
            self.refuse("Name a new folder.")
        else:
            self.then(folder, self.subject.value, self.then_open.isChecked())
