"""render, train and eval on a few rendered people, and the model file that passes between them."""

import json
import subprocess
import sys

import numpy as np
import pytest
import safetensors.numpy
import torch
from torch.utils.flop_counter import FlopCounterMode

from faim_core.model.file import ModelFile
from faim_core.model.network import Network
from resources import STARTER_MODEL
from trainer.checkpoint import Checkpoint
from trainer.settings import make_settings

SMALL = "height=96 width=48 people_per_batch=4 backbone_weights=none distillation=0"


def flags(changes):
    return [part for change in changes.split() for part in ("--set", change)]


@pytest.fixture(scope="module")
def people(faim, tmp_path_factory):
    folder = tmp_path_factory.mktemp("people")
    assert faim("render", folder, "--people", 8, "--per-outfit", 2, "--jobs", 1)["images"] == 8 * 8 * 2
    faim("render", folder, "--people", 4, "--first-id", 50, "--split", "test", "--per-outfit", 4, "--jobs", 1)
    return folder


def test_a_trained_model_learns_scores_and_serves_a_case(faim, people, crops, tmp_path, caplog):
    model = tmp_path / "mine.safetensors"
    card = faim("train", people, "--out", model, *flags(f"{SMALL} epochs=6"))["card"]
    assert card["trained_on"]["people"] == 6 and card["name"] == "mine"
    losses = [float(line.split("clothes loss ")[1].split(",")[0]) for line in caplog.messages if "Epoch" in line]
    assert len(losses) == 6 and losses[-1] < 0.8 * losses[0]
    assert set(faim("eval", people, "--model", model)) == {"general", "cc", "sc"}
    faim("new", tmp_path / "case", "--purpose", "A test", "--model", model)
    assert faim("index", tmp_path / "case", crops)["indexed"] == 24
    assert "already exists" in faim.fails("train", people, "--out", model)


def test_a_resumed_run_equals_an_unbroken_one(faim, people, tmp_path, monkeypatch):
    def train(name):
        return faim.run(
            "train", people, "--out", tmp_path / name, *flags(f"{SMALL} epochs=2 distillation=1 teacher_weights=none")
        )

    def save_then_stop(self, epochs, best, save=Checkpoint.save):
        save(self, epochs, -1.0)
        if epochs == 1 and self.path.name.startswith("broken"):
            raise KeyboardInterrupt

    monkeypatch.setattr(Checkpoint, "save", save_then_stop)
    assert [train(name).exit_code for name in ("whole", "broken")] == [0, 1]
    assert "other settings" in faim.fails("train", people, "--out", tmp_path / "broken", *flags(SMALL))
    assert train("broken").exit_code == 0
    whole, broken = (ModelFile.open(tmp_path / name) for name in ("whole", "broken"))
    assert broken.card["epoch"] == 2
    np.testing.assert_equal(broken.weights(), whole.weights())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("epoch=3", "no setting named epoch"),
        ("epochs=many", "whole number"),
        ("learning_rate=-1", "not negative"),
        ("stages=5", "3 or 4"),
        ("height=100", "multiple of 96"),
        ("backbone=hf-hub:someone/something", "no backbone named"),
        ("backbone=vit_tiny_patch16_224", "does not fit"),
        ("backbone_weights=missing.safetensors", "Cannot load the weights"),
    ],
)
def test_a_bad_setting_is_named(faim, people, tmp_path, change, cause):
    assert cause in faim.fails("train", people, "--out", tmp_path / "model", *flags(f"{SMALL} {change}"))


def test_a_model_from_a_newer_version_is_refused(faim, people, tmp_path):
    safetensors.numpy.save_file({}, tmp_path / "model", {"faim": json.dumps({"format": 999})})
    assert "newer FAIM" in faim.fails("eval", people, "--model", tmp_path / "model")


def test_the_starter_is_the_compact_preset_and_within_its_limits():
    model = ModelFile.open(STARTER_MODEL)
    assert model.architecture == make_settings("compact", {}).architecture
    with FlopCounterMode(display=False) as counter:
        outputs = Network.load(model).eval()(torch.rand(1, 3, model.architecture.height, model.architecture.width))
    assert counter.get_total_flops() / 2 < 1.5e9 and STARTER_MODEL.stat().st_size < 20e6
    assert [features.shape for features in outputs[:3]] == [(1, 256)] * 3


def test_the_starter_finds_real_people(faim, shared):
    scores = faim("eval", shared / "data" / "ward")
    assert list(scores) == ["general"] and scores["general"]["queries"] == 494
    assert scores["general"]["top1"] >= 92 and scores["general"]["mAP"] >= 90


def test_plain_people_are_the_prototypes_to_the_byte(faim, shared, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    options = [
        "--people",
        "2",
        "--first-id",
        "2001",
        "--seed",
        "2",
        "--split",
        "test",
        "--per-outfit",
        "3",
        "--jobs",
        "1",
    ]
    subprocess.run(
        [sys.executable, "-B", shared / "people" / "render_people.py", tmp_path / "theirs", *options], check=True
    )
    faim("render", tmp_path / "ours", *options)
    ours, theirs = ({p.name: p.read_bytes() for p in (tmp_path / name).rglob("*.jpg")} for name in ("ours", "theirs"))
    assert ours and ours == theirs
