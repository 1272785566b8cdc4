"""Why this candidate: one row for each route that has a chain, and one line for those that have none."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFrame, QScrollArea, QVBoxLayout, QWidget

from app.window.candidates.arranging import meaning_of
from app.window.candidates.route_row import Images, RouteRow
from app.window.images import read_crop, to_image
from app.window.picture_actions import PictureActions
from app.window.subjects.listing import Candidate
from app.window.widgets import fill, label
from app.wording import CAUTION
from faim_core.jobs import Job
from faim_core.matching.hits import HOPS

TALLEST = 400  # pixels
CIRCULAR = (
    "This sighting is marked possible, so the search started from it too. That lifts its rank and feasibility, and "
    "chains from itself are not shown. Choose “Ignore verdicts” to see how the query alone reaches it."
)
UNLIMITED = 2**24 - 1  # the height that Qt takes for no limit


def strength_words(candidate: Candidate) -> str:
    """A strong candidate can have low feasibilities, which would otherwise seem to contradict it."""
    result = candidate.result
    if not result.strength:
        return ""
    is_direct = result.strength == "strong" and candidate.search.settings.clothes != "changed"
    return f"{meaning_of(candidate)}." + (" A match in the same outfit needs no route." if is_direct else "")


def without_chains(candidate: Candidate) -> str:
    """What must be said of the routes and chains that are not shown."""
    result = candidate.result
    empty = [name for name, route in result.routes.items() if not route.chains]
    if result.split_from:
        return "These frames were split from the one that was ranked, so its links say nothing of them."
    if len(empty) == len(HOPS):
        return "No other crop links the two, so this rests on their direct likeness alone."
    if result.rests_on_own_mark:
        return CIRCULAR
    routes = [f"route {name} (feasibility {result.routes[name].feasibility:.2f})" for name in empty]
    return f"No link by {' or '.join(routes)}." if empty else ""


class Routes(QScrollArea):
    def __init__(self, actions: PictureActions) -> None:
        super().__init__()
        self.subject = actions.subject
        self.reader = actions.state.worker()
        self.candidate: Candidate | None = None
        self.rows = {name: RouteRow(name, actions) for name in HOPS}
        self.empty = label(role="quiet")
        column = QWidget()
        layout = fill(QVBoxLayout(column), label("Why this candidate?", "heading"), self.empty, margin=0, spacing=4)
        for row in self.rows.values():
            layout.addWidget(row, 1)
        fill(layout, label(CAUTION, "quiet"), None)
        self.setWidget(column)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        actions.state.erased.connect(lambda: self.present(None))

    def present(self, candidate: Candidate | None) -> None:
        before = self.candidate
        self.candidate = candidate
        if not candidate:
            self.reader.drop_replaceable()
            for row in self.rows.values():
                row.clear()
            return
        if before and before.result == candidate.result and before.search.images == candidate.search.images:
            return
        for row in self.rows.values():
            row.present(candidate, keep_position=candidate.is_same(before))
        self.empty.setText(" ".join(filter(None, [strength_words(candidate), without_chains(candidate)])))
        has_chains = any(row.chains for row in self.rows.values())
        self.setMaximumHeight(UNLIMITED if has_chains else 9 * self.fontMetrics().height())
        self.read_images(candidate)

    def read_images(self, candidate: Candidate) -> None:
        search = candidate.search
        reading = self.subject.reading
        keys = {key for key, _ in candidate.result.pictured()} | candidate.result.references()

        def query_images() -> list[QImage]:
            if reading and reading.search.images == search.images:
                return reading.images
            return [to_image(still.pixels if still else None) for still in search.images]

        def work(job: Job) -> Images:
            crops = {key: read_crop(self.subject.case, search.crops[key], TALLEST) for key in job.each("Reading", keys)}
            return Images(crops, {still: image for still, image in zip(search.images, query_images()) if still})

        self.reader.submit(work, self.show_images)

    def show_images(self, images: Images) -> None:
        for row in self.rows.values():
            row.show_images(images)
