"""Files are renamed, unplugged, replaced and moved, and a case loses nothing silently."""

import shutil

import pytest

from faim_core import Job
from tests.case.helpers import (
    EVERYTHING,
    cameras,
    gallery,
    html_report,
    images,
    key_of,
    listed,
    origins,
    problems,
    put,
    report_texts,
    result_with,
    samples_of,
)
from tests.conftest import posix

TIME = "2026-03-02T14:05:00"


@pytest.fixture
def site(empty, tmp_path):
    """An indexed source of two folders, whose cameras and times only a CSV file gave."""
    folder = tmp_path / "site"
    rows = ["path,camera,time"]
    for number, sample in enumerate(samples_of(1)[:6]):
        name = f"{'north' if number < 3 else 'south'}/{number}.jpg"
        put(sample, folder / name)
        rows.append(f"{name},{'Gate' if number < 3 else 'Yard'},{TIME}")
    (tmp_path / "values.csv").write_text("\n".join(rows))
    empty.index(folder, metadata=tmp_path / "values.csv")
    assert cameras(empty) == {"Gate": 3, "Yard": 3}
    return folder


def test_a_refresh_follows_changes_and_does_only_what_is_left(faim, scene):
    changed, removed, moved = images(scene.crops)[:6:2]
    old_keys = [key_of(changed), key_of(removed), key_of(moved)]
    put(samples_of(2)[0], changed)
    removed.unlink()
    moved.rename(scene.crops / "moved.jpg")
    steps = []
    status = scene.case.index([scene.crops, scene.crops / "cam2"], job=Job(steps.append))
    assert max(step.total for step in steps) == 2
    assert (status.indexed, status.duplicates, status.offline, status.replaced) == (96, 0, 1, (str(changed),))
    crops = gallery(scene.case)
    assert old_keys[0] not in crops and crops[key_of(changed)].path == changed
    assert (crops[old_keys[1]].state, crops[old_keys[2]].path) == ("missing", scene.crops / "moved.jpg")
    printed = faim.run("status", scene.folder).stdout
    assert "Offline: 1 file" in printed and str(changed) in printed


def test_files_that_add_no_crop_leave_the_graphs_and_the_results_as_they_are(scene):
    builds = list((scene.folder / "graphs").iterdir())
    (scene.crops / "notes.txt").write_text("no picture")
    scene.case.index(scene.crops)
    assert list((scene.folder / "graphs").iterdir()) == builds
    assert scene.case.replay(1).same


def test_an_unplugged_source_is_still_searched_and_reported_on(faim, scene):
    scene.crops.rename(scene.root / "away")
    status = faim("status", scene.folder)
    assert status["sources"] == [{"path": str(scene.crops), "found": 96, "online": False}] and status["offline"] == 96
    scene.crops.mkdir()  # an empty mount point
    assert "plugged in" in faim.fails("index", scene.folder, scene.crops)
    result = scene.case.search(scene.marked).results[0]
    assert "offline" in result.warnings[0]
    assert all("missing or offline" in text for text in report_texts(scene.case))


@pytest.mark.parametrize("unplugged", ["one folder", "all but a stray file"])
def test_unplugged_files_are_offline_and_come_back_with_all_that_was_known(empty, site, tmp_path, unplugged):
    before = origins(empty)
    mount_point = site / "south" if unplugged == "one folder" else site
    away = mount_point.rename(tmp_path / "away")
    mount_point.mkdir()
    if mount_point == site:
        (site / ".DS_Store").touch()
    status = empty.index(site)
    assert (status.indexed, status.offline) == (6, len(images(away)))
    assert "Offline" in status.warnings[0] and origins(empty) == before
    found = empty.verify()
    assert found.ok and found.offline == len(images(away)) and found.warnings
    shutil.rmtree(mount_point)
    away.rename(mount_point)
    assert empty.index(site).offline == 0
    assert origins(empty) == before
    assert empty.log()[-1].event.read == 0


def test_an_unplugged_source_inside_another_keeps_its_crops_and_its_pattern(empty, site, tmp_path):
    put(samples_of(2)[0], site / "usb" / "Hall" / "1.jpg")
    empty.index(site / "usb", pattern="{camera}/*.jpg")
    (site / "usb").rename(tmp_path / "away")
    status = empty.index(site)
    assert status.offline == 1 and [source.online for source in status.sources] == [True, False]
    (tmp_path / "away").rename(site / "usb")
    put(samples_of(2)[1], site / "usb" / "Hall" / "2.jpg")
    assert empty.index(site).offline == 0
    assert cameras(empty) == {"Gate": 3, "Hall": 2, "Yard": 3}


def renumber(site):
    for path in images(site)[::-1]:
        path.rename(path.with_stem(str(int(path.stem) + 1)))


def swap_folders(site):
    (site / "north").rename(site / "other")
    (site / "south").rename(site / "north")
    (site / "other").rename(site / "south")


REARRANGEMENTS = {
    "renamed folder": lambda site: (site / "north").rename(site / "seen"),
    "renumbered files": renumber,
    "swapped folders": swap_folders,
    "copied folder": lambda site: shutil.copytree(site / "south", site / "a copy"),
    "linked folder": lambda site: (site / "latest").symlink_to("south"),
}


@posix
@pytest.mark.parametrize("by", ["refresh", "relink"])
@pytest.mark.parametrize("change", REARRANGEMENTS)
def test_what_a_csv_file_gave_follows_the_picture(empty, site, tmp_path, change, by):
    before = origins(empty)
    REARRANGEMENTS[change](site)
    if by == "relink":
        moved = site.rename(tmp_path / "moved")
        assert empty.relink(site, moved).matched == 6
        site = moved
    status = empty.index(site)
    assert (status.offline, status.replaced) == (0, ())
    assert origins(empty) == before
    assert all(key_of(crop.path) == key for key, crop in gallery(empty).items())
    assert problems(empty) == ""


def test_a_new_picture_under_an_old_name_does_not_inherit_its_time(empty, site):
    stranger = put(samples_of(2)[0], site / "north" / "0.jpg")
    empty.index(site)
    assert origins(empty)[key_of(stranger)] == (None, None)


def test_a_picture_keeps_its_time_and_clock_when_it_moves_to_another_source(empty, site, tmp_path):
    empty.set_clock("Gate", offset=60)
    before = origins(empty)
    (tmp_path / "second").mkdir()
    (site / "north").rename(tmp_path / "second" / "north")
    empty.index(site)
    assert empty.index(tmp_path / "second").offline == 0
    assert origins(empty) == before


@posix
def test_no_link_leads_out_of_a_source(empty, site, tmp_path):
    neighbour = put(samples_of(2)[0], tmp_path / "another enquiry" / "1.jpg")
    targets = {"up": "..", "beside": neighbour.parent, "file.jpg": neighbour, "north/again": "../up"}
    for name, target in targets.items():
        (site / name).symlink_to(target)
    status = empty.index(site)
    assert status.indexed == 6
    assert {file.path for file in status.skipped if "leads out" in file.reason} == {site / name for name in targets}


def test_offline_files_leave_the_gallery_only_when_they_are_dropped(faim, scene):
    stranger = put(samples_of(2)[0], scene.crops / "stranger.jpg")
    key = key_of(stranger)
    scene.case.index(scene.crops)
    assert "No file there is offline" in faim.fails("drop", scene.folder, scene.crops, "--yes")
    stranger.unlink()
    scene.marked.path.unlink()
    scene.case.index(scene.crops)
    assert faim.run("drop", scene.folder, scene.crops).exit_code == 2
    assert {key, scene.marked.crop} <= listed(scene.case.search(scene.query, top=EVERYTHING))
    assert faim("drop", scene.folder, scene.crops, "--yes") == {"dropped": 2}
    assert (scene.case.status().crops, scene.case.status().offline) == (95, 0)
    assert not {key, scene.marked.crop} & listed(scene.case.search(scene.query, top=EVERYTHING))
    assert scene.case.verify().ok


def test_a_dropped_crop_stays_in_its_verdict_and_returns_with_its_file(scene):
    kept = scene.marked.path.rename(scene.root / "kept.jpg")
    scene.case.index(scene.crops)
    scene.case.drop_offline(scene.marked.path.parent)
    (verdict,) = scene.case.timeline()
    assert (verdict.crops, verdict.crop.time) == (scene.marked.sighting, scene.marked.time)
    page = html_report(scene.case)
    assert "missing or offline" in page.text and not set(page.pictures("Candidate")) & set(page.pictures("Masked"))
    kept.rename(scene.marked.path)
    assert scene.case.index(scene.crops).crops == 96
    assert scene.case.verdicts()[0].crop.state == "present"


def test_a_moved_source_is_relinked_by_hash(faim, scene):
    moved = scene.crops.rename(scene.root / "moved")
    assert faim("verify", scene.folder)["offline"] == 96
    renamed = (moved / scene.marked.path.relative_to(scene.crops)).rename(moved / "renamed.jpg")
    assert faim("relink", scene.folder, scene.crops, moved) == {"matched": 96, "missing": []}
    assert faim("verify", scene.folder)["originals"] == 96 and faim("replay", scene.folder, 1)["same"]
    assert faim("index", scene.folder, moved)["sources"] == [{"path": str(moved), "found": 96, "online": True}]
    assert faim("log", scene.folder)["entries"][-1]["details"] == {"read": 0, "gone": 0, "cancelled": False}
    result = result_with(scene.case.open_search(1), scene.marked.crop)
    assert (result.path, result.time, result.warnings) == (renamed, scene.marked.time, ())
    assert faim("mark", scene.folder, renamed, "excluded", "--search", 1)["crops"] == list(scene.marked.sighting)


def test_relinking_to_other_bytes_is_refused(faim, scene):
    moved = scene.crops.rename(scene.root / "moved")
    put(samples_of(2)[0], images(moved)[0])
    before = faim("status", scene.folder)
    assert "lacks 1 of the files" in faim.fails("relink", scene.folder, scene.crops, moved)
    assert "no source" in faim.fails("relink", scene.folder, moved, moved)
    assert faim("status", scene.folder) == before
    assert faim("relink", scene.folder, scene.crops, moved, "--allow-missing")["matched"] == 95
    assert "altered" in problems(scene.case)
