"""After an erasure, no byte of the case holds the file's name, vectors or thumbnail."""

import hashlib
import shutil
from pathlib import Path

import pytest

from faim_core.case.case import Case
from faim_core.case.gallery import Gallery
from faim_core.case.query import Settings, open_file
from faim_core.case.searching import Searcher


@pytest.fixture
def people_in_crops():
    return "1345"  # enough for chains


def traces(case, path):
    """Pieces of what the case derived from a file. They are short, since a row can be split over pages."""
    case, gallery = Case(case), Gallery(Case(case))
    with case.connect() as db:
        gallery.refresh(db)
        sql = "SELECT id, features, thumbnail FROM crops JOIN contents ON crop = id WHERE sha256 = ?"
        id, features, thumbnail = db.execute(sql, [hashlib.sha256(path.read_bytes()).hexdigest()]).fetchone()
    row = gallery.ids.tolist().index(id)
    codes = [space.vectors.codes[row, :24].tobytes() for space in gallery.matcher.index.spaces.values()]
    return [path.name.encode(), features[:24], features[300:324], features[-24:], thumbnail[-60:-30], *codes]


def left_in(case, pieces):
    held = b"".join(path.read_bytes() for path in case.rglob("*") if path.is_file())
    return [piece for piece in pieces if piece in held]


def erase(faim, case, *paths):
    return faim("erase", case, *paths, "--reason", "A bystander", "--yes")


@pytest.mark.parametrize("role", ["candidate", "intermediary", "query"])
def test_nothing_is_left_and_the_log_still_verifies(faim, case, crops, worked, tmp_path, role):
    paths = {"candidate": worked[1]["path"], "intermediary": worked[1]["routes"]["A"]["chains"][0]["intermediaries"][0]}
    path = Path(paths.get(role, max(crops.rglob("*.jpg"))))
    shutil.copyfile(path, crops / "its copy.jpg")
    faim("index", case, crops)
    faim("mark", case, worked[3]["path"], "unsure", "--search", 1, "--note", f"Stands beside {path.name}")
    pieces = [*traces(case, path), b"its copy", *[b"Same scar"] * (role == "candidate")]
    pieces += [path.read_bytes()[-60:-30]] * (role == "query")
    assert left_in(case, pieces) == pieces
    with Case(case).connect() as db:  # an open window keeps the write-ahead log from being deleted
        db.execute("SELECT * FROM about").fetchall()
        assert erase(faim, case, path)["files"] == 2
        assert left_in(case, pieces) == []
    assert path.exists() and faim("verify", case)["ok"]
    status = faim("index", case, crops)
    assert (status["found"], status["indexed"], status["erased"]) == (97, 95, 1)
    assert {"path": str(path), "reason": "erased from this case"} in status["skipped"]
    assert "was erased" in faim.fails("search", case, path)
    for name in ("r.html", "r.csv"):
        faim("report", case, tmp_path / name, "--show-intermediaries")
        assert path.name not in (tmp_path / name).read_text()
    assert left_in(case, pieces) == [] and not faim("replay", case, 1)["same"]


def test_an_outside_still_can_be_erased_after_its_file_is_gone(faim, case, worked, tmp_path):
    pieces = [b"still.png", (tmp_path / "still.png").read_bytes()[2000:2030]]
    (tmp_path / "still.png").unlink()
    assert left_in(case, pieces) == pieces
    erase(faim, case, tmp_path / "still.png")
    assert left_in(case, pieces) == [] and faim("verify", case)["ok"]
    assert "has been erased" in faim.fails("replay", case, 1)


def test_a_whole_offline_source_can_be_erased_in_steps(faim, case, crops, worked, tmp_path):
    (crops / "cam2" / "private.txt").write_text("no picture")
    faim("index", case, crops)
    shutil.rmtree(crops)
    erase(faim, case, crops / "cam2")
    cam2, cam3 = (bytes(crops / name / "track") for name in ("cam2", "cam3"))
    assert left_in(case, [b"private.txt", cam2, cam3]) == [cam3]
    erase(faim, case, crops)
    assert left_in(case, [bytes(crops), b"person01"]) == []
    assert faim("status", case)["found"] == 0 and faim("verify", case)["ok"]


def test_an_erased_unreadable_file_is_not_named_again(faim, case, crops):
    (crops / "private.txt").write_text("no picture")
    faim("index", case, crops)
    erase(faim, case, crops / "private.txt")
    faim("index", case, crops)
    assert left_in(case, [b"private.txt"]) == []


def test_an_open_searcher_forgets_an_erased_crop(faim, case, crops, worked):
    searcher, query = Searcher(Case(case)), min(crops.rglob("*.jpg"))
    best = searcher.search([open_file(query)], Settings()).results[0]["path"]
    erase(faim, case, best)
    results = searcher.search([open_file(query)], Settings()).results
    assert Path(best).name not in str(results) and results == faim("search", case, query)["results"]


def test_an_erasure_needs_a_known_path_a_reason_and_consent(faim, case, worked, tmp_path):
    path = worked[0]["path"]
    assert faim.run("erase", case, path, "--reason", "x").exit_code == 2
    assert "reason is empty" in faim.fails("erase", case, path, "--reason", " ", "--yes")
    assert "nothing was erased" in faim.fails("erase", case, path, tmp_path / "typo", "--reason", "x", "--yes")
    assert faim("status", case)["indexed"] == 96
