"""An erasure takes the pictures that were named, and nothing else."""

from pathlib import Path

import pytest

from faim_core import FaimError
from tests.case.helpers import contents, gallery, key_of, put, samples_of


def notes(case):
    return [verdict.note for verdict in case.verdicts()]


def test_an_erasure_needs_a_known_path_a_reason_and_consent(faim, scene):
    path = scene.marked.path
    assert faim.run("erase", scene.folder, path, "--reason", "x").exit_code == 2
    assert faim.run("erase", scene.folder, path, "--yes").exit_code == 2
    assert "reason is empty" in faim.fails("erase", scene.folder, path, "--reason", " ", "--yes")
    for unknown in (scene.root / "typo", "0" * 64):
        assert "nothing was erased" in faim.fails("erase", scene.folder, path, unknown, "--reason", "x", "--yes")
    assert scene.case.status().indexed == 96


@pytest.mark.parametrize("name", ["", " ", "/"])
def test_what_an_unset_variable_leaves_of_a_path_is_refused(faim, scene, monkeypatch, name):
    with monkeypatch.context() as patch:
        patch.chdir(scene.crops)
        faim.fails("erase", scene.folder, name, "--reason", "x", "--yes")
        for names in (name, Path(name), [], [scene.marked, name]):
            with pytest.raises(FaimError):
                scene.case.erase(names, "x")
    assert scene.case.status().indexed == 96
    assert notes(scene.case) == ["Same scar"]


def test_a_preview_says_what_would_go_and_changes_nothing(faim, scene):
    before = contents(scene.folder)
    plan = faim("erase", scene.folder, scene.marked.path, "--preview")
    assert plan["paths"] == [str(scene.marked.path)]
    assert (plan["verdicts"], plan["notes"], plan["frames_left"]) == (0, 1, len(scene.marked.others))
    whole = faim("erase", scene.folder, *scene.marked.sighting, scene.still, "--preview")
    assert (whole["verdicts"], whole["searches"], whole["frames_left"]) == (1, 1, 0)
    printed = faim.run("erase", scene.folder, scene.marked.path, "--preview", "--reason", "x", "--yes").stdout
    assert str(scene.marked.path) in printed and "Nothing was erased" in printed
    assert contents(scene.folder) == before


def test_a_plan_takes_only_the_pictures_that_it_showed(scene):
    track = scene.marked.path.parent
    plan = scene.case.plan_erasure(track)
    later = put(samples_of(2)[0], track / "later.jpg")
    scene.case.index(scene.crops)
    assert scene.case.erase(plan, "A bystander").crops == len(plan.crops) == 2
    assert key_of(later) in gallery(scene.case)


def test_erasing_the_marked_crop_takes_the_note_and_leaves_the_verdict_on_the_others(scene):
    scene.case.erase(scene.marked.crop, "A bystander")
    (verdict,) = scene.case.verdicts()
    assert (verdict.verdict, verdict.crops, verdict.note) == ("possible", scene.marked.others, "")
    scene.case.erase(scene.marked.others, "A bystander")
    assert scene.case.verdicts() == []
    assert scene.case.verify().ok


def test_erasing_another_frame_leaves_the_verdict_and_its_note(scene):
    scene.case.erase(scene.marked.others, "A bystander")
    (verdict,) = scene.case.verdicts()
    assert (verdict.crops, verdict.note) == ((scene.marked.crop,), "Same scar")


def test_a_name_that_was_used_again_stands_for_the_picture_that_has_it_now(scene):
    path = scene.marked.path
    kept = path.rename(path.with_name("kept.jpg"))
    put(samples_of(2)[0], path)
    scene.case.index(scene.crops)
    assert scene.case.erase(path, "A bystander").crops == 1
    assert key_of(path) not in gallery(scene.case)
    (verdict,) = scene.case.verdicts()
    assert (verdict.crop.path, verdict.crops, verdict.note) == (kept, scene.marked.sighting, "Same scar")
    assert scene.case.verify().ok


def test_a_picture_that_was_overwritten_is_not_erased_with_its_successor(scene):
    put(samples_of(2)[0], scene.marked.path)
    scene.case.index(scene.crops)
    assert scene.case.erase(scene.marked.path, "A bystander").crops == 1
    assert notes(scene.case) == ["Same scar"]


def test_a_path_whose_picture_changed_since_the_last_refresh_is_not_guessed_at(faim, scene):
    put(samples_of(2)[0], scene.marked.path)
    refusal = faim.fails("erase", scene.folder, scene.marked.path, "--reason", "x", "--yes")
    assert "more than one picture" in refusal and scene.marked.crop in refusal
    assert faim("erase", scene.folder, scene.marked.crop, "--reason", "x", "--yes")["crops"] == 1


def test_a_still_whose_name_was_used_again_keeps_the_earlier_search(scene):
    put(samples_of(2)[0], scene.still)
    later = scene.case.search(scene.still)
    scene.case.erase(scene.still, "The wrong person")
    assert scene.case.open_search(later).results == ()
    assert len(scene.case.open_search(1).results) == len(scene.results)


def test_a_picture_that_has_left_a_folder_is_not_erased_with_it(scene):
    track = scene.marked.path.parent
    scene.marked.path.rename(scene.crops / "kept.jpg")
    scene.case.index(scene.crops)
    assert scene.case.erase(track, "A bystander").crops == 1
    assert scene.marked.crop in gallery(scene.case)
    assert notes(scene.case) == ["Same scar"]


def test_a_folder_whose_name_merely_starts_alike_stays(scene):
    put(samples_of(2)[0], scene.crops / "cam10" / "a.jpg")
    scene.case.index(scene.crops)
    scene.case.erase(scene.crops / "cam1", "A request")
    folders = {crop.path.relative_to(scene.crops).parts[0] for crop in gallery(scene.case).values()}
    assert "cam10" in folders and "cam1" not in folders


def test_notes_lose_only_what_can_mean_nothing_but_an_erased_file(scene):
    more = scene.root / "more"
    for sample, name in zip(samples_of(2), ["gate/0003.jpg", "yard/0003.jpg", "yard/0004.jpg", "gate/10004.jpg"]):
        put(sample, more / name)
    (more / "yard" / "notes").write_text("no picture")
    scene.case.index(more)
    untouched = ["Tattoo in gate/0003.jpg, see my notes", "As in 0003.jpg", "As in 10004.jpg or other/0004.jpg"]
    rewritten = ["Beside yard/0003.jpg.", "Beside 0004.jpg.", f"Beside {more / 'yard' / '0004.jpg'}."]
    for result, note in zip(scene.unmarked, untouched + rewritten):
        scene.case.mark(result, "unsure", note, search=1)
    scene.case.erase(more / "yard", "A bystander")
    assert notes(scene.case) == ["Same scar", *untouched, *["Beside [erased]."] * 3]
    assert scene.case.verify().ok


def test_an_erasure_leaves_the_logged_clock_of_a_camera_that_it_took_no_crop_from(scene):
    """The camera has no crops since its source lost its pattern, but earlier times were corrected by its clock."""
    more = scene.root / "more"
    put(samples_of(2)[0], more / "Gate" / "20260302-100000.jpg")
    scene.case.index(more, pattern="{camera}/*.jpg")
    scene.case.set_clock("Gate", offset=3600)
    scene.case.index(more, pattern="")
    scene.case.erase(scene.marked, "A bystander")
    (clock,) = [entry.event for entry in scene.case.log() if entry.action == "clock"]
    assert (clock.camera, clock.offset) == ("Gate", 3600)
