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
    assert scene.case.preview(scene.root / "crops").cameras == cameras(scene.case)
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


def test_two_sites_under_one_source_have_a_camera_each_and_two_days_do_not(empty, tmp_path):
    names = ["north/2026-03-02/cam1", "north/2026-03-03/CAM1", "south/cam1", "south/cam2"]
    for name, sample in zip(names, samples_of(1)):
        put(sample, tmp_path / "all" / name / "1.jpg")
    expected = {"north/cam1": 2, "south/cam1": 1, "cam2": 1}
    assert empty.preview(tmp_path / "all").cameras == expected
    empty.index(tmp_path / "all")
    empty.index(tmp_path / "all" / "south", pattern="{camera}/*.jpg")
    assert cameras(empty) == expected


def test_a_merged_sites_name_goes_with_its_folder(scene):
    put(samples_of(2)[0], scene.crops / "Hillside" / "cam1" / "1.jpg")
    scene.case.index(scene.crops)
    scene.case.search(scene.query, only=Filter(camera="Hillside/cam1"))
    scene.case.merge_cameras("Hillside/cam1", "crops/cam1")
    scene.case.erase(scene.crops / "Hillside", "A request")
    assert left_in(scene.folder, [b"Hillside"]) == [] and problems(scene.case) == ""


def test_spellings_that_differ_in_case_or_accent_encoding_are_one_camera(empty, tmp_path):
    spellings = ["Entr\u00e9e", "Entre\u0301e", "ENTR\u00c9E"]
    for number, sample in enumerate(samples_of(1)[:3]):
        put(sample, tmp_path / "source" / f"{number}.jpg")
    rows = "".join(f"{number}.jpg,{name}\n" for number, name in enumerate(spellings))
    (tmp_path / "m.csv").write_text(f"path,camera\n{rows}", "utf-8")
    empty.index(tmp_path / "source", metadata=tmp_path / "m.csv")
    assert cameras(empty) == {spellings[0]: 3}
    assert empty.set_clock(spellings[1].upper(), offset=5).offset == 5


def test_naming_a_folders_camera_never_changes_a_corrected_time_unasked(faim, scene):
    scene.case.set_clock("cam1", offset=60)
    scene.case.set_clock("cam2", offset=-60)
    before = origins(scene.case)
    assert "clocks differ" in faim.fails("index", scene.folder, scene.crops, "--camera", "Gate")
    scene.case.index(scene.crops / "cam1", camera="Gate")
    assert {key: time for key, (_, time) in origins(scene.case).items()} == {
        key: each[1] for key, each in before.items()
    }


def test_a_folder_joins_the_camera_that_was_renamed_to_its_name(scene):
    before = cameras(scene.case)["cam1"]
    scene.case.rename_camera("cam1", "Gate")
    put(samples_of(2)[0], scene.crops / "more" / "1.jpg")
    scene.case.index(scene.crops / "more", camera="gate")
    assert cameras(scene.case)["Gate"] == before + 1


def test_a_table_joins_no_cameras_whose_clocks_differ_and_parts_them_by_recorder(faim, empty, tmp_path):
    for number, sample in enumerate(samples_of(1)[:2], 1):
        put(sample, tmp_path / "source" / f"cam{number}" / f"20260302_140500_{number}.jpg")
    empty.index(tmp_path / "source")
    empty.set_clock("cam1", offset=3600)
    table = tmp_path / "m.csv"
    table.write_text("path,nvr,channel\n20260302_140500_1.jpg,A,7\n20260302_140500_2.jpg,A,7\n")
    assert "clocks differ" in faim.fails("index", empty.folder, tmp_path / "source", "--metadata", table)
    table.write_text(table.read_text().replace("2.jpg,A", "2.jpg,B"))
    empty.index(tmp_path / "source", metadata=table)
    assert list(origins(empty).values()) == [("A/7", "2026-03-02T15:05:00"), ("B/7", "2026-03-02T14:05:00")]


@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize("source", ["source", "moved"])
def test_new_files_in_a_cameras_moved_folder_get_its_name_and_clock(empty, tmp_path, source, together):
    put(samples_of(1)[0], tmp_path / "source" / "cam1" / "20260302_140500.jpg")
    put(samples_of(2)[0], tmp_path / "source" / "stays.jpg")
    empty.index(tmp_path / "source")
    empty.set_clock(empty.rename_camera("cam1", "Gate"), offset=3600)
    (tmp_path / source / "north").mkdir(parents=True)
    moved = (tmp_path / "source" / "cam1").rename(tmp_path / source / "north" / "cam1")
    if not together:
        empty.index([tmp_path / "source", tmp_path / source])
    later = put(samples_of(3)[0], moved / "20260302_100500.jpg")
    empty.index([tmp_path / "source", tmp_path / source])
    assert origins(empty)[key_of(later)] == ("Gate", "2026-03-02T11:05:00") and problems(empty) == ""
