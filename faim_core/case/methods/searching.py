"""Searching, and looking at what a search found."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from faim_core.case.methods.base import CaseBase, SubjectName, several
from faim_core.case.records import subjects
from faim_core.case.records.marking import CropName
from faim_core.case.records.results import Result
from faim_core.case.records.settings import Filter, Settings
from faim_core.case.search import saved
from faim_core.case.search.query import Reference
from faim_core.case.search.saved import Search
from faim_core.jobs import Job

if TYPE_CHECKING:
    from faim_core.case.search.replay import Replayed
    from faim_core.case.search.searcher import Searcher

SearchName = Search | int | None  # None is the latest


def number_of(search: SearchName) -> int | None:
    return search.id if isinstance(search, Search) else search


class SearchMethods(CaseBase):
    def _get_searcher(self) -> Searcher:
        from faim_core.case.search.searcher import Searcher

        self._searcher = self._searcher or Searcher(self._files)
        return self._searcher

    def warm_up(self) -> None:
        """Load the matcher's code now, so that the first search need not."""
        from faim_core.case.search.ranking import warm_up

        with self._searching:
            self._get_searcher()
            warm_up()

    def search(
        self,
        pictures: Reference | Iterable[Reference] = (),
        subject: SubjectName | None = None,
        *,
        top: int = 20,
        method: str = "kr",
        clothes: str = "any",
        only: Filter | None = None,
        use_verdicts: bool = True,
        job: Job | None = None,
    ) -> Search:
        """The pictures show one person. The subject is made if it is new; without one, an unnamed one is."""
        from faim_core.case.search.requests import new_search

        settings = Settings(top=top, method=method, clothes=clothes, only=only or Filter(), use_verdicts=use_verdicts)
        request = partial(new_search, pictures=several(pictures), subject=subject, settings=settings)
        with self._searching:
            return self._get_searcher().search(request, job or Job())

    def refine(
        self,
        search: SearchName = None,
        *,
        add: Reference | Iterable[Reference] = (),
        remove: Reference | Iterable[Reference] = (),
        reject: CropName | Iterable[CropName] = (),
        restore_links: bool = False,
        top: int | None = None,
        method: str | None = None,
        clothes: str | None = None,
        only: Filter | None = None,
        use_verdicts: bool | None = None,
        job: Job | None = None,
    ) -> Search:
        """Search again for the same subject, with what is given changed. `reject` names wrong links."""
        from faim_core.case.search.requests import refinement

        given = {
            "top": top,
            "method": method,
            "clothes": clothes,
            "only": only,
            "use_verdicts": use_verdicts,
            "rejected": () if restore_links else None,
        }
        changes: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
        request = partial(
            refinement,
            number=number_of(search),
            add=several(add),
            remove=several(remove),
            reject=several(reject),
            changes=changes,
        )
        with self._searching:
            return self._get_searcher().search(request, job or Job())

    def browse(
        self,
        search: SearchName = None,
        *,
        only: Filter | None = None,
        after: Iterable[Result] = (),
        top: int = 20,
        job: Job | None = None,
    ) -> Search:
        """The next `top` candidates of a search `after` those, within its own limits or others.

        This is no new search. It is logged only if a verdict is given on it, by passing it to `mark` as the search.
        """
        from faim_core.case.search.browsing import browse

        with self._searching:
            return browse(self._get_searcher(), number_of(search), only, list(after), top, job or Job())

    def searches(self) -> list[subjects.SearchSummary]:
        with self._files.reading() as db:
            return subjects.list_searches(db)

    def open_search(self, search: SearchName = None) -> Search:
        """A logged search, with its crops' places, cameras and times as they are now. This is not logged."""
        with self._files.reading() as db:
            if isinstance(search, Search) and search.page:
                return saved.open_page(db, search.page)
            return saved.open_search(db, number_of(search))

    def replay(self, search: Search | int) -> Replayed:
        from faim_core.case.search.replay import replay

        with self._searching:
            return replay(self._get_searcher(), search.id if isinstance(search, Search) else search)
