"""The left half of the Candidates tab: the tiles, and the controls that choose and order them."""

from __future__ import annotations

from collections.abc import Collection

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from app.window.candidates.arranging import BY_RANK, BY_TIME, SHOWINGS, is_shown, tile_of, with_strangers_line
from app.window.candidates.grid import CandidateGrid
from app.window.candidates.notices import SearchNotices
from app.window.crop_model import Tile
from app.window.filters import FilterBar
from app.window.search_request import PAGE
from app.window.subjects.listing import Candidate, Listing
from app.window.subjects.review import Review
from app.window.tiles import CAPTIONED
from app.window.widgets import Choice, Title, button, fill, label, symbol, tool
from faim_core.case.records.moments import in_time_order
from faim_core.case.records.settings import Filter
from faim_core.case.records.verdicts import VERDICTS


class CandidatesPage(QWidget):
    rearranged = Signal()  # by the user

    def __init__(self, header: QWidget, listing: Listing, review: Review) -> None:
        super().__init__()
        self.listing = listing
        self.review = review
        self.subject = listing.subject
        self.pinned: set[str] = set()  # crops whose tiles stay, though their verdicts would hide them
        self.sought: Collection[str] | None = None  # crops to select once they are listed; none of them means the first
        self.unlisted: set[str] = set()  # the candidates that are shown for their verdicts alone
        self.places: dict[int, list[str]] = {}  # the crop that was selected last, by subject
        self.search_shown: int | None = None
        self.grid = CandidateGrid(self.subject.state, self.describe)
        self.notices = SearchNotices(self.subject)
        self.showing = Choice("Which candidates to show", SHOWINGS, self.show_only)
        self.order = Choice("Order", BY_RANK, lambda _: self.rearrange())
        self.filters = FilterBar(self.subject.state, self.showing, self.order)
        self.progress = label(role="strong", wrap=False)
        self.more = button(f"List {PAGE} more", listing.load_more, "small")
        self.outcome = Title("quiet")
        self.undo = tool("undo", "Undo (Ctrl+Z)", review.undo)
        self.redo = tool("redo", "Redo (Ctrl+Y)", review.redo)
        self.slider = self.grid.size_slider("candidate_tiles", CAPTIONED)
        self.foot = QWidget()
        tools = (self.undo, self.redo, symbol("view-grid-outline"), self.slider)
        fill(QHBoxLayout(self.foot), self.progress, self.more, self.outcome, *tools, grow=self.outcome, margin=6)
        parts = (header, self.notices, self.filters, self.grid, self.foot)
        fill(QVBoxLayout(self), *parts, grow=self.grid, margin=0, spacing=0)
        self.connect_parts()
        self.arrange()

    def connect_parts(self) -> None:
        self.filters.changed.connect(self.limit)
        self.filters.done.connect(self.grid.setFocus)
        self.listing.changed.connect(self.arrange)
        self.review.changed.connect(self.arrange)
        self.review.revisited.connect(self.revisit)
        self.review.reported.connect(self.outcome.setText)
        self.subject.started.connect(self.outcome.clear)
        self.grid.chosen.connect(self.note_place)
        self.grid.moved.connect(self.stop_seeking)
        self.grid.verticalScrollBar().valueChanged.connect(self.load_if_near_end)
        self.subject.state.contents_changed.connect(self.show_limits)

    @property
    def current(self) -> Candidate | None:
        return self.grid.current

    def describe(self, candidate: Candidate) -> Tile:
        verdicts = self.review.verdicts_on(candidate.frames)
        return tile_of(candidate, verdicts, self.review.note_on(candidate.frames), candidate.key not in self.unlisted)

    def limit(self, only: Filter) -> None:
        self.seek_current()
        self.listing.limit(only)
        self.rearranged.emit()

    def show_only(self, showing: str) -> None:
        self.showing.select(showing)
        self.listing.include_marked(showing in VERDICTS)
        self.rearrange()

    def toggle_reviewed(self) -> None:
        self.show_only("all" if self.showing.value == "unreviewed" else "unreviewed")

    def rearrange(self) -> None:
        self.pinned = set()
        self.seek_current()
        self.arrange()
        self.grid.setFocus()
        self.rearranged.emit()

    def seek_current(self) -> None:
        self.sought = [self.current.key] if self.current else []

    def stop_seeking(self) -> None:
        self.sought = None

    def revisit(self, keys: Collection[str]) -> None:
        """Select those sightings, whatever their verdicts."""
        self.pinned = set(keys)
        self.arrange()
        if self.grid.rows_with(keys):
            self.grid.select(keys)

    def reveal(self, key: str, verdict: str) -> None:
        """Select a marked sighting of the open subject, even if the open search does not list it."""
        self.listing.limit(Filter())
        is_listed = any(key in candidate.frames for candidate in self.listing.candidates)
        self.show_only("all" if is_listed else verdict)
        self.sought = [key]
        self.arrange()

    def arrange(self) -> None:
        self.follow_search()
        listed = self.listing.candidates
        elsewhere = self.listing.marked_elsewhere if self.showing.value in VERDICTS else []
        verdicts = {each.key: self.review.verdicts_on(each.frames) for each in listed + elsewhere}
        self.order.offer(BY_RANK | BY_TIME if any(each.crop.time for each in listed + elsewhere) else BY_RANK)
        shown = [
            each
            for each in listed + elsewhere
            if is_shown(verdicts[each.key], self.showing.value) or not self.pinned.isdisjoint(each.frames)
        ]
        self.unlisted = {each.key for each in elsewhere}
        rows: list[Candidate | None] = [*shown]
        if self.order.value == "time":
            rows = [*in_time_order(shown, lambda candidate: candidate.crop.time)]
        elif not self.unlisted:
            rows = with_strangers_line(shown)
        self.grid.placeholder = self.placeholder(bool(listed))
        self.grid.arrange(rows)
        self.select_sought()
        self.show_controls(sum(verdicts[each.key].is_reviewed for each in listed), len(listed))
        self.load_if_near_end()

    def follow_search(self) -> None:
        """After a refinement the selected sighting stays selected, so that the effect on it can be seen."""
        search = self.listing.search
        number = search.id if search else None
        if number != self.search_shown:
            self.search_shown = number
            self.pinned = set()
            self.seek_current()
            self.sought = self.sought or self.last_place()
        if not search and self.showing.value in VERDICTS:
            self.showing.select("all")
            self.listing.include_marked(False)

    def last_place(self) -> list[str]:
        """Where the user left the open subject: at the tile that was selected, or else at their last verdict."""
        reading = self.subject.reading
        if not reading:
            return []
        own = [verdict.crop.key for verdict in reading.verdicts if verdict.is_by(self.review.reviewer)]
        return self.places.get(reading.search.subject) or own[-1:]

    def note_place(self) -> None:
        if self.current:
            self.places[self.current.search.subject] = [self.current.key]

    def select_sought(self) -> None:
        is_loading = self.listing.loader.busy or self.listing.reader.busy
        if self.sought is None or not (self.grid.rows_with(self.sought) or (self.grid.rows and not is_loading)):
            return
        if not self.grid.select(self.sought):
            self.grid.select([self.grid.candidates[0].key])
        self.sought = None

    def placeholder(self, any_listed: bool) -> str:
        search = self.subject.search
        if self.subject.searching or self.listing.loader.busy:
            return (
                "Searching… This takes longer while crops are indexed." if self.subject.state.indexing else "Searching…"
            )
        if not search:
            return ""
        if not any_listed:
            return "No crop fits. Widen the limits above." if all(search.images) else ""
        is_done = self.showing.value == "unreviewed"
        return "You have reviewed them all." if is_done else f"No candidate is marked {self.showing.value}."

    def show_limits(self) -> None:
        if self.filters.only != self.listing.only:
            self.filters.present(self.listing.only)

    def show_controls(self, reviewed: int, listed: int) -> None:
        for part in (self.filters, self.foot):
            part.setVisible(bool(self.subject.search))
        self.show_limits()
        self.progress.setText("Searching…" if self.subject.searching else f"{reviewed:,} of {listed:,} reviewed")
        self.more.setVisible(not self.listing.is_complete)
        self.more.setDisabled(self.listing.loader.busy)
        self.undo.setEnabled(self.review.can_undo)
        self.redo.setEnabled(self.review.can_redo)

    def load_if_near_end(self) -> None:
        """Only where more would be added at the end. Elsewhere they would shift the tiles under the user's hand."""
        bar = self.grid.verticalScrollBar()
        is_at_end = bar.maximum() - bar.value() < bar.pageStep() // 2
        if is_at_end and self.isVisible() and self.order.value == "rank" and self.showing.value not in VERDICTS:
            self.listing.load_more()
