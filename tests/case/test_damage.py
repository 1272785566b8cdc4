"""Damage to originals, rows and graphs is found, and is never shown as evidence."""

import shutil

import numpy as np
import pytest

from faim_core import Case, FaimError
from faim_core.intake.decode import decode, read_image
from tests.case.helpers import (
    actions,
    gallery,
    html_report,
    images,
    origins,
    problems,
    put,
    report_texts,
    result_with,
    samples_of,
    tamper,
)

MARKED = "(SELECT id FROM crops WHERE key = ?)"
DAMAGED_FEATURES = {
    "zeroed identity": f"UPDATE features SET identity = zeroblob(length(identity)) WHERE crop = {MARKED}",
    "short clothes": f"UPDATE features SET clothes = x'0102' WHERE crop = {MARKED}",
    "reliability": f"UPDATE features SET reliability = reliability / 2 WHERE crop = {MARKED}",
    "lost features": f"DELETE FROM features WHERE crop = {MARKED}",
    "another's features": f"""UPDATE features SET (identity, clothes, reliability, checksum) =
        (SELECT identity, clothes, reliability, checksum FROM features WHERE crop = 1) WHERE crop = {MARKED}""",
}
DAMAGED_ROWS = DAMAGED_FEATURES | {
    "no camera": "UPDATE crops SET camera = NULL WHERE key = ?",
    "another time": "UPDATE crops SET time = '2026-01-01T00:00:00' WHERE key = ?",
    "unlisted": "UPDATE crops SET listed = 0 WHERE key = ?",
    "another sighting": f"UPDATE sightings SET sighting = 1 WHERE crop = {MARKED}",
    "thumbnail": f"UPDATE thumbnails SET jpeg = x'0102' WHERE crop = {MARKED}",
    "lost thumbnail": f"DELETE FROM thumbnails WHERE crop = {MARKED}",
}


def test_verify_finds_altered_and_missing_originals(scene):
    altered, missing = [path for path in images(scene.crops) if path.parent != scene.marked.path.parent][:2]
    put(altered, altered, b"x")
    missing.unlink()
    assert problems(scene.case) == f"{altered} has been altered. {missing} is missing or cannot be read."


@pytest.mark.parametrize("then", ["nothing", "refresh", "drop"])
@pytest.mark.parametrize("frame", [0, 1])
def test_a_replaced_original_under_a_verdict_fails_verify_and_reports_say_so(scene, frame, then):
    path = gallery(scene.case)[scene.marked.sighting[frame]].path
    put(samples_of(2)[0], path)
    if then != "nothing":
        assert scene.case.index(scene.crops).replaced == (str(path),)
    if then == "drop":
        scene.case.drop_offline(scene.crops)
    assert f"{path} has been altered, and a verdict rests on" in problems(scene.case)
    assert all(f"{path}: Its original has been altered" in text for text in report_texts(scene.case))


def test_an_original_that_is_put_back_verifies_again(scene):
    kept = put(scene.marked.path, scene.root / "kept.jpg")
    before = origins(scene.case)
    put(samples_of(2)[0], scene.marked.path)
    scene.case.index(scene.crops)
    put(kept, scene.marked.path)
    scene.case.index(scene.crops)
    assert problems(scene.case) == ""
    assert origins(scene.case) == before


def test_a_file_is_shown_only_while_it_has_the_bytes_that_were_indexed(scene):
    (crop,) = scene.case.crops([scene.marked.crop])
    assert np.array_equal(scene.case.picture(crop).pixels, read_image(crop.path))
    crop.path.unlink()
    assert scene.case.picture(crop).original == "offline"
    of_thumbnail = html_report(scene.case).pictures("Candidate")
    put(samples_of(2)[0], crop.path)
    picture = scene.case.picture(crop)
    assert picture.original == "altered"
    assert np.array_equal(picture.pixels, decode(scene.case.thumbnails([crop.id])[crop.id]))
    assert html_report(scene.case).pictures("Candidate") == of_thumbnail
    assert "altered" in result_with(scene.case.open_search(1), crop.key).warnings[0]
    search = scene.case.search(crop)
    assert search.images[0].data != crop.path.read_bytes() and "thumbnail" in " ".join(search.warnings)


@pytest.mark.parametrize("damage", DAMAGED_ROWS)
def test_a_damaged_row_fails_verify_and_is_repaired(faim, scene, damage):
    before = gallery(scene.case)[scene.marked.crop]
    tamper(scene.folder, DAMAGED_ROWS[damage], scene.marked.crop)
    assert scene.marked.crop in problems(scene.case)
    assert faim("repair", scene.folder)["crops"] == 1
    assert problems(scene.case) == ""
    assert actions(scene.case)[-1] == "repair"
    after = gallery(scene.case)[scene.marked.crop]
    assert (after.path, after.camera, after.time) == (before.path, before.camera, before.time)
    assert scene.case.thumbnails([after.id])


def test_repairing_a_sound_case_logs_nothing(scene):
    before = actions(scene.case)
    assert scene.case.repair() == 0
    assert actions(scene.case) == before


@pytest.mark.parametrize("damage", DAMAGED_FEATURES)
def test_damaged_features_are_never_searched(faim, scene, damage):
    tamper(scene.folder, DAMAGED_FEATURES[damage], scene.marked.crop)
    assert f"crop {scene.marked.crop} are damaged" in faim.fails("search", scene.folder, scene.marked.crop)
    shutil.rmtree(scene.folder / "graphs")
    assert f"crop {scene.marked.crop} are damaged" in faim.fails("search", scene.folder, scene.query)


@pytest.mark.parametrize("damage", ["no camera", "another time"])
def test_a_report_says_that_a_camera_or_time_is_damaged(scene, damage):
    tamper(scene.folder, DAMAGED_ROWS[damage], scene.marked.crop)
    assert all("camera or time is damaged" in text for text in report_texts(scene.case))


@pytest.mark.parametrize("change", ["refresh", "rename", "merge"])
def test_later_work_does_not_vouch_for_a_damaged_time(scene, change):
    """It may mend it, or leave it to be found."""
    tamper(scene.folder, DAMAGED_ROWS["another time"], scene.marked.crop)
    if change == "merge":
        scene.case.merge_cameras(scene.marked.camera, "cam2" if scene.marked.camera == "cam1" else "cam1")
    if change == "rename":
        scene.marked.path.rename(scene.crops / "renamed.jpg")
    scene.case.index(scene.crops)
    assert gallery(scene.case)[scene.marked.crop].time == scene.marked.time or "time" in problems(scene.case)


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE cameras SET name = 'other' WHERE id = 1",
        "UPDATE models SET card = '{'",
        "DELETE FROM paths WHERE id = 5",
        "DELETE FROM crops WHERE id = 5",
        "DELETE FROM cameras WHERE id = 1",
    ],
)
def test_other_damaged_rows_fail_verify(scene, sql):
    tamper(scene.folder, sql)
    assert problems(scene.case)


def test_a_damaged_query_picture_is_named_and_searching_with_its_file_mends_it(faim, scene):
    tamper(scene.folder, "UPDATE stills SET data = x'0102'")
    assert all("query image of search 1" in text for text in report_texts(scene.case))
    assert "damaged" in " ".join(scene.case.open_search(1).warnings)
    assert "damaged" in faim.fails("replay", scene.folder, 1)
    scene.case.search([scene.still, scene.query])
    assert problems(scene.case) == ""


@pytest.mark.parametrize("details", ["replace(details, 'crops', 'cropz')", "'x'", "'[]'", "NULL"])
def test_a_damaged_verdict_is_named_in_one_line(faim, scene, details):
    tamper(scene.folder, f"UPDATE log SET details = {details} WHERE action = 'verdict'")
    assert "entry 6 (verdict)" in problems(scene.case)
    assert "Entry 6" in faim.fails("report", scene.folder, scene.root / "report.html")
    assert "Entry 6" in faim.fails("subjects", scene.folder)


@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_database_that_was_cut_short_is_named_in_one_line(faim, scene, kept):
    database = scene.folder / "case.db"
    data = database.read_bytes()
    database.write_bytes(data[: int(kept * len(data))])
    assert "case.db" in faim.fails("search", scene.folder, scene.query)
    with pytest.raises(FaimError, match="case.db"):
        Case.open(scene.folder).verify()


def zero_the_end(path):
    data = path.read_bytes()
    header = data.index(b"\n") + 1
    middle = (header + len(data)) // 2
    path.write_bytes(data[:middle].ljust(len(data), b"\0"))


GRAPH_DAMAGE = {
    "zeroed": lambda build: [zero_the_end(path) for path in build.glob("*.npy") if path.stat().st_size > 8000],
    "emptied": lambda build: max(build.glob("*.npy")).write_bytes(b""),
    "lost": lambda build: min(build.glob("*.npy")).unlink(),
    "manifest": lambda build: (build / "manifest.json").write_text("{"),
}


@pytest.mark.parametrize("damage", GRAPH_DAMAGE)
def test_damaged_graphs_are_never_used_and_are_built_again(scene, damage):
    (build,) = (scene.folder / "graphs").iterdir()
    expected = Case.open(scene.folder).search(scene.query).results
    GRAPH_DAMAGE[damage](build)
    assert Case.open(scene.folder).search(scene.query).results == expected
    (rebuilt,) = (scene.folder / "graphs").iterdir()
    assert rebuilt != build


def test_graphs_of_a_lost_state_are_not_taken_for_a_restored_databases_new_crops(scene):
    """The new crops get the numbers that the lost ones had."""
    for person, name in [(2, "lost"), (6, "new")]:
        for sample in samples_of(person)[:8]:
            put(sample, scene.root / name / sample.name)
    backup = shutil.copyfile(scene.folder / "case.db", scene.root / "backup.db")
    scene.case.index(scene.root / "lost")
    shutil.copyfile(backup, scene.folder / "case.db")
    Case.open(scene.folder).index(scene.root / "new")
    sought = images(scene.root / "new")[0]
    copy = put(sought, scene.root / "copy.jpg", b"other bytes")
    for case in (scene.case, Case.open(scene.folder)):
        (best,) = case.search(copy, top=1, method="direct").results
        assert best.path == sought and best.distance < 0.1
