"""A refresh corrects what an earlier FAIM read, and keeps what the user did."""

import re
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import Image

from faim_core.case.ingest import known_cameras
from faim_core.intake import decode, exclusions, naming
from faim_core.intake.origin import Origin
from tests.case.helpers import actions, cameras, gallery, key_of, left_in, origins, problems, put, samples_of, tamper


def as_first_read(path):
    """Release 0.2.0 took any number after cam for a camera, and six digits after a date for a 24-hour time."""
    camera = re.search(r"cam_?\d+", path.as_posix())
    time = re.search(r"(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)", path.name)
    return Origin(camera and camera[0], time and "{}-{}-{}T{}:{}:{}".format(*time.groups()))


@contextmanager
def earlier_faim(case):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(naming, "read_origin", as_first_read)
        patch.setattr(known_cameras, "folded", str)
        patch.setattr(exclusions, "ANY_LITTER", re.compile("$^"))
        patch.setattr(decode, "SPARE_ZEROS", 10**9)
        patch.setattr(decode, "as_rgb", lambda image, _: np.asarray(image.convert("RGB")))
        yield
    tamper(case.folder, "DELETE FROM about WHERE name LIKE 'source %'")


@pytest.fixture
def source(tmp_path):
    return tmp_path / "source"


def fill(source, *names):
    return [key_of(put(sample, source / name)) for name, sample in zip(names, samples_of(1)[::2])]


def test_wrong_times_and_invented_cameras_are_corrected_once_and_logged(empty, source):
    names = ["porch_cam_20260302-020500 PM.jpg", "porch_cam_20260303-090000.jpg", "garden_cam_20260302-150500.jpg"]
    *keys, renamed = fill(source, *names, "cam7/20260304-100000.jpg")
    with earlier_faim(empty):
        empty.index(source)
        (source / "cam7" / "20260304-100000.jpg").rename(source / "best.jpg")
        empty.index(source)
        empty.search(samples_of(2)[0])
        empty.mark(keys[0], "possible")
    assert "Refresh each source" in empty.status().warnings[0]
    (warning,) = empty.index(source).warnings
    assert "1 crop has changed, 1 of them with a verdict" in warning
    assert cameras(empty) == {"porch_cam": 2, "garden_cam": 1, "cam7": 1}
    assert origins(empty)[renamed] == ("cam7", "2026-03-04T10:00:00")
    assert empty.timeline()[0].crop.time == "2026-03-02T14:05:00"
    empty.index(source)
    (done,) = [entry.event for entry in empty.log() if entry.action == "rereading"]
    assert (done.times, done.cameras, done.marked[0].before) == (1, 3, "2026-03-02T02:05:00")
    empty.erase(keys[0], "A request")
    assert left_in(empty.folder, [b"T02:05:00"]) == [] and problems(empty) == ""


def test_a_case_that_was_read_rightly_stays_as_it_is(scene):
    before = origins(scene.case)
    tamper(scene.folder, "DELETE FROM about WHERE name LIKE 'source %'")
    scene.case.index(scene.crops)
    assert origins(scene.case) == before and "rereading" not in actions(scene.case) and scene.case.replay(1).same


@pytest.mark.parametrize("merged", [False, True])
def test_two_sites_are_parted_with_their_clock_unless_the_user_merged_their_camera(empty, source, merged):
    fill(source, *(f"{folder}/20260302-100000.jpg" for folder in ("north/cam1", "south/cam1", "south/cam2")))
    with earlier_faim(empty):
        empty.index(source)
        empty.set_clock("cam1", offset=60)
        if merged:
            empty.merge_cameras("cam2", "cam1")
    before = {key: crop.time for key, crop in gallery(empty).items()}
    empty.index(source)
    assert cameras(empty) == ({"cam1": 3} if merged else {"north/cam1": 1, "south/cam1": 1, "cam2": 1})
    assert {key: crop.time for key, crop in gallery(empty).items()} == before and problems(empty) == ""


def test_a_crop_stays_with_an_invented_camera_rather_than_lose_its_clock(empty, source):
    first, second = fill(source, "porch_cam_20260302-100000.jpg", "porch_cam_20260303-100000.jpg")
    with earlier_faim(empty):
        empty.index(source)
        empty.set_clock("cam_20260302", offset=60)
    for pattern in (None, ""):
        empty.index(source, pattern)
        assert origins(empty)[first] == ("cam_20260302", "2026-03-02T10:01:00")
        assert origins(empty)[second] == ("porch_cam", "2026-03-03T10:00:00")


def test_litter_leaves_the_gallery_and_its_verdict_stays(empty, source):
    kept, marked, unmarked = fill(source, "a.jpg", "@eaDir/a.jpg/SYNOPHOTO_THUMB_M.jpg", "#recycle/Hillside.jpg")
    with earlier_faim(empty):
        empty.index(source, exclude="#recycle")
        empty.search(kept)
        empty.mark(marked, "unsure")
        empty.index(source, exclude=[])
    status = empty.index(source)
    assert (list(gallery(empty)), status.offline, status.left_out) == ([kept], 0, 2)
    assert empty.thumbnails([empty.verdicts()[0].crop.id])
    assert empty.verdicts()[0].crops == (marked,) and not empty.crops([unmarked]) and problems(empty) == ""


@pytest.mark.parametrize("with_half", [False, True])
def test_blank_pictures_get_their_features_and_half_written_ones_leave(empty, source, with_half):
    fill(source, *(f"{number}.jpg" for number in range(8)))
    half = samples_of(3)[0].read_bytes()[:1500]
    if with_half:
        (source / "half.jpg").write_bytes(half + bytes(50_000))
    grey = Image.open(samples_of(2)[0]).convert("L")
    grey.save(source.parent / "query.png")
    Image.fromarray(np.asarray(grey, np.float32) / 255).save(source / "float.tif")
    with earlier_faim(empty):
        assert empty.index(source).crops == 9 + with_half
    status = empty.index(source)
    assert [file.path.name for file in status.skipped] == ["half.jpg"] * with_half and status.crops == 9
    (best,) = empty.search(source.parent / "query.png", top=1, method="direct").results
    assert best.path.name == "float.tif" and best.distance < 0.05 and problems(empty) == ""
