"""The user's verdicts, notes and splits for the open subject, and undoing them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Signal

from app.window.subjects.listing import Candidate
from app.window.subjects.opinions import SightingVerdicts, Unconfirmed, verdicts_on
from app.window.subjects.state import Reading, Step, Steps, SubjectState, read
from faim_core.case.records.undoing import StepName, Undone
from faim_core.case.records.verdicts import Verdict, note_on
from faim_core.jobs import Job
from faim_core.text import counted


class Review(QObject):
    changed = Signal()
    reported = Signal(str)  # a few words on what the last step did, where the tiles may not show it
    revisited = Signal(object)  # the keys of crops whose step has been undone or redone

    def __init__(self, subject: SubjectState) -> None:
        super().__init__(subject)
        self.subject = subject
        self.case = subject.case
        self.reviewer = self.case.reviewer
        self.by_crop: dict[str, list[Verdict]] = {}
        self.unconfirmed: list[Unconfirmed] = []
        self.pending: dict[str, Unconfirmed] = {}  # the latest of them on each of this subject's crops
        self.notes: dict[str, str] = {}
        self.known: dict[tuple[str, ...], SightingVerdicts] = {}  # worked out since the last change
        self.being_read: set[Unconfirmed] = set()  # the unconfirmed that the next reading will have
        subject.rereading.connect(self.note_settled)
        subject.updated.connect(self.confirm)
        subject.started.connect(self.take_reading)
        subject.ended.connect(self.take_reading)

    @property
    def steps(self) -> Steps:
        return self.subject.steps[self.subject.id] if self.subject.id else Steps()

    @property
    def can_undo(self) -> bool:
        """A step that is still being logged counts."""
        return bool(self.steps.taken or self.pending or self.subject.wanted)

    @property
    def can_redo(self) -> bool:
        return bool(self.steps.undone)

    def note_settled(self) -> None:
        self.being_read = {each for each in self.unconfirmed if each.settled}

    def confirm(self) -> None:
        self.unconfirmed = [each for each in self.unconfirmed if each not in self.being_read]
        self.take_reading()

    def take_reading(self) -> None:
        """Verdicts are looked up by crop, since every listed candidate asks after each change."""
        reading = self.subject.reading
        self.by_crop = defaultdict(list)
        for verdict in reading.verdicts if reading else ():
            for key in verdict.crops:
                self.by_crop[key].append(verdict)
        subject = self.subject.id
        self.pending = {key: each for each in self.unconfirmed if each.subject == subject for key in each.crops}
        self.notes = (reading.notes if reading else {}) | {key: each.note for key, each in self.pending.items()}
        self.known = {}
        self.changed.emit()

    def verdicts_on(self, crops: tuple[str, ...]) -> SightingVerdicts:
        if crops not in self.known:
            logged = {verdict.entry: verdict for key in crops for verdict in self.by_crop.get(key, ())}
            oldest_first = [logged[entry] for entry in sorted(logged)]
            self.known[crops] = verdicts_on(crops, oldest_first, self.pending, self.reviewer)
        return self.known[crops]

    def note_on(self, crops: Sequence[str]) -> str:
        return note_on(self.notes, crops)

    def agreed_on(self, key: str) -> str | None:
        """The verdict on a crop, if it has one and no reviewer differs."""
        given = {opinion.verdict for opinion in self.verdicts_on((key,)).opinions}
        return given.pop() if len(given) == 1 else None

    def mark(self, candidates: Sequence[Candidate], verdict: str | None) -> list[Candidate]:
        """As one step, and keeping their notes. Return those that it was for.

        Where some have a verdict and others have none, it is for the others, as in excluding "all the rest".
        """
        unmarked = [each for each in candidates if not self.verdicts_on(each.frames).own]
        meant = unmarked if verdict and unmarked else list(candidates)
        if changing := [each for each in meant if not self.verdicts_on(each.frames).is_all(verdict)]:
            self.write(changing, verdict)
        spared = len(candidates) - len(meant)
        self.reported.emit(f"Kept {counted(spared, 'earlier verdict')}" if spared else "")
        return meant

    def write(self, candidates: Sequence[Candidate], verdict: str | None, note: str | None = None) -> None:
        """The verdict shows at once. If it cannot be logged, the window says so and shows what is."""
        if not self.subject.state.may_write():
            return
        subject = candidates[0].search.subject
        steps = self.subject.steps[subject]
        pairs = [(each.result, each.search) for each in candidates]
        crops = tuple(each.key for each in candidates)
        what = f"{'the verdict' if note is None else 'the note'} on {counted(len(crops), 'sighting')}"
        given = [
            Unconfirmed(subject, each.frames, verdict, self.note_on(each.frames) if note is None else note)
            for each in candidates
        ]

        def settle(_: object = None) -> None:
            """The next look at the log reads it back, so that a run of keys does not wait for a reading each."""
            for each in given:
                each.settled = True

        def withdraw() -> None:
            settle()
            self.subject.reread()

        def log(_: Job) -> None:
            steps.take(Step(self.case.mark_several(pairs, verdict, note)[0], what, crops))

        self.unconfirmed += given
        self.subject.writer.enqueue(log, settle, withdraw)
        self.take_reading()

    def split_off(self, candidate: Candidate, frames: Sequence[str]) -> None:
        if not self.subject.state.may_write():
            return
        steps = self.steps
        self.subject.writer.enqueue(
            lambda _: steps.take(Step(self.case.split_off(frames, candidate.search), "the split", (candidate.key,))),
            lambda _: self.subject.state.log_grew.emit(),
        )

    def undo(self) -> None:
        """Take back the last step that was taken for this subject in this window."""
        self.retrace("Undid", self.case.undo, self.steps.taken, self.steps.undone)

    def redo(self) -> None:
        self.retrace("Redid", self.case.redo, self.steps.undone, self.steps.taken)

    def retrace(
        self, verb: str, act: Callable[[int | None, StepName], Undone], source: list[Step], target: list[Step]
    ) -> None:
        subject = self.subject.id

        def work(_: Job) -> Reading | Step | None:
            """Return the search to show, if the step was one."""
            if not source:
                return None
            done = act(subject, source[-1].name)
            target.append(source.pop())
            return read(self.case, self.case.open_search(done.search)) if done.action == "search" else target[-1]

        def show(outcome: Reading | Step | None) -> None:
            if subject == self.subject.id and not self.subject.searching:
                if isinstance(outcome, Reading):
                    self.subject.show(outcome)
                    self.reported.emit(f"{verb} the search")
                elif outcome:
                    self.revisited.emit(outcome.crops)
                    self.reported.emit(f"{verb} {outcome.what}")
            self.subject.state.log_grew.emit()

        self.subject.writer.enqueue(work, show)
