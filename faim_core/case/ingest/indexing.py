"""Bringing a case up to date with folders of crops. Each batch is one transaction, so any stop can be resumed."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from msgspec.structs import asdict, replace

from faim_core.case.folder import CaseFolder
from faim_core.case.ingest.completing import complete, join_loose_crops
from faim_core.case.ingest.leaving import leave_out
from faim_core.case.ingest.options import Options
from faim_core.case.ingest.origins import Origins
from faim_core.case.ingest.planning import Plan, make_plan
from faim_core.case.ingest.reading import Wanted, embed_files
from faim_core.case.ingest.saving import Saver
from faim_core.case.paths import PathLike, resolved
from faim_core.case.records import events, log
from faim_core.case.records.status import Skipped, Status, read_status
from faim_core.case.store import files, sources, state
from faim_core.case.store.connections import snapshot, transaction
from faim_core.case.store.files import PathState
from faim_core.case.store.sources import NEW_SOURCE
from faim_core.case.store.sql import Connection
from faim_core.errors import FaimError
from faim_core.jobs import Cancelled, Job
from faim_core.model.embedder import RUNTIMES
from faim_core.text import counted

# Until its crops are joined, a search lists each by itself. They are joined after so many files, then twice as many.
FIRST_JOIN = 2048


class Indexed(Status, frozen=True, omit_defaults=True):
    """Its `skipped` and `found` also count the erased files that were met, whose names the case does not store."""

    unmatched_metadata: tuple[str, ...]
    ignored_columns: tuple[str, ...] = ()  # of the CSV file


class Indexing:
    def __init__(self, case: CaseFolder, db: Connection, plan: Plan) -> None:
        self.case = case
        self.db = db
        self.plan = plan
        self.model = state.current_model(db)
        self.gone = 0
        self.left_gallery = 0

    def begin(self, begun: events.IndexingBegun) -> None:
        """Nothing here deletes a picture, so it is done first. A file that was only renamed is then seen to move."""
        earlier_sources = sources.read_all(self.db) if self.plan.options.renames else None
        for source in self.plan.sources:
            if source.id == NEW_SOURCE:
                sources.add(self.db, source)
            else:
                sources.change(self.db, source)
        self.origins = Origins(self.db, earlier_sources)
        self.saver = Saver(self.case, self.db, self.origins, self.plan.given)
        touched = [self.set_state(path, PathState.MISSING) for path in self.plan.gone]
        self.gone = sum(map(bool, touched))
        touched += [self.set_state(path, PathState.PRESENT) for path in self.plan.returned]
        for sha256 in filter(None, touched):
            self.origins.settle(sha256)
        self.left_gallery = leave_out(self.db, self.origins, self.plan)
        self.update_origins()
        if self.plan.options.renames or self.plan.given:
            self.origins.successors.follow_naming()
        log.append(self.db, begun)

    def set_state(self, path: str, new_state: PathState) -> str | None:
        """Return the hash of its file. A path that was only skipped is forgotten instead."""
        row = files.live_path(self.db, path)
        if row and row.file:
            files.change_path(self.db, row._replace(state=new_state))
        elif row:
            files.delete_path(self.db, row.id)
        return row.sha256 if row else None

    def update_origins(self) -> None:
        """Give unchanged files what a new pattern or a CSV file says of them. Changed ones get it as they are read."""
        changed = {found.path for found in self.plan.todo}
        for path in self.plan.found if self.plan.options.renames else self.plan.given:
            row = None if path in changed else files.live_path(self.db, path)
            if row:
                files.give(self.db, row.id, self.saver.given(path).over(files.given_to(self.db, row.id)))
            if row and row.sha256:
                self.origins.settle(row.sha256)

    def run(self, runtime: str, job: Job) -> None:
        options = self.plan.options
        todo = list(map(Wanted, self.plan.todo))
        model, embedder = self.case.embedder(self.model.sha256, len(todo), runtime) if todo else (None, None)
        begun = events.IndexingBegun(
            folders=tuple(self.plan.folders),
            pattern=options.pattern,
            metadata=str(resolved(options.metadata)) if options.metadata else None,
            camera=options.camera,
            exclude=options.exclude,
            model=self.model.sha256,
            runtime=embedder.name if embedder else None,
        )
        with transaction(self.db):
            self.begin(begun)
        job.report("Indexing", 0, len(todo))
        next_join = FIRST_JOIN
        if model and embedder:
            with closing(embed_files(todo, model.architecture, embedder, self.saver.is_new)) as batches:
                for batch in batches:
                    if job.cancelled:
                        break
                    self.saver.save(batch)
                    job.report("Indexing", self.saver.read, len(todo))
                    if next_join <= self.saver.read < len(todo):
                        next_join *= 2
                        join_loose_crops(self.db)
        with transaction(self.db):
            self.origins.successors.follow_moves()
            ended = events.IndexingEnded(
                read=self.saver.read,
                gone=self.gone,
                cancelled=job.cancelled,
                replaced=tuple(self.saver.replaced),
                left_out=self.left_gallery,
                decoded_anew=self.saver.decoded_anew,
            )
            log.append(self.db, ended)


def corrected_plan(case: CaseFolder, db: Connection, folders: Sequence[PathLike], options: Options, job: Job) -> Plan:
    """What an earlier FAIM read is corrected once the request is known to be sound, and can add files to the plan."""
    with snapshot(db):
        plan = make_plan(case, db, folders, options, job)
    if not plan.outdated:
        return plan
    from faim_core.case.ingest.rereading import reread

    with transaction(db):
        done, doubtful = reread(db, plan.outdated, job)
    if doubtful:
        with snapshot(db):
            plan = make_plan(case, db, folders, options, job)
    if done.times or done.cameras:
        plan.warnings.append(
            f"An earlier FAIM had read these names otherwise. The time of {counted(done.times, 'crop')} has changed, "
            f"{len(done.marked):,} of them with a verdict, and the camera of {done.cameras:,}."
        )
    return plan


def index(
    case: CaseFolder,
    folders: Sequence[PathLike],
    options: Options,
    runtime: str,
    job: Job,
) -> Indexed:
    """A cancelled job stops after the current batch, and keeps what is done."""
    if runtime not in RUNTIMES:
        raise FaimError(f"There is no runtime {runtime}. Choose {', '.join(RUNTIMES)}.")
    met: list[str] = []
    unmatched: list[str] = []
    ignored: tuple[str, ...] = ()
    warnings: list[str] = []
    with case.changing() as db:
        try:
            indexing = Indexing(case, db, corrected_plan(case, db, folders, options, job))
            indexing.run(runtime, job)
            met = indexing.saver.erased
            unmatched = indexing.plan.unmatched
            ignored = indexing.plan.ignored_columns
            warnings = indexing.plan.warnings
            del indexing  # linking needs its memory
            complete(case, db, job)
        except Cancelled:
            pass
        with snapshot(db):
            status = read_status(case, db)
    skipped = status.skipped + tuple(Skipped(Path(path), "erased from this case") for path in sorted(met))
    status = replace(status, found=status.found + len(met), skipped=skipped, warnings=(*status.warnings, *warnings))
    return Indexed(**asdict(status), unmatched_metadata=tuple(unmatched), ignored_columns=ignored)
