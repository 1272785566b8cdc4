"""new, index, search and status, as a script would use them."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from threading import Event

import pytest
from PIL import Image

from faim_core.case.case import Case
from faim_core.case.indexing import index
from faim_core.case.saved import paths_in
from resources import SAMPLE_GALLERY
from tests.conftest import posix


def images(folder):
    return sorted(folder.rglob("*.jpg"))


def who(path):
    """A sample crop's person and day. Each day has its own outfit."""
    return Path(path).stem[-2:], Path(path).stem[:8]


def counts(status):
    assert status["found"] == status["indexed"] + status["duplicates"] + len(status["skipped"])
    return status["indexed"], status["duplicates"], len(status["skipped"])


def test_the_sample_gives_candidates_in_other_clothes_by_all_three_routes(faim, sample_case):
    queries, right = images(SAMPLE_GALLERY)[::30], []
    for query in queries:
        results = faim("search", sample_case, query, "--clothes", "changed", "--top", 3)["results"]
        assert [result["rank"] for result in results] == [1, 2, 3]
        assert who(results[0]["path"]) != who(query)
        if who(results[0]["path"])[0] == who(query)[0]:
            right.append(min(route["feasibility"] for route in results[0]["routes"].values()))
    assert len(right) >= 0.85 * len(queries) and min(right) > 0.1


def test_search_prints_the_documented_json(faim, sample_case):
    query = images(SAMPLE_GALLERY)[0]
    first, second = (faim("search", sample_case, query) for _ in range(2))
    assert second["id"] == first["id"] + 1 and second["results"] == first["results"]
    result = first["results"][0]
    numbers = {
        "rank",
        "distance",
        "direct_rank",
        "reliability",
        "direct_distance",
        "neighbour_distance",
        "outfit_penalty",
    }
    assert set(result) == numbers | {"path", "camera", "time", "routes"}
    assert result["camera"] == Path(result["path"]).parts[-3] and result["time"].startswith("2026-03-0")
    for name, hops in {"A": 2, "B": 2, "C": 3}.items():
        chain = result["routes"][name]["chains"][0]
        assert len(chain["similarities"]) == hops == len(chain["intermediaries"]) + 1 and 0 < chain["weight"] <= 1
        assert all(Path(path).is_file() for path in chain["intermediaries"])
    assert str(query) not in str(first)
    assert len({Path(result["path"]).parent for result in first["results"]}) == 20  # one from each track
    assert "not a probability" in faim.run("search", sample_case, query).stdout


@pytest.mark.parametrize("method", ["kr", "gnn", "direct"])
def test_outside_images_find_their_person(faim, sample_case, tmp_path, method):
    originals = sorted(SAMPLE_GALLERY.rglob("*person04.jpg"))[:2]
    for number, original in enumerate(originals):
        Image.open(original).transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(tmp_path / f"{number}.png")
    results = faim("search", sample_case, *tmp_path.glob("*.png"), "--method", method, "--top", 3)["results"]
    assert [who(result["path"])[0] for result in results] == ["04"] * 3


@posix
def test_every_file_is_accounted_for(faim, case, crops):
    first = images(crops)[0]
    shutil.copyfile(first, crops / "copy.JPEG")
    (crops / "half.jpg").write_bytes(first.read_bytes()[:1500])
    (crops / "empty.jpg").touch()
    (crops / "Thumbs.db").write_bytes(b"\xd0\xcf")
    (crops / "loop").symlink_to(crops)
    (crops / "dangling.jpg").symlink_to(crops / "nothing")
    os.mkfifo(crops / "pipe.jpg")
    before = {path: path.read_bytes() for path in crops.rglob("*") if path.is_file()}
    status = faim("index", case, crops)
    assert counts(status) == (24, 1, 5) and status == faim("status", case) | {"unmatched_metadata": []}
    reasons = {Path(file["path"]).name: file["reason"] for file in status["skipped"]}
    assert reasons["half.jpg"] == "truncated JPEG" and reasons["empty.jpg"] == "empty file"
    assert "half.jpg: truncated JPEG" in faim.run("status", case).stdout
    assert before == {path: path.read_bytes() for path in crops.rglob("*") if path.is_file()}


@posix
def test_any_file_name_is_kept_and_cannot_steer_the_terminal(faim, case, crops):
    names = ["ü 人 '%_?#.jpg", "\x1b[2Jline\nbreak.jpg", os.fsdecode(b"\xff\xfe.jpg")]
    for path, name in zip(images(crops), names):
        path.rename(crops / name)
    faim("index", case, crops)
    query = next(crops.rglob("*person01.jpg"))
    assert {str(crops / name) for name in names} <= {
        r["path"] for r in faim("search", case, query, "--top", 99)["results"]
    }
    assert "\x1b" not in faim.run("search", case, query, "--top", 99).stdout


def test_a_refresh_follows_changes_and_does_only_what_is_left(faim, case, crops):
    faim("index", case, crops)
    changed, removed, moved, query = images(crops)[:8:2]
    shutil.copyfile(next(SAMPLE_GALLERY.rglob("*person02.jpg")), changed)
    removed.unlink()
    moved.rename(crops / "moved.jpg")
    steps = []
    index(Case(case), [crops, crops / "cam2"], steps.append)
    assert max(step.total for step in steps) == 2
    assert counts(faim("status", case)) == (23, 0, 0)
    found = {Path(path) for result in faim("search", case, query, "--top", 99)["results"] for path in paths_in(result)}
    assert crops / "moved.jpg" in found and not {removed, moved} & found


def test_files_that_add_no_crop_leave_the_graphs_and_the_results_as_they_are(faim, case, crops):
    faim("index", case, crops)
    before, written = faim("search", case, images(crops)[0])["results"], next(case.glob("graphs/*/keys.npy")).stat()
    (crops / "notes.txt").write_text("no picture")
    faim("index", case, crops)
    (keys,) = case.glob("graphs/*/keys.npy")
    assert keys.stat().st_mtime_ns == written.st_mtime_ns
    assert faim("search", case, images(crops)[0])["results"] == before


def test_cancelled_indexing_is_searchable_and_resumes(faim, case):
    cancel, folder = Event(), SAMPLE_GALLERY / "cam1"
    index(Case(case), [folder], lambda progress: progress.done and cancel.set(), cancel)
    assert 0 < faim("status", case)["indexed"] < len(images(folder))
    assert faim("search", case, images(folder)[0])["results"]
    assert counts(faim("index", case, folder)) == (len(images(folder)), 0, 0)


def test_an_unplugged_source_loses_nothing(faim, case, crops, tmp_path):
    faim("index", case, crops)
    away = crops.rename(tmp_path / "away")
    assert faim("status", case)["sources"] == [{"path": str(crops), "found": 24, "online": False}]
    crops.mkdir()  # an empty mount point
    assert "plugged in" in faim.fails("index", case, crops)
    assert faim("search", case, images(away)[0])["results"]


def test_a_moved_case_with_lost_graphs_gives_the_same_results(faim, case, crops, tmp_path):
    faim("index", case, crops)
    before = faim("search", case, images(crops)[0])["results"]
    moved = case.rename(tmp_path / "moved #1 %41")
    next(moved.glob("graphs/*/identity-codes.npy")).write_bytes(b"")
    assert faim("search", moved, images(crops)[0])["results"] == before


def test_mistakes_get_one_line_that_names_the_cause(faim, case, crops, tmp_path):
    image = images(crops)[0]
    assert "no folder at" in faim.fails("index", case, tmp_path / "missing")
    assert "lies inside" in faim.fails("index", case, tmp_path)
    assert "no case at" in faim.fails("status", crops)
    assert "no case at" in faim.fails("open", crops)
    assert "no crops yet" in faim.fails("search", case, image)
    assert "cannot be read" in faim.fails("search", case, tmp_path / "missing.jpg")
    assert "already exists" in faim.fails("new", crops, "--purpose", "x")
    assert "purpose is empty" in faim.fails("new", tmp_path / "new", "--purpose", " ")
    assert "not a FAIM model" in faim.fails("new", tmp_path / "new", "--purpose", "x", "--model", image)
    assert not (tmp_path / "new").exists()
    with Case(case).writing():
        assert "elsewhere" in faim.fails("index", case, crops)
    assert faim.run("search", case, image, "--clothes", "red").exit_code == 2


def test_a_newer_case_is_refused_untouched(faim, case, crops):
    with closing(sqlite3.connect(case / "case.db")) as db:
        db.execute("PRAGMA user_version = 999")
    before = {path: path.read_bytes() for path in case.iterdir()}
    assert "newer FAIM" in faim.fails("index", case, crops)
    assert before == {path: path.read_bytes() for path in case.iterdir()}


def test_a_swapped_model_is_refused(faim, case, crops):
    weights = bytearray(next(case.glob("model-*")).read_bytes())
    weights[-1] ^= 1
    next(case.glob("model-*")).write_bytes(weights)
    assert "not the model" in faim.fails("index", case, crops)


@pytest.mark.parametrize("command", ["--help", "status", "search", "index"])
def test_commands_load_neither_torch_nor_qt(sample_case, tmp_path, command):
    (new := tmp_path / "new").mkdir()
    (new / "new.jpg").write_bytes(images(SAMPLE_GALLERY)[0].read_bytes() + b"other bytes")
    arguments = [command, sample_case, *{"search": [new / "new.jpg"], "index": [new]}.get(command, [])]
    loaded = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "app", *arguments], capture_output=True, check=True
    )
    modules = {line.split(b"|")[-1].strip() for line in loaded.stderr.splitlines()}
    assert b"click" in modules and not modules & {b"torch", b"PySide6"}
    assert (b"onnxruntime" in modules) == (command in ("search", "index"))


def test_real_people_are_found_by_all_three_routes(faim, case, shared):
    ward = shared / "data" / "ward"
    assert counts(faim("index", case, ward)) == (1595, 1, 1)  # two of its frames are the same file
    results = faim("search", case, ward / "cam1" / "000100010001.jpg", "--top", 10)["results"]
    assert {Path(result["path"]).name[:4] for result in results} == {"0001"}
    assert all(route["feasibility"] > 0.05 for route in results[0]["routes"].values())
