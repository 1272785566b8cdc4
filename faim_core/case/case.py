"""`Case`, the one door to a case. docs/python.md is its manual.

Methods import what they need when they run, so that reading a case loads neither NumPy nor the matcher.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from faim_core.case.folder import DATABASE, CaseFolder
from faim_core.case.paths import PathLike, resolved
from faim_core.case.records import cameras, crops, log, marking, status, subjects, verdicts
from faim_core.case.records.crops import Crop
from faim_core.case.records.events import REVIEWING, Erasure, Event, VerdictGiven
from faim_core.case.records.marking import CropName
from faim_core.case.records.settings import Filter, Settings
from faim_core.case.records.subjects import SubjectSearches
from faim_core.case.records.verdicts import Verdict
from faim_core.case.search import query, saved
from faim_core.case.search.query import Reference
from faim_core.case.search.saved import Search
from faim_core.case.store import crops as crop_rows
from faim_core.case.store import log as log_rows
from faim_core.case.store import sources, state
from faim_core.errors import FaimError
from faim_core.jobs import Job

if TYPE_CHECKING:
    from faim_core.case.ingest.indexing import Indexed
    from faim_core.case.ingest.planning import Preview
    from faim_core.case.ingest.relinking import Relinked
    from faim_core.case.pictures import Picture
    from faim_core.case.records.erasure import ErasureOutcome
    from faim_core.case.records.erasure_plan import ErasurePlan
    from faim_core.case.records.verification import Verification
    from faim_core.case.report.export import ToPdf, Written
    from faim_core.case.search.replay import Replayed
    from faim_core.case.search.searcher import Searcher

SubjectName = str | int  # its name or its number
SearchName = Search | int | None  # None is the latest


class Changes(NamedTuple):
    """Counts that only grow. Compare two readings to learn what any program has done to the case between them."""

    entries: int
    erasures: int
    gallery: int  # entries that may have changed crops, their places or their times


def several(given: object) -> list[Any]:
    """One path is not a list of its letters."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str | os.PathLike) else [given]


def number_of(search: SearchName) -> int | None:
    return search.id if isinstance(search, Search) else search


class Case:
    """Any thread may use it, and it holds nothing open. Slow methods take a `Job`, for progress and cancelling."""

    def __init__(self, files: CaseFolder) -> None:
        self._files = files
        self._searcher: Searcher | None = None
        self._searching = threading.Lock()
        self.folder = files.path
        self.purpose = files.about["purpose"]
        self.reference = files.about["reference"]

    @staticmethod
    def open(folder: PathLike) -> Case:
        """This changes nothing. A case of an older format is converted when it is first written to."""
        if not (resolved(folder) / DATABASE).is_file():
            raise FaimError(f"There is no case at {folder}. Check the path, or create a new case there.")
        return Case(CaseFolder(resolved(folder)))

    @staticmethod
    def create(folder: PathLike, purpose: str, model: PathLike | None = None, reference: str = "") -> Case:
        from faim_core.case.creating import create
        from faim_core.model.default import default_model

        create(resolved(folder), purpose, default_model() if model is None else Path(model), reference)
        return Case.open(folder)

    @property
    def read_only(self) -> bool:
        return self._files.read_only

    @property
    def reviewer(self) -> str:
        """Whose verdicts they are unless another name is given: this system account's."""
        return log.operator()

    def upgrade(self) -> None:
        """Convert an older format now, as the first writing would. A read-only case is left as it is."""
        if not self.read_only:
            self._files.upgrade()

    # Reading

    def status(self) -> status.Status:
        with self._files.reading() as db:
            return status.read_status(self._files, db)

    def changes(self) -> Changes:
        with self._files.reading() as db:
            entries = state.read(db).entries
            reviewing = sum(log_rows.count(db, kind.action) for kind in REVIEWING)
            return Changes(entries, log_rows.count(db, Erasure.action), entries - reviewing)

    def gallery(self, only: Filter | None = None) -> list[int]:
        """The numbers of the gallery's crops, in the order in which they were indexed."""
        with self._files.reading() as db:
            return crops.gallery_ids(db, (only or Filter()).checked([each.path for each in sources.read_all(db)]))

    def crops(self, names: Iterable[int | str]) -> list[Crop]:
        """By their numbers or keys, in the order given. Those that the case does not hold are left out."""
        names = list(names)
        with self._files.reading() as db:
            ids = crop_rows.ids_of(db, [name for name in names if isinstance(name, str)])
            by_id = crops.read_by_id(db, ids + [int(name) for name in names if not isinstance(name, str)])
        found: dict[int | str, Crop] = {name: crop for crop in by_id.values() for name in (crop.id, crop.key)}
        return [found[name] for name in names if name in found]

    def thumbnails(self, numbers: Iterable[int]) -> dict[int, bytes]:
        """JPEG files, by the crops' numbers."""
        with self._files.reading() as db:
            return crop_rows.thumbnails(db, numbers)

    def picture(self, crop: CropName) -> Picture:
        from faim_core.case.pictures import picture_of

        with self._files.reading() as db:
            return picture_of(db, marking.find_crop(db, crop))

    def coverage(self) -> dict[tuple[str | None, str | None], int]:
        """How many crops each camera has on each day. None stands for an unknown camera or day."""
        with self._files.reading() as db:
            return crops.coverage(db)

    # The gallery

    def preview(
        self,
        folders: PathLike | Iterable[PathLike],
        pattern: str | None = None,
        metadata: PathLike | None = None,
        job: Job | None = None,
    ) -> Preview:
        """The cameras, times and tracks that `index` would read."""
        from faim_core.case.ingest.planning import make_plan

        with self._files.reading() as db:
            return make_plan(self._files, db, several(folders), pattern, metadata, job or Job()).preview(db)

    def index(
        self,
        folders: PathLike | Iterable[PathLike],
        pattern: str | None = None,
        metadata: PathLike | None = None,
        runtime: str = "auto",
        job: Job | None = None,
    ) -> Indexed:
        """Add or refresh folders. If it is cancelled, it keeps what is done and returns as usual."""
        from faim_core.case.ingest.indexing import index

        return index(self._files, several(folders), pattern, metadata, runtime, job or Job())

    def add_box(self, path: PathLike, box: Sequence[int], job: Job | None = None) -> Crop:
        """Make a crop of one person in an indexed picture. The box is left, top, width and height."""
        from faim_core.case.ingest.upkeep import add_box

        return self.crops([add_box(self._files, path, query.checked_box(box), job or Job())])[0]

    def drop_offline(self, folders: PathLike | Iterable[PathLike], job: Job | None = None) -> int:
        """Take the offline files under those folders out of the gallery. Return how many there were."""
        from faim_core.case.ingest.upkeep import drop_offline

        return drop_offline(self._files, several(folders), job or Job())

    def relink(self, old: PathLike, new: PathLike, allow_missing: bool = False, job: Job | None = None) -> Relinked:
        from faim_core.case.ingest.relinking import relink

        return relink(self._files, old, new, allow_missing, job or Job())

    def set_clock(self, camera: str, zone: str | None = None, offset: int | None = None) -> cameras.Clock:
        """Change what is given, and keep the rest. `offset` is the seconds to add, and an empty zone is no zone."""
        with self._files.writing() as db:
            return cameras.set_clock(db, camera, zone, offset)

    def merge_cameras(self, camera: str, into: str, job: Job | None = None) -> None:
        from faim_core.case.ingest.upkeep import merge_cameras

        merge_cameras(self._files, camera, into, job or Job())

    def change_model(self, model: PathLike, runtime: str = "auto", job: Job | None = None) -> None:
        """Try it, make its features for every crop, and only then switch. The case's own model mends a damaged copy."""
        from faim_core.case.ingest.models import change_model

        change_model(self._files, Path(model), runtime, job or Job())

    # Searching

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

    def searches(self) -> list[subjects.SearchSummary]:
        with self._files.reading() as db:
            return subjects.list_searches(db)

    def open_search(self, search: SearchName = None) -> Search:
        """A logged search, with its crops' places, cameras and times as they are now. This is not logged."""
        with self._files.reading() as db:
            return saved.open_search(db, number_of(search))

    def replay(self, search: Search | int) -> Replayed:
        from faim_core.case.search.replay import replay

        with self._searching:
            return replay(self._get_searcher(), search.id if isinstance(search, Search) else search)

    # Subjects and verdicts

    def subjects(self) -> list[verdicts.Subject]:
        with self._files.reading() as db:
            return verdicts.read_subjects(db)

    def subject_searches(self) -> list[SubjectSearches]:
        """Each subject's label and searches. Unlike `subjects`, this reads no results and no verdicts."""
        with self._files.reading() as db:
            return subjects.list_subjects(db)

    def latest_search(self, subject: SubjectName | None = None) -> int:
        """The number of a subject's last search that has not been undone."""
        with self._files.reading() as db:
            return subjects.find_subject(db, subject).latest_search.id

    def rename_subject(self, subject: SubjectName, name: str) -> None:
        with self._files.writing() as db:
            subjects.rename_subject(db, subject, name)

    def mark(
        self,
        crop: CropName,
        verdict: str | None,
        note: str = "",
        search: SearchName = None,
        reviewer: str | None = None,
    ) -> VerdictGiven:
        """Give a verdict on the sighting that the search listed with that crop. None withdraws the reviewer's own."""
        with self._files.writing() as db:
            return marking.mark(db, crop, verdict, note, number_of(search), reviewer)

    def verdicts(self, subject: SubjectName | None = None) -> list[Verdict]:
        """Those that stand, of every reviewer, for that subject or for all."""
        with self._files.reading() as db:
            return verdicts.current_verdicts(db, None if subject is None else subjects.find_subject(db, subject).id)

    def timeline(self, subject: SubjectName | None = None) -> list[Verdict]:
        """The possible and unsure ones, in the order of corrected time. Those without a time come last."""
        return verdicts.timeline(self.verdicts(subject))

    def undo(self, subject: SubjectName | None = None, expected: VerdictGiven | int | None = None) -> marking.Undone:
        """Take back this account's last verdict or further search for that subject, or for the one worked on last.

        With `expected`, which is what `mark` returned or a search's number, no other step is taken back.
        """
        with self._files.writing() as db:
            return marking.undo(db, subject, expected)

    # The record

    def log(self) -> list[log.Entry[Event]]:
        with self._files.reading() as db:
            return list(log.entries(db, Event))

    def verify(self, head: str | None = None, job: Job | None = None) -> Verification:
        """`head` is a hash that the log must hold, such as one from an earlier report."""
        from faim_core.case.records.verification import verify

        return verify(self._files, head, job or Job())

    def repair(self, job: Job | None = None) -> int:
        """Make damaged features, thumbnails, cameras, times and sightings again. Return how many crops had damage."""
        from faim_core.case.ingest.upkeep import repair

        return repair(self._files, job or Job())

    def report(
        self,
        out: PathLike,
        subject: SubjectName | None = None,
        show_intermediaries: bool = False,
        to_pdf: ToPdf | None = None,
        job: Job | None = None,
    ) -> Written:
        """The ending of `out` chooses .html, .csv or .pdf. A PDF needs `to_pdf`, such as `app.pdf.to_pdf`."""
        from faim_core.case.report.export import export

        return export(self._files, out, subject, show_intermediaries, to_pdf, job or Job())

    def plan_erasure(self, names: CropName | Iterable[CropName], job: Job | None = None) -> ErasurePlan:
        """What erasing those crops, files or folders would take. This changes nothing."""
        from faim_core.case.records.erasure_plan import plan_erasure

        with self._files.reading() as db:
            return plan_erasure(db, several(names), job or Job())

    def erase(
        self, names: ErasurePlan | CropName | Iterable[CropName], reason: str, job: Job | None = None
    ) -> ErasureOutcome:
        """Remove for good all that the case derived from them. Check the outcome's `unfinished`."""
        from faim_core.case.ingest.upkeep import erase
        from faim_core.case.records.erasure_plan import ErasurePlan

        self._files.upgrade()
        plan = names if isinstance(names, ErasurePlan) else self.plan_erasure(names, job)
        return erase(self._files, plan, reason, job or Job())
