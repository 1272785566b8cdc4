"""A crop can be a box in a larger picture."""

import numpy as np
import pytest
from PIL import Image

from faim_core import Still
from faim_core.intake.decode import read_image
from tests.case.helpers import (
    EVERYTHING,
    gallery,
    html_report,
    key_of,
    left_in,
    problems,
    result_with,
    samples_of,
    traces,
)

BOXES = [(20, 30, 64, 160), (300, 40, 64, 160)]


@pytest.fixture
def frame(scene):
    """An indexed whole frame, with a person in each of the boxes."""
    picture = Image.new("RGB", (640, 480))
    for person, (left, top, *size) in zip([2, 6], BOXES):
        picture.paste(Image.open(samples_of(person)[0]).resize(size), (left, top))
    path = scene.crops / "cam1" / "20260302-120000.png"
    picture.save(path)
    scene.case.index(scene.crops)
    return path


@pytest.fixture
def boxes(faim, scene, frame):
    return [faim("box", scene.folder, frame, *box)["crop"] for box in BOXES]


def test_a_box_is_a_crop_with_its_files_camera_and_time(scene, frame, boxes):
    result = scene.case.search(samples_of(2)[0], method="direct").results[0]
    assert (result.sighting, result.path, result.box) == ((boxes[0],), frame, BOXES[0])
    assert (result.camera, result.time) == ("cam1", "2026-03-02T12:00:00")
    assert np.array_equal(scene.case.picture(gallery(scene.case)[boxes[0]]).pixels, read_image(frame)[30:190, 20:84])
    assert scene.case.add_box(frame, BOXES[0]).key == boxes[0]
    assert (scene.case.status().indexed, scene.case.status().crops) == (97, 99)
    assert problems(scene.case) == ""


def test_a_box_keeps_its_key_when_its_file_is_renamed_and_the_model_changes(scene, frame, boxes, other_model):
    renamed = frame.rename(scene.crops / "renamed.png")
    scene.case.index(scene.crops)
    scene.case.change_model(other_model)
    assert [gallery(scene.case)[key].path for key in boxes] == [renamed, renamed]


def test_a_path_that_stands_for_several_sightings_is_not_marked(faim, scene, frame, boxes):
    search = scene.case.search(scene.query, top=EVERYTHING)
    assert result_with(search, boxes[0]) != result_with(search, boxes[1])
    assert "stands for 3 sightings" in faim.fails("mark", scene.folder, frame, "possible")
    assert faim("mark", scene.folder, boxes[1], "possible")["crops"] == [boxes[1]]
    assert "left 300, top 40, 64 by 160" in html_report(scene.case).text


def test_erasing_a_box_leaves_the_others_and_erasing_its_file_takes_all(faim, scene, frame, boxes):
    first, second = [traces(scene.folder, key) for key in boxes]
    assert scene.case.erase(boxes[0], "A bystander").crops == 1
    assert left_in(scene.folder, first + second) == second
    assert "was erased" in faim.fails("box", scene.folder, frame, *BOXES[0])
    assert "was erased" in faim.fails("search", scene.folder, frame, "--box", *BOXES[0])
    assert scene.case.erase(frame, "A bystander").crops == 2
    assert left_in(scene.folder, [*second, frame.name.encode()]) == []
    assert problems(scene.case) == ""


def test_the_preview_says_that_a_box_goes_without_its_picture(faim, scene, frame, boxes):
    """The case keeps a query's whole file, with everyone in it, until that file is erased."""
    scene.case.search(boxes[1])
    pieces = [frame.read_bytes()[2000:2030]]
    assert "A box goes without the picture" in faim.run("erase", scene.folder, boxes[0], "--preview").stdout
    assert "A box goes without the picture" not in faim.run("erase", scene.folder, frame, "--preview").stdout
    assert left_in(scene.folder, pieces) == pieces
    scene.case.erase(frame, "A bystander")
    assert left_in(scene.folder, pieces) == []


def test_a_box_in_a_still_that_is_indexed_is_left_out_of_its_own_search(scene, frame, boxes):
    search = scene.case.search(Still.open(frame, BOXES[0]), top=EVERYTHING)
    assert boxes[0] not in search.crops and boxes[1] in search.crops and key_of(frame) in search.crops


def test_a_box_must_lie_in_its_picture(faim, scene, frame):
    for box in [(600, 0, 50, 100), (0, 0, 0, 100), (-1, 0, 50, 100), (0, 0, 10**20, 100)]:
        assert "640 by 480" in faim.fails("box", scene.folder, frame, "--", *box)
        assert "640 by 480" in faim.fails("search", scene.folder, scene.still, "--box", *box)
    assert scene.case.status().crops == 97


def test_a_box_needs_a_picture_that_is_in_the_gallery(faim, scene):
    assert "not in the gallery" in faim.fails("box", scene.folder, scene.still, *BOXES[0])
