"""Cases and models of every released format open, whole.

Each tests/data/format-N.zip was written by the FAIM of its format, and is never made again. It holds a case with a
tiny model, its rendered crops, and what `faim status` and `faim log` printed for it. A new format adds a file.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from faim_core.case import schema
from faim_core.model import file

DATA = Path(__file__).parent / "data"
FORMATS = range(1, max(schema.FORMAT, file.FORMAT) + 1)


@pytest.fixture(params=FORMATS)
def old(request, tmp_path):
    shutil.unpack_archive(DATA / f"format-{request.param}.zip", tmp_path / "old")
    return tmp_path / "old"


def test_an_old_case_has_lost_nothing(faim, old):
    status, log = (json.loads((old / f"{name}.json").read_text("utf-8")) for name in ("status", "log"))
    status["sources"][0]["online"] = False
    now = faim("status", old / "case")
    assert {name: now[name] for name in status} == status and faim("log", old / "case") == log
    assert faim("relink", old / "case", status["sources"][0]["path"], old / "crops") == {"matched": 47, "missing": []}
    assert faim("verify", old / "case")["originals"] == 47
    faim("report", old / "case", old / "report.html")
    assert "Same build" in (old / "report.html").read_text("utf-8")
    again = faim("index", old / "case", old / "crops")
    assert (again["indexed"], again["cameras"]) == (47, status["cameras"])


def test_an_old_cases_features_and_model_still_agree(faim, old):
    """An outside copy of a crop goes through the old model, and must meet the features that were stored."""
    shutil.rmtree(old / "case" / "graphs")
    for crop in sorted(old.glob("crops/cam[12]/*/*.jpg"))[::5]:
        (old / "copy.jpg").write_bytes(crop.read_bytes() + b"other bytes")
        (best,) = faim("search", old / "case", old / "copy.jpg", "--top", 1, "--method", "direct")["results"]
        assert best["path"].endswith(crop.name) and best["distance"] < 0.05


def test_a_migrated_case_has_the_tables_of_a_new_one(faim, old, case):
    def tables(folder):
        faim("status", folder)
        with closing(sqlite3.connect(folder / "case.db")) as db:
            return sorted(db.execute("SELECT name, sql FROM sqlite_schema")), db.execute(
                "PRAGMA user_version"
            ).fetchone()

    assert tables(old / "case") == tables(case) and tables(case)[1] == (schema.FORMAT,)
