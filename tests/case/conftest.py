import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from PIL import Image

from faim_core import Case, Still
from faim_core.case.records.results import Result
from faim_core.case.store import schema
from tests.case.helpers import copy_people, images

DATA = Path(__file__).parents[1] / "data"
UNRELEASED = 3  # a format gets its file in tests/data when it is released
RELEASED_FORMATS = [number for number in range(1, schema.FORMAT + 1) if number != UNRELEASED]


@dataclass
class Scene:
    """A case that has been worked on, with 96 crops of four people.

    Search 1 is for "Striped jumper", from a box in an outside still. `marked` is one of its results: a sighting of
    several crops, which is possible with the note "Same scar". Search 2 is for an unnamed subject, from the gallery's
    crop `query`, and led nowhere.
    """

    root: Path
    crops: Path
    folder: Path
    still: Path
    query: Path
    results: tuple[Result, ...]  # of search 1
    marked: Result
    unmarked: list[Result]

    def __post_init__(self):
        self.case = Case.open(self.folder)


def make_scene(root):
    crops = copy_people([1, 3, 4, 5], root / "crops")
    case = Case.create(root / "case", "A test")
    case.index(crops)
    person = Image.open(images(crops)[0])
    still = Image.new("RGB", (640, 480))
    still.paste(person, (100, 50))
    still.save(root / "still.png")
    results = case.search(Still.open(root / "still.png", (100, 50, *person.size)), "Striped jumper").results
    marked = next(result for result in results[1:] if result.others and result.routes["A"].chains)
    case.mark(marked, "possible", "Same scar")
    shown = {path for _, path in marked.pictured()}
    query = next(path for path in images(crops)[::-1] if str(path) not in shown and path.parent != marked.path.parent)
    case.search(query, clothes="changed")
    unmarked = [result for result in results if result != marked]
    return Scene(root, crops, case.folder, root / "still.png", query, results, marked, unmarked)


@pytest.fixture(scope="session")
def first_scene(tmp_path_factory):
    made = make_scene(tmp_path_factory.mktemp("scene"))
    return made, shutil.copytree(made.root, tmp_path_factory.mktemp("kept") / "scene")


@pytest.fixture
def scene(first_scene):
    """Change it at will. It is put back in the same place for each test, since a case holds its files' paths."""
    made, kept = first_scene
    shutil.rmtree(made.root)
    shutil.copytree(kept, made.root)
    made.case = Case.open(made.folder)
    return made


@pytest.fixture
def empty(case):
    """A new `Case`."""
    return Case.open(case)


@dataclass
class Old:
    """What an earlier release left: see test_formats.py."""

    format: int
    folder: Path
    crops: Path
    status: dict
    entries: list[dict]

    @property
    def source(self):
        """Where its crops were then."""
        return self.status["sources"][0]["path"]


@pytest.fixture(params=RELEASED_FORMATS)
def old(request, tmp_path):
    root = tmp_path / "old"
    shutil.unpack_archive(DATA / f"format-{request.param}.zip", root)
    status = json.loads((root / "status.json").read_text("utf-8"))
    log = json.loads((root / "log.json").read_text("utf-8"))
    return Old(request.param, root / "case", root / "crops", status, log["entries"])


@pytest.fixture(scope="session")
def other_model(tmp_path_factory):
    """A tiny compiled model that is not the starter."""
    root = tmp_path_factory.mktemp("model")
    shutil.unpack_archive(DATA / "format-2.zip", root)
    return next(root.glob("case/model-*"))
