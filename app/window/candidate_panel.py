"""The right half of the Results tab: why this candidate, which crops it has, and the verdict on it."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QListView, QVBoxLayout, QWidget

from app.window.grid import Grid
from app.window.images import CropImage, read_crop
from app.window.picture_actions import PictureActions
from app.window.review import Candidate, ReviewBar
from app.window.route_row import RouteRow
from app.window.widgets import Notice, fill, label
from faim_core.case.records.results import Result
from faim_core.jobs import Job
from faim_core.matching.hits import HOPS
from faim_core.text import counted

HINT = "After a search, the pictures that link your query to a candidate appear here."
STRIP_TILES = 64  # pixels tall


class SightingStrip(QWidget):
    """Every crop that a verdict on the candidate will cover."""

    def __init__(self, actions: PictureActions) -> None:
        super().__init__()
        self.case = actions.state.case
        self.reader = actions.state.worker()
        self.keys: tuple[str, ...] = ()
        self.count = label(role="quiet")
        self.count.setFixedWidth(self.fontMetrics().horizontalAdvance("This sighting has") + 8)
        self.grid = Grid(actions.state, "Crops of this sighting", check_originals=True)
        self.grid.resize_tiles(STRIP_TILES)
        self.grid.setWrapping(False)
        self.grid.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.grid.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.grid.setFixedHeight(STRIP_TILES + 12 + self.grid.horizontalScrollBar().sizeHint().height())
        self.grid.menu_wanted.connect(actions.show_menu)
        self.grid.picked.connect(actions.compare_with_query)
        fill(QHBoxLayout(self), self.count, self.grid, grow=self.grid, margin=0)
        actions.state.gallery_changed.connect(self.grid.crops.forget)  # times or paths may have changed

    def present(self, keys: tuple[str, ...]) -> None:
        if keys == self.keys:
            return
        self.keys = keys
        covers = "it" if len(keys) == 1 else "them all"
        self.count.setText(f"This sighting has {counted(len(keys), 'crop')}. A verdict covers {covers}.")
        self.grid.crops.show([])
        self.grid.crops.forget()
        self.reader.submit(lambda _: [crop.id for crop in self.case.crops(keys)], self.grid.crops.show)


class CandidatePanel(QWidget):
    def __init__(self, actions: PictureActions) -> None:
        super().__init__()
        self.subject = actions.subject
        self.case = actions.state.case
        self.reader = actions.state.worker()
        self.candidate: Candidate | None = None
        self.move_text = ""  # where the last refinement moved the candidate from
        self.summary = label(role="quiet", wrap=False)
        self.hint = label(HINT, "quiet")
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.rows = {name: RouteRow(name, actions) for name in HOPS}
        self.sighting = SightingStrip(actions)
        self.remarks = Notice()
        self.review = ReviewBar(self.subject)
        head = fill(QHBoxLayout(), label("Why this candidate?", "heading", wrap=False), None, self.summary)
        layout = fill(QVBoxLayout(self), head, spacing=4)
        for widget in (self.hint, *self.rows.values()):
            layout.addWidget(widget, 1)
        fill(layout, self.sighting, self.remarks, self.review)
        layout.setContentsMargins(6, 4, 8, 6)
        self.setMinimumWidth(500)
        self.present(None)
        self.subject.verdicts_changed.connect(self.show_remarks)
        actions.state.erased.connect(self.read_images_afresh)

    def present(self, result: Result | None) -> None:
        search = self.subject.search
        before = self.candidate
        now = Candidate(search, result) if search and result else None
        self.candidate = now
        self.hint.setVisible(not now)
        for widget in (self.summary, self.sighting, self.review, *self.rows.values()):
            widget.setVisible(bool(now))
        self.review.present(now)
        self.sighting.present(now.result.sighting if now else ())
        self.show_remarks()
        if not now:
            self.reader.drop_replaceable()
            for row in self.rows.values():
                row.clear()
            return
        is_same = now.is_same(before)
        if not is_same:
            self.move_text = ""
            if before and before.result.rank != now.result.rank and before.result.crop in now.result.sighting:
                self.move_text = f" (was {before.result.rank})"
        strength = f"{now.result.strength.capitalize()}. " if now.result.strength else ""
        rank = f"Rank {now.result.rank}{self.move_text}"
        self.summary.setText(f"{strength}{rank}; {now.result.direct_rank:,} by direct search")
        for row in self.rows.values():
            row.present(now.search, now.result, keep_position=is_same)
        self.read_images(now)

    def show_remarks(self) -> None:
        if self.candidate:
            result = self.candidate.result
            self.remarks.say(*result.warnings, *self.subject.verdicts_on(result).remarks())
        else:
            self.remarks.say()

    def read_images(self, candidate: Candidate) -> None:
        keys = [*(key for key, _ in candidate.result.pictured()), *candidate.result.references()]
        crops = {key: candidate.search.crops[key] for key in keys}

        def work(job: Job) -> dict[str, CropImage]:
            images = {}
            for key, crop in crops.items():
                job.step("Reading crops")
                images[key] = read_crop(self.case, crop)
            return images

        self.reader.submit(work, self.show_images)

    def read_images_afresh(self) -> None:
        self.show_images({})
        if self.candidate:
            self.read_images(self.candidate)

    def show_images(self, images: dict[str, CropImage]) -> None:
        for row in self.rows.values():
            row.show_images(images)
