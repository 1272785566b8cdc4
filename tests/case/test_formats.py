"""Cases and models of every released format open, whole.

Each tests/data/format-N.zip was written by the FAIM of its format, and is never made again. It holds a case with a
tiny model, its rendered crops, and what `faim status` and `faim log` printed for it. A new format adds a file.
"""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from faim_core import Case, FaimError
from faim_core.case.store import schema
from faim_core.model import file
from tests.case.conftest import RELEASED_FORMATS, UNRELEASED
from tests.case.helpers import (
    actions,
    cameras,
    contents,
    gallery,
    html_report,
    images,
    key_of,
    kill_at,
    left_in,
    origins,
    problems,
    put,
    read_rows,
    samples_of,
    tamper,
    traces,
)
from tests.conftest import posix


def logged(old, action):
    return [entry["details"] for entry in old.entries if entry["action"] == action]


def relinked(old):
    case = Case.open(old.folder)
    assert case.relink(old.source, old.crops).matched == 47
    return case


def check_as_it_was(faim, old):
    status = faim("status", old.folder)
    expected = old.status | {"sources": [source | {"online": False} for source in old.status["sources"]]}
    assert {name: status[name] for name in expected} == expected
    assert faim("log", old.folder)["entries"][: len(old.entries)] == old.entries
    assert faim("verify", old.folder, "--head", old.entries[-1]["hash"])["ok"]


def test_every_released_format_of_a_model_has_its_file():
    assert file.FORMAT in [*RELEASED_FORMATS, UNRELEASED]


def test_reading_an_old_case_changes_no_byte(faim, old):
    before = contents(old.folder)
    check_as_it_was(faim, old)
    assert len(faim("subjects", old.folder)["subjects"]) == 2
    assert len(faim("timeline", old.folder)["timeline"]) == 1
    assert len(faim("results", old.folder, 1)["results"]) == 5
    assert len(faim("erase", old.folder, old.source, "--preview")["crops"]) == 47
    assert faim("index", old.folder, old.crops, "--preview")["found"] == len(contents(old.crops))
    assert contents(old.folder) == before


def test_a_migration_is_logged_and_leaves_the_old_entries_as_they_were(faim, old):
    sql = "SELECT id, time, operator, action, digest, amends, hash, details FROM log"
    before = read_rows(old.folder, sql)
    case = Case.open(old.folder)
    case.upgrade()
    case.upgrade()
    assert read_rows(old.folder, sql)[:-1] == before
    migration = case.log()[-1].event
    assert (migration.old_format, migration.new_format) == (old.format, schema.FORMAT)
    assert migration.features_rounded == (old.format == 1)
    check_as_it_was(faim, old)


def test_a_migrated_case_has_the_tables_of_a_new_one(old, case):
    Case.open(old.folder).upgrade()
    for sql in ("SELECT name, sql FROM sqlite_schema ORDER BY name", "PRAGMA user_version"):
        assert read_rows(old.folder, sql) == read_rows(case, sql)


def test_an_old_case_reads_the_same_before_and_after_another_program_migrates_it(old):
    def read(case):
        thumbnails = case.thumbnails(case.gallery())
        return gallery(case), thumbnails, case.subjects(), case.coverage(), case.open_search(1).results

    case = Case.open(old.folder)
    before = read(case)
    Case.open(old.folder).upgrade()
    assert read(case) == before
    assert actions(case)[-1] == "migration"


def test_enquiries_become_subjects_and_each_old_verdict_covers_its_one_crop(old):
    (given,) = logged(old, "verdict")
    case = relinked(old)
    first, second = case.subjects()
    (verdict,) = first.verdicts
    assert (first.searches, second.searches, second.verdicts) == ((1,), (2,), ())
    assert (verdict.crops, verdict.note, verdict.reviewer) == ((given["sha256"],), "Same build", "analyst")
    assert case.search(subject=first.id).subject == case.refine(1, top=3).subject == first.id
    assert case.verdicts() == [verdict]
    assert "Same build" in html_report(case).text


def test_an_old_search_keeps_its_ranks_and_can_be_marked(old):
    then = logged(old, "search")[1]
    case = relinked(old)
    results = case.open_search(2).results
    assert [(result.crop, result.distance) for result in results] == [
        (then["hashes"][result["path"]], result["distance"]) for result in then["results"]
    ]
    assert case.mark(results[0].path, "unsure", search=2).crops == (results[0].crop,)
    replayed = case.replay(2)
    assert replayed.same or "earlier FAIM" in replayed.reasons[0]


def test_a_marked_crop_whose_file_an_old_case_had_dropped_keeps_its_path_and_time(old):
    (given,) = logged(old, "verdict")
    before = Case.open(old.folder).verdicts()[0].crop
    tamper(old.folder, "DELETE FROM files WHERE crop = (SELECT id FROM crops WHERE sha256 = ?)", given["sha256"])
    case = Case.open(old.folder)
    case.upgrade()
    crop = case.verdicts()[0].crop
    assert (crop.path, crop.camera, crop.state) == (before.path, before.camera, "dropped")
    assert (crop.time, crop.camera_time) == (before.time, before.camera_time)
    assert case.picture(crop).pixels is not None and crop.key not in gallery(case)


def test_the_ranking_that_an_old_case_kept_of_an_erased_query_is_hidden_and_goes_at_the_next_erasure(old):
    pieces = [repr(result["direct_distance"]).encode() for result in logged(old, "search")[0]["results"]]
    erased = json.dumps([{"erased": True}])
    tamper(old.folder, "UPDATE log SET details = json_set(details, '$.details.images', json(?)) WHERE id = 6", erased)
    case = Case.open(old.folder)
    assert case.open_search(1).results == ()
    assert left_in(old.folder, pieces) == pieces
    case.erase(f"{old.source}/notes.txt", "A request")
    assert left_in(old.folder, pieces) == []


def test_csv_values_and_clocks_outlast_a_migration_and_a_refresh(faim, old):
    before = origins(Case.open(old.folder))
    case = relinked(old)
    assert faim("index", old.folder, old.crops)["cameras"] == old.status["cameras"]
    assert origins(case) == before
    (crop,) = [crop for crop in gallery(case).values() if crop.path.name == "20260302-142023-person01.jpg"]
    assert (crop.camera, crop.time) == ("cam1", "2026-03-02T14:18:53+00:00")
    assert cameras(case)["North gate"] == 1
    assert case.verify().originals == 47


def test_cameras_that_an_old_case_merged_stay_merged(old, tmp_path):
    """Two sources that each had a cam2 shared it, and its clock."""
    second = tmp_path / "second"
    moved = images(old.crops / "cam2")[0]
    new_path = put(moved, second / "cam2" / moved.name)
    tamper(old.folder, "INSERT INTO sources (path) VALUES (?)", bytes(second))
    sql = "UPDATE files SET path = ?, track = NULL WHERE crop = (SELECT id FROM crops WHERE sha256 = ?)"
    tamper(old.folder, sql, bytes(new_path), key_of(moved))
    case = Case.open(old.folder)
    before = cameras(case)
    put(samples_of(2)[0], second / "cam2" / "new.jpg")
    case.index(second)
    assert cameras(case) == before | {"cam2": before["cam2"] + 1}


def test_an_old_cases_features_and_model_still_agree(old):
    """An outside copy of a crop goes through the old model, and must meet the features that were stored."""
    case = Case.open(old.folder)
    for crop in sorted(old.crops.glob("cam[12]/*/*.jpg"))[::5]:
        copy = put(crop, old.crops.parent / "copy.jpg", b"other bytes")
        (best,) = case.search(copy, top=1, method="direct").results
        assert best.crop == key_of(crop) and best.distance < 0.05


def test_what_an_old_case_erased_stays_erased(old):
    ((erased,),) = [erasure["hashes"] for erasure in logged(old, "erasure")]
    (sample,) = [path for path in samples_of(1) + samples_of(3) if key_of(path) == erased]
    with pytest.raises(FaimError, match="was erased"):
        Case.open(old.folder).search(sample)


@pytest.mark.parametrize("migrated", [False, True])
def test_erasing_from_an_old_case_leaves_nothing_and_it_still_verifies(old, migrated):
    (given,) = logged(old, "verdict")
    sql = "SELECT features, thumbnail FROM contents JOIN crops ON id = crop WHERE sha256 = ?"
    ((features, thumbnail),) = read_rows(old.folder, sql, given["sha256"])
    pieces = [features[:24], features[-24:], thumbnail[-60:-30], given["path"].encode(), b"Same build"]
    assert left_in(old.folder, pieces) == pieces
    case = Case.open(old.folder)
    if migrated:
        case.upgrade()
        pieces += traces(old.folder, given["sha256"])
    case.erase(given["sha256"], "A bystander")
    assert left_in(old.folder, pieces) == []
    assert problems(case, old.entries[-1]["hash"]) == ""
    case.erase([old.source, logged(old, "search")[0]["images"][0]["path"]], "A request")
    assert left_in(old.folder, [b"/evidence", b"person0", b"North gate", b"cam1", b"JFIF"]) == []
    assert problems(case) == ""


@pytest.mark.parametrize(
    ("sql", "finding"),
    [
        ("UPDATE log SET details = replace(details, 'possible', 'excluded')", "entry 7 (verdict)"),
        ("UPDATE log SET details = 'x' WHERE id = 6", "entry 6 (search)"),
        ("UPDATE clocks SET offset = 3600", "clock offset"),
        ("UPDATE contents SET features = zeroblob(length(features)) WHERE crop = 2", "features"),
        ("DELETE FROM contents WHERE crop = 2", "lost part"),
    ],
)
def test_a_migration_does_not_hide_earlier_damage(old, sql, finding):
    tamper(old.folder, sql)
    case = Case.open(old.folder)
    assert finding in problems(case)
    case.upgrade()
    assert finding in problems(case)


@posix
@pytest.mark.parametrize("statement", ["INSERT INTO features", "COMMIT", "VACUUM"])
def test_a_migration_survives_a_kill(faim, old, statement):
    kill_at(statement, "rename-subject", old.folder, "Subject 1", "Green hat")
    check_as_it_was(faim, old)
    faim("rename-subject", old.folder, "Subject 1", "Green hat")
    assert actions(Case.open(old.folder))[len(old.entries) :] == ["migration", "naming"]
    check_as_it_was(faim, old)


def test_three_programs_migrate_a_case_at_once_while_a_fourth_reads(faim, old):
    def start(*arguments):
        return subprocess.Popen([sys.executable, "-m", "app", *arguments, "--json"], stdout=subprocess.PIPE)

    writers = [start("rename-subject", old.folder, "Subject 1", f"Name {number}") for number in range(3)]
    reader = Case.open(old.folder)
    while any(writer.poll() is None for writer in writers):
        assert reader.status().indexed == 47
    assert [json.loads(writer.communicate()[0])["name"] for writer in writers] == ["Name 0", "Name 1", "Name 2"]
    assert actions(reader)[len(old.entries) :] == ["migration", "naming", "naming", "naming"]
    check_as_it_was(faim, old)


def test_a_migration_that_lacks_room_says_so_and_changes_nothing(faim, old, monkeypatch):
    before = contents(old.folder)
    full = shutil.disk_usage(old.folder)._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    assert "MB more room" in faim.fails("rename-subject", old.folder, "Subject 1", "Green hat")
    assert contents(old.folder) == before


def test_a_newer_case_is_refused_untouched(faim, case, crops):
    with closing(sqlite3.connect(case / "case.db")) as db:
        db.execute("PRAGMA user_version = 999")
    before = contents(case)
    assert "newer FAIM" in faim.fails("index", case, crops)
    assert contents(case) == before
