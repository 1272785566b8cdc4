"""The audit log, replaying a search, and a case's privacy."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from faim_core import Case, Filter, __version__
from resources import SAMPLE_GALLERY
from tests.case.helpers import problems, read_rows, report_texts, run_program, samples_of, tamper
from tests.conftest import posix

# The log of a scene: 1 creation, 2 and 3 indexing, 4 naming, 5 search, 6 verdict, 7 search.


def test_the_log_records_who_did_what_with_which_faim(faim, scene):
    printed = faim("results", scene.folder, 1)["results"]
    assert {result.pop("time_source") for result in printed} == {"name"}  # as of now, and so not logged
    faim("report", scene.folder, scene.root / "r.csv")
    entries = faim("log", scene.folder)["entries"]
    actions = ["creation", "indexing begun", "indexing ended", "naming", "search", "verdict", "search", "export"]
    assert [entry["action"] for entry in entries] == actions
    assert all(entry["operator"] and entry["time"].endswith("+00:00") for entry in entries)
    assert {entry["faim"] for entry in entries} == {__version__}
    search = entries[4]["details"]
    assert search["results"] == printed and search["model"] == scene.case.status().model.sha256
    assert search["images"][0]["box"][:2] == [100, 50] and search["gallery"]["crops"] == 96
    assert faim("verify", scene.folder)["head"] == entries[-1]["hash"]
    assert len(faim.run("log", scene.folder).stdout.splitlines()) == len(entries)
    assert all(__version__ in text for text in report_texts(scene.case))


@pytest.mark.parametrize(
    ("sql", "finding"),
    [
        ("UPDATE log SET operator = 'other' WHERE id = 4", "entry 4 has been edited"),
        ("DELETE FROM log WHERE id = 3", "entry 3 has been removed"),
        ("DELETE FROM log WHERE id = 7", "end of the log"),
        ("DELETE FROM log", "end of the log"),
        ("UPDATE log SET details = replace(details, 'possible', 'excluded')", "entry 6 (verdict)"),
        ("UPDATE log SET details = 'x' WHERE id = 5", "entry 5 (search)"),
        ("UPDATE log SET subject = 2 WHERE id = 6", "subject of log entry 6"),
        ("UPDATE about SET value = 'Another' WHERE name = 'purpose'", "purpose has been edited"),
        ("UPDATE stills SET data = x'00'", "query image of search 1"),
        ("UPDATE cameras SET offset = 3600 WHERE name = 'cam1'", "clock offset"),
        ("INSERT INTO erased VALUES ('ab')", "erased files"),
    ],
)
def test_verify_finds_tampering(faim, scene, sql, finding):
    assert problems(scene.case) == ""
    tamper(scene.folder, sql)
    result = faim.run("verify", scene.folder, "--json")
    assert result.exit_code == 1 and finding in " ".join(json.loads(result.stdout)["problems"])


def test_an_erasure_does_not_vouch_for_an_entry_that_was_edited_before_it(scene):
    tamper(scene.folder, "UPDATE log SET details = replace(details, 'possible', 'excluded')")
    scene.case.erase(scene.marked, "A bystander")
    assert "entry 6 had been edited" in problems(scene.case)


def test_a_head_kept_elsewhere_shows_a_log_that_was_wound_back(scene):
    head = scene.case.verify().head
    tamper(scene.folder, "DELETE FROM log WHERE id = 7")
    tamper(scene.folder, "UPDATE state SET entries = 6, head = (SELECT hash FROM log WHERE id = 6)")
    assert problems(scene.case) == ""
    assert "no entry with the hash" in problems(scene.case, head)


def test_a_guess_at_erased_details_cannot_be_checked_against_their_digest(scene):
    """Even the very same details give another digest, and the salt that made the first goes with them."""
    scene.case.mark(scene.marked, "possible", "Same scar", search=1)
    first, second = [entry for entry in scene.case.log() if entry.action == "verdict"]
    assert first.event == second.event and first.row.digest != second.row.digest
    scene.case.erase(scene.marked, "A bystander")
    assert first.envelope["salt"] not in str(read_rows(scene.folder, "SELECT * FROM log"))


def test_a_replay_needs_no_still_and_says_what_changed(faim, scene):
    scene.still.unlink()
    assert [faim("replay", scene.folder, number)["same"] for number in (1, 2)] == [True, True]
    best = scene.results[0]
    best.path.unlink()
    scene.case.index(scene.crops)
    assert faim("replay", scene.folder, 1)["same"]  # an offline crop is still searched
    scene.case.drop_offline(scene.crops)
    replayed = faim("replay", scene.folder, 1)
    assert not replayed["same"] and "held 96 crops and now holds 95" in replayed["reasons"][0]
    difference = replayed["differences"][0]
    assert difference["then"]["path"] == str(best.path) != difference["now"]["path"]


def test_a_replay_compares_distances_and_not_only_ranks(scene):
    place = "$.details.results[2].distance"
    sql = f"UPDATE log SET details = json_set(details, '{place}', json_extract(details, '{place}') + 0.001)"
    tamper(scene.folder, f"{sql} WHERE id = 5")
    replayed = scene.case.replay(1)
    (difference,) = replayed.differences
    assert not replayed.same and difference.rank == 3 and difference.then.crop == difference.now.crop
    assert "Nothing logged explains it" in replayed.reasons[0]


def test_a_limited_search_is_replayed_after_its_source_has_moved(scene):
    search = scene.case.search(scene.query, only=Filter(source=str(scene.crops / "cam2")))
    scene.case.relink(scene.crops, scene.crops.rename(scene.root / "moved"))
    assert search.results and scene.case.replay(search).same


@posix
def test_only_the_owner_can_read_a_case(scene):
    scene.case.erase(scene.marked, "A bystander")
    assert {path.stat().st_mode & 0o077 for path in [scene.folder, *scene.folder.rglob("*")]} == {0}


@posix
def test_nothing_of_a_case_passes_through_the_temporary_folder(sample_case, tmp_path):
    spill = tmp_path / "spill"
    spill.mkdir()
    before = spill.stat().st_mtime_ns
    environment = os.environ | {"TMPDIR": str(spill), "SQLITE_TMPDIR": str(spill)}
    for command, *arguments in [
        ["index", SAMPLE_GALLERY, "--pattern", "{camera}/{track}/*.jpg"],
        ["erase", SAMPLE_GALLERY / "cam1", "--reason", "A test", "--yes"],
    ]:
        subprocess.run([sys.executable, "-m", "app", command, sample_case, *arguments], env=environment, check=True)
    assert spill.stat().st_mtime_ns == before  # SQLite unlinks its files at once, but the folder's time shows them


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
    case = tmp_path / "case"
    lines = [
        f"new|{case}|--purpose|x",
        f"index|{case}|{crops}",
        f"search|{case}|{samples_of(2)[0]}",
        f"report|{case}|{tmp_path}/r.pdf",
    ]
    ended = run_program(program, *lines)
    assert ended.returncode == 0, ended.stderr
    job, control = ended.stdout.split("CONTROL")
    assert "Wrote" in job and "SEEN" not in job and "SEEN" in control


def test_a_replay_keeps_the_graphs_that_it_had_to_build(scene):
    shutil.rmtree(scene.folder / "graphs")
    assert Case.open(scene.folder).replay(1).same
    assert any((scene.folder / "graphs").rglob("*.npy"))
