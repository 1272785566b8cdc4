import threading

import pytest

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
