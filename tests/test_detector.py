"""The shipped person detector, on rendered people whom it has not seen and on real footage."""

import subprocess
import sys

import cv2
import numpy as np
import pytest
from numpy.random import default_rng
from onnx import TensorProto, helper

from faim_core.errors import FaimError, InputError
from faim_core.model.detector import Detections, Detector, box_iou, merge_duplicates, without_parts
from resources import DETECTOR
from trainer.detection.scoring import Truth, score_detections
from trainer.synthetic.body import make_person
from trainer.synthetic.clothes import dress
from trainer.synthetic.cutouts import cut_out, prop_cutouts
from trainer.synthetic.pose import pose

ROAD = 140


@pytest.fixture(scope="module")
def detector():
    return Detector(DETECTOR)


@pytest.fixture(scope="module")
def walker():
    rng = default_rng(5)
    person = make_person(rng, varied=False)
    return cut_out(rng, dress(rng, person, varied=False), pose(rng, person, 30), 400).pixels


def road(width, height):
    return np.full((height, width, 3), ROAD, np.uint8)


def stand(frame, cutout, left, top, height):
    """Paste a cutout, and return its box."""
    width = round(cutout.shape[1] * height / len(cutout))
    piece = cv2.resize(cutout, (width, height), interpolation=cv2.INTER_AREA)
    place = frame[top : top + height, left : left + width]
    place[:] = np.minimum(piece[..., :3] + place * (1 - piece[..., 3:] / 255), 255)
    return [left, top, left + width, top + height]


def test_it_is_small_and_names_no_computer():
    graph = DETECTOR.read_bytes()
    assert len(graph) < 10e6
    assert b"site-packages" not in graph and b".py" not in graph


@pytest.mark.parametrize(
    ("size", "height"),
    [
        ((768, 576), 40),
        ((333, 217), 120),
        ((1280, 720), 300),
        ((720, 1280), 700),
        ((1920, 1080), 1000),
        ((3840, 2160), 40),
        ((3840, 2160), 2100),
    ],
)
def test_a_person_of_any_size_gets_one_box(detector, walker, size, height):
    frame = road(*size)
    box = stand(frame, walker, size[0] // 3, (size[1] - height) // 2, height)
    found = detector.detect(frame, threshold=0.4)  # at 40 pixels, this walker scores about the default of 0.45
    assert len(found.boxes) == 1
    assert box_iou(found.boxes, np.array([box]))[0, 0] > 0.6


def test_people_shoulder_to_shoulder_get_a_box_each(detector, walker):
    frame = road(640, 480)
    boxes = np.array([stand(frame, walker, 100 + 42 * place, 150 + 12 * (place % 2), 150) for place in range(6)])
    found = detector.detect(frame)
    assert len(found.boxes) == 6
    assert (box_iou(boxes, found.boxes).max(1) > 0.6).all()
    assert (np.diff(found.scores) <= 0).all()


def test_a_box_ends_at_the_frames_edge(detector, walker):
    frame = road(640, 800)
    left, top, right, _ = stand(frame, walker, 200, 260, 400)
    found = detector.detect(frame[:480])
    assert found.boxes[:, 3].max() <= 480
    assert box_iou(found.boxes[:1], np.array([[left, top, right, 480]]))[0, 0] > 0.6


def test_posts_and_bins_are_not_people(detector):
    frame = road(1600, 900)
    props = [prop_cutouts(default_rng(seed))[0].pixels for seed in range(24)]
    for place, prop in enumerate(props):
        stand(frame, prop, 20 + 260 * (place % 6), 40 + 220 * (place // 6), min(140, 230 * len(prop) // prop.shape[1]))
    assert len(detector.detect(frame).boxes) <= 1


@pytest.mark.parametrize("size", [(1, 1), (8192, 3), (3, 8192), (640, 480)])
def test_an_empty_frame_of_any_shape_has_nobody(detector, size):
    found = detector.detect(road(*size))
    assert found.boxes.shape == (0, 4) and found.scores.shape == (0,)


def test_duplicates_become_one_box_and_neighbours_stay():
    boxes = np.array([[0, 0, 40, 100], [4, 0, 44, 100], [30, 0, 70, 100]], float)
    merged = merge_duplicates(Detections(boxes, np.array([0.6, 0.6, 0.9])))
    assert merged.scores.tolist() == [0.9, 0.6]
    assert merged.boxes == pytest.approx(np.array([[30, 0, 70, 100], [2, 0, 42, 100]]))


def test_a_box_within_another_goes_only_if_it_is_the_weaker():
    whole = [0, 0, 100, 300]
    part = [20, 150, 80, 300]
    scores = np.array([0.8, 0.6])
    assert without_parts(Detections(np.array([whole, part]), scores)).boxes.tolist() == [whole]
    assert without_parts(Detections(np.array([part, whole]), scores)).boxes.tolist() == [part, whole]


@pytest.mark.parametrize(
    ("frame", "options", "cause"),
    [
        (None, {}, "not NoneType"),
        (road(64, 64)[..., 0], {}, "8-bit RGB"),
        (road(64, 64) / 255, {}, "float64"),
        (road(0, 64), {}, "8-bit RGB"),
        (road(9000, 8), {}, "9000 x 8 is too large"),
        (road(64, 64), {"threshold": 1}, "between 0 and 1"),
        (road(64, 64), {"smallest": 0}, "smallest height"),
    ],
)
def test_bad_input_is_named(detector, frame, options, cause):
    with pytest.raises(InputError, match=cause):
        detector.detect(frame, **options)


def test_a_file_that_is_no_detector_is_named(tmp_path):
    (tmp_path / "cut.onnx").write_bytes(DETECTOR.read_bytes()[:5000])
    pixels, cells = (helper.make_tensor_value_info(name, TensorProto.UINT8, None) for name in ("pixels", "cells"))
    graph = helper.make_graph([helper.make_node("Identity", ["pixels"], ["cells"])], "other", [pixels], [cells])
    other = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=10)
    (tmp_path / "other.onnx").write_bytes(other.SerializeToString())
    for name in ("missing.onnx", "cut.onnx", "other.onnx"):
        with pytest.raises(FaimError, match=f"{name} .* person detector"):
            Detector(tmp_path / name)


def test_it_does_not_load_torch():
    script = (
        "import sys, numpy; from faim_core.model.detector import Detector; from resources import DETECTOR;"
        "Detector(DETECTOR).detect(numpy.zeros((64, 64, 3), 'uint8')); print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_it_finds_the_people_in_real_footage(detector, shared):
    from benchmarks.detector import pets

    frames = pets(shared / "data" / "pets", step=15)
    assert score_detections((detector.detect(frame, 0.2), truth) for frame, truth in frames).recall >= 88


def test_scores_count_duplicates_as_wrong_and_pass_over_uncounted_people():
    first, second, uncounted, nobody = ([100 * place, 0, 100 * place + 40, 100] for place in range(4))
    truth = Truth(np.array([first, second, uncounted]), np.array([True, True, False]))
    found = Detections(np.array([uncounted, first, first, nobody, second]), np.array([0.9, 0.8, 0.7, 0.6, 0.5]))
    assert score_detections([(found, truth)]) == pytest.approx((75, 50, 0.8))
