"""Camera, time and track: from names, EXIF, a pattern or a CSV file, and corrected by each camera's clock."""

import shutil
from pathlib import PurePosixPath

import pytest
from PIL import ExifTags, Image

from faim_core import Case, FaimError
from faim_core.intake.metadata import Metadata
from faim_core.intake.naming import read_origin
from resources import SAMPLE_GALLERY
from tests.case.helpers import gallery, put

SAMPLES = sorted(SAMPLE_GALLERY.rglob("*.jpg"))


@pytest.fixture
def folder(tmp_path):
    """Two frames of one track, and someone else."""
    source = tmp_path / "source"
    put(SAMPLES[0], source / "gate" / "02.03.26 08h15_7.jpg")
    put(SAMPLES[0], source / "gate" / "02.03.26 08h16_7.jpg", b"a later frame")
    put(SAMPLES[100], source / "yard" / "other.jpg")
    return source


def origins(case):
    """In the order of their paths."""
    crops = sorted(gallery(Case.open(case)).values(), key=lambda crop: crop.path)
    return [(crop.camera, crop.time) for crop in crops]


@pytest.mark.parametrize(
    ("path", "camera", "time", "tracked"),
    [
        ("/x/Cam_03/track12/20260302-081530.jpg", "cam_03", "2026-03-02T08:15:30", True),
        ("/x/query/001_1_c11_015833.png", "cam11", None, False),
        ("/x/query/0001_c2s1_000301_00.jpg.jpg", "cam2", None, False),
        ("/x/gallery/0001-03-01-02.jpg", "cam3", None, False),
        ("/x/p0003_c17_20200813_084406_000127_bbox.jpg", "cam17", "2020-08-13T08:44:06", False),
        ("/x/rgb/test/B/001/cropped_rgb004.jpg", "B", None, False),
        ("/x/rgb/train/092/C_cropped_rgb001.jpg", "C", None, False),
        ("/runs/crops/person/lobby_20260302_080000_1412.jpg", "lobby_20260302_080000", None, False),
        ("/runs/lobby/person/17/204.jpg", "lobby", None, True),
        ("/runs/crops/0/17/204.jpg", None, None, True),
        ("/x/cam1/20260302/0001.jpg", "cam1", None, False),
        ("/x/scam1/20261302-081530.jpg", None, None, False),
    ],
)
def test_known_names(path, camera, time, tracked):
    origin = read_origin(PurePosixPath(path))
    assert (origin.camera, origin.time, bool(origin.track)) == (camera, time, tracked)


def test_a_pattern_is_previewed_then_applied_and_kept(faim, case, folder):
    pattern = "{camera}/{time:%d.%m.%y %Hh%M}_{track}.jpg"
    seen = faim("index", case, folder, "--pattern", pattern, "--preview")
    assert (seen["cameras"], seen["with_time"], seen["tracks"]) == ({"gate": 2}, 2, 1)
    assert seen["examples"][0]["track"] == "7" and faim("status", case)["found"] == 0
    faim("index", case, folder)
    assert origins(case) == [(None, None)] * 3  # never the file's own time
    faim("index", case, folder, "--pattern", pattern)
    (result,) = faim("search", case, folder / "yard" / "other.jpg")["results"]
    assert len(result["others"]) == 1  # only their track joins two crops that are a minute apart
    shutil.copyfile(SAMPLES[7], folder / "gate" / "03.03.26 09h00_8.jpg")
    faim("index", case, folder)
    times = ["2026-03-02T08:15:00", "2026-03-02T08:16:00", "2026-03-03T09:00:00"]
    assert origins(case) == [*(("gate", time) for time in times), (None, None)]


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [("{place}.jpg", "no field {place}"), ("*.jpg", "has no field"), ("{time:%H%M}.jpg", "cannot give a time")]
    + [("{track}/{track}", "twice"), ("{camera}.png", "fits no file")],
)
def test_a_bad_pattern_is_explained(faim, case, folder, pattern, cause):
    assert cause in faim.fails("index", case, folder, "--pattern", pattern)


def test_exif_gives_camera_and_time_and_a_csv_file_outranks_it(faim, case, folder, tmp_path):
    exif = Image.Exif()
    tags = {"DateTimeOriginal": "2026:03:02 08:15:30", "OffsetTimeOriginal": "-05:00", "BodySerialNumber": "X17"}
    exif.get_ifd(ExifTags.IFD.Exif).update({ExifTags.Base[name]: value for name, value in tags.items()})
    Image.open(SAMPLES[0]).save(folder / "yard" / "other.jpg", exif=exif)
    faim("index", case, folder)
    assert origins(case)[2] == ("X17", "2026-03-02T08:15:30-05:00")
    table = tmp_path / "times.csv"
    table.write_text("Path;Camera\nyard\\other.jpg;=Yard\nlost.jpg;2\n")
    assert faim("index", case, folder, "--metadata", table)["unmatched_metadata"] == ["lost.jpg"]
    faim("index", case, folder)
    assert origins(case)[2] == ("=Yard", "2026-03-02T08:15:30-05:00")


def test_what_a_csv_file_gave_outlasts_patterns_and_other_csv_files(faim, case, folder, tmp_path):
    table = tmp_path / "values.csv"
    table.write_text("path,camera\n02.03.26 08h15_7.jpg,North\n")
    faim("index", case, folder, "--metadata", table)
    faim("index", case, folder, "--pattern", "{camera}/{time:%d.%m.%y %Hh%M}_{track}.jpg")
    assert origins(case)[:2] == [("North", "2026-03-02T08:15:00"), ("gate", "2026-03-02T08:16:00")]
    table.write_text("path,time\n02.03.26 08h15_7.jpg,2026-04-01 10:00\n")
    faim("index", case, folder, "--metadata", table)
    faim("index", case, folder, "--pattern", "")
    assert origins(case)[:2] == [("North", "2026-04-01T10:00:00"), (None, None)]


def test_a_cameras_clock_corrects_its_times(faim, case, folder, tmp_path):
    rows = ["source/gate/02.03.26 08h15_7.jpg,a,2026-07-01 12:00", "02.03.26 08h16_7.jpg,a,2026-10-25 01:30"]
    table = tmp_path / "times.csv"
    table.write_text("\n".join(["path,camera,time", *rows, f"{folder}/yard/other.jpg,b,"]))
    faim("index", case, folder, "--metadata", table)
    faim("camera", case, "a", "--zone", "Europe/London")
    faim("camera", case, "a", "--offset", -90)
    # The clocks went back that night, so 01:28 came twice.
    assert origins(case) == [("a", "2026-07-01T11:58:30+01:00"), ("a", "2026-10-25T01:28:30"), ("b", None)]
    assert "no time zone" in faim.fails("camera", case, "a", "--zone", "../Mars")
    assert "It has: a, b" in faim.fails("camera", case, "c")
    assert faim("verify", case)["ok"]


def times_of(tmp_path, *cells):
    (tmp_path / "m.csv").write_text("path,time\n" + "".join(f'{n}.jpg,"{cell}"\n' for n, cell in enumerate(cells)))
    return [origin.time for *_, origin in Metadata(tmp_path / "m.csv").rows]


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["2026-03-02 14:05"], "2026-03-02T14:05:00"),
        (["2026/3/2 14:05:09.25"], "2026-03-02T14:05:09"),
        (["2026-03-02T14:05:00Z"], "2026-03-02T14:05:00+00:00"),
        (["2026-03-02 14:05 UTC+1"], "2026-03-02T14:05:00+01:00"),
        (["2 Mar 2026 2:05 PM"], "2026-03-02T14:05:00"),
        (["02/03/2026 14:05", "25/03/2026 09:00"], "2026-03-02T14:05:00"),
        (["3/2/2026 2:05 PM", "3/25/2026 9:00 AM"], "2026-03-02T14:05:00"),
        (["03.03.2026 14:05", "N/A"], "2026-03-03T14:05:00"),
    ],
)
def test_times_as_spreadsheets_save_them(tmp_path, cells, first):
    assert times_of(tmp_path, *cells)[0] == first


@pytest.mark.parametrize(
    "cells",
    [["02/03/2026 14:05"], ["25/03/26 14:05"], ["25/03/2026 14:05", "03/25/2026 14:05"], ["2026-03-02"], ["14:05"]]
    + [["46083.5868"], ["1772460300"], ["2026-03-02 14:05 CST"], ["2026-25-03 14:05"], ["Mon 02/03/2026 14:05"]]
    + [["14:05 02/03/2026"], ["02 03 2026 14:05"], ["26-Mar-02 14:05"]],
    ids=str,
)
def test_a_time_with_two_readings_or_none_is_refused(tmp_path, cells):
    with pytest.raises(FaimError, match=f"line {len(cells) + 1}: {cells[-1]}"):
        times_of(tmp_path, *cells)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("path,camera\nother.jpg,1\n", "fits 2 files"),
        ("path,camera\nyard/other.jpg,1\nyard/other.jpg,2\n", "listed before"),
        ("path,camera\nlost.jpg,1\n", "No path"),
        ("path,cam\nyard/other.jpg,1\n", "no camera, time or track"),
    ],
)
def test_a_bad_csv_file_changes_nothing(faim, case, folder, tmp_path, text, cause):
    shutil.copyfile(SAMPLES[1], folder / "gate" / "other.jpg")
    (tmp_path / "m.csv").write_text(text)
    assert cause in faim.fails("index", case, folder, "--metadata", tmp_path / "m.csv")
    assert faim("status", case)["sources"] == []


def test_whole_frames_are_pointed_out(faim, case, folder):
    Image.open(SAMPLES[0]).resize((1280, 720)).save(folder / "frame.jpg")
    assert faim("index", case, folder)["whole_frames"] == [str(folder / "frame.jpg")]
