"""Reading a case changes no byte of it, and needs no right to write."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.case.helpers import Page, contents, csv_rows, images, put, read_only
from tests.conftest import posix


def with_leftover_log(folder, sql):
    """A copy as a killed program leaves a case: its last change is in the write-ahead log alone."""
    with closing(sqlite3.connect(folder / "case.db")) as db:
        with db:
            db.execute(sql)
        return shutil.copytree(folder, folder.with_name("left"))


def without_index(files):
    """SQLite's index of the write-ahead log holds no record, and any reader that may write builds it again."""
    return {name: data for name, data in files.items() if name != "case.db-shm"}


def test_reading_changes_no_byte(faim, scene):
    before = contents(scene.folder)
    for command in ("status", "log", "verify", "subjects", "timeline", "results"):
        assert faim(command, scene.folder)
    assert contents(scene.folder) == before


def test_reading_an_old_case_leaves_its_write_ahead_log_unmerged(faim, old):
    left = with_leftover_log(old.folder, "UPDATE files SET reason = 'In the log' WHERE crop IS NULL")
    before = without_index(contents(left))
    assert faim("status", left)["skipped"][0]["reason"] == "In the log"
    assert faim("log", left)["entries"] == old.entries
    assert faim("verify", left)["ok"]
    assert without_index(contents(left)) == before
    faim("rename-subject", left, "Subject 1", "Green hat")
    assert faim("status", left)["skipped"][0]["reason"] == "In the log"


@posix
@pytest.mark.parametrize("leftover_log", [False, True])
def test_a_read_only_old_case_is_read_and_reported_on(old, leftover_log):
    folder = old.folder
    if leftover_log:
        folder = with_leftover_log(folder, "UPDATE files SET reason = 'In the log' WHERE crop IS NULL")
    before = contents(folder)
    with read_only(folder) as reader:
        assert (reader("status", folder)["skipped"][0]["reason"] == "In the log") == leftover_log
        assert reader("verify", folder)["head"] == old.entries[-1]["hash"]
        assert not reader("report", folder, folder.parent / "report.csv")["logged"]
    assert csv_rows(folder.parent / "report.csv")[0]["note"] == "Same build"
    assert contents(folder) == before


@posix
@pytest.mark.parametrize("leftover_log", [False, True])
def test_a_read_only_case_is_verified_and_its_reports_say_that_they_are_not_logged(scene, leftover_log):
    folder = scene.folder
    if leftover_log:
        folder = with_leftover_log(folder, "UPDATE paths SET size = -1")
    before = contents(folder)
    with read_only(folder) as reader:
        assert reader("status", folder)["indexed"] == 96
        assert reader("verify", folder)["head"] == reader("log", folder)["entries"][-1]["hash"]
        for name in ("report.html", "report.csv"):
            assert not reader("report", folder, scene.root / name)["logged"]
    text = Page(scene.root / "report.html").text
    assert "not logged" in text and "Same scar" in text
    assert all("not logged" in row["warnings"] for row in csv_rows(scene.root / "report.csv"))
    assert contents(folder) == before


@posix
def test_a_read_only_case_replays_a_search_but_refuses_changes_by_naming_the_cause(scene):
    changes = [
        ["search", scene.query],
        ["mark", scene.marked.path, "unsure", "--search", 1],
        ["erase", scene.marked.path, "--reason", "A test", "--yes"],
    ]
    with read_only(scene.folder) as reader:
        replayed = reader("replay", scene.folder, 2)
        assert replayed["same"] and not replayed["logged"]
        for command, *arguments in changes:
            ended = reader.run(command, scene.folder, *arguments)
            (line,) = ended.stderr.splitlines()
            assert ended.returncode == 1 and "is read-only" in line


def modules_loaded_by(*arguments):
    line = [sys.executable, "-X", "importtime", "-m", "app", *arguments]
    ended = subprocess.run(line, capture_output=True, check=True, text=True)
    modules = {line.split("|")[-1].strip() for line in ended.stderr.splitlines()}
    assert "click" in modules
    return modules


SLOW_TO_LOAD = {"numpy", "faim_core.matching.matcher", "onnxruntime", "torch", "PySide6"}


@pytest.mark.parametrize("command", ["--help", "status", "log", "verify"])
def test_reading_loads_neither_numpy_nor_the_matcher(scene, command):
    assert modules_loaded_by(command, scene.folder) & SLOW_TO_LOAD == set()


@pytest.mark.parametrize("command", ["search", "index"])
def test_searching_and_indexing_load_neither_torch_nor_qt(scene, command):
    new = put(images(scene.crops)[0], scene.root / "new" / "new.jpg", b"other bytes")
    modules = modules_loaded_by(command, scene.folder, new if command == "search" else new.parent)
    assert "onnxruntime" in modules and not modules & {"torch", "PySide6"}
