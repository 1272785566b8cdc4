"""Rendering scenes, and training the person detector on them."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from numpy.random import default_rng

from faim_core.errors import FaimError
from faim_core.model.detector import STRIDE, Detector
from faim_core.model.network import create_pretrained
from trainer.detection import loop, network
from trainer.detection.learner import DetectorLearner
from trainer.detection.losses import detection_loss, make_targets
from trainer.detection.recipe import make_recipe
from trainer.synthetic import scenes
from trainer.synthetic.stock import render_stock

TINY = {
    "people": 1,
    "props": 2,
    "backdrops": 1,
    "side": 64,
    "batch": 2,
    "steps": 4,
    "calibration_scenes": 2,
    "backbone_weights": "none",
}
CPU = torch.device("cpu")


@pytest.fixture(autouse=True)
def shallow_backbone(monkeypatch):
    """Exporting takes time by the layer, so the deep stages keep only their first blocks."""

    def create_shallow(name, weights):
        backbone = create_pretrained(name, weights)
        for stage in backbone.blocks[2:]:
            del stage[1:]
        return backbone

    monkeypatch.setattr(network, "create_pretrained", create_shallow)


@pytest.fixture(scope="module")
def stock():
    return render_stock(seed=0, people=1, props=2, backdrops=1)


def test_boxes_hold_exactly_the_people(stock, monkeypatch):
    """On white, without props or a recorder, black figures are all that is black."""

    def blackened(cutout):
        return replace(cutout, pixels=cutout.pixels * np.array([0, 0, 0, 1], np.uint8))

    def arrange_people(*arguments):
        return [placement for placement in arrange(*arguments) if placement.is_person]

    arrange = scenes.arrange
    monkeypatch.setattr(scenes, "arrange", arrange_people)
    monkeypatch.setattr(scenes, "record", lambda rng, image, grey: image)
    monkeypatch.setattr(scenes, "any_backdrop", lambda rng, stock, size: np.full((*size[::-1], 3), 255, np.uint8))
    people = [blackened(cutout) for cutout in stock.people]
    view = scenes.View(0.3, "visible", np.zeros(2), shadow_depth=0)
    boxes_seen = 0
    for seed in range(10):
        scene = scenes.compose(default_rng(seed), replace(stock, people=people, close_ups=people), (320, 256), 90, view)
        black = scene.pixels.max(2) < 60
        boxed = np.zeros_like(black)
        for left, top, right, bottom in scene.boxes.astype(int):
            boxed[top:bottom, left:right] = True
        assert not (black & ~boxed).any()
        for left, top, right, bottom in scene.boxes[scene.clear].astype(int):
            assert black[top:bottom, left:right].mean() > 0.2
            boxes_seen += 1
    assert boxes_seen > 10


def test_each_clear_person_has_cells_that_point_at_them_and_a_hidden_one_is_passed_over():
    boxes = np.array([[8, 8, 17, 33], [40, 0, 80, 120], [90, 30, 120, 110]], np.float32)
    targets = make_targets(scenes.Scene(np.zeros((128, 128, 3)), boxes, np.array([True, True, False])))
    cells = np.flatnonzero(targets.found)
    offsets, sizes = targets.box[cells].numpy().reshape(-1, 2, 2).transpose(1, 0, 2)
    centres = (np.c_[cells % 16, cells // 16] + 0.5) * STRIDE + offsets
    assert np.unique(np.c_[centres - sizes / 2, centres + sizes / 2], axis=0).tolist() == boxes[:2].tolist()
    assert targets.score_weight.view(16, 16)[70 // STRIDE, 105 // STRIDE] == 0

    batch = type(targets)(*(part[None] for part in targets))
    perfect = torch.cat([40 * targets.found[:, None] - 20, targets.box], 1).view(1, 16, 16, 5)
    assert detection_loss(perfect, batch) < 1e-4
    assert detection_loss(perfect * torch.tensor([1, 1, 1, 2, 1]), batch) > 0.5
    assert detection_loss(perfect * torch.tensor([-1, 1, 1, 1, 1]), batch) > 0.5


def test_a_stopped_run_ends_as_an_unbroken_one_does(stock, tmp_path, monkeypatch):
    class Stopping(loop.Scenes):
        def __getitem__(self, number):
            if number == 5:
                raise KeyboardInterrupt
            return super().__getitem__(number)

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    recipe = make_recipe("cpu", TINY)
    unbroken = DetectorLearner(recipe, CPU)
    untrained = unbroken.network.head.weight.clone()
    loop.learn(unbroken, loop.Scenes(stock, recipe), tmp_path / "unbroken", workers=0)
    with pytest.raises(KeyboardInterrupt):
        loop.learn(DetectorLearner(recipe, CPU), Stopping(stock, recipe), tmp_path / "stopped", workers=0)
    resumed = DetectorLearner(recipe, CPU)
    resumed.resume(tmp_path / "stopped")
    assert resumed.steps == 2
    loop.learn(resumed, loop.Scenes(stock, recipe), tmp_path / "stopped", workers=0)
    torch.testing.assert_close(resumed.network.state_dict(), unbroken.network.state_dict())
    assert not torch.equal(resumed.network.head.weight, untrained)
    with pytest.raises(FaimError, match="other settings"):
        DetectorLearner(make_recipe("cpu", TINY | {"seed": 1}), CPU).resume(tmp_path / "stopped")


def test_the_command_writes_a_detector_for_frames_of_any_size(faim, tmp_path):
    out = tmp_path / "mine.onnx"
    settings = [f"--set={name}={value}" for name, value in TINY.items()]
    assert faim("train-detector", "--out", out, "--jobs", 1, *settings) == {"detector": str(out), "steps": 4}
    assert Detector(out).cells(np.zeros((96, 160, 3), np.uint8)).shape == (12, 20, 5)
    assert b"QuantizeLinear" in out.read_bytes()
    assert "already exists" in faim.fails("train-detector", "--out", out, *settings)
    (tmp_path / "next.onnx.checkpoint").write_bytes(b"not a checkpoint")
    assert "damaged" in faim.fails("train-detector", "--out", tmp_path / "next.onnx", *settings)


@pytest.mark.parametrize(
    ("change", "cause"), [("side=100", "multiple of 32"), ("sides=64", "sides"), ("steps=0", "steps")]
)
def test_a_wrong_setting_is_named(faim, tmp_path, change, cause):
    assert cause in faim.fails("train-detector", "--out", tmp_path / "mine.onnx", "--set", change)
