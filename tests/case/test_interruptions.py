"""What survives a kill, a full disk and a cancelled job."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from benchmarks import kills
from faim_core import Cancelled, Case, Job
from resources import SAMPLE_GALLERY
from tests.case.helpers import (
    actions,
    copy_people,
    gallery,
    images,
    job_that,
    kill_at,
    left_in,
    linux,
    report_texts,
    run_program,
    run_with_little_room,
    traces,
)
from tests.conftest import posix

BALLAST = 80  # megabytes

# Prints by how many megabytes the peak of memory grew while the database was rewritten.
ERASING_PROGRAM = """
import sys
from benchmarks.measuring import peak_megabytes
from faim_core import Case, Job

peaks = []
job = Job(lambda progress: peaks.append((progress.stage, peak_megabytes())))
case = Case.open(sys.argv[1])
case.warm_up()
case.erase(sys.argv[2], "A test", job)
place = [stage for stage, _ in peaks].index("Rewriting the database")
print(peaks[place + 1][1] - peaks[place][1])
"""


@posix
def test_nothing_confirmed_is_lost_to_a_kill(tmp_path):
    confirmed = kills.run(tmp_path, kills=6, seed=1, new_crops=70)
    assert min(confirmed["kills during mark"], confirmed["kills during erase"]) >= 2


@posix
def test_a_full_disk_loses_no_verdict_and_indexing_resumes(scene):
    more = copy_people([2, 6, 7], scene.root / "more")
    ended = run_with_little_room(200_000, "index", scene.folder, more)
    (line,) = ended.stderr.splitlines()
    assert ended.returncode == 1 and "disk" in line
    assert scene.case.verify().ok
    assert [verdict.note for verdict in scene.case.verdicts()] == ["Same scar"]
    assert scene.case.index(more).indexed == 96 + 72


@pytest.mark.parametrize("finish", ["search", "index", "repair"])
def test_an_erasure_that_lacks_room_says_how_much_and_is_finished_later(faim, scene, monkeypatch, finish):
    pieces = traces(scene.folder, scene.marked.crop)
    full = shutil.disk_usage(scene.folder)._replace(free=100_000)
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: full)
        result = faim.run("erase", scene.folder, scene.marked.path, "--reason", "A test", "--yes")
        assert result.exit_code == 1 and "Erased 1 crop" in result.stdout
        assert "unfinished" in result.stderr and "MB more" in result.stderr and "restore" not in result.stderr
        assert scene.marked.crop not in gallery(scene.case)
        for said in (scene.case.status().warnings, scene.case.verify().warnings, *report_texts(scene.case)):
            assert "erasure is unfinished" in str(said)
        assert scene.case.search(scene.query).results
    arguments = {"search": [scene.query], "index": [scene.crops], "repair": []}
    faim(finish, scene.folder, *arguments[finish])
    assert scene.case.status().warnings == ()
    assert left_in(scene.folder, pieces) == []


@posix
@pytest.mark.parametrize("stop", ["full disk", "kill"])
def test_an_erasure_that_fails_while_rewriting_holds_and_locks_nothing(scene, stop):
    pieces = traces(scene.folder, scene.marked.crop)
    arguments = ["erase", scene.folder, scene.marked.path, "--reason", "A test", "--yes"]
    if stop == "kill":
        kill_at("VACUUM", *arguments)
    else:
        ended = run_with_little_room((scene.folder / "case.db").stat().st_size * 2 // 3, *arguments)
        assert ended.returncode == 1 and "unfinished" in ended.stderr
    status = Case.open(scene.folder).status()
    assert status.erased == 1 and "unfinished" in status.warnings[0]
    assert scene.case.verify().ok
    scene.case.repair()
    assert scene.case.status().warnings == ()
    assert left_in(scene.folder, pieces) == []


@linux
def test_erasing_does_not_hold_the_database_in_memory(scene):
    with closing(sqlite3.connect(scene.folder / "case.db")) as db, db:
        db.execute("CREATE TABLE ballast (data BLOB)")
        db.executemany("INSERT INTO ballast VALUES (zeroblob(100000))", [()] * (10 * BALLAST))
    ended = run_program(ERASING_PROGRAM, scene.folder, scene.marked.path)
    assert ended.returncode == 0, ended.stderr
    assert float(ended.stdout) < BALLAST / 3


def test_cancelled_indexing_is_searchable_and_resumes(empty):
    folder = SAMPLE_GALLERY / "cam1"
    indexed = empty.index(folder, job=job_that(Job.cancel, "Indexing", occurrence=2))
    assert 0 < indexed.indexed < len(images(folder))
    assert empty.log()[-1].event.cancelled
    assert empty.search(images(folder)[0]).results
    steps = []
    assert empty.index(folder, job=Job(steps.append)).indexed == len(images(folder))
    counts = [(step.done, step.total) for step in steps if step.stage == "Indexing"]
    left = len(images(folder)) - indexed.indexed
    assert counts == sorted(counts) and counts[-1] == (left, left)


SLOW_WORK = {
    "search": lambda scene, job: scene.case.search(scene.query, job=job),
    "refine": lambda scene, job: scene.case.refine(top=3, job=job),
    "preview": lambda scene, job: scene.case.preview(scene.crops, job=job),
    "verify": lambda scene, job: scene.case.verify(job=job),
    "repair": lambda scene, job: scene.case.repair(job=job),
    "report": lambda scene, job: scene.case.report(scene.root / "report.html", job=job),
    "erase": lambda scene, job: scene.case.erase(scene.marked, "A test", job=job),
    "relink": lambda scene, job: scene.case.relink(scene.crops, scene.root / "copy", job=job),
    "drop": lambda scene, job: scene.case.drop_offline(scene.crops, job=job),
}


@pytest.mark.parametrize("work", SLOW_WORK)
def test_a_cancelled_job_changes_nothing(scene, work):
    shutil.copytree(scene.crops, scene.root / "copy")
    if work == "drop":
        shutil.rmtree(scene.crops)
    status = scene.case.status()
    logged = actions(scene.case)
    job = Job(lambda progress: job.cancel())
    with pytest.raises(Cancelled):
        SLOW_WORK[work](scene, job)
    assert scene.case.status() == status
    assert actions(scene.case) == logged
    assert list(scene.root.glob("report*")) == []


def test_a_search_that_is_cancelled_after_ranking_is_not_logged(scene):
    with pytest.raises(Cancelled):
        scene.case.search(scene.query, "Green hat", job=job_that(Job.cancel, "Searching", occurrence=2))
    assert len(scene.case.searches()) == len(scene.case.subjects()) == 2


def test_an_erasure_that_is_cancelled_too_late_is_finished(scene):
    pieces = traces(scene.folder, scene.marked.crop)
    outcome = scene.case.erase(scene.marked, "A test", job_that(Job.cancel, "Rewriting the database"))
    assert outcome.crops == 1 and not outcome.unfinished
    assert left_in(scene.folder, pieces) == []


def test_searching_and_marking_go_on_while_another_program_indexes(faim, scene):
    more = copy_people([2, 6], scene.root / "more")
    refusals = []

    def work(job):
        other = Case.open(scene.folder)
        other.mark(other.search(scene.query).results[0], "unsure")
        refusals.append(faim.fails("index", scene.folder, scene.crops))

    scene.case.index(more, job=job_that(work, "Indexing", occurrence=2))
    assert "elsewhere" in refusals[0]
    assert actions(scene.case)[-4:] == ["indexing begun", "search", "verdict", "indexing ended"]
    assert scene.case.verify().ok
