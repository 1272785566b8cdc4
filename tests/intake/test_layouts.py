"""Each known tool's names give its camera, and the very instant that was written or none."""

import random
from datetime import UTC, datetime, timedelta, timezone
from pathlib import PurePosixPath
from typing import NamedTuple

import pytest

from faim_core.intake.layouts import LAYOUTS, find_layout
from faim_core.intake.naming import ENDING, read_origin


class Written(NamedTuple):
    """`name` is a format of the local time `t`, the time `u` in UTC, and the other fields of `fields_of`."""

    name: str
    camera: str | None = None
    time: str | None = "local"  # or "zoned", or None where the name does not say when the picture was taken
    tracked: bool = False


TOOLS = {
    "BoxMOT": Written("exp/crops/person/7/cam1_{t:%Y%m%d_%H%M%S}{n}.jpg", "cam1", None, True),
    "BoxMOT, several videos": Written("exp/crops/lobby/person/7/lobby{n}.jpg", "lobby", None, True),
    "Trackers, by frame": Written("lobby_{t:%Y%m%d}/person/17/{n}.jpg", "lobby", None, True),
    "BoxMOT, moved": Written("person/7/cam1{n}.jpg", None, None, True),
    "Ultralytics": Written("predict/crops/person/lobby_{t:%Y%m%d_%H%M%S}_{n}-2.jpg", "lobby", None),
    "VLC": Written("vlcsnap-{t:%Y-%m-%d-%Hh%Mm%Ss}{ms}.png", None, None),
    "MPC-HC and ffmpeg": Written("gate.mp4_snapshot_07.39_[{t:%Y.%m.%d_%H.%M.%S}].jpg", None, None),
    "ffmpeg and video editors": Written("cam2_{t:%Y%m%d_%H%M%S}_frame_{n:06}.jpg", "cam2", None),
    "Facebook": Written("FB_IMG_{epoch}{ms}.jpg", None, None),
    "OneDrive": Written("{u:%Y%m%d_%H%M%S}{ms}_iOS.jpg", None, None),
    "Hikvision": Written("192.0.2.64_01_{t:%Y%m%d%H%M%S}{ms}_MOTION_DETECTION.jpg", "192.0.2.64_01"),
    "Hikvision recorder": Written("D01_{t:%Y%m%d%H%M%S}.jpg", "D01"),
    "Reolink": Written("{t:%Y/%m/%d}/Porch_00_{t:%Y%m%d%H%M%S}.jpg", "Porch_00"),
    "Dahua": Written("{t:%Y-%m-%d}/001/jpg/{t:%H/%M/%S}[M][0@0][0].jpg", "ch001"),
    "Dahua, by the hour": Written("{t:%Y-%m-%d}/002/jpg/{t:%H/%M.%S}[R][0@0][0].jpg", "ch002"),
    "Dahua, by the day": Written("{t:%Y-%m-%d}/pic_001/{t:%H.%M.%S}[M][0@0][0].jpg", "ch001"),
    "Blue Iris, alerts": Written("Garage.{t:%Y%m%d_%H}0000.{n}.3-1.jpg", "Garage", None),
    "Blue Iris": Written("Garage.{t:%Y%m%d_%H%M%S}{ms}.jpg", "Garage"),
    "Frigate": Written("clips/front_door-{epoch}.{ms}411-0lbwng-clean.png", "front_door", "zoned"),
    "Frigate, recordings": Written("recordings/{u:%Y-%m-%d/%H}/yard/{u:%M.%S}.mp4", "yard", "zoned"),
    "Synology": Written("{t:%Y%m%d%p}/Gate-{t:%Y%m%d-%H%M%S}-{epoch}.mp4", "Gate", "zoned"),
    "Motion": Written("{t:%Y%m%d/%H%M%S}-03.jpg"),
    "motionEye": Written("Camera1/{t:%Y-%m-%d/%H-%M-%S}.jpg", "camera1"),
    "motionEye, with frames": Written("{t:%Y-%m-%d/%H-%M-%S}-07.jpg"),
    "Axis": Written("image{t:%y-%m-%d_%H-%M-%S}-27.jpg"),
    "UniFi Protect": Written("Front Door - {t.month}-{t.day}-{t.year}, {hour}.{t:%M.%S}{pm}.mp4", "Front Door"),
    "UniFi Protect, archiver": Written("Drive (a1b2) - {t:%Y-%m-%d - %H.%M.%S%z}.jpg", "Drive (a1b2)", "zoned"),
    "ZoneMinder": Written("events/3/{t:%Y-%m-%d}/{n}/00012-capture.jpg", "monitor3", None),
    "ZoneMinder, deep": Written("events/3/{t:%y/%m/%d/%H/%M/%S}/00012-analyse.jpg", "monitor3", None),
    "Google Pixel": Written("PXL_{u:%Y%m%d_%H%M%S}{ms}.MP.jpg", None, "zoned"),
    "LTCC, Market-1501, DeepChange": Written("p0003_c17_{t:%Y%m%d_%H%M%S}_000127_bbox.jpg", "cam17"),
    "VC-Clothes": Written("gallery/0001-03-01-02.jpg", "cam3", None),
    "PRCC": Written("rgb/test/B/001/cropped_rgb004.jpg", "B", None),
}
# These need no row, or share one.
OTHERS = {
    "Dahua recorder": Written("NVR_ch1_main_{t:%Y%m%d%H%M%S}_{later:%Y%m%d%H%M%S}.dav", "ch1"),
    "Dahua recorder, a still": Written("NVR_ch1_main_{t:%Y%m%d%H%M%S}_{later:%Y%m%d%H%M%S}.jpg", "ch1", None),
    "Dahua clip": Written("{t:%Y-%m-%d}/001/dav/{t:%H/%H.%M.%S}-{later:%H.%M.%S}[M][0@0][0].dav", "ch001"),
    "A recorder's channel": Written("CH02_{t:%Y%m%d%H%M%S}.jpg", "ch02"),
    "Reolink card": Written("RecM02_DST{t:%Y%m%d_%H%M%S}_{later:%H%M%S}_6D28808_1A468F9.mp4"),
    "Blue Iris in UTC": Written("Garage.{u:%Y%m%d_%H%M%S}Z.jpg", "Garage", "zoned"),
    "Motion's default": Written("01-{t:%Y%m%d%H%M%S}-03.jpg"),
    "Milestone": Written("Kamera 4_{t:%Y-%m-%d_%H-%M-%S}.{ms}.jpg", "kamera 4"),
    "Blink": Written("Roof_{t:%Y-%m-%dT%H_%M_%S%z}.mp4", None, "zoned"),
    "Home Assistant": Written("porch.{epoch}.00433.jpg", None, "zoned"),
    "Scrypted": Written("{epoch}{ms}.jpg", None, "zoned"),
    "A crop of a still": Written("Garage.{t:%Y%m%d_%H%M%S}{ms}_person_0.jpg", "Garage"),
    "Time first": Written("gate_{t:%H-%M-%S_%Y-%m-%d}.jpg"),
    "A day's folder": Written("{t:%Y/%m/%d}/cam1/Corridor1_{t:%H-%M-%S}_person0.jpg", "cam1"),
    "Syncthing": Written("0001_Porch_00_{t:%Y%m%d%H%M%S}.sync-conflict-{later:%Y%m%d-%H%M%S}-ABCDEFG.jpg", "Porch_00"),
    "Android": Written("IMG_{t:%Y%m%d_%H%M%S}_{ms}.jpg"),
    "Android screenshot": Written("Screenshot_{t:%Y-%m-%d-%H-%M-%S}-{ms}_com.example.jpg"),
    "macOS screenshot": Written("Screenshot {t:%Y-%m-%d} at {hour}.{t:%M.%S}\u202f{t:%p} (2).png"),
    "macOS screenshot, German": Written("Bildschirmfoto {t:%Y-%m-%d um %H.%M.%S}.png"),
    "Windows Camera": Written("WIN_{t:%Y%m%d_%H_%M_%S}_Pro.jpg"),
    "ISO 8601": Written("gate_{t:%Y%m%dT%H%M%S%z}.jpg", None, "zoned"),
    "JavaScript": Written("{u:%Y-%m-%dT%H-%M-%S}-{ms}Z.jpg", None, "zoned"),
    "12-hour clock": Written("gate {t:%Y-%m-%d %I-%M-%S %p}.jpg"),
    "12-hour clock with a zone": Written("{t:%d %b %Y %I.%M.%S%p GMT%z}.jpg", None, "zoned"),
    "Ultralytics, a still": Written("crops/person/Garage.{t:%Y%m%d_%H%M%S}{ms}.jpg", "Garage"),
    "Ultralytics, a still's second person": Written("crops/person/Porch_00_{t:%Y%m%d%H%M%S}-2.jpg", "Porch_00"),
    "YOLOv5, a still's second person": Written("crops/person/gate_{t:%Y-%m-%d_%H-%M-%S}2.jpg"),
    "YOLOv5, a still with a zone": Written("crops/person/{t:%Y%m%dT%H%M%S%z}2.jpg", None, "zoned"),
}
OFFSETS = [-11, -8, -5, -3.5, 0, 1, 2, 5.5, 5.75, 9, 13]


def random_time(chance):
    zone = timezone(timedelta(hours=chance.choice(OFFSETS)))
    return datetime.fromtimestamp(chance.randrange(1_420_000_000, 1_990_000_000), zone)


def name_of(written, time, chance):
    fields = {"t": time, "u": time.astimezone(UTC), "later": time + timedelta(seconds=chance.randint(1, 3600))}
    fields |= {"epoch": int(time.timestamp()), "ms": f"{chance.randrange(1000):03}", "n": chance.randint(2, 99_999)}
    fields |= {"hour": (time.hour - 1) % 12 + 1, "pm": f"{time:%p}".lower()}
    return PurePosixPath("/evidence", written.name.format(**fields))


@pytest.mark.parametrize("tool", [layout.tool for layout in LAYOUTS])
def test_each_row_reads_its_own_tools_names(tool):
    chance = random.Random(0)
    path = name_of(TOOLS[tool], random_time(chance), chance)
    layout, _ = find_layout((*path.parts[:-1], ENDING.sub("", path.name)))
    assert layout.tool == tool


@pytest.mark.parametrize("tool", TOOLS | OTHERS)
def test_random_instants_are_read_back(tool):
    written = (TOOLS | OTHERS)[tool]
    chance = random.Random(tool)
    for _ in range(200):
        time = random_time(chance)
        path = name_of(written, time, chance)
        origin = read_origin(path)
        expected = {"local": time.replace(tzinfo=None), "zoned": time, None: None}[written.time]
        assert (origin.time and datetime.fromisoformat(origin.time)) == expected, path
        assert (origin.camera, bool(origin.track)) == (written.camera, written.tracked), path


def test_any_mix_of_the_usual_parts_gives_the_instant_or_none():
    dates = ["%Y%m%d", "%Y-%m-%d", "%Y_%m_%d", "%Y.%m.%d", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%Y", "%d%m%Y", "%d%b%Y"]
    clocks = ["%H%M%S", "%H-%M-%S", "%H.%M.%S", "%H_%M_%S", "%H:%M:%S", "%Hh%Mm%Ss", "%I-%M-%S %p", "%I%M%S%p"]
    zones = ["", "", "%z", " %z", "_UTC%z", " GMT%z"]
    chance = random.Random(1)
    read = 0
    for _ in range(5000):
        time = random_time(chance)
        zone = chance.choice(zones)
        layout = chance.choice(dates) + chance.choice("_- T") + chance.choice(clocks) + zone
        name = (
            chance.choice(["", "gate_", "cam3-", "07_"]) + f"{time:{layout}}" + chance.choice(["", "_7", "-p2", " (3)"])
        )
        if found := read_origin(PurePosixPath(f"/{name}.jpg")).time:
            assert datetime.fromisoformat(found) == (time if zone else time.replace(tzinfo=None)), name
            read += 1
    assert read > 3500
