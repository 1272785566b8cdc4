import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings
from PIL import Image

from app.cli import main
from resources import SAMPLE_GALLERY

os.environ["QT_QPA_PLATFORM"] = "offscreen"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
posix = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX names, limits, modes or forking")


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


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """No test reads or writes the user's own data and settings."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            patch.setenv(name, str(home))
        yield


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
def people_in_crops():
    return "1"


@pytest.fixture
def crops(tmp_path, people_in_crops):
    """A folder with 24 sample crops of each of those people, to change at will."""
    for path in SAMPLE_GALLERY.rglob(f"*person0[{people_in_crops}].jpg"):
        copy = tmp_path / "crops" / path.relative_to(SAMPLE_GALLERY)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    return tmp_path / "crops"


@pytest.fixture
def case(faim, tmp_path):
    faim("new", tmp_path / "case", "--purpose", "A test")
    return tmp_path / "case"


@pytest.fixture(scope="session")
def indexed_sample(faim, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample") / "case"
    faim("new", folder, "--purpose", "A test")
    faim("index", folder, SAMPLE_GALLERY)
    return folder


@pytest.fixture
def sample_case(indexed_sample, tmp_path):
    return shutil.copytree(indexed_sample, tmp_path / "sample")


@pytest.fixture
def worked(faim, case, crops, tmp_path):
    """A case with an outside query, a marked candidate and a second search that led nowhere."""
    faim("index", case, crops)
    first, *_, last = sorted(crops.rglob("*.jpg"))
    person = Image.open(first)
    still = Image.new("RGB", (640, 480))
    still.paste(person, (100, 50))
    still.save(tmp_path / "still.png")
    results = faim("search", case, tmp_path / "still.png", "--box", 100, 50, *person.size)["results"]
    faim("mark", case, results[1]["path"], "possible", "--note", "Same scar")
    faim("search", case, last, "--clothes", "changed")
    return results
