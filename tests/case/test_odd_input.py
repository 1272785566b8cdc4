"""Odd input gets one line, quickly, and text stays text."""

import hashlib
import os
import time
import tracemalloc

import pytest

from faim_core import FaimError, Filter, Still
from faim_core.intake.discovery import hash_file
from tests.case.helpers import EVERYTHING, gallery, images, key_of, put, report_texts, samples_of
from tests.conftest import posix

STEERING = "\x1b[31m\u202e\x07\u2066"  # a colour, a reversal of what follows, a bell and an isolate
NOT_TEXT = os.fsdecode(b"\xff\xfe") if os.name == "posix" else ""
QUICK = 10  # seconds; these took minutes or for ever when they went wrong

LINES = [
    "status ODD",
    "new ODD/case --purpose x",
    "new NEW --purpose x --model ODD",
    "index CASE ODD",
    "index CASE CROPS --metadata ODD",
    "search CASE ODD",
    "search CASE QUERY --source ODD",
    "refine CASE --reject ODD",
    "refine CASE --remove ODD",
    "mark CASE ODD possible",
    "erase CASE ODD --reason x --yes",
    "relink CASE ODD CROPS",
    "relink CASE CROPS ODD",
    "report CASE ODD/report.csv",
    "model CASE ODD",
    "box CASE ODD 0 0 5 5",
    "drop CASE ODD --yes",
]


@posix
@pytest.mark.parametrize("kind", ["loop", "pipe", "long", "steering"])
def test_a_path_that_leads_nowhere_gets_one_line(faim, scene, kind):
    odd = scene.root / {"long": "x" * 5000, "steering": f"pipe{STEERING}\n{NOT_TEXT}"}.get(kind, kind)
    if kind == "loop":
        odd.symlink_to(odd)
    elif kind != "long":
        os.mkfifo(odd)
    places = {"CASE": scene.folder, "CROPS": scene.crops, "QUERY": scene.query, "NEW": scene.root / "new"}
    before = scene.case.changes()
    for line in LINES:
        arguments = [places.get(word) or word.replace("ODD", str(odd)) for word in line.split()]
        assert not set(faim.fails(*arguments)) & set("\x1b\u202e"), line
    assert scene.case.changes() == before


@posix
def test_any_name_or_note_is_kept_and_cannot_steer_a_terminal_or_a_report(faim, scene):
    names = ["ü 人 '%_?#.jpg", f"a{STEERING}line\nbreak.jpg", f"{NOT_TEXT}.jpg"]
    paths = [put(sample, scene.crops / name) for sample, name in zip(samples_of(2)[::4], names)]
    (scene.crops / f"{STEERING}.txt").write_text("no picture")
    text = f"x{STEERING}{NOT_TEXT}"
    printed = [faim.run("index", scene.folder, scene.crops)]
    printed.append(faim.run("search", scene.folder, scene.query, "--top", EVERYTHING, "--subject", text))
    for path in paths:
        assert gallery(scene.case)[key_of(path)].path == path
        printed.append(faim.run("mark", scene.folder, path, "possible", "--note", text, "--reviewer", text))
    printed += [faim.run(command, scene.folder) for command in ("status", "log", "subjects", "timeline", "results")]
    assert [result.output for result in printed if result.exit_code] == []
    assert scene.case.verdicts()[-1].note.startswith(f"x{STEERING}")
    for shown in [*(result.stdout for result in printed), *report_texts(scene.case)]:
        assert not set(shown) & set("\x1b\u202e\x07\u2066")
    assert scene.case.erase(paths, text).crops == 3
    assert scene.case.verify().ok


@posix
def test_a_file_dated_far_ahead_is_indexed_once(empty, crops):
    year_2300 = 330 * 365 * 86400
    os.utime(images(crops)[0], (year_2300, year_2300))
    assert empty.index(crops).indexed == 24
    empty.index(crops)
    assert empty.log()[-1].event.read == 0


@pytest.mark.parametrize(
    "pattern",
    ["{time:%m%d%H%M%y%y}.jpg", "{camera}/" + "*" * 20 + "x.jpg", "{camera}/" + "*0" * 30 + "x.jpg"],
    ids=["directive twice", "stars", "stars apart"],
)
def test_an_odd_pattern_is_refused_quickly(faim, case, tmp_path, pattern):
    path = put(samples_of(1)[0], tmp_path / "source" / "gate" / f"{'0' * 100}.jpg")
    start = time.monotonic()
    assert faim.fails("index", case, path.parents[1], "--pattern", pattern)
    assert time.monotonic() - start < QUICK


ODD_TABLES = {
    "long number": f"path,camera\na.jpg,{'1' * 5000}",
    "many columns": "path,camera," + ",".join(f"c{number}" for number in range(60_000)) + "\na.jpg,Gate",
    "long time": f"path,time\na.jpg,{'jan ' * 30_000}",
}


@pytest.mark.parametrize("table", ODD_TABLES)
def test_an_odd_csv_file_is_refused_quickly(faim, case, tmp_path, table):
    path = put(samples_of(1)[0], tmp_path / "source" / "a.jpg")
    (tmp_path / "values.csv").write_text(ODD_TABLES[table])
    start = time.monotonic()
    assert "values.csv" in faim.fails("index", case, path.parent, "--metadata", tmp_path / "values.csv")
    assert time.monotonic() - start < QUICK


def test_odd_numbers_get_one_line(faim, scene):
    huge = 10**30
    assert "no search" in faim.fails("replay", scene.folder, huge)
    assert "no search" in faim.fails("results", scene.folder, 0)
    assert "no subject" in faim.fails("timeline", scene.folder, "--subject", f"Subject {huge}")
    assert len(faim("search", scene.folder, scene.query, "--top", huge)["results"]) > 20
    assert scene.case.verify().ok


@posix
@pytest.mark.parametrize("line", ["camera CASE ODD", "camera CASE cam1 --zone ODD", "verify CASE --head ODD"])
def test_an_argument_that_is_no_text_gets_one_line(faim, scene, line):
    arguments = [{"CASE": scene.folder, "ODD": NOT_TEXT}.get(word, word) for word in line.split()]
    result = faim.run(*arguments)
    assert result.exit_code == 1 and len(result.stderr.splitlines()) == 1


MISUSES = {
    "no picture": lambda scene: scene.case.search([]),
    "top": lambda scene: scene.case.search(scene.query, top=0),
    "method": lambda scene: scene.case.search(scene.query, method="other"),
    "zone in a limit": lambda scene: scene.case.search(scene.query, only=Filter(end="2026-03-02 10:00+01:00")),
    "box": lambda scene: Still.open(scene.still, (0, 0, 1.5)),
    "bytes": lambda scene: Still.from_bytes("pasted", b"no picture"),
    "null": lambda scene: scene.case.index("a\0b"),
    "no folder": lambda scene: scene.case.index([]),
    "runtime": lambda scene: scene.case.index(scene.crops, runtime="other"),
    "offset": lambda scene: scene.case.set_clock("cam1", offset=10**30),
    "subject": lambda scene: scene.case.search(scene.query, subject=7),
    "analyst": lambda scene: scene.case.report(scene.root / "report.pdf", analyst=" "),
}


@pytest.mark.parametrize("misuse", MISUSES)
def test_python_gets_a_faim_error_and_nothing_is_logged(scene, misuse):
    before = scene.case.changes()
    with pytest.raises(FaimError):
        MISUSES[misuse](scene)
    assert scene.case.changes() == before


def test_a_file_of_any_size_is_hashed_in_little_memory(scene):
    size = 120_000_000  # more than FAIM reads whole
    with scene.marked.path.open("r+b") as file:
        file.truncate(size)
        expected = hashlib.file_digest(file, "sha256").hexdigest()
    tracemalloc.start()
    try:
        assert hash_file(str(scene.marked.path)) == expected
        assert "has been altered" in scene.case.verify().problems[0]
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < size / 10
