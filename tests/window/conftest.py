import shutil
import threading

import pytest

from faim_core import Case
from resources import SAMPLE_GALLERY
from tests.window.user import User


@pytest.fixture
def user(qtbot, tmp_path, monkeypatch):
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    user = User(qtbot)
    yield user
    user.window.close()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("faim-worker")]


@pytest.fixture
def opened(user, sample_case):
    """The folder of a case with the sample gallery, open in the window."""
    user.open(sample_case)
    return sample_case


@pytest.fixture(scope="session")
def few_people(tmp_path_factory):
    """A folder with 72 crops of three people, and beside it their case."""
    root = tmp_path_factory.mktemp("few")
    for path in SAMPLE_GALLERY.rglob("*person0[123].jpg"):
        copy = root / "people" / path.relative_to(SAMPLE_GALLERY)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    Case.create(root / "case", "A test").index(root / "people")
    return root


@pytest.fixture
def other(few_people, tmp_path):
    """A copy of that case as another program has it. Its source is `tmp_path / "people"`, to change at will."""
    for name in ("case", "people"):
        shutil.copytree(few_people / name, tmp_path / name)
    case = Case.open(tmp_path / "case")
    case.relink(few_people / "people", tmp_path / "people")
    return case


@pytest.fixture
def searched(user, other):
    """The window's page, after a search in that case."""
    user.open(other.folder)
    user.search(0)
    return user.page
