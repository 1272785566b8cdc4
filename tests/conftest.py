import json
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from app.cli import main
from resources import SAMPLE_GALLERY

os.environ["QT_QPA_PLATFORM"] = "offscreen"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


class Faim:
    """Runs the command in this process."""

    def run(self, *arguments):
        return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)

    def __call__(self, *arguments):
        result = self.run(*arguments, "--json")
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    def fails(self, *arguments):
        """The one line that a failure prints."""
        result = self.run(*arguments)
        assert result.exit_code == 1 and not result.stdout, result.output
        (line,) = result.stderr.splitlines()
        return line


@pytest.fixture(scope="session")
def faim():
    return Faim()


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the measuring data in ../shared")
    return folder


@pytest.fixture
def crops(tmp_path):
    """A folder with the 24 sample crops of one person, to change at will."""
    for path in SAMPLE_GALLERY.rglob("*person01.jpg"):
        copy = tmp_path / "crops" / path.relative_to(SAMPLE_GALLERY)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    return tmp_path / "crops"


@pytest.fixture
def case(faim, tmp_path):
    faim("new", tmp_path / "case", "--purpose", "A test")
    return tmp_path / "case"


@pytest.fixture(scope="session")
def sample_case(faim, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample") / "case"
    faim("new", folder, "--purpose", "A test")
    faim("index", folder, SAMPLE_GALLERY)
    return folder
