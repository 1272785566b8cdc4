"""Cases that pass between systems, consoles that are not UTF-8, and what each system installs."""

import os
import sqlite3
import subprocess
import sys
import tomllib
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest
from packaging.requirements import Requirement

ELSEWHERE = [PureWindowsPath("Q:/Evidence/Crops"), PurePosixPath("/mnt/q/Crops")]
if sys.platform != "win32":  # Windows would dial the share
    ELSEWHERE.append(PureWindowsPath("//archive/share/Crops"))


def as_if_indexed_at(case, crops, place):
    def respell(path):
        return path and os.fsencode(place.joinpath(*Path(os.fsdecode(path)).relative_to(crops).parts))

    with closing(sqlite3.connect(case / "case.db")) as db, db:
        db.create_function("respell", 1, respell)
        db.execute("UPDATE paths SET path = respell(path)")
        db.execute("UPDATE sources SET path = respell(path)")


@pytest.mark.parametrize("place", ELSEWHERE, ids=str)
def test_a_case_from_another_system_is_verified_erased_from_and_relinked(faim, case, crops, place):
    faim("index", case, crops)
    as_if_indexed_at(case, crops, place)
    assert faim("status", case)["sources"] == [{"path": str(place), "found": 24, "online": False}]
    assert faim("verify", case)["offline"] == 24
    erased = faim("erase", case, place / "cam2", "--reason", "A test", "--yes")["crops"]
    assert erased == len(list((crops / "cam2").rglob("*.jpg"))) > 0
    assert faim("relink", case, place, crops) == {"matched": 24 - erased, "missing": []}
    status = faim("index", case, crops)
    assert (status["indexed"], status["duplicates"]) == (24 - erased, 0)
    assert faim("verify", case)["originals"] == 24 - erased


def test_names_and_notes_survive_a_narrow_console(faim, tmp_path):
    def run(*arguments):
        environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
        return subprocess.check_output([sys.executable, "-m", "app", *arguments], env=environment).decode("cp1252")

    run("new", tmp_path / "人 case", "--purpose", "人 é", "--reference", "~ %PATH% *")
    assert "Purpose: \\u4eba é" in run("status", tmp_path / "人 case")
    assert faim("status", tmp_path / "人 case")["reference"] == "~ %PATH% *"


@pytest.mark.parametrize(
    ("system", "machine", "faiss"),
    [("linux", "x86_64", "gpu"), ("linux", "aarch64", "cpu"), ("win32", "AMD64", "cpu"), ("darwin", "arm64", "cpu")],
)
def test_each_system_gets_one_faiss(system, machine, faiss):
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
    needs = map(Requirement, project["dependencies"])
    where = {"sys_platform": system, "platform_machine": machine}
    assert [need.name for need in needs if need.marker and need.marker.evaluate(where)] == [f"faiss-{faiss}"]
