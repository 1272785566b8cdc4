"""A search that the user has asked for and not yet been shown."""

from __future__ import annotations

from dataclasses import dataclass

from faim_core.case.case import Case
from faim_core.case.records.crops import Crop
from faim_core.case.records.settings import Filter, Settings
from faim_core.case.records.subjects import comparable
from faim_core.case.search.query import Still
from faim_core.case.search.saved import Search
from faim_core.jobs import Job

Shown = Crop | Still  # any picture on the screen
PAGE = 50  # candidates


@dataclass(frozen=True)
class Beginning:
    """A search from one picture. It leads back to the subject that has that name or, without one, that picture."""

    picture: Shown
    name: str
    clothes: str

    def known_subject(self, case: Case) -> int | None:
        if not self.name:
            return case.subject_of(self.picture)
        named = [each for each in case.subject_searches() if comparable(each.label) == comparable(self.name)]
        return named[0].id if named else None

    def run(self, case: Case, job: Job) -> Search:
        subject = self.known_subject(case)
        if subject is None:
            return case.search(self.picture, self.name or None, top=PAGE, clothes=self.clothes, job=job)
        latest = case.open_search(case.latest_search(subject))
        is_in_query = any(still and still.key == self.picture.key for still in latest.images)
        return case.refine(latest, add=self.picture, job=job) if self.name and not is_in_query else latest


@dataclass(frozen=True)
class Refinement:
    """A newer one replaces an older one, so it is made from the older one and carries its changes as well."""

    refines: int  # a search's number
    settings: Settings
    add: tuple[Shown, ...] = ()
    remove: tuple[Still, ...] = ()
    reject: tuple[str, ...] = ()  # the keys of wrong links
    restore_links: bool = False

    def run(self, case: Case, job: Job) -> Search:
        """It has no limits, since the window applies those without a new search."""
        return case.refine(
            self.refines,
            add=self.add,
            remove=self.remove,
            reject=self.reject,
            restore_links=self.restore_links,
            top=PAGE,
            method=self.settings.method,
            clothes=self.settings.clothes,
            only=Filter(),
            use_verdicts=self.settings.use_verdicts,
            job=job,
        )
