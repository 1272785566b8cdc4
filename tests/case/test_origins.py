"""Camera, time and track: from names, EXIF, a pattern or a CSV file, and corrected by each camera's clock."""

import os
import shutil
import struct
from pathlib import Path

import pytest
from PIL import ExifTags, Image

from faim_core import Case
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


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("path,camera\nother.jpg,1\n", "fits 2 files"),
        ("path,camera\nyard/other.jpg,1\nyard/other.jpg,2\n", "listed before"),
        ("path,camera\nlost.jpg,1\n", "No path"),
        ("path,place\nyard/other.jpg,1\n", "no camera, time or track"),
    ],
)
def test_a_bad_csv_file_changes_nothing(faim, case, folder, tmp_path, text, cause):
    shutil.copyfile(SAMPLES[1], folder / "gate" / "other.jpg")
    (tmp_path / "m.csv").write_text(text)
    assert cause in faim.fails("index", case, folder, "--metadata", tmp_path / "m.csv")
    assert faim("status", case)["sources"] == []


def test_whole_frames_are_pointed_out_and_large_crops_are_not(faim, case, folder):
    sizes = {"frame": (1280, 720), "small frame": (311, 175), "upright frame": (1080, 1920), "crop": (420, 1000)}
    for name, size in sizes.items():
        Image.open(SAMPLES[0]).resize(size).save(folder / f"{name}.jpg")
    assert faim("index", case, folder)["whole_frames"] == [str(folder / f"{name}.jpg") for name in list(sizes)[:3]]


def test_every_time_says_where_it_came_from(faim, case, tmp_path):
    source = tmp_path / "source"
    names = ["20260302_140500.jpg", "20260302_140501.jpg", "at 0203261405.jpg", "none.jpg", "table.jpg"]
    for name, sample in zip(names, SAMPLES[::20]):
        put(sample, source / name)
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif).update({0x9003: "2026:03:02 14:05:00", 0x9011: "-05:00"})
    Image.open(SAMPLES[0]).save(source / "z_20260302_190500.jpg", exif=exif)
    (tmp_path / "m.csv").write_text("file,timestamp,score\ntable.jpg,1772460300,0.9\n")
    arguments = ["index", case, source, "--metadata", tmp_path / "m.csv", "--pattern", "at {time:%d%m%y%H%M}.jpg"]
    printed = faim.run(*arguments, "--preview").stdout
    assert "14:05:00-05:00 from the picture's EXIF data" in printed and "ignored: score" in printed
    assert faim(*arguments)["ignored_columns"] == ["score"]
    (source / names[1]).rename(source / "a renamed one.jpg")
    faim("index", case, source)
    crops = sorted(gallery(Case.open(case)).values(), key=lambda crop: crop.path)
    assert [crop.time_source for crop in crops] == ["name", "earlier", "pattern", None, "table", "exif"]
    assert crops[-1].time == "2026-03-02T14:05:00-05:00"


def test_a_patterns_star_does_not_lose_the_afternoon(faim, case, tmp_path):
    put(SAMPLES[0], tmp_path / "source" / "2026-03-02 02-05-00 PM.jpg")
    faim("index", case, tmp_path / "source", "--pattern", "{time:%Y-%m-%d %H-%M-%S}*.jpg")
    assert origins(case) == [(None, "2026-03-02T14:05:00")]


def test_a_blank_picture_and_a_file_of_several_pages_are_pointed_out(faim, case, folder):
    Image.new("RGB", (64, 128)).save(folder / "black.jpg")
    Image.open(SAMPLES[0]).save(folder / "pages.tif", save_all=True, append_images=[Image.open(SAMPLES[50])])
    assert f"Indexed in part, {folder / 'pages.tif'}: only the first" in faim.run("index", case, folder).stdout
    assert faim("status", case)["blank"] == [str(folder / "black.jpg")]


def test_no_single_file_stops_its_folder(faim, case, folder):
    Image.open(SAMPLES[0]).save(folder / "far.tif", big_tiff=True)
    data = (folder / "far.tif").read_bytes()
    offsets = data.index(struct.pack("<H", 273))
    (folder / "far.tif").write_bytes(
        data[:offsets] + struct.pack("<HHQQ", 273, 16, 1, 2**64 - 1) + data[offsets + 20 :]
    )
    for size in [(1, 1), (9000, 2), (2, 9000)]:
        Image.open(SAMPLES[0]).resize(size).save(folder / f"{size}.png")
    os.utime(folder / "yard" / "other.jpg", (10_413_792_000,) * 2)  # the year 2300
    status = faim("index", case, folder)
    assert status["indexed"] == 6 and "TIFF" in status["skipped"][0]["reason"]


def test_a_preview_shows_no_erased_picture(empty, folder):
    empty.index(folder)
    empty.erase(folder / "yard" / "other.jpg", "A request")
    assert [Path(example.path).parent.name for example in empty.preview(folder).examples] == ["gate", "gate"]
