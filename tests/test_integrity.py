"""The audit log, verdicts, replay, relinking, and what survives a kill or a full disk."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from benchmarks import kills
from resources import SAMPLE_GALLERY
from tests.conftest import posix


def tamper(case, sql):
    with closing(sqlite3.connect(case / "case.db")) as db, db:
        assert db.execute(sql).rowcount > 0


def problems(faim, case, *options):
    result = faim.run("verify", case, "--json", *options)
    found = json.loads(result.stdout)["problems"]
    assert result.exit_code == bool(found)
    return " ".join(found)


def test_the_log_records_who_did_what(faim, case, worked, tmp_path):
    faim("report", case, tmp_path / "r.csv")
    entries = faim("log", case)["entries"]
    actions = ["creation", "indexing begun", "indexing ended", "search", "verdict", "search", "export"]
    assert [entry["action"] for entry in entries] == actions
    assert all(entry["operator"] and entry["time"].endswith("+00:00") for entry in entries)
    search = entries[3]["details"]
    assert search["results"] == worked and search["model"] == faim("status", case)["model"]["sha256"]
    assert search["images"][0]["box"][:2] == [100, 50] and search["gallery"]["crops"] == 24
    assert faim("verify", case)["head"] == entries[-1]["hash"]


@pytest.mark.parametrize(
    ("sql", "finding"),
    [
        ("UPDATE log SET operator = 'other' WHERE id = 4", "entry 4 has been edited"),
        ("DELETE FROM log WHERE id = 3", "entry 3 has been removed"),
        ("DELETE FROM log WHERE id = 6", "end of the log"),
        ("DELETE FROM log", "end of the log"),
        ("UPDATE log SET details = replace(details, 'possible', 'excluded')", "entry 5 (verdict)"),
        ("UPDATE log SET details = 'x' WHERE id = 4", "entry 4 (search)"),
        ("UPDATE about SET value = 'Another' WHERE name = 'purpose'", "purpose has been edited"),
        ("UPDATE stills SET data = x'00'", "query image of search 1"),
        ("DELETE FROM contents WHERE crop = 2", "lost part"),
        ("INSERT INTO clocks VALUES ('cam1', NULL, 3600)", "clock offset"),
        ("INSERT INTO erased VALUES ('ab')", "erased files"),
    ],
)
def test_verify_finds_tampering(faim, case, worked, sql, finding):
    assert problems(faim, case) == ""
    tamper(case, sql)
    assert finding in problems(faim, case)


def test_a_head_kept_elsewhere_shows_a_log_that_was_wound_back(faim, case, worked):
    head = faim("verify", case)["head"]
    tamper(case, "DELETE FROM log WHERE id = 6")
    tamper(case, "UPDATE state SET entries = 5, head = (SELECT hash FROM log WHERE id = 5)")
    assert problems(faim, case) == "" and "no entry with the hash" in problems(faim, case, "--head", head)


def test_verify_finds_altered_and_missing_originals(faim, case, crops, worked):
    altered, missing = sorted(crops.rglob("*.jpg"))[:2]
    altered.write_bytes(altered.read_bytes() + b"x")
    missing.unlink()
    assert problems(faim, case) == f"{altered} has been altered. {missing} is missing or cannot be read."


def test_a_verdict_needs_a_candidate_of_that_search(faim, case, crops, worked):
    assert faim("mark", case, worked[0]["path"], "unsure", "--search", 1)["search"] == 1
    assert "no candidate of search 2" in faim.fails("mark", case, max(crops.rglob("*.jpg")), "unsure")
    assert "numbered 1 to 2" in faim.fails("mark", case, worked[0]["path"], "unsure", "--search", 3)


def test_a_box_must_lie_in_its_still(faim, case, worked, tmp_path):
    assert "640 by 480" in faim.fails("search", case, tmp_path / "still.png", "--box", 600, 0, 50, 100)


def test_a_replay_needs_no_still_and_says_what_changed(faim, case, crops, worked, tmp_path):
    (tmp_path / "still.png").unlink()
    assert [faim("replay", case, number)["same"] for number in (1, 2)] == [True, True]
    Path(worked[0]["path"]).unlink()
    faim("index", case, crops)
    replayed = faim("replay", case, 1)
    assert not replayed["same"] and "held 24 crops and now holds 23" in replayed["reasons"][0]
    assert replayed["differences"][0]["then"]["path"] == worked[0]["path"] != replayed["differences"][0]["now"]["path"]


def test_a_moved_source_is_relinked_by_hash(faim, case, crops, worked, tmp_path):
    moved = crops.rename(tmp_path / "moved")
    assert faim("verify", case)["offline"] == 24
    renamed = min(moved.rglob("*.jpg")).rename(moved / "renamed.jpg")
    assert faim("relink", case, crops, moved) == {"matched": 24, "missing": []}
    assert faim("verify", case)["originals"] == 24 and faim("replay", case, 1)["same"]
    assert faim("index", case, moved)["sources"] == [{"path": str(moved), "found": 24, "online": True}]
    assert faim("log", case)["entries"][-1]["details"] == {"read": 0, "gone": 0, "cancelled": False}
    assert faim("search", case, renamed)["results"][0]["path"].startswith(str(moved))
    assert faim("mark", case, worked[2]["path"].replace(str(crops), str(moved)), "excluded", "--search", 1)


def test_relinking_to_other_bytes_is_refused(faim, case, crops, worked, tmp_path):
    moved = crops.rename(tmp_path / "moved")
    shutil.copyfile(max(SAMPLE_GALLERY.rglob("*person02.jpg")), min(moved.rglob("*.jpg")))
    before = faim("status", case)
    assert "lacks 1 of the files" in faim.fails("relink", case, crops, moved)
    assert "no source" in faim.fails("relink", case, moved, moved)
    assert faim("status", case) == before
    assert faim("relink", case, crops, moved, "--allow-missing")["matched"] == 23
    assert "altered" in problems(faim, case)


@posix
def test_only_the_owner_can_read_a_case(case, worked):
    assert {path.stat().st_mode & 0o077 for path in [case, *case.rglob("*")]} == {0}


@posix
def test_nothing_of_a_case_passes_through_the_temporary_folder(case, tmp_path):
    (spill := tmp_path / "spill").mkdir()
    before, environment = spill.stat().st_mtime_ns, os.environ | {"TMPDIR": str(spill), "SQLITE_TMPDIR": str(spill)}
    subprocess.run([sys.executable, "-m", "app", "index", case, SAMPLE_GALLERY], env=environment, check=True)
    assert spill.stat().st_mtime_ns == before  # SQLite unlinks its files at once, but the folder's time shows them


@posix
def test_nothing_confirmed_is_lost_to_a_kill(tmp_path):
    confirmed = kills.run(tmp_path, kills=9, seed=1)
    assert min(confirmed["kills during mark"], confirmed["kills during erase"]) >= 3


@posix
def test_a_full_disk_loses_no_verdict_and_indexing_resumes(faim, case, worked):
    # A limit on the size of files makes writes fail as a full disk does.
    limit = (case / "case.db").stat().st_size + 100_000
    program = f"import resource, app.cli; resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit})); app.cli.main()"
    result = subprocess.run([sys.executable, "-B", "-c", program, "index", case, SAMPLE_GALLERY], capture_output=True)
    assert result.returncode == 1 and len(result.stderr.splitlines()) == 1 and b"disk" in result.stderr
    assert faim("verify", case)["ok"] and "Same scar" in str(faim("log", case))
    assert faim("index", case, SAMPLE_GALLERY)["indexed"] == 600


def test_the_main_job_opens_no_internet_socket(crops, tmp_path):
    program = """
import re, socket, sys
sys.addaudithook(lambda event, details: re.match("socket.(?!gethostname)", event) and print("SEEN", event, details[1:]))
from app.cli import main
for line in sys.argv[1:]:
    main(line.split("|"), standalone_mode=False)
print("CONTROL")
socket.socket().close()
"""
    case, outside = tmp_path / "case", max(SAMPLE_GALLERY.rglob("*person02.jpg"))
    lines = [
        f"new|{case}|--purpose|x",
        f"index|{case}|{crops}",
        f"search|{case}|{outside}",
        f"report|{case}|{tmp_path}/r.pdf",
    ]
    job, control = subprocess.check_output([sys.executable, "-c", program, *lines], text=True).split("CONTROL")
    assert "Wrote" in job and "SEEN" not in job and "SEEN" in control
