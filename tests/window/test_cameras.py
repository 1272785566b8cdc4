"""The dialog of cameras and clocks."""

from datetime import datetime

import pytest
from PySide6.QtTest import QTest

from tests.window.user import Key


@pytest.fixture
def cameras(user, other):
    user.open(other.folder)
    user.menu("Gallery", "Cameras and clocks")
    dialog = user.dialog()
    user.settle()
    return dialog


def choose(user, dialog, name, button):
    table = dialog.table
    row = [cells[0] for cells in table.cells.rows].index(name)
    user.click(table.viewport(), table.visualRect(table.cells.index(row, 1)).center())
    user.click(button)
    return user.dialog()


def test_cameras_are_renamed_and_merged_and_a_refusal_keeps_the_form(user, cameras, other):
    crops = {camera.name: camera.crops for camera in other.status().cameras}
    form = choose(user, cameras, "cam2", cameras.rename)
    user.submit(Name="cam3")
    user.settle()
    assert form.isVisible() and "merge" in form.problem.text().lower()
    user.submit(Name="<i>Gate")
    user.settle()
    assert cameras.camera.status.name == "<i>Gate" and cameras.outcome.objectName() == "success"
    form = choose(user, cameras, "cam1", cameras.merge)
    assert "Choose the other" in user.submit().problem.text()
    user.select(form.fields["&Same as"], "<i>Gate")
    user.submit()
    user.settle()
    assert cameras.camera.cells[:2] == ("<i>Gate", str(crops["cam1"] + crops["cam2"]))
    assert set(user.page.state.cameras) == {"<i>Gate", "cam3", "cam4", "cam5", "cam6"}


@pytest.mark.parametrize(
    ("showed", "true", "error"),
    [
        ("2026-03-02 14:06:30", "2026-03-02 14:05:00", "1 minute, 30 seconds fast"),
        ("1970-01-01 00:00:00", "2026-03-29 01:30:00", "20,541 days, 1 hour, 30 minutes slow"),
    ],
)
def test_a_clock_is_set_by_what_it_showed_at_a_known_time(user, cameras, other, showed, true, error):
    form = choose(user, cameras, "cam2", cameras.clock)
    assert "Write both times" in user.submit(Camera="2026-03-02").problem.text()
    user.submit(Camera=showed, Zone="Atlantis", **{"True": true})
    user.settle()
    assert form.effect.text() == f"So the clock is {error}."
    assert "no time zone Atlantis" in form.problem.text()
    user.submit(Zone="new york")
    user.settle()
    (camera,) = [camera for camera in other.status().cameras if camera.offset]
    assert camera.offset == (datetime.fromisoformat(true) - datetime.fromisoformat(showed)).total_seconds()
    assert (camera.name, camera.zone) == ("cam2", "America/New_York") and error in cameras.camera.cells
    form = choose(user, cameras, "cam2", cameras.clock)
    assert form.offset == camera.offset
    QTest.keyClick(form, Key.Key_Escape)
