"""What the timeline shows: marked sightings, and the subjects' own pictures that came from the gallery."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from PySide6.QtGui import QImage

from app.window.images import decoded
from app.window.widgets import crop_tooltip
from faim_core.case.case import Case
from faim_core.case.records.crops import Crop
from faim_core.case.records.verdicts import Subject, Verdict
from faim_core.jobs import Job
from faim_core.text import counted

REFERENCE = "reference picture"


@dataclass(eq=False)
class Mark:
    """A sighting that some reviewer holds possible or unsure for one subject. With no verdicts, a reference picture."""

    subject: int
    label: str  # of the subject
    crop: Crop
    verdicts: list[Verdict] = field(default_factory=list)  # of every reviewer; the first is possible or unsure
    image: QImage = field(default_factory=QImage)

    @property
    def time(self) -> datetime | None:
        return datetime.fromisoformat(self.crop.time) if self.crop.time else None

    @property
    def opinions(self) -> list[str]:
        return list(dict.fromkeys(verdict.verdict for verdict in self.verdicts))

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.verdicts[0].warnings if self.verdicts else ()

    @property
    def title(self) -> str:
        return f"{self.label}, {self.time or 'no time'}: {', '.join(self.opinions) or REFERENCE}"

    @property
    def tip(self) -> str:
        said = [f"Marked {each.verdict} by {each.reviewer}. {each.note}".strip() for each in self.verdicts]
        what = counted(len(self.verdicts[0].crops), "frame") if self.verdicts else f"a {REFERENCE}, with no verdict"
        return crop_tooltip(self.crop, f"{self.label}, {what}", *said, *self.warnings)


class Marked(NamedTuple):
    subjects: dict[int, str]  # each one's label
    marks: list[Mark]


def marks_of(case: Case, subject: Subject) -> list[Mark]:
    """Reviewers' verdicts on the same frames make one mark."""
    marks = []
    by_frame: dict[str, Mark] = {}
    for verdict in sorted(subject.verdicts, key=lambda verdict: verdict.verdict == "excluded"):
        shared = dict.fromkeys(by_frame[key] for key in verdict.crops if key in by_frame)
        for mark in shared:
            mark.verdicts.append(verdict)
        if not shared and verdict.verdict != "excluded":
            marks.append(Mark(subject.id, subject.label, verdict.crop, [verdict]))
            by_frame |= dict.fromkeys(verdict.crops, marks[-1])
    judged = {key for verdict in subject.verdicts for key in verdict.crops}
    references = case.crops(picture.key for picture in subject.pictures if picture.key not in judged)
    return marks + [Mark(subject.id, subject.label, crop) for crop in references]


def read_marks(case: Case, job: Job) -> Marked:
    """Call this in a worker."""
    subjects = case.subjects()
    marks = [mark for subject in subjects for mark in marks_of(case, subject)]
    jpegs = case.thumbnails({mark.crop.id for mark in marks})
    for mark in job.each("Reading sightings", marks):
        if jpeg := jpegs.get(mark.crop.id):
            mark.image = decoded(jpeg)
    return Marked({subject.id: subject.label for subject in subjects}, marks)
