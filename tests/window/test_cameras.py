"""The dialog of cameras and clocks."""

from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtTest import QTest

from app.log_wording import log_lines
from app.window.clock_form import typed_error
from faim_core.case.wording import clock_error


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
    assert "still to come" in user.submit(Camera=showed, **{"True": "2962-03-02 14:05"}).problem.text()
    form.true.selectAll()
    QTest.keyClicks(form.true, true)
    assert form.error.text() == error and not form.problem.isVisible()
    user.submit()
    user.settle()
    (camera,) = [camera for camera in other.status().cameras if camera.offset]
    assert camera.offset == (datetime.fromisoformat(true) - datetime.fromisoformat(showed)).total_seconds()
    assert camera.name == "cam2" and error in cameras.camera.cells
    assert choose(user, cameras, "cam2", cameras.clock).error.text() == error
    user.submit(Its="7 min slow")
    user.settle()
    assert cameras.camera.status.offset == 420


def test_one_camera_or_all_that_lack_one_are_given_a_zone(user, cameras, other):
    form = choose(user, cameras, "cam2", cameras.zone)
    user.submit(Zone="Atlantis")
    user.settle()
    assert "no time zone Atlantis" in form.problem.text()
    user.submit(Zone="new york")
    user.settle()
    assert "without a time zone: 5 cameras" in cameras.warning.message.text()
    user.tick(choose(user, cameras, "cam1", cameras.zone).others)
    user.submit(Zone="Europe/Madrid")
    user.settle()
    zones = {camera.name: camera.zone for camera in other.status().cameras}
    assert zones.pop("cam2") == "America/New_York" and set(zones.values()) == {"Europe/Madrid"}
    assert not cameras.warning.isVisible()
    assert "its clock is not corrected" in list(log_lines(other.log()))[-1].sentence


@given(st.integers(-(5 * 10**9), 5 * 10**9).filter(bool))
def test_an_error_reads_back_as_it_is_written(offset):
    assert typed_error(clock_error(offset)) == offset


@pytest.mark.parametrize("text", ["", "slow", "7 minutes", "1.5 hours slow", "2 months fast", "-7 min slow", "7 slow"])
def test_an_unclear_error_is_not_guessed_at(text):
    assert typed_error(text) is None
