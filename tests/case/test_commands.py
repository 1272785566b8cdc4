"""new, index, search and status, as a script would use them."""

import os
import shutil
from pathlib import Path

import pytest
from PIL import Image

from faim_core import Case, Filter
from resources import SAMPLE_GALLERY
from tests.case.helpers import EVERYTHING, contents, gallery, images, key_of, listed, put, samples_of
from tests.conftest import posix

NUMBERS = {"rank", "distance", "direct_rank", "reliability", "direct_distance", "neighbour_distance", "outfit_penalty"}
PLACE = {"crop", "others", "path", "frame", "seconds", "box", "camera", "time"}


def person_in(path):
    return Path(path).stem[-2:]


def outfit_in(path):
    """Each sample person has an outfit a day."""
    return person_in(path), Path(path).stem[:8]


def counts(status):
    assert status["found"] == status["indexed"] + status["duplicates"] + len(status["skipped"])
    return status["indexed"], status["duplicates"], len(status["skipped"])


def test_the_sample_gives_candidates_in_other_clothes_by_all_three_routes(sample_case):
    case = Case.open(sample_case)
    queries = images(SAMPLE_GALLERY)[::30]
    right = []
    for query in queries:
        results = case.search(query, clothes="changed", top=3).results
        assert [result.rank for result in results] == [1, 2, 3]
        assert outfit_in(results[0].path) != outfit_in(query)
        if person_in(results[0].path) == person_in(query):
            right.append(min(route.feasibility for route in results[0].routes.values()))
    assert len(right) >= 0.85 * len(queries) and min(right) > 0.1


def test_search_prints_the_documented_json(faim, scene):
    first = faim("search", scene.folder, scene.query)
    second = faim("search", scene.folder, scene.query)
    assert second["id"] == first["id"] + 1 and second["results"] == first["results"]
    assert {"id", "subject", "weak", "warnings", "results"} <= set(first)
    result = first["results"][0]
    assert NUMBERS | PLACE | {"routes"} <= set(result)
    assert (result["crop"], result["frame"], result["box"]) == (key_of(result["path"]), None, None)
    assert result["camera"] == Path(result["path"]).parts[-3] and result["time"].startswith("2026-03-0")
    hops = {"A": 2, "B": 2, "C": 3}
    chains = [(name, chain) for each in first["results"] for name in hops for chain in each["routes"][name]["chains"]]
    assert chains
    for name, chain in chains:
        assert len(chain["similarities"]) == hops[name] == len(chain["intermediaries"]) + 1 and 0 < chain["weight"] <= 1
        assert chain["crops"] == list(map(key_of, chain["intermediaries"]))
    assert str(scene.query) not in str(first) and key_of(scene.query) not in str(first)
    assert "not a probability" in faim.run("search", scene.folder, scene.query).stdout


def test_a_search_lists_each_sighting_once(scene):
    search = scene.case.search(samples_of(2)[0], top=EVERYTHING)
    assert len(search.results) == scene.case.status().sightings < 96
    assert sorted(key for result in search.results for key in result.sighting) == sorted(gallery(scene.case))


@pytest.mark.parametrize(
    "name",
    [
        "cam1/track7/20260302-1000{number:02}.jpg",  # the tracker switched from one person to the next
        "cam1/track7/20260302-{number:02}0000.jpg",  # it used the number again
        "Track 1/{number}.jpg",  # a platform of a station
    ],
)
def test_everyone_in_a_track_of_several_people_can_be_listed(scene, name):
    more = scene.root / "more"
    people = [2, 6, 7, 8]
    added = [put(samples_of(person)[0], more / name.format(number=person)) for person in people]
    scene.case.index(more)
    results = scene.case.search(scene.query, only=Filter(source=str(more))).results
    assert sorted(result.path for result in results) == added


def test_limits_choose_the_results_but_not_the_intermediaries(faim, scene):
    crops = gallery(scene.case).values()
    outside = put(samples_of(1)[0], scene.root / "outside.jpg", b"other bytes")
    for only, fits in [
        (Filter(camera="cam2"), lambda crop: crop.camera == "cam2"),
        (Filter(source=str(scene.crops / "cam3")), lambda crop: crop.camera == "cam3"),
        (Filter(start="2026-03-03", end="2026-03-03"), lambda crop: crop.time.startswith("2026-03-03")),
    ]:
        expected = [crop for crop in crops if fits(crop)]
        search = scene.case.search(outside, top=EVERYTHING, only=only)
        assert listed(search) == {crop.key for crop in expected}
        assert scene.case.gallery(only) == [crop.id for crop in expected]
        assert not all(map(fits, search.crops.values()))
    assert "no camera" in faim.fails("search", scene.folder, outside, "--camera", "cam9")
    assert "no source" in faim.fails("search", scene.folder, outside, "--source", scene.root / "elsewhere")
    assert "not a date" in faim.fails("search", scene.folder, outside, "--start", "Monday")


@pytest.mark.parametrize("method", ["kr", "gnn", "direct"])
def test_outside_images_find_their_person(faim, sample_case, tmp_path, method):
    for number, original in enumerate(samples_of(4)[:2]):
        Image.open(original).transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(tmp_path / f"{number}.png")
    results = faim("search", sample_case, *sorted(tmp_path.glob("*.png")), "--method", method, "--top", 3)["results"]
    assert [person_in(result["path"]) for result in results] == ["04"] * 3


@posix
def test_every_file_is_accounted_for(faim, case, crops):
    first = images(crops)[0]
    shutil.copyfile(first, crops / "copy.JPEG")
    (crops / "half.jpg").write_bytes(first.read_bytes()[:1500])
    (crops / "empty.jpg").touch()
    (crops / "Thumbs.db").write_bytes(b"\xd0\xcf")
    (crops / "loop").symlink_to(crops)
    (crops / "dangling.jpg").symlink_to(crops / "nothing")
    os.mkfifo(crops / "pipe.jpg")
    before = contents(crops)
    status = faim("index", case, crops)
    assert counts(status) == (24, 1, 5) and status == faim("status", case) | {"unmatched_metadata": []}
    reasons = {Path(file["path"]).name: file["reason"] for file in status["skipped"]}
    assert reasons["half.jpg"] == "truncated JPEG" and reasons["empty.jpg"] == "empty file"
    assert "half.jpg: truncated JPEG" in faim.run("status", case).stdout
    assert contents(crops) == before


def test_a_moved_case_with_lost_graphs_gives_the_same_results(faim, scene):
    before = faim("search", scene.folder, scene.query)["results"]
    moved = scene.folder.rename(scene.root / "moved #1 %41")
    shutil.rmtree(moved / "graphs")
    assert faim("search", moved, scene.query)["results"] == before


def test_mistakes_get_one_line_that_names_the_cause(faim, case, crops, tmp_path):
    image = images(crops)[0]
    assert "no folder at" in faim.fails("index", case, tmp_path / "missing")
    assert "lies inside" in faim.fails("index", case, tmp_path)
    assert "no case at" in faim.fails("status", crops)
    assert "no case at" in faim.fails("open", crops)
    assert "no crops yet" in faim.fails("search", case, image)
    assert "cannot be read" in faim.fails("search", case, tmp_path / "missing.jpg")
    assert "no crop" in faim.fails("search", case, "0" * 64)
    for command in ("results", "refine", "undo"):
        assert "no search yet" in faim.fails(command, case)
    assert "already exists" in faim.fails("new", crops, "--purpose", "x")
    assert "purpose is empty" in faim.fails("new", tmp_path / "new", "--purpose", " ")
    assert "not a FAIM model" in faim.fails("new", tmp_path / "new", "--purpose", "x", "--model", image)
    assert not (tmp_path / "new").exists()
    assert faim.run("search", case, image, "--clothes", "red").exit_code == 2


def test_real_people_are_found_by_all_three_routes(faim, case, shared):
    ward = shared / "data" / "ward"
    assert counts(faim("index", case, ward)) == (1595, 1, 1)  # two of its frames are the same file
    results = faim("search", case, ward / "cam1" / "000100010001.jpg", "--top", 2)["results"]
    assert {Path(result["path"]).name[:4] for result in results} == {"0001"}
    assert all(route["feasibility"] > 0.05 for route in results[0]["routes"].values())
