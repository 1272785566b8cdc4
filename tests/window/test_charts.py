"""The Timeline and Coverage tabs."""

import shutil
from datetime import datetime, timedelta
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.window.charts import cards
from faim_core import Case
from faim_core.case.records import time_axis as axis
from faim_core.case.records.moments import on_one_clock, seconds_of
from resources import SAMPLE_GALLERY
from tests.window.user import LEFT, PLAIN, Key

PICTURES = sorted(SAMPLE_GALLERY.glob("cam1/*/*.jpg"))[::2]


@pytest.fixture
def filmed(user, tmp_path):
    """Opens a case with one crop for each camera and time given, each marked possible for the subject Red."""

    def film(*rows):
        folder = tmp_path / "footage"
        folder.mkdir(exist_ok=True)
        lines = ["path,camera,time,track"]
        for number, (camera, time) in enumerate(rows):
            shutil.copyfile(PICTURES[number], folder / f"{number}.jpg")
            lines.append(f"{number}.jpg,{camera},{time},{number}")
        (folder / "list.csv").write_text("\n".join(lines))
        case = Case.create(tmp_path / "case", "A test")
        case.index(folder, metadata=folder / "list.csv")
        search = case.search(PICTURES[-1], "Red")
        for result in search.results:
            case.mark(result, "possible", search=search)
        user.open(case.folder)
        return case

    return film


def timeline(user):
    user.tab("Timeline")
    user.settle()
    return user.page.timeline


def shown(chart):
    """Each card that stands for one sighting, by the number of its file."""
    every = [card for lane in range(len(chart.lanes)) for card in chart.cards_in(lane)]
    return {int(card.marks[0].crop.path.stem): card for card in every if len(card.marks) == 1}


def x_of(chart, number):
    return shown(chart)[number].xs[0]


def test_distance_along_the_timeline_is_time_and_a_click_opens_the_sighting(user, filmed):
    filmed(("cam10", "2026-03-02 10:00"), ("cam2", "2026-03-02 11:00"), ("cam2", "2026-03-02 14:00"), ("cam2", ""))
    page = timeline(user)
    chart = page.chart
    assert chart.names == ["cam2", "cam10"] and "Without a time, and so set apart: 1" in page.note.text()
    hour = x_of(chart, 1) - x_of(chart, 0)
    assert hour > 100 and x_of(chart, 2) - x_of(chart, 1) == pytest.approx(3 * hour, abs=4)
    assert shown(chart)[3].box.left() > chart.plot.right()
    user.click(page.zoom_in)
    assert 2 not in shown(chart) and 1 in shown(chart)
    before = x_of(chart, 1)
    grip = chart.plot.center()
    QTest.mousePress(chart.viewport(), LEFT, PLAIN, grip)
    QTest.mouseMove(chart.viewport(), grip + QPoint(120, 0))
    QTest.mouseRelease(chart.viewport(), LEFT, PLAIN, grip + QPoint(120, 0))
    assert x_of(chart, 1) == pytest.approx(before + 120, abs=1)
    user.click(page.fit)
    user.click(chart.viewport(), shown(chart)[2].box.center())
    user.settle()
    assert user.page.results.isVisible() and user.page.results.current.crop.path.name == "2.jpg"


def test_without_times_the_timeline_claims_no_order(user, filmed):
    filmed(("Gate", ""), ("Gate", ""), ("", ""))
    page = timeline(user)
    assert "order is unknown" in page.note.text() and "and time" not in page.note.text()
    assert len(shown(page.chart)) == 3 and not page.zoom_in.isVisible()
    assert page.chart.names == ["Gate", "Unknown camera"]
    user.tab("Coverage")
    user.settle()
    assert user.page.coverage.note.text().startswith("No crop has a time")


def test_zones_are_converted_and_a_missing_one_is_owned_up_to(user, filmed):
    filmed(
        ("Dover", "2026-03-02T10:00+00:00"),
        ("Dover", "2026-03-02T12:00+00:00"),
        ("Calais", "2026-03-02T10:30+01:00"),
        ("Van", "2026-03-02 13:00"),
    )
    page = timeline(user)
    assert sorted(range(4), key=lambda number: x_of(page.chart, number)) == [2, 0, 1, 3]
    assert "axis in UTC. Each picture keeps its own local time" in page.note.text()
    assert dict(zip(page.chart.names, page.chart.zones)) == {
        "Calais": "UTC+01:00",
        "Dover": "UTC",
        "Van": "zone unknown",
    }
    assert "time zone of 1 sighting is unknown" in page.warning.message.text()
    user.tab("Coverage")
    user.settle()
    assert user.page.coverage.chart.zones == page.chart.zones
    assert "own local time" in user.page.coverage.warning.message.text()


def test_a_clock_that_was_never_set_is_named_and_squashes_nothing(user, filmed):
    case = filmed(("Shop", "2000-01-01 00:10"), ("Gate", "2026-03-02 10:00"), ("Gate", "2026-03-02 11:00"))
    case.set_clock("Shop", offset=int((datetime(1969, 12, 31, 23) - datetime(2000, 1, 1)).total_seconds()))
    for tab, page in (("Coverage", user.page.coverage), ("Timeline", user.page.timeline)):
        user.tab(tab)
        user.settle()
        assert "Shop (1969) look as if a clock was never set" in page.warning.message.text()
        assert page.chart.view.length <= axis.DAY
        user.click(page.all_dates)
        assert page.chart.view.length > 56 * axis.YEAR and not page.grab().isNull()
    assert len(shown(page.chart)) == 3


def test_several_subjects_and_reviewers_share_the_timeline(user, filmed):
    case = filmed(("Gate", "2026-03-02 10:00"), ("Gate", "2026-03-02 11:00"))
    case.mark(case.open_search(1).results[0], "excluded", search=1, reviewer="Other")
    search = case.search(PICTURES[-2], "<b>Blue & co")
    case.mark(search.results[0], "unsure", "<i>hat", search)
    case.mark(search.results[1], "excluded", search=search)
    user.notice_changes()
    page = timeline(user)
    for box in page.boxes.values():
        if not box.isChecked():
            user.tick(box)
    opinions = sorted(mark.opinions for mark in page.chart.order)
    assert opinions == [["possible"], ["possible", "excluded"], ["unsure"]]
    user.tick(page.boxes[1])
    (card,) = shown(page.chart).values()
    assert page.boxes[2].text() == "<b>Blue && co (1)" and "&lt;i&gt;hat" in page.chart.tip_at(card.box.center())
    user.tab("Gallery")  # out of view, it reads nothing again, and must still let the picture go
    case.erase(card.marks[0].crop.key, "A test")
    user.notice_changes()
    assert page.chart.order == [] and 2 not in page.boxes


def test_a_reference_picture_from_the_gallery_is_on_the_timeline(user, filmed, tmp_path):
    case = filmed(("Gate", "2026-03-02 10:00"), ("Quay", "2026-03-02 11:00"))
    case.search(tmp_path / "footage" / "1.jpg", "Blue")
    user.notice_changes()
    page = timeline(user)
    user.tick(page.boxes[2])
    assert page.note.text().startswith("2 marked sightings and 1 reference picture")
    (card,) = [card for card in page.chart.cards_in(1) if not card.marks[0].verdicts]
    user.click(page.chart.viewport(), card.box.center())
    user.settle()
    assert user.page.subject.id == 2
    assert [box.isChecked() for box in timeline(user).boxes.values()] == [True, True]


def test_every_sighting_of_a_crowd_can_be_reached_by_mouse_or_keys(user, filmed):
    filmed(*[("Gate", f"2026-03-02 10:0{minute}") for minute in range(7)], ("Gate", "2026-03-09 10:00"))
    page = timeline(user)
    chart = page.chart
    (rest,) = [card for card in chart.cards_in(0) if len(card.marks) > 1]
    user.click(chart.viewport(), rest.box.center())
    user.take_from(QApplication.activePopupWidget(), "Zoom in on these")
    assert set(range(7)) == set(shown(chart))
    for _ in range(9):
        QTest.keyClick(chart, Key.Key_Right)
    assert set(shown(chart)) == {7}
    QTest.keyClick(chart, Key.Key_Return)
    user.settle()
    assert user.page.results.isVisible() and user.page.results.current.crop.path.name == "7.jpg"


def test_coverage_counts_people_by_the_corrected_hour_and_leads_to_them(user, filmed, tmp_path):
    frame = tmp_path / "footage" / "Gate" / "20260302-113000.jpg"
    frame.parent.mkdir(parents=True)
    Image.effect_noise((640, 480), 40).convert("RGB").save(frame)
    case = filmed(("Gate", "2026-03-02 10:05"), ("Gate", "2026-03-02 10:59"), ("Gate", "2026-03-02 11:00"))
    case.set_clock("Gate", offset=3600)
    user.notice_changes()
    user.tab("Coverage")
    user.settle()
    page = user.page.coverage
    chart = page.chart
    assert page.heading.text() == "3 crops from 1 camera" and "1 whole frame" in page.warning.message.text()
    assert sum(case.coverage().values()) == 3

    def at(hour):
        return QPoint(chart.x_of(seconds_of(datetime(2026, 3, 2, hour, 30))), chart.lane_box(0).center().y())

    assert [chart.block_at(at(hour)).crops for hour in (10, 11, 12)] == [0, 2, 1]
    picture = chart.viewport().grab().toImage()
    none, two, one = (picture.pixelColor(at(hour) - QPoint(0, 15)).lightness() for hour in (10, 11, 12))
    assert two < one < none
    user.click(chart.viewport(), at(11))
    user.settle()
    assert user.page.gallery.isVisible() and user.page.gallery.grid.model().rowCount() == 2
    case.add_box(frame, (10, 10, 60, 160))
    assert sum(case.coverage().values()) == 4


@given(st.datetimes(), st.floats(axis.MINUTE, axis.LAST), st.integers(1, 40))
def test_an_axis_has_a_few_rising_marks_at_any_date_and_zoom(start, length, most):
    period = axis.Period(seconds_of(start), seconds_of(start) + length).inside(axis.Period(0, axis.LAST))
    times = [tick.time for tick in axis.ticks(period, most)]
    assert times == sorted(set(times)) and len(times) <= most + 2
    assert all(period.holds(time) for time in times[1:])


@given(st.lists(st.integers(0, 900)).map(sorted))
def test_cards_never_overlap_and_leave_no_sighting_out(xs):
    row = cards.spread(xs, 0, 900, 4)
    assert [member for card in row for member in card.members] == list(range(len(xs)))
    assert all(0 <= card.left <= 900 - cards.WIDTH for card in row)
    assert all(second.left - first.left >= cards.WIDTH for first, second in pairwise(row))


@given(st.lists(st.tuples(st.integers(-(10**9), 10**9), st.integers(-12, 14)), min_size=1))
def test_times_with_zones_keep_their_true_distances(drawn):
    start = datetime(1970, 1, 1)
    times = [datetime.fromisoformat(f"{start + timedelta(seconds=at)}{zone:+03}:00") for at, zone in drawn]
    seconds = on_one_clock(times).seconds
    assert [each - seconds[0] for each in seconds] == [(time - times[0]).total_seconds() for time in times]


@given(st.lists(st.tuples(st.integers(0, 9000), st.sampled_from(["", "+00:00", "+01:00"]))))
def test_times_without_a_zone_keep_their_order_among_any_others(drawn):
    times = [datetime.fromisoformat(f"{datetime(2026, 3, 2) + timedelta(seconds=at)}{zone}") for at, zone in drawn]
    plain = sorted((time, at) for time, at in zip(times, on_one_clock(times).seconds) if not time.tzinfo)
    assert [at for _, at in plain] == sorted(at for _, at in plain)
