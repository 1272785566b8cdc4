"""An open case: sidebar, gallery and results, and the chains of the selected candidate."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSplitter, QTabWidget, QVBoxLayout, QWidget

from app.window.chains import ChainPanel
from app.window.grid import Grid
from app.window.session import PAGE, Contents, Session
from app.window.sidebar import Sidebar
from app.window.style import button, label
from app.wording import CAUTION
from faim_core.matching.hits import Hit

if TYPE_CHECKING:
    from faim_core.case.searching import Search

NO_CROPS = "No crops yet. Add a folder of person crops on the left."
NO_RESULTS = "Click a crop in the gallery to search for that person."


def headline(rank: int, hit: Hit) -> str:
    """The rank, and the places gained over direct search."""
    return f"#{rank}  ↑{hit.direct_rank - rank:,}" if hit.direct_rank > rank else f"#{rank}"


class Workspace(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.search: Search | None = None
        self.sidebar, self.chains = Sidebar(session), ChainPanel()
        self.gallery = Grid(session.case, "Gallery", NO_CROPS)
        self.results = Grid(session.case, "Results", NO_RESULTS, headline=True)
        self.more = button("More", lambda: session.search(top=session.top + PAGE))
        self.more.setEnabled(False)
        self.notice, self.searched = QFrame(), label()
        self.again = button("Search again", session.search)
        self.notice.setObjectName("notice")
        row = QHBoxLayout(self.notice)
        row.addWidget(self.searched, 1)
        row.addWidget(self.again)
        self.notice.hide()
        results = QWidget()
        foot = QHBoxLayout()
        foot.setContentsMargins(8, 0, 8, 6)
        foot.addWidget(label(f"↑ shows places gained through intermediaries. {CAUTION}", "quiet"), 1)
        foot.addWidget(self.more)
        column = QVBoxLayout(results)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.notice)
        column.addWidget(self.results)
        column.addLayout(foot)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.gallery, "Gallery")
        self.tabs.addTab(results, "Results")
        splitter = QSplitter(childrenCollapsible=False)
        splitter.addWidget(self.tabs)
        splitter.addWidget(self.chains)
        splitter.setSizes([5300, 4700])
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 6, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.sidebar)
        layout.addWidget(splitter, 1)

        self.gallery.clicked.connect(self.pick)
        self.gallery.entered_by_key.connect(self.pick)
        self.results.selectionModel().currentChanged.connect(self.explain)
        session.contents_changed.connect(self.show_contents)
        session.search_started.connect(self.show_searching)
        session.search_ended.connect(self.show_results)
        session.pictures_read.connect(self.chains.add_pictures)
        session.reload()

    def show_contents(self, contents: Contents) -> None:
        self.gallery.crops.show(contents.ids)
        self.tabs.setTabText(0, f"Gallery ({len(contents.ids):,})")
        self.gallery.placeholder = (
            "Indexing. Crops appear here as they are done." if self.session.indexer.busy else NO_CROPS
        )
        self.gallery.viewport().update()
        self.check_currency()

    def check_currency(self) -> None:
        """Say so when the results do not cover the gallery as it is now."""
        searched = self.search.gallery["crops"] if self.search else 0
        self.searched.setText(f"These results cover the {searched:,} crops that the gallery held then.")
        self.notice.setVisible(bool(self.search) and searched != len(self.gallery.crops.ids))

    def pick(self, index: QModelIndex) -> None:
        if crop := index.data(Qt.ItemDataRole.UserRole):
            self.session.search([crop])

    def show_searching(self) -> None:
        """Older results go at once, so that they are never taken for the new query's."""
        if self.session.top == PAGE:
            self.search, self.results.placeholder = None, "Searching…"
            self.results.crops.show([])
            self.chains.clear("Searching…")
        self.more.setEnabled(False)
        self.notice.hide()
        self.tabs.setCurrentIndex(1)

    def show_results(self, search: Search | None) -> None:
        self.search, hits = search, search.hits if search else []
        self.results.placeholder = "The gallery holds no other crop to compare with." if search else NO_RESULTS
        ids = [search.crops[hit.index].id for hit in hits] if search else []
        self.results.crops.show(ids, [headline(rank, hit) for rank, hit in enumerate(hits, 1)])
        self.check_currency()
        self.more.setEnabled(len(hits) == self.session.top)
        if not hits:
            self.chains.clear()
        elif not self.results.currentIndex().isValid():
            self.results.setCurrentIndex(self.results.crops.index(0))
            self.results.setFocus()
        else:
            self.explain(self.results.currentIndex())

    def explain(self, index: QModelIndex) -> None:
        if self.search and index.isValid():
            hit = self.search.hits[index.row()]
            self.chains.present(self.search, index.row() + 1, hit)
            self.session.read_pictures(self.search, hit.rows())
