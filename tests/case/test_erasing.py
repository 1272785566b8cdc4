"""After an erasure, no byte of the case holds a picture's name, features or thumbnail."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from faim_core import Case, FaimError, Filter
from tests.case.helpers import (
    EVERYTHING,
    actions,
    contents,
    gallery,
    images,
    job_that,
    key_of,
    left_in,
    links,
    listed,
    put,
    report_texts,
    samples_of,
    traces,
)


def erase(faim, folder, *names):
    return faim("erase", folder, *names, "--reason", "A bystander", "--yes")


@pytest.mark.parametrize("role", ["candidate", "other frame", "intermediary", "query"])
def test_nothing_is_left_and_the_log_still_verifies(faim, scene, role):
    keys = {
        "candidate": scene.marked.crop,
        "other frame": scene.marked.others[0],
        "intermediary": links(scene.marked)[0],
        "query": key_of(scene.query),
    }
    path = gallery(scene.case)[keys[role]].path
    shutil.copyfile(path, scene.crops / "its copy.jpg")
    scene.case.index(scene.crops)
    beside = next(result for result in scene.unmarked if keys[role] not in result.sighting)
    scene.case.mark(beside, "unsure", f"Stands beside {path.name}", search=1)
    pieces = [*traces(scene.folder, keys[role]), path.name.encode(), b"its copy"]
    if role == "candidate":
        pieces.append(b"Same scar")
    if role == "query":
        pieces.append(path.read_bytes()[-60:-30])
    assert left_in(scene.folder, pieces) == pieces
    assert erase(faim, scene.folder, path)["files"] == 2
    assert left_in(scene.folder, pieces) == []
    assert path.exists() and scene.case.verify().ok
    status = faim("index", scene.folder, scene.crops)
    assert (status["found"], status["indexed"], status["erased"]) == (97, 95, 1)
    assert {"path": str(path), "reason": "erased from this case"} in status["skipped"]
    assert "was erased" in faim.fails("search", scene.folder, path)
    assert not [text for text in report_texts(scene.case, show_intermediaries=True) if path.name in text]
    assert left_in(scene.folder, pieces) == []


def test_graphs_from_before_an_erasure_go_with_it(scene):
    (before,) = (scene.folder / "graphs").iterdir()
    scene.case.erase(scene.marked, "A bystander")
    (after,) = (scene.folder / "graphs").iterdir()
    assert after != before
    assert "Crops have been erased since." in scene.case.replay(1).reasons


def test_nothing_is_left_in_the_write_ahead_log_of_a_case_that_is_open_elsewhere(scene):
    with closing(sqlite3.connect(scene.folder / "case.db")) as db:
        db.execute("SELECT * FROM about").fetchall()  # while this is open, the write-ahead log is not deleted
        scene.case.mark(scene.marked, "unsure", "A second look", search=1)
        pieces = [*traces(scene.folder, scene.marked.crop), b"A second look"]
        assert b"A second look" in (scene.folder / "case.db-wal").read_bytes()
        scene.case.erase(scene.marked, "A bystander")
        assert left_in(scene.folder, pieces) == []


def test_nothing_is_left_in_pages_that_were_freed_earlier(scene):
    """Deleting a row wipes that row. Only rewriting the file wipes old copies, such as a database tool leaves."""
    pieces = traces(scene.folder, scene.marked.crop)
    with closing(sqlite3.connect(scene.folder / "case.db")) as db:
        db.executescript("""
            PRAGMA secure_delete = OFF;
            CREATE TABLE copied AS SELECT * FROM features JOIN thumbnails USING (crop), (VALUES (1), (2), (3));
            DROP TABLE copied;
        """)
    assert contents(scene.folder)["case.db"].count(pieces[0]) > 1
    scene.case.erase(scene.marked, "A bystander")
    assert left_in(scene.folder, pieces) == []


def test_an_outside_still_can_be_erased_after_its_file_is_gone(faim, scene):
    pieces = [b"still.png", scene.still.read_bytes()[2000:2030]]
    scene.still.unlink()
    assert left_in(scene.folder, pieces) == pieces
    erase(faim, scene.folder, scene.still)
    assert left_in(scene.folder, pieces) == []
    assert scene.case.verify().ok
    assert "has been erased" in faim.fails("replay", scene.folder, 1)


def test_an_erased_query_takes_its_rankings_but_not_the_verdicts(scene):
    """Its features could be worked out from the distances, also where it was one picture of several."""
    refined = scene.case.refine(1, add=scene.query)
    distances = [result.direct_distance for result in (*scene.results, *refined.results)]
    pieces = [repr(distance).encode() for distance in distances if len(repr(distance)) > 12]
    assert left_in(scene.folder, pieces)
    scene.case.erase(scene.still, "The wrong person")
    assert left_in(scene.folder, pieces) == []
    for number in (1, refined.id):
        search = scene.case.open_search(number)
        assert search.results == () and "erased" in " ".join(search.warnings)
    assert scene.case.open_search(2).results
    assert [verdict.crops for verdict in scene.case.verdicts()] == [scene.marked.sighting]
    assert all("Same scar" in text for text in report_texts(scene.case))


def test_a_subjects_name_goes_with_its_last_picture(scene):
    scene.case.rename_subject(2, "Green hat")
    scene.case.erase(scene.query, "The wrong person")
    assert left_in(scene.folder, [b"Green hat", b"Striped jumper"]) == [b"Striped jumper"]
    assert scene.case.verify().ok


def test_a_whole_offline_source_can_be_erased_in_steps(faim, scene):
    (scene.crops / "cam2" / "private.txt").write_text("no picture")
    scene.case.index(scene.crops)
    shutil.rmtree(scene.crops)
    erase(faim, scene.folder, scene.crops / "cam2")
    cam2 = bytes(scene.crops / "cam2" / "track")
    cam3 = bytes(scene.crops / "cam3" / "track")
    assert left_in(scene.folder, [b"private.txt", cam2, cam3]) == [cam3]
    erase(faim, scene.folder, scene.crops)
    assert left_in(scene.folder, [bytes(scene.crops), b"person01"]) == []
    assert scene.case.status().found == 0
    assert scene.case.verify().ok


@pytest.mark.parametrize("fate", ["missing", "dropped", "replaced"])
def test_erasing_a_relinked_source_takes_a_marked_crop_whose_file_had_gone(scene, fate):
    pieces = [*traces(scene.folder, scene.marked.crop), scene.marked.path.name.encode(), b"Same scar"]
    scene.marked.path.unlink()
    if fate == "replaced":
        put(samples_of(2)[0], scene.marked.path)
    scene.case.index(scene.crops)
    if fate == "dropped":
        scene.case.drop_offline(scene.crops)
    moved = scene.crops.rename(scene.root / "moved")
    scene.case.relink(scene.crops, moved)
    scene.case.erase(moved, "A request")
    assert left_in(scene.folder, [*pieces, bytes(scene.crops), bytes(moved)]) == []
    assert scene.case.verdicts() == []
    assert scene.case.verify().ok


def test_a_renamed_pictures_earlier_name_goes_too(scene):
    renamed = scene.marked.path.rename(scene.crops / "renamed.jpg")
    scene.case.index(scene.crops)
    scene.case.erase(renamed, "A bystander")
    assert left_in(scene.folder, [b"renamed.jpg", scene.marked.path.name.encode()]) == []


@pytest.mark.parametrize("named_by", ["pattern", "csv"])
def test_a_sources_earlier_paths_and_its_cameras_go_with_it(scene, named_by):
    case = scene.case
    flat = scene.root / "Hillside flat"
    for number, sample in enumerate(samples_of(2)[:4]):
        put(sample, flat / "Hillside bedroom" / f"{number}.jpg")
    if named_by == "pattern":
        case.index(flat, pattern="{camera}/*.jpg")
    else:
        table = scene.root / "Hillside.csv"
        table.write_text("path,camera\n" + "".join(f"{number}.jpg,Hillside bedroom\n" for number in range(4)))
        case.index(flat, metadata=table)
    case.set_clock("Hillside bedroom", offset=5)
    case.search(scene.query, only=Filter(source=str(flat), camera="Hillside bedroom"))
    case.relink(flat, flat.rename(scene.root / "Hillside moved"))
    case.relink(scene.root / "Hillside moved", (scene.root / "Hillside moved").rename(scene.root / "last"))
    case.erase(scene.root / "last", "A request")
    assert left_in(scene.folder, [b"Hillside"]) == []
    assert case.status().indexed == 96
    assert case.verify().ok


@pytest.mark.parametrize(("camera", "called"), [("Hillside bedroom", "Hillside bedroom"), ("cam1", "Hillside/cam1")])
def test_a_merged_cameras_name_goes_with_its_source(scene, camera, called):
    flat = scene.root / "Hillside"
    put(samples_of(2)[0], flat / camera / "1.jpg")
    scene.case.index(flat, pattern="{camera}/*.jpg")
    scene.case.set_clock(called, offset=5)
    scene.case.set_clock("cam2", offset=5)
    scene.case.search(scene.query, only=Filter(camera=called))
    scene.case.merge_cameras(called, "cam2")
    scene.case.erase(flat, "A request")
    assert left_in(scene.folder, [b"Hillside"]) == []
    assert scene.case.verify().ok


def test_a_sources_name_goes_from_the_records_of_a_picture_that_has_left_it(scene):
    flat = scene.root / "Hillside"
    put(samples_of(2)[0], flat / "stays.jpg")
    leaves = put(samples_of(6)[0], flat / "leaves.jpg")
    scene.case.index(flat)
    scene.case.search(scene.query, top=EVERYTHING)
    scene.case.mark(leaves, "unsure")
    moved = leaves.rename(scene.crops / "leaves.jpg")
    scene.case.index([flat, scene.crops])
    assert scene.case.erase(flat, "A request").crops == 1
    assert scene.case.verdicts()[-1].crop.path == moved
    assert left_in(scene.folder, [b"Hillside"]) == []


def test_an_erased_unreadable_file_is_not_named_again(faim, scene):
    (scene.crops / "private.txt").write_text("no picture")
    scene.case.index(scene.crops)
    erase(faim, scene.folder, scene.crops / "private.txt")
    scene.case.index(scene.crops)
    assert left_in(scene.folder, [b"private.txt"]) == []


def test_a_case_that_is_open_forgets_a_crop_that_another_program_erased(faim, scene):
    best = scene.case.search(scene.query).results[0]
    (crop,) = scene.case.crops([best.crop])
    erase(faim, scene.folder, best.path)
    search = scene.case.search(scene.query, top=EVERYTHING)
    assert best.crop not in str(search.results)
    assert search.results == Case.open(scene.folder).search(scene.query, top=EVERYTHING).results
    assert scene.case.picture(crop).pixels is None
    assert scene.case.thumbnails([crop.id]) == {}
    assert scene.case.changes().erasures == 1


def test_a_search_that_was_under_way_does_not_log_what_was_erased_meanwhile(scene):
    best = scene.case.search(scene.query).results[0]
    job = job_that(lambda _: Case.open(scene.folder).erase(best, "A bystander"), "Searching", occurrence=2)
    search = scene.case.search(scene.query, job=job)
    assert actions(scene.case)[-2:] == ["erasure", "search"]
    assert best.crop not in listed(search)
    assert left_in(scene.folder, [best.path.name.encode()]) == []


def test_a_search_whose_query_was_erased_meanwhile_is_refused(scene):
    job = job_that(lambda _: Case.open(scene.folder).erase(scene.query, "A bystander"), "Searching", occurrence=2)
    with pytest.raises(FaimError, match="was erased"):
        scene.case.search(scene.query, job=job)
    assert left_in(scene.folder, [scene.query.name.encode(), scene.query.read_bytes()[-60:-30]]) == []


@pytest.mark.parametrize("ending", ["html", "csv", "pdf"])
def test_a_report_that_was_under_way_does_not_show_what_was_erased_meanwhile(scene, ending):
    job = job_that(lambda _: Case.open(scene.folder).erase(scene.marked, "A bystander"), "Writing the report")
    written = scene.case.report(scene.root / f"report.{ending}", to_pdf=str.encode, job=job)
    assert actions(scene.case)[-2:] == ["erasure", "export"]
    assert b"Same scar" not in written.path.read_bytes()
    assert scene.marked.path.name.encode() not in written.path.read_bytes()
    assert list(scene.root.glob("report*")) == [written.path]


def test_an_erased_picture_is_not_stored_again_under_another_name(scene):
    path = images(scene.crops)[0]
    scene.case.erase(path, "A bystander")
    put(path, scene.root / "more" / "second name.jpg")
    assert scene.case.index(scene.root / "more").indexed == 95
    assert left_in(scene.folder, [b"second name"]) == []
