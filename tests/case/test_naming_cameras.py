"""The user names the camera of a folder, and renames cameras."""

import pytest

from faim_core import Filter
from tests.case.helpers import EVERYTHING, cameras, key_of, left_in, listed, origins, problems, put, samples_of, tamper


def test_a_folders_camera_outranks_names_and_lasts_until_it_is_taken_away(faim, empty, tmp_path):
    folder = tmp_path / "export"
    put(samples_of(1)[0], folder / "cam1" / "a.jpg")
    put(samples_of(2)[0], folder / "b.jpg")
    assert faim("index", empty.folder, folder, "--camera", "Gate", "--preview")["cameras"] == {"Gate": 2}
    faim("index", empty.folder, folder)
    faim("index", empty.folder, folder, "--camera", "Gate")
    put(samples_of(3)[0], folder / "c.jpg")
    assert empty.index(folder).sources[0].camera == "Gate"
    assert cameras(empty) == {"Gate": 3}
    empty.index(folder, camera="")
    assert cameras(empty) == {"cam1": 1, None: 2}


def test_a_renamed_camera_keeps_its_clock_its_searches_and_later_files(faim, scene):
    scene.case.set_clock("cam1", offset=60)
    search = scene.case.search(scene.query, only=Filter(camera="cam1"), top=EVERYTHING)
    faim("rename-camera", scene.folder, "cam1", "Gate")
    assert listed(scene.case.refine(search, method="direct")) == listed(search)
    later = put(samples_of(2)[0], scene.crops / "cam1" / "20260302-110000.jpg")
    scene.case.index(scene.crops, pattern="")
    assert origins(scene.case)[key_of(later)] == ("Gate", "2026-03-02T11:01:00")
    assert "cam1" not in cameras(scene.case) and problems(scene.case) == ""


def test_two_cameras_can_swap_names(scene):
    before = cameras(scene.case)
    for camera, name in [("cam1", "spare"), ("cam2", "cam1"), ("spare", "cam2")]:
        scene.case.rename_camera(camera, name)
    scene.case.index(scene.crops, pattern="")
    assert cameras(scene.case) == before | {"cam1": before["cam2"], "cam2": before["cam1"]}


@pytest.mark.parametrize(
    ("name", "cause"), [("CAM2", "merge"), (" ", "empty"), ("a" * 256, "255"), ("a\nb", "control")]
)
def test_a_bad_name_is_refused(faim, scene, name, cause):
    assert cause in faim.fails("rename-camera", scene.folder, "cam1", name)


def test_a_renamed_cameras_damaged_name_is_repaired(scene):
    scene.case.rename_camera("cam1", "Gate")
    tamper(scene.folder, "UPDATE cameras SET name = 'Yard' WHERE name = 'Gate'")
    scene.case.repair()
    assert "Gate" in cameras(scene.case) and problems(scene.case) == ""


@pytest.mark.parametrize("erased", ["", "1.jpg"])
@pytest.mark.parametrize("merged", [False, True])
def test_every_name_of_a_camera_goes_with_its_crops(scene, erased, merged):
    flat = scene.root / "flat"
    put(samples_of(2)[0], flat / "1.jpg")
    scene.case.index(flat, camera="Hillside bedroom")
    scene.case.rename_camera("Hillside bedroom", "Hillside hall")
    scene.case.set_clock("Hillside hall", offset=0)
    scene.case.rename_camera("Hillside hall", "Hillside door")
    if merged:
        scene.case.merge_cameras("Hillside door", "cam2")
    scene.case.erase(flat / erased, "A request")
    assert left_in(scene.folder, [b"Hillside"]) == [] and problems(scene.case) == ""
