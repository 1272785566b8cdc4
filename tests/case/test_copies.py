"""Copying, renaming and moving files never gives a picture another camera or time without a word."""

import pytest

from faim_core import FaimError, Filter
from tests.case.helpers import copy_people, gallery, images, key_of, left_in, origins, problems, put, tamper

DISAGREES = "An identical file gives another camera or time"
PATTERN = "{camera}/track{track}/{time:%Y%m%d-%H%M%S}-*.jpg"


def test_a_copy_does_not_take_over_while_the_original_is_away_and_its_disagreement_is_shown(faim, scene):
    before = origins(scene.case)
    put(scene.marked.path, scene.crops / "cam9" / "20260309-235959.jpg")
    scene.case.index(scene.crops)
    away = scene.marked.path.rename(scene.root / "away.jpg")
    scene.case.index(scene.crops)
    assert origins(scene.case) == before
    away.rename(scene.marked.path)
    scene.case.index(scene.crops)
    assert origins(scene.case) == before
    assert gallery(scene.case)[scene.marked.crop].path == scene.marked.path
    assert DISAGREES in faim.run("timeline", scene.folder).stdout
    assert DISAGREES in faim.run("results", scene.folder, 1).stdout
    assert DISAGREES in scene.case.report(scene.root / "report.csv").path.read_text("utf-8")


@pytest.mark.parametrize("copy", ["a-exhibits/first.jpg", "cam1/a-best/first.jpg"])
def test_the_copy_that_says_most_is_believed_whichever_is_found_first(empty, tmp_path, copy):
    crops = copy_people([1], tmp_path / "crops")
    original = images(crops / "cam2")[0]
    put(original, crops / copy)
    empty.index(crops)
    (crop,) = empty.crops([key_of(original)])
    assert (crop.path, crop.camera) == (original, "cam2") and crop.time


def test_a_camera_keeps_its_clock_when_its_folder_is_renamed(scene):
    scene.case.set_clock(scene.marked.camera, offset=3600)
    (before,) = scene.case.timeline()
    (scene.crops / scene.marked.camera).rename(scene.crops / "cam9")
    scene.case.index(scene.crops)
    (after,) = scene.case.timeline()
    assert (after.crop.camera, after.crop.time) == ("cam9", before.crop.time)
    assert problems(scene.case) == ""


def test_one_crop_that_moves_to_a_new_camera_takes_no_clock_with_it(scene):
    scene.case.set_clock(scene.marked.camera, offset=3600)
    (scene.crops / "cam9").mkdir()
    scene.marked.path.rename(scene.crops / "cam9" / scene.marked.path.name)
    scene.case.index(scene.crops)
    assert gallery(scene.case)[scene.marked.crop].time == scene.marked.time


@pytest.mark.parametrize("pattern", [PATTERN, ""])
def test_a_new_pattern_leaves_what_a_renamed_file_has_kept(scene, pattern):
    before = origins(scene.case)
    scene.marked.path.rename(scene.crops / "best.jpg")
    scene.case.index(scene.crops)
    scene.case.index(scene.crops, pattern)
    assert origins(scene.case) == before


def test_a_damaged_camera_name_is_not_shown_and_is_repaired(scene):
    tamper(scene.folder, "UPDATE cameras SET name = 'cam9' WHERE name = ?", scene.marked.camera)
    (verdict,) = scene.case.timeline()
    assert verdict.crop.camera is None and "damaged" in verdict.warnings[0]
    scene.case.repair()
    assert scene.case.timeline()[0].crop.camera == scene.marked.camera
    assert problems(scene.case) == ""


def test_a_verdict_can_be_changed_after_its_search_has_lost_its_results(scene):
    scene.case.erase(scene.still, "The wrong person")
    scene.case.mark(scene.marked.path, "unsure", search=1)
    (verdict,) = scene.case.verdicts()
    assert (verdict.verdict, verdict.crops) == ("unsure", scene.marked.sighting)


def test_a_result_is_marked_for_the_subject_that_it_was_found_for(scene):
    scene.case.mark(scene.unmarked[0], "unsure")
    assert [len(subject.verdicts) for subject in scene.case.subjects()] == [2, 0]


def test_an_erased_files_name_goes_from_a_note_without_its_ending_too(scene):
    stem = scene.unmarked[0].path.stem
    scene.case.mark(scene.marked, "possible", f"Walks beside {stem}, twice")
    scene.case.erase(scene.unmarked[0], "A bystander")
    assert scene.case.verdicts()[0].note == "Walks beside [erased], twice"
    assert left_in(scene.folder, [stem.encode()]) == []


def test_a_picture_is_given_for_any_name_of_its_crop(scene):
    names = [scene.marked, scene.marked.crop, scene.marked.path]
    assert [scene.case.picture(name).original for name in names] == ["intact"] * 3


def test_limits_on_time_in_the_wrong_order_are_refused(scene):
    with pytest.raises(FaimError, match="after the end"):
        scene.case.gallery(Filter(start="2026-03-03", end="2026-03-02"))
