"""The sightings that the timeline shows, read from a case's verdicts."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from PySide6.QtGui import QImage

from app.window.images import decoded
from app.window.widgets import crop_tooltip
from faim_core.case.case import Case
from faim_core.case.records.verdicts import Verdict
from faim_core.jobs import Job
from faim_core.text import counted


@dataclass(eq=False)
class Mark:
    """One sighting that some reviewer holds possible or unsure for one subject."""

    subject: str  # its label
    verdicts: list[Verdict]  # of every reviewer; the first is one of those
    image: QImage

    @property
    def first(self) -> Verdict:
        return self.verdicts[0]

    @property
    def time(self) -> datetime | None:
        return datetime.fromisoformat(self.first.crop.time) if self.first.crop.time else None

    @property
    def opinions(self) -> list[str]:
        return list(dict.fromkeys(verdict.verdict for verdict in self.verdicts))

    @property
    def title(self) -> str:
        return f"{self.subject}, {self.time or 'no time'}: {', '.join(self.opinions)}"

    @property
    def tip(self) -> str:
        said = [f"Marked {each.verdict} by {each.reviewer}. {each.note}".strip() for each in self.verdicts]
        subject = f"{self.subject}, {counted(len(self.first.crops), 'frame')}"
        return crop_tooltip(self.first.crop, subject, *said, *self.first.warnings)


class Marked(NamedTuple):
    subjects: dict[int, str]  # each one's label
    marks: list[Mark]


def read_marks(case: Case, job: Job) -> Marked:
    """Call this in a worker. Reviewers' verdicts on the same frames make one mark."""
    verdicts = sorted(case.verdicts(), key=lambda verdict: verdict.verdict == "excluded")
    subjects = {subject.id: subject.label for subject in case.subject_searches()}
    jpegs = case.thumbnails({verdict.crop.id for verdict in verdicts if verdict.verdict != "excluded"})
    marks = []
    by_frame: dict[tuple[int, str], Mark] = {}
    for verdict in job.each("Reading sightings", verdicts):
        frames = [(verdict.subject, key) for key in verdict.crops]
        shared = dict.fromkeys(by_frame[frame] for frame in frames if frame in by_frame)
        for mark in shared:
            mark.verdicts.append(verdict)
        if not shared and verdict.verdict != "excluded":
            jpeg = jpegs.get(verdict.crop.id)
            marks.append(Mark(subjects[verdict.subject], [verdict], decoded(jpeg) if jpeg else QImage()))
            by_frame |= dict.fromkeys(frames, marks[-1])
    return Marked(subjects, marks)
