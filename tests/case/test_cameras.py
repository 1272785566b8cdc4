"""A source's cameras are its own, and a corrected time is the same everywhere."""

import pytest

from faim_core import Filter
from tests.case.helpers import (
    EVERYTHING,
    cameras,
    csv_report,
    gallery,
    html_report,
    key_of,
    listed,
    origins,
    problems,
    put,
    result_with,
    samples_of,
)


@pytest.fixture
def sites(empty, tmp_path):
    """One crop from each of north's cam1 and cam2 and south's cam1, all at ten by their own clocks."""
    names = ["north/cam1", "north/cam2", "south/cam1"]
    paths = [put(sample, tmp_path / name / "20260302-100000.jpg") for name, sample in zip(names, samples_of(1)[::2])]
    empty.index([tmp_path / "north", tmp_path / "south"])
    return dict(zip(names, map(key_of, paths)))


def test_two_sources_cameras_of_one_name_have_a_clock_each(faim, empty, sites):
    assert cameras(empty) == {"cam2": 1, "north/cam1": 1, "south/cam1": 1}
    assert "north/cam1, south/cam1" in faim.fails("camera", empty.folder, "cam1", "--offset", 60)
    faim("camera", empty.folder, "south/cam1", "--offset", 60)
    assert origins(empty)[sites["north/cam1"]] == ("north/cam1", "2026-03-02T10:00:00")
    assert origins(empty)[sites["south/cam1"]] == ("south/cam1", "2026-03-02T10:01:00")
    assert problems(empty) == ""


def test_merged_cameras_share_a_name_and_a_clock_from_then_on(faim, empty, sites, tmp_path):
    empty.set_clock("north/cam1", offset=60)
    assert "clock of its own" in faim.fails("merge-cameras", empty.folder, "north/cam1", "south/cam1")
    assert "with itself" in faim.fails("merge-cameras", empty.folder, "cam2", "cam2")
    faim("merge-cameras", empty.folder, "south/cam1", "north/cam1")
    later = put(samples_of(2)[0], tmp_path / "south" / "cam1" / "20260302-110000.jpg")
    empty.index(tmp_path / "south", pattern="")
    assert cameras(empty) == {"cam1": 3, "cam2": 1}
    assert origins(empty)[sites["south/cam1"]] == ("cam1", "2026-03-02T10:01:00")
    assert origins(empty)[key_of(later)] == ("cam1", "2026-03-02T11:01:00")
    assert problems(empty) == ""


def test_a_search_keeps_its_camera_when_that_gets_another_name(scene):
    search = scene.case.search(scene.query, only=Filter(camera="cam1"), top=EVERYTHING)
    put(samples_of(2)[0], scene.root / "more" / "cam1" / "1.jpg")
    scene.case.index(scene.root / "more")
    refined = scene.case.refine(search, method="direct")
    assert refined.settings.only.camera == "crops/cam1" and listed(refined) == listed(search)


def test_a_search_can_be_refined_and_replayed_after_its_camera_was_merged(scene):
    search = scene.case.search(scene.query, only=Filter(camera="cam1"), top=EVERYTHING)
    scene.case.merge_cameras("cam1", "cam2")
    assert listed(scene.case.refine(search, method="direct")) > listed(search)
    assert not scene.case.replay(search).same


def test_a_corrected_time_is_the_same_everywhere_and_reports_give_the_clock(faim, empty, sites):
    key = sites["south/cam1"]
    search = empty.search(sites["north/cam1"])
    empty.mark(key, "possible")
    empty.set_clock("south/cam1", zone="Europe/Paris", offset=15 * 3600)
    (row,) = csv_report(empty)
    times = {
        gallery(empty)[key].time,
        result_with(empty.open_search(search), key).time,
        result_with(empty.refine(search), key).time,
        faim("timeline", empty.folder)["timeline"][0]["time"],
        faim("subjects", empty.folder)["subjects"][0]["verdicts"][0]["time"],
        row["time"],
    }
    assert times == {"2026-03-03T01:00:00+01:00"}
    assert (row["camera_time"], row["clock_offset"]) == ("2026-03-02T10:00:00", "54000")
    text = html_report(empty).text
    assert "time 2026-03-03 01:00:00+01:00" in text and "showed 2026-03-02 10:00:00" in text and "+54000 s" in text
    assert empty.coverage()["south/cam1", "2026-03-03"] == 1
    assert empty.gallery(Filter(start="2026-03-03 01:00")) == [gallery(empty)[key].id]


def test_the_timeline_is_in_the_order_of_corrected_time(faim, empty, sites, tmp_path):
    timeless = key_of(put(samples_of(2)[0], tmp_path / "north" / "no time.jpg"))
    excluded = key_of(put(samples_of(3)[0], tmp_path / "north" / "cam3" / "20260302-080000.jpg"))
    empty.index(tmp_path / "north")
    empty.search(samples_of(4)[0])
    empty.mark(excluded, "excluded")
    for key in [timeless, *sites.values()]:
        empty.mark(key, "unsure")
    empty.set_clock("north/cam1", zone="Europe/London")
    empty.set_clock("cam2", zone="Europe/London", offset=-600)
    empty.set_clock("south/cam1", zone="Europe/Paris", offset=600)
    order = [verdict["crops"][0] for verdict in faim("timeline", empty.folder)["timeline"]]
    assert order == [sites["south/cam1"], sites["north/cam2"], sites["north/cam1"], timeless]


@pytest.mark.parametrize(
    ("time", "offset"),
    [("0001-01-01 00:00:00", -90), ("0001-01-02 00:00:00", -(10**9)), ("9999-12-30 00:00:00", 10**9)],
)
def test_a_time_that_its_offset_takes_off_the_calendar_is_unknown(empty, sites, tmp_path, time, offset):
    path = put(samples_of(2)[0], tmp_path / "west" / "a.jpg")
    (tmp_path / "values.csv").write_text(f"path,camera,time\na.jpg,Gate,{time}\n")
    empty.index(path.parent, metadata=tmp_path / "values.csv")
    empty.set_clock("Gate", zone="Asia/Tokyo", offset=offset)
    assert result_with(empty.search(sites["north/cam1"]), key_of(path)).time is None
    empty.mark(path, "possible")
    assert empty.timeline()[0].crop.time is None
    assert "time unknown" in html_report(empty).text
    assert empty.coverage()["Gate", None] == 1
