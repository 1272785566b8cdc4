"""The audit log in plain sentences, from which a search can be replayed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLineEdit, QPlainTextEdit, QWidget

from app.log_wording import Line
from app.window.case_state import CaseState
from app.window.dialogs import Sheet
from app.window.forms import lend, while_open
from app.window.icons import icon
from app.window.jobs import Worker
from app.window.log_reading import Cells, as_stored, read_log, replay_lines
from app.window.tables import Table, holds_all
from app.window.widgets import Choice, Notice, button, fill, label
from faim_core.jobs import Job
from faim_core.text import printable_paragraph

if TYPE_CHECKING:
    from faim_core.case.search.replay import Replayed

TOPICS = {
    (): "Everything",
    ("search", "page", "replay"): "Searches",
    ("verdict", "split", "undo", "redo"): "Verdicts",
    ("clock", "camera merge", "camera renaming"): "Cameras",
    ("export", "erasure"): "Reports, exports and erasures",
}
REPLAY = "Select a search. Replay runs it again, and says whether it gives the same candidates."


class LogDialog(Sheet):
    """The newest entry is at the top."""

    def __init__(self, parent: QWidget, state: CaseState, reader: Worker, replayer: Worker) -> None:
        super().__init__(parent, "Audit log", 1240, 660)
        self.state = state
        self.reader = reader
        self.replayer = replayer
        self.everything: list[tuple[Line, Cells]] = []
        self.lines: list[Line] = []  # those that pass the filter
        self.moves: list[str] = []  # of the candidates, in the last replay
        self.topic = Choice("Show", TOPICS, self.filter)
        self.topic.setMinimumContentsLength(22)
        self.words = QLineEdit(placeholderText="Find a name, a file or any words", clearButtonEnabled=True)
        self.words.addAction(icon("mdi6.magnify", "quiet"), QLineEdit.ActionPosition.LeadingPosition)
        self.tally = label("Reading the log…", "quiet", wrap=False)
        self.table = Table("Entries", ("Entry", "When (UTC)", "Who", "Sighting, as known now", "What was done"), 4)
        self.details = QPlainTextEdit(readOnly=True)
        self.details.setAccessibleName("The selected entry")
        self.details.setFixedHeight(5 * self.fontMetrics().height() + 12)
        self.agrees = Notice(role="success")
        self.differs = Notice()
        self.replay = button("Replay this search", self.start_replay, tip=REPLAY, icon="replay")
        self.stored = QCheckBox("Show the entry as it is stored")
        head = fill(QHBoxLayout(), self.topic, self.words, self.tally, grow=self.words)
        fill(self.body, head, self.table, self.details, self.agrees, self.differs, grow=self.table)
        fill(self.foot, self.replay, self.stored)
        self.words.textChanged.connect(self.filter)
        for change in (self.words.textChanged, self.topic.activated, self.table.clicked):
            change.connect(self.forget_replay)
        self.table.selected.connect(self.show_entry)
        self.stored.clicked.connect(self.show_entry)
        while_open(self, state.log_grew, self.read)
        state.erased.connect(self.reject)
        for worker in (reader, replayer):
            worker.failed.connect(self.warn)
            lend(worker, self)
        self.show_entry()
        self.read()

    @property
    def line(self) -> Line | None:
        return None if self.table.row is None else self.lines[self.table.row]

    def read(self) -> None:
        self.reader.submit(lambda job: read_log(self.state.case, job), self.present)

    def present(self, everything: list[tuple[Line, Cells]]) -> None:
        self.everything = everything
        self.filter()

    def filter(self, _: object = None) -> None:
        selected = self.line and self.line.entry.id
        actions = self.topic.value
        words = self.words.text().casefold().split()
        kept = [
            (line, cells)
            for line, cells in self.everything
            if (not actions or line.entry.action in actions) and holds_all(" ".join(cells), words)
        ]
        self.lines = [line for line, _ in kept]
        row = next((row for row, line in enumerate(self.lines) if line.entry.id == selected), 0)
        self.table.present([cells for _, cells in kept], row)
        self.tally.setText(f"Entries: {len(kept):,} of {len(self.everything):,}")

    def show_entry(self) -> None:
        line = self.line
        text = (as_stored(line) if self.stored.isChecked() else line.sentence) if line else "No entry is listed."
        text = "\n".join(self.moves) or text
        self.details.setPlainText(printable_paragraph(text))
        self.replay.setEnabled(bool(line and line.search) and not self.replayer.busy)

    def forget_replay(self) -> None:
        self.agrees.hide()
        self.differs.hide()
        self.moves = []
        self.show_entry()

    def start_replay(self) -> None:
        if not (self.line and (search := self.line.search)):
            return
        case = self.state.case

        def work(_: Job) -> tuple[Replayed, list[str]]:
            replayed = case.replay(search)
            subject = next(each.subject for each in case.searches() if each.id == search)
            marked = {key for verdict in case.timeline(subject) for key in verdict.crops}
            return replayed, list(replay_lines(replayed, marked))

        self.replay.setText(f"Replaying search {search}…")
        self.replayer.submit(work, self.show_replay, self.end_replay)
        self.forget_replay()

    def end_replay(self) -> None:
        self.replay.setText("Replay this search")
        self.show_entry()
        self.state.poll()

    def show_replay(self, outcome: tuple[Replayed, list[str]]) -> None:
        replayed, (summary, *self.moves) = outcome
        self.end_replay()
        unlogged = "" if replayed.logged else "This case is read-only, so the replay is not logged."
        if replayed.same:
            self.agrees.say(f"Search {replayed.id} gives the same candidates, in the same order.", unlogged)
        else:
            self.differs.say(summary, *replayed.reasons, unlogged)

    def warn(self, problem: str) -> None:
        self.differs.say(problem)
