"""Names that could mislead, and patterns."""

from pathlib import PurePosixPath

import pytest

from faim_core.intake.camera_names import site_name
from faim_core.intake.instants import name_or_exif
from faim_core.intake.naming import read_origin
from faim_core.intake.pattern import Pattern

TIME = "2026-03-02T14:05:00"


def read(name):
    return read_origin(PurePosixPath("/source", name))


@pytest.mark.parametrize(
    ("name", "time"),
    [
        ("2026-03-02 12.05.00 AM", "2026-03-02T00:05:00"),
        ("2026-03-02 12.05.00 p.m.", "2026-03-02T12:05:00"),
        ("截屏2026-03-02 下午2.05.00", TIME),
        ("Screenshot 2026-03-02 at 2.05.00 in the afternoon", TIME),
        ("Skärmavbild 2026-03-02 kl. 2.05.00 em", TIME),
        ("2026-03-02T14%3A05%3A00%2B01%3A00", f"{TIME}+01:00"),
        ("20260302_140500_AMBER", TIME),
        ("20260302_140500_Zone1", TIME),
        ("20260302-140500-0001", TIME),
        ("20260302_140500Z-2", f"{TIME}+00:00"),
        ("UTC_20260302_140500", f"{TIME}+00:00"),
        ("2026-03-02 14.05.00 EST", f"{TIME}-05:00"),
        ("2026-03-02 14.05.00 GMT+1", f"{TIME}+01:00"),
        ("2026-03-02T14_05_00+05_30", f"{TIME}+05:30"),
        ("2026-03-02_14-05", TIME),
        ("25-03-2026_14-05-00", "2026-03-25T14:05:00"),
    ],
)
def test_a_time_is_read(name, time):
    assert read(f"{name}.jpg").time == time


@pytest.mark.parametrize(
    "name",
    ["02-03-2026_14-05-00", "2026-03-02 14.05.00 CST", "2026-03-02 14.05.00 AM", "20260302-140500-0500"]
    + ["PM_2026-03-02_02-05-00", "2026-03-02 02-05-00 P", "20260302_140500_cam1_UTC", "20260302_140500_UTC+5.5"]
    + ["2026-03-02 08.05.00-09.00.00", "20260302_140500_141000", "20171008164313+12,281", "20260302_140500_UTC0530"]
    + ["2026-03-02 at 9.05.00 at night", "2026-03-02_02-05-00p", "2026-03-02_02-05-00_PM2", "Gate-20260302-1505001234"]
    + [f"gate_20260302_080000{end}" for end in ("-frame-at-0m35s", ".00_12_35_10.Still001", "-Scene-012-01", "_Moment")]
    + [f"gate_20260302_080000{end}" for end in (" 0-35 screenshot", "_t=35.2s", "_exported_4533", "-00.12.35.100")]
    + ["gate~20260305-101112", "gate (2026_03_05 10_11_12 UTC)", "a (B's conflicted copy 2026-03-05 101112)"]
    + [".pending-1775052300-IMG_0012", "2026-03-02/02-03-26"]
    + ["20260302_0001", "20260302_01_140500", "20260302_00001234", "20260302/000123", "20260230_140500", "2026030214"]
    + ["id_1772460300", "e3b0c44298fc1c1772460300afbf4c8996fb924", "1772460300123_8812345678901_n", "20261302-081530"],
)
def test_a_time_with_two_readings_or_none_is_unknown(name):
    assert read(f"{name}.jpg").time is None


@pytest.mark.parametrize(
    ("name", "camera"),
    [
        ("Cam_03/track12/20260302-081530.jpg", "cam_03"),
        ("cam1/Porch_00_20260302140500.jpg", "cam1"),
        ("query/001_1_c11_015833.png", "cam11"),
        ("query/0001_c2s1_000301_00.jpg.jpg", "cam2"),
        ("rgb/train/092/C_cropped_rgb001.jpg", "C"),
        ("porch_cam_20260302-140500.jpg", "porch_cam"),
        ("front_cam-1772460300.272411-abc123.jpg", "front_cam"),
        ("crops/person/front_cam_77.jpg", "front_cam"),
        *[(name, None) for name in ("cam_2026-03-02/1.jpg", "cam_14-05-00.jpg", "cam_02-03-2026.jpg", "cam202603.jpg")],
        *[(name, None) for name in ("camera_192.0.2.10_a.jpg", "cam_192_168_1_10/a.jpg", "cam_1080p/a.jpg")],
        *[
            (name, None)
            for name in ("cam_0001.jpg", "camera017.jpg", "scam1/a.jpg", "march1/a.jpg", "2026-03-02-14.jpg")
        ],
        *[(f"crops/person/{name}.jpg", None) for name in ("IMG_1234", "cam12", "20260302_080000_141", "frame_7")],
        ("crops/0/17/204.jpg", None),
        ("2026_c1_final.jpg", None),
        ("Camera 1.2/1.jpg", "camera 1.2"),
        ("CAM 2-01_20260302_140500.jpg", "cam 2-01"),
        ("Cam 1-16/ch2_20260302140500.jpg", "ch2"),
        ("Copy of crop_0_Garage.20260302_140500771.jpg", "Garage"),
        *[(name, None) for name in ("porch_cam_12.jpg", "cam_00-1a-2b-3c-4d-5e/1.jpg", "cam_4f9a12bc/1.jpg")],
        *[(name, "cam3") for name in ("cam3/cam1.jpg", "cam3/cam_12.jpg", "0017_cam3.jpg")],
        ("crops/person/cam_3_141.jpg", "cam_3"),
        ("person_01_20260302140500.jpg", None),
    ],
)
def test_a_date_an_address_or_a_counter_is_no_camera(name, camera):
    assert read(name).camera == camera


@pytest.mark.parametrize(
    ("name", "site"),
    [
        ("north/2026-03-02/cam1/track3/1.jpg", "north"),
        ("north_20260302/cam1/1.jpg", "north"),
        ("north_cam1_0001.jpg", "north"),
        ("cam1 north/1.jpg", "north"),
        ("0412/cam1/1.jpg", "0412"),
        ("192.0.2.64/ch01_20260302140500.jpg", "192.0.2.64"),
        ("192.0.2.64_ch1_20260302140500.jpg", "192.0.2.64"),
        ("Camera 01_192.0.2.65_20260302140500_123.jpg", "192.0.2.65"),
        ("2026/03/02/cam1/1.jpg", ""),
        ("Monday/day 2/runs/exp3/cam1/1.jpg", ""),
        ("17/person17_cam1_0001.jpg", ""),
    ],
)
def test_only_folders_that_can_be_places_make_a_site(name, site):
    assert site_name(read(name).site, depth=2) == site


@pytest.mark.parametrize(
    ("named", "exif", "chosen"),
    [
        (TIME, "2026-03-02T09:05:00-05:00", "exif"),
        (f"{TIME}+00:00", "2026-03-02T09:05:00", "name"),
        (f"{TIME}+00:00", "2026-03-02T09:05:01-05:00", "exif"),
        (f"{TIME}+00:00", "2026-03-01T09:05:00-05:00", "name"),
        (TIME, "2026-03-02T09:05:00", "name"),
    ],
)
def test_of_name_and_exif_the_one_with_a_zone_wins(named, exif, chosen):
    assert name_or_exif(named, exif) == {"name": named, "exif": exif}[chosen]


@pytest.mark.parametrize(
    ("pattern", "name", "time"),
    [
        ("{time:%Y-%m-%d/*/%H/%M/%S}*.jpg", "2026-03-02/001/14/05/00[M].jpg", TIME),
        ("{time:%Y-%m-%d}/{camera}/{time:%H%M}.jpg", "2026-03-02/gate/1405.jpg", TIME),
        ("{time:%d %b %y %I.%M %p}.jpg", "02 Mar 26 2.05 pm.jpg", TIME),
        ("{time:%d%m%y%H%M%z}.jpg", "0203261405-0330.jpg", f"{TIME}-03:30"),
        ("{camera}-{time:%s}.*", "yard-1772460300123.jpg", f"{TIME}+00:00"),
        ("{time:%d%m%y%H%M}.jpg", "3102261405.jpg", None),
    ],
)
def test_a_pattern_gives_a_time(pattern, name, time):
    assert Pattern(pattern).read(PurePosixPath("/source", name)).time == time
