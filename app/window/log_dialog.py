"""The audit log in plain sentences, from which a search can be replayed."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLineEdit, QPlainTextEdit, QWidget

from app.log_wording import Line, log_lines
from app.window.case_state import CaseState
from app.window.dialogs import Sheet
from app.window.forms import lend, while_open
from app.window.icons import icon
from app.window.jobs import Worker
from app.window.tables import Table
from app.window.widgets import Choice, Notice, button, fill, label
from faim_core.errors import FaimError
from faim_core.jobs import Job
from faim_core.text import counted, printable_paragraph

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
LONGEST_STORED = 20_000  # characters that are shown of an entry as it is stored

Cells = tuple[str, str, str, str]


def cells_of(line: Line) -> Cells:
    entry = line.entry
    return str(entry.id), str(entry.time)[:19].replace("T", " "), str(entry.operator), line.sentence


def as_stored(line: Line) -> str:
    try:
        text = json.dumps(line.entry.as_written(), ensure_ascii=False)
    except FaimError as damage:
        return str(damage)
    return text if len(text) <= LONGEST_STORED else f"{text[:LONGEST_STORED]}…"


class LogDialog(Sheet):
    """The newest entry is at the top."""

    def __init__(self, parent: QWidget, state: CaseState, reader: Worker, replayer: Worker) -> None:
        super().__init__(parent, "Audit log", 1100, 660)
        self.state = state
        self.reader = reader
        self.replayer = replayer
        self.everything: list[tuple[Line, Cells]] = []
        self.lines: list[Line] = []  # those that pass the filter
        self.topic = Choice("Show", TOPICS, self.filter)
        self.topic.setMinimumContentsLength(22)
        self.words = QLineEdit(placeholderText="Find a name, a file or any words", clearButtonEnabled=True)
        self.words.addAction(icon("mdi6.magnify", "quiet"), QLineEdit.ActionPosition.LeadingPosition)
        self.tally = label("Reading the log…", "quiet", wrap=False)
        self.table = Table("Entries", ("Entry", "When (UTC)", "Who", "What was done"), 3)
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
        def work(job: Job) -> list[tuple[Line, Cells]]:
            lines = log_lines(job.each("Reading the log", self.state.case.log()))
            return [(line, cells_of(line)) for line in lines][::-1]

        self.reader.submit(work, self.present)

    def present(self, everything: list[tuple[Line, Cells]]) -> None:
        self.everything = everything
        self.filter()

    def filter(self, _: object = None) -> None:
        selected = self.line and self.line.entry.id
        actions = self.topic.value
        words = self.words.text().casefold().strip()
        kept = [
            (line, cells)
            for line, cells in self.everything
            if (not actions or line.entry.action in actions) and words in " ".join(cells).casefold()
        ]
        self.lines = [line for line, _ in kept]
        row = next((row for row, line in enumerate(self.lines) if line.entry.id == selected), 0)
        self.table.present([cells for _, cells in kept], row)
        self.tally.setText(f"Entries: {len(kept):,} of {len(self.everything):,}")

    def show_entry(self) -> None:
        line = self.line
        text = (as_stored(line) if self.stored.isChecked() else line.sentence) if line else ""
        self.details.setPlainText(printable_paragraph(text))
        self.replay.setEnabled(bool(line and line.search) and not self.replayer.busy)

    def start_replay(self) -> None:
        if not (self.line and (search := self.line.search)):
            return
        self.agrees.hide()
        self.differs.hide()
        self.replay.setText(f"Replaying search {search}…")
        self.replayer.submit(lambda _: self.state.case.replay(search), self.show_replay, self.end_replay)
        self.show_entry()

    def end_replay(self) -> None:
        self.replay.setText("Replay this search")
        self.show_entry()
        self.state.poll()

    def show_replay(self, replayed: Replayed) -> None:
        self.end_replay()
        unlogged = "" if replayed.logged else "This case is read-only, so the replay is not logged."
        if replayed.same:
            self.agrees.say(f"Search {replayed.id} gives the same candidates, in the same order.", unlogged)
            return
        ranks = f"{counted(len(replayed.differences), 'rank')}, first at rank {replayed.differences[0].rank}"
        self.differs.say(f"Search {replayed.id} now differs at {ranks}.", *replayed.reasons, unlogged)

    def warn(self, problem: str) -> None:
        self.differs.say(problem)
