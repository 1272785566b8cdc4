"""The right half of the Candidates tab: the selected candidate beside the query, the verdict, and the chains."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QSplitter, QVBoxLayout, QWidget

from app.window.candidates.arranging import meaning_of
from app.window.candidates.comparison import Comparison
from app.window.candidates.page import CandidatesPage
from app.window.candidates.routes import Routes
from app.window.candidates.verdict_bar import VerdictBar
from app.window.picture_actions import PictureActions
from app.window.subjects.listing import Candidate
from app.window.viewer import LensControls
from app.window.widgets import Notice, Title, fill, label, tool, tooltip

HINT = "Select a candidate to see it beside the query, with the pictures that link the two."
NOT_ADDED = "That frame was not added, since it is excluded or is one of the subject's pictures already."
AT_END = "That was the last tile. Select one to look at it again."


class CandidatePanel(QWidget):
    def __init__(self, page: CandidatesPage, actions: PictureActions) -> None:
        super().__init__()
        self.page = page
        self.picture_actions = actions
        self.candidate: Candidate | None = None
        self.moved_from = ""  # where the last refinement moved the candidate from
        self.summary = Title("heading")
        self.comparison = Comparison(actions)
        self.controls = LensControls(self.comparison.lens)
        self.add = tool("image-plus", "Add this frame to the subject's pictures (Ctrl+Shift+A)", self.add_to_query)
        self.enlarge = tool("arrow-expand", "Enlarge the comparison (C)", self.toggle_routes)
        self.remarks = Notice()
        self.review = VerdictBar(page)
        self.routes = Routes(actions)
        self.hint = label(HINT, "quiet")
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        head = fill(QHBoxLayout(), self.summary, self.controls, self.add, self.enlarge, grow=self.summary, spacing=2)
        upper = QWidget()
        fill(
            QVBoxLayout(upper),
            head,
            self.review,  # above the pictures, whose height varies, so that its buttons never move
            self.comparison,
            self.remarks,
            grow=self.comparison,
            margin=0,
            spacing=4,
        )
        self.splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=8)
        self.splitter.addWidget(upper)
        self.splitter.addWidget(self.routes)
        self.splitter.setSizes([5100, 4900])
        fill(QVBoxLayout(self), self.hint, self.splitter, margin=6)
        self.setMinimumWidth(500)
        page.grid.chosen.connect(self.present)
        self.present()

    def toggle_routes(self) -> None:
        self.routes.setVisible(self.routes.isHidden())

    @property
    def may_add(self) -> bool:
        frame = self.comparison.frame
        return bool(frame and self.picture_actions.may_join_query(frame))

    def add_to_query(self) -> None:
        if self.may_add:
            self.picture_actions.subject.refine(add=self.comparison.frame)
        else:
            self.picture_actions.state.said.emit(NOT_ADDED)

    def present(self) -> None:
        before = self.candidate
        now = self.page.current
        self.candidate = now
        self.hint.setText(AT_END if self.review.just_marked and not self.page.listing.loader.busy else HINT)
        self.hint.setVisible(not now)
        self.splitter.setVisible(bool(now))
        self.comparison.present(now)
        self.routes.present(now)
        self.add.setEnabled(self.may_add)
        if not now:
            self.remarks.say()
            return
        result = now.result
        if not now.is_same(before):
            has_moved = before and before.search.id != now.search.id and before.key in now.frames
            has_moved = has_moved and before and before.result.rank != result.rank
            self.moved_from = f" (was #{before.result.rank})" if before and has_moved else ""
        is_listed = self.page.subject.search and now.search.id == self.page.subject.search.id
        elsewhere = "" if is_listed else f" in search {now.search.id}"
        selected = len(self.page.grid.selected)
        several = f"{selected:,} selected. " if selected > 1 else ""
        self.summary.setText(f"{several}#{result.rank}{self.moved_from}{elsewhere}  {result.standing}")
        self.summary.setToolTip(tooltip(meaning_of(now), "This is not a probability that it is the subject."))
        self.remarks.say(*result.warnings, *self.page.review.verdicts_on(now.frames).remarks())
