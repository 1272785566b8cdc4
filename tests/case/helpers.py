"""Small tools that the tests of a case share."""

import csv
import hashlib
import io
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from html.parser import HTMLParser
from pathlib import Path

import pytest

from faim_core import Job
from resources import SAMPLE_GALLERY

EVERYTHING = 999  # results; more than any of these galleries has
linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

# Kills itself as SQLite starts the first statement that begins with its first argument.
KILLED_PROGRAM = """
import os, signal, sqlite3, sys
from app.cli import main

fatal, *arguments = sys.argv[1:]
connect = sqlite3.connect

def connect_and_watch(*given, **options):
    db = connect(*given, **options)
    db.set_trace_callback(lambda sql: sql.startswith(fatal) and os.kill(os.getpid(), signal.SIGKILL))
    return db

sqlite3.connect = connect_and_watch
main(arguments)
"""


def images(folder):
    return sorted(folder.rglob("*.jpg"))


def samples_of(person):
    return sorted(SAMPLE_GALLERY.rglob(f"*person{person:02}.jpg"))


def put(sample, path, ending=b""):
    """Bytes after a JPEG's end make it another file with the same picture."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(sample.read_bytes() + ending)
    return path


def copy_people(people, folder):
    """Each has 24 crops, named CAMERA/TRACK/TIME-PERSON.jpg."""
    for person in people:
        for sample in samples_of(person):
            put(sample, folder / sample.relative_to(SAMPLE_GALLERY))
    return folder


def key_of(path):
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def gallery(case):
    """Its crops, by key."""
    return {crop.key: crop for crop in case.crops(case.gallery())}


def origins(case):
    return {key: (crop.camera, crop.time) for key, crop in gallery(case).items()}


def cameras(case):
    return {camera.name: camera.crops for camera in case.status().cameras}


def listed(search):
    """The keys of all crops of its results."""
    return {key for result in search.results for key in result.sighting}


def links(result):
    """The keys of a result's intermediaries."""
    return [key for route in result.routes.values() for chain in route.chains for key in chain.crops]


def result_with(search, key):
    (result,) = [result for result in search.results if key in result.sighting]
    return result


def actions(case):
    return [entry.action for entry in case.log()]


def problems(case, head=None):
    found = case.verify(head)
    assert found.ok == (not found.problems)
    return " ".join(found.problems)


def contents(folder):
    """Every file's bytes."""
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def left_in(folder, pieces):
    held = b"".join(contents(folder).values())
    return [piece for piece in pieces if piece in held]


def read_rows(folder, sql, *parameters):
    with closing(sqlite3.connect(folder / "case.db")) as db:
        return db.execute(sql, parameters).fetchall()


def tamper(folder, sql, *parameters):
    with closing(sqlite3.connect(folder / "case.db")) as db, db:
        assert db.execute(sql, parameters).rowcount > 0


def traces(folder, key):
    """Pieces of a crop's features and thumbnail. They are short, since a row can be split over pages."""
    sql = "SELECT identity, clothes, jpeg FROM crops JOIN features ON features.crop = id JOIN thumbnails USING (crop)"
    rows = read_rows(folder, f"{sql} WHERE key = ?", key)
    assert rows
    return [piece for identity, clothes, jpeg in rows for piece in (identity[:24], clothes[-24:], jpeg[-60:-30])]


def job_that(action, stage, occurrence=1):
    """A job that calls `action(job)` when it reports that stage for that time, as another program might just then."""
    stages = []

    def watch(progress):
        stages.append(progress.stage)
        if progress.stage == stage and stages.count(stage) == occurrence:
            action(job)

    job = Job(watch)
    return job


def run_program(program, *arguments):
    return subprocess.run([sys.executable, "-B", "-c", program, *map(str, arguments)], capture_output=True, text=True)


def kill_at(statement, *arguments):
    ended = run_program(KILLED_PROGRAM, statement, *arguments)
    assert ended.returncode < 0, ended.stderr


def run_with_little_room(limit, *arguments):
    """A limit on the size of files makes writes fail as a full disk does."""
    program = f"import resource, app.cli; resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit})); app.cli.main()"
    return run_program(program, *arguments)


class Reader:
    """Runs the command in a process that must obey permissions, which root otherwise need not."""

    def __init__(self):
        self.before = []
        if os.geteuid() == 0:
            if not shutil.which("setpriv"):
                pytest.skip("root ignores permissions, and needs setpriv to give that up")
            self.before = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]

    def run(self, *arguments):
        line = [*self.before, sys.executable, "-m", "app", *map(str, arguments)]
        return subprocess.run(line, capture_output=True, text=True)

    def __call__(self, *arguments):
        ended = self.run(*arguments, "--json")
        assert ended.returncode == 0, ended.stderr
        return json.loads(ended.stdout)


@contextmanager
def read_only(folder):
    reader = Reader()
    modes = {path: path.stat().st_mode for path in [folder, *folder.rglob("*")]}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        yield reader
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


class Page(HTMLParser):
    """An HTML report's text, and the attributes of each of its pictures."""

    def __init__(self, path):
        super().__init__()
        self.text = ""
        self.images = []
        self.feed(path.read_text("utf-8"))

    def handle_data(self, data):
        self.text += data

    def handle_starttag(self, tag, attributes):
        if tag == "img":
            self.images.append(dict(attributes))

    def pictures(self, alt):
        return [image["src"] for image in self.images if image["alt"] == alt]


def csv_rows(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))


def html_report(case, **options):
    return Page(case.report(case.folder.parent / "report.html", **options).path)


def csv_report(case, **options):
    return csv_rows(case.report(case.folder.parent / "report.csv", **options).path)


def report_texts(case, **options):
    """What the HTML report says, and what the CSV report says."""
    cells = [cell for row in csv_report(case, **options) for cell in row.values()]
    return [html_report(case, **options).text, " ".join(cells)]
