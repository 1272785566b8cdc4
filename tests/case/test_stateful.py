"""A case is driven through random use, against a simple model of what it must hold.

No verdict is ever lost or moved to another picture, and no byte of an erased crop remains.
"""

import hashlib
import itertools
import shutil
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from faim_core import Case, FaimError
from resources import SAMPLE_GALLERY

CAMERAS = ("cam1", "cam2")
SUBJECTS = ("Striped jumper", "Green coat")
REVIEWERS = ("Reviewer A", "Reviewer B")
TRACKS = sorted(SAMPLE_GALLERY.glob("*/*"))
MORNING = datetime(2026, 3, 2, 8)
choices = st.integers(0, 10**6)


def pick(items, choice):
    return sorted(items)[choice % len(items)]


def key_of(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


@dataclass
class Known:
    """What the case must say of a picture in its gallery."""

    path: Path
    camera: str
    time: datetime


class Investigation(RuleBasedStateMachine):
    def __init__(self, empty_case, scratch):
        super().__init__()
        self.root = Path(tempfile.mkdtemp(dir=scratch)).resolve()
        self.source = self.root / "source"
        self.case = Case.open(shutil.copytree(empty_case, self.root / "case"))
        self.tracks = iter(TRACKS)
        self.numbers = itertools.count(1)
        self.gallery = {}  # by key
        self.offline = set()  # keys
        self.erased = {}  # by key, the bytes that must be gone
        self.names = {}  # by key, the file names that it alone has had
        self.verdicts = {}  # by subject, reviewer and key
        self.notes = {}  # by the key of the crop that was marked
        self.offsets = dict.fromkeys(CAMERAS, 0)
        self.search = None
        self.subject = None

    def teardown(self):
        shutil.rmtree(self.root)

    def files(self):
        return sorted(self.source.glob("*/*.jpg"))

    def new_name(self, time):
        return f"{time:%Y%m%d-%H%M%S}-n{next(self.numbers):04d}.jpg"

    def write_picture(self, path, sample):
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(sample, path)

    @initialize()
    def start(self):
        for camera in CAMERAS * 2:
            self.add_passing(camera)
        self.index()
        self.search_for(SUBJECTS[0], 0)

    @rule(camera=st.sampled_from(CAMERAS))
    def add_passing(self, camera):
        time = MORNING + timedelta(minutes=next(self.numbers))
        for second, sample in enumerate(sorted(next(self.tracks).iterdir())):
            path = self.source / camera / self.new_name(time + timedelta(seconds=second))
            self.write_picture(path, sample)
            self.names[key_of(path)] = {path.name}

    @precondition(lambda self: self.files())
    @rule()
    def index(self):
        on_disk = {key_of(path): path for path in self.files()}
        paths = set(on_disk.values())
        self.gallery = {key: known for key, known in self.gallery.items() if known.path not in paths}
        self.offline = self.gallery.keys() - on_disk.keys()
        for key, path in on_disk.items():
            if key not in self.erased:
                self.gallery[key] = Known(path, path.parent.name, datetime.strptime(path.name[:15], "%Y%m%d-%H%M%S"))
        assert self.case.index([self.source]).offline == len(self.offline)

    @precondition(lambda self: self.files())
    @rule(choice=choices, then_index=st.booleans())
    def rename(self, choice, then_index):
        path = pick(self.files(), choice)
        renamed = path.rename(path.with_name(f"{path.name[:15]}-r{next(self.numbers):04d}.jpg"))
        self.names.setdefault(key_of(renamed), set()).add(renamed.name)
        if then_index:
            self.index()

    @precondition(lambda self: self.files())
    @rule(choice=choices, keep_old=st.booleans(), then_index=st.booleans())
    def replace(self, choice, keep_old, then_index):
        """An exporter uses a name again, perhaps after the picture that had it was moved aside."""
        path = pick(self.files(), choice)
        self.names.get(key_of(path), set()).discard(path.name)
        if keep_old:
            path.rename(path.with_name(f"{path.name[:15]}-k{next(self.numbers):04d}.jpg"))
        self.write_picture(path, min(next(self.tracks).iterdir()))
        if then_index:
            self.index()

    @rule(then_index=st.booleans())
    def unplug_or_plug_in(self, then_index):
        drive = self.root / "drive"
        mount_point = self.source / CAMERAS[1]
        if drive.exists():
            shutil.copytree(drive, mount_point, dirs_exist_ok=True)
            shutil.rmtree(drive)
        else:
            mount_point.rename(drive)
            mount_point.mkdir()
        if then_index and self.files():
            self.index()

    @precondition(lambda self: len(self.gallery) > 1)
    @rule(subject=st.sampled_from(SUBJECTS), choice=choices)
    def search_for(self, subject, choice):
        query = pick(self.gallery, choice)
        self.search = self.case.search([query], subject, top=100)
        self.subject = subject
        listed = [key for result in self.search.results for key in result.sighting]
        assert sorted(listed) == sorted(self.gallery.keys() - {query})
        for result in self.search.results:
            assert len({self.gallery[key].camera for key in result.sighting}) == 1

    @precondition(lambda self: self.search and self.search.results)
    @rule(choice=choices, verdict=st.sampled_from(["possible", "unsure", "excluded", None]), reviewer=choices)
    def mark(self, choice, verdict, reviewer):
        result = self.search.results[choice % len(self.search.results)]
        reviewer = pick(REVIEWERS, reviewer)
        note = f"note-{next(self.numbers):04d}"
        self.case.mark(result.crop, verdict, note, self.search, reviewer)
        self.notes.setdefault(result.crop, []).append(note)
        self.verdicts |= {(self.subject, reviewer, key): verdict for key in result.sighting}

    @precondition(lambda self: self.gallery)
    @rule(choice=choices, offset=st.integers(-7200, 7200))
    def set_clock(self, choice, offset):
        camera = self.gallery[pick(self.gallery, choice)].camera
        self.case.set_clock(camera, offset=offset)
        self.offsets[camera] = offset

    @precondition(lambda self: len(self.gallery) > 3)
    @rule(choice=choices, marked_first=st.booleans(), by_path=st.booleans())
    def erase(self, choice, marked_first, by_path):
        marked = {key for *_, key in self.verdicts} & self.gallery.keys()
        key = pick(marked if marked and marked_first else self.gallery, choice)
        known = self.gallery[key]
        traces = self.traces(key)
        assert self.found_in_case(traces[:3]) == traces[:3]
        if by_path and known.path.exists() and key_of(known.path) != key:
            with pytest.raises(FaimError, match="more than one picture"):
                self.case.erase([known.path], "A bystander")
            return
        outcome = self.case.erase([known.path if by_path else key], "A bystander")
        assert outcome.crops == 1 and not outcome.unfinished
        self.erased[key] = traces
        del self.gallery[key]
        self.verdicts = {covered: verdict for covered, verdict in self.verdicts.items() if covered[2] != key}
        self.forget_clock(known.camera)
        self.search = self.search and self.case.open_search(self.search)

    def forget_clock(self, camera):
        """A camera goes with its last crop. The model does not know whether a replaced picture still holds it."""
        if all(known.camera != camera for known in self.gallery.values()):
            try:
                self.offsets[camera] = self.case.set_clock(camera).offset
            except FaimError:
                self.offsets[camera] = 0

    @rule()
    def reopen(self):
        self.case = Case.open(self.case.folder)

    def traces(self, key):
        """Pieces of what the case derived from a picture. They are short, since a row can be split over pages."""
        sql = """SELECT identity, clothes, jpeg FROM crops JOIN features ON features.crop = id
            JOIN thumbnails ON thumbnails.crop = id WHERE key = ?"""
        with closing(sqlite3.connect(self.case.folder / "case.db")) as db:
            identity, clothes, jpeg = db.execute(sql, [key]).fetchone()
        return [identity[:24], clothes[-24:], jpeg[-60:-30], *(note.encode() for note in self.notes.get(key, ()))]

    def found_in_case(self, pieces):
        paths = [path for path in self.case.folder.rglob("*") if path.is_file() and path.suffix != ".safetensors"]
        held = b"".join(path.read_bytes() for path in paths)
        return [piece for piece in pieces if piece in held]

    @invariant()
    def the_gallery_holds_what_it_must(self):
        held = {crop.key: (crop.path, crop.camera, crop.time) for crop in self.case.crops(self.case.gallery())}
        assert held == {
            key: (known.path, known.camera, (known.time + timedelta(seconds=self.offsets[known.camera])).isoformat())
            for key, known in self.gallery.items()
        }

    @invariant()
    def no_verdict_is_lost_or_moved(self):
        held = {
            (subject.name, verdict.reviewer, key): verdict.verdict
            for subject in self.case.subjects()
            for verdict in subject.verdicts
            for key in verdict.crops
        }
        assert held == {covered: verdict for covered, verdict in self.verdicts.items() if verdict}

    @invariant()
    def nothing_erased_remains(self):
        names = [name.encode() for key in self.erased for name in self.names.get(key, ())]
        assert self.found_in_case([*names, *(piece for traces in self.erased.values() for piece in traces)]) == []

    @rule()
    def only_originals_can_fail_verification(self):
        problems = self.case.verify().problems
        assert all(problem.startswith(str(self.source)) for problem in problems), problems
        for key, known in self.gallery.items():
            if known.path.exists() and key_of(known.path) != key:
                assert any(str(known.path) in problem for problem in problems)


def test_a_case_holds_what_it_must_through_random_use(tmp_path):
    empty = Case.create(tmp_path / "empty", "A test").folder
    quick = settings(
        max_examples=12,
        stateful_step_count=40,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],  # shrinking a failure would take many minutes
    )
    run_state_machine_as_test(lambda: Investigation(empty, tmp_path), settings=quick)
