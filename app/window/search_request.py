"""A search that the user has asked for and not yet been shown."""

from __future__ import annotations

from dataclasses import dataclass

from faim_core.case.case import Case
from faim_core.case.records.crops import Crop
from faim_core.case.records.settings import Filter, Settings
from faim_core.case.search.query import Still
from faim_core.case.search.saved import Search
from faim_core.jobs import Job

Shown = Crop | Still  # any picture on the screen


@dataclass(frozen=True)
class SearchRequest:
    """A newer request replaces an older one, so it is made from the older one and carries its changes as well."""

    refines: int | None  # a search's number; None starts a new subject
    settings: Settings
    add: tuple[Shown, ...] = ()
    remove: tuple[Still, ...] = ()
    reject: tuple[str, ...] = ()  # the keys of wrong links
    restore_links: bool = False
    only: Filter | None = None  # None keeps the limits

    def run(self, case: Case, job: Job) -> Search:
        settings = self.settings
        if self.refines is None:
            return case.search(
                self.add, top=settings.top, method=settings.method, clothes=settings.clothes, only=self.only, job=job
            )
        return case.refine(
            self.refines,
            add=self.add,
            remove=self.remove,
            reject=self.reject,
            restore_links=self.restore_links,
            top=settings.top,
            method=settings.method,
            clothes=settings.clothes,
            only=self.only,
            use_verdicts=settings.use_verdicts,
            job=job,
        )
