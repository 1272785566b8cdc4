"""render, train and eval on a few rendered people, and the model file that passes between them."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import safetensors.numpy
import torch
from PIL import Image

from faim_core.model.building import build_network
from faim_core.model.embedder import make_embedder
from faim_core.model.file import ModelFile
from resources import STARTER_MODEL
from tests import graphs
from trainer import finishing, loop
from trainer.checkpoint import Checkpoint
from trainer.pixels import read_chunk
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


@pytest.fixture
def uncompiled(monkeypatch):
    """Compiling takes longer than these runs do."""

    def only_write(model, pixels, out):
        return replace(model, path=out).write(model.stored_weights())

    monkeypatch.setattr(finishing, "compile_model", only_write)


@pytest.fixture(scope="module")
def small_resnet(tmp_path_factory):
    torch.manual_seed(0)
    network = build_network(make_settings("compact", {"height": 96, "width": 48}).architecture)
    for norm in network.modules():
        if isinstance(norm, torch.nn.BatchNorm2d):  # timm starts some at 0, which would stop gradients
            torch.nn.init.ones_(norm.weight)
    card = ModelFile.open(STARTER_MODEL).card | {"name": "Small"}
    return network.save(tmp_path_factory.mktemp("small") / "small.safetensors", card).path


def test_a_transformer_learns_from_a_teacher_keeps_a_companion_and_is_fine_tuned(
    faim, people, small_resnet, tmp_path, caplog, request
):
    teacher = graphs.save(graphs.colour_network(), tmp_path / "teacher.onnx")
    changes = "backbone=vit_tiny_patch16_224 backbone_weights=none blocks=3 frozen_blocks=1 height=96 width=48 epochs=6"
    recipe = [
        people,
        "--preset",
        "starter",
        *flags(changes),
        "--set",
        "people_per_batch=6",
        "--out",
        tmp_path / "model",
    ]
    assert "needs a teacher" in faim.fails("train", *recipe)
    recipe += ["--set", f"teacher={teacher}"]
    assert "cannot be a companion" in faim.fails("train", *recipe, "--set", f"companion={STARTER_MODEL}")
    card = faim("train", *recipe, "--set", f"companion={small_resnet}")["card"]
    assert card["settings"]["teacher"] == "teacher.onnx"
    epochs = [line for line in caplog.messages if "Epoch" in line]
    losses = [float(line.split("clothes imitation loss ")[1].split(",")[0]) for line in epochs]
    assert losses[-1] < 0.85 * losses[0]

    model = ModelFile.open(tmp_path / "model")
    assert model.compiled and model.architecture.framer not in (b"", ModelFile.open(STARTER_MODEL).architecture.framer)
    assert len(model.graph()) < 0.1 * model.path.stat().st_size  # it holds no second copy of the weights
    pixels = read_chunk(sorted(people.glob("query/*")), model.architecture)[0]
    compiled, exact = (make_embedder(model, 1, runtime)(pixels) for runtime in ("onnx", "torch"))
    assert (compiled.clothes * exact.clothes).sum(1).min() > 0.98

    request.getfixturevalue("uncompiled")
    faim("train", people, "--init", model.path, "--epochs", 2, "--set", "frozen_blocks=1", "--out", tmp_path / "tuned")
    before = model.weights()
    after = ModelFile.open(tmp_path / "tuned").weights()
    moved = {name for name in before if not np.allclose(before[name], after[name], rtol=0, atol=1e-6)}
    assert {"own.clothes_head.project.weight", "own.backbone.blocks.1.norm1.weight"} <= moved
    assert not [name for name in moved if name.startswith(("companion.", "own.backbone.blocks.0."))]


def test_a_transformer_by_itself_compiles_to_int8(faim, crops, tmp_path):
    torch.manual_seed(0)
    changes = {"backbone": "vit_tiny_patch16_224", "blocks": 2, "height": 96, "width": 48}
    network = build_network(make_settings("transformer", changes).architecture)
    model = network.save(tmp_path / "plain", ModelFile.open(STARTER_MODEL).card)
    assert faim("compile", model.path, crops, "--out", tmp_path / "compiled")["compiled"] == "int8"
    assert b"MatMulIntegerToFloat" in ModelFile.open(tmp_path / "compiled").graph()


def test_averaging_draws_the_backbone_back_to_its_start(faim, people, small_resnet, tmp_path, uncompiled):
    def moves(share):
        changes = f"people_per_batch=4 distillation=0 epochs=1 averaging={share}"
        faim("train", people, "--init", small_resnet, "--out", tmp_path / str(share), *flags(changes))
        weights = ModelFile.open(tmp_path / str(share)).weights()
        return np.array([np.abs(weights[name] - start[name]).sum() for name in ("trunk.1.bias", "to_clothes.0.bias")])

    start = ModelFile.open(small_resnet).weights()
    np.testing.assert_allclose(moves(0.75) / moves(0), [0.25, 1], rtol=0.01)


def test_everyday_people_often_keep_their_trousers_under_another_top(faim, tmp_path):
    def kept_trousers(style):
        faim("render", tmp_path / style, "--people", 4, "--style", style, "--per-outfit", 3, "--jobs", 1)
        pixels = read_chunk(sorted((tmp_path / style).glob("train/*"), key=by_outfit), starter.architecture)[0]
        pixels[:, :110] = 115
        outfits = make_embedder(starter, 1)(pixels).clothes.reshape(4, 8, 3, -1).mean(2)
        outfits -= outfits.mean((0, 1))
        outfits /= np.linalg.norm(outfits, axis=2, keepdims=True)
        return (outfits[:, 1:] * outfits[:, :-1]).sum(2).mean()

    def by_outfit(path):
        return path.stem.split("-")[::2]

    starter = ModelFile.open(STARTER_MODEL)
    assert kept_trousers("everyday") > kept_trousers("varied") + 0.08


def test_a_trained_model_learns_scores_and_serves_a_case(faim, people, crops, tmp_path, caplog):
    model = tmp_path / "mine.safetensors"
    card = faim("train", people, "--out", model, *flags(f"{SMALL} epochs=6"))["card"]
    assert card["trained_on"]["people"] == 6 and card["name"] == "mine"
    losses = [float(line.split("clothes loss ")[1].split(",")[0]) for line in caplog.messages if "Epoch" in line]
    assert len(losses) == 6 and losses[-1] < 0.8 * losses[0]
    assert ModelFile.open(model).compiled
    assert set(faim("eval", people, "--model", model)) == {"general", "cc", "sc"}
    faim("new", tmp_path / "case", "--purpose", "A test", "--model", model)
    assert faim("index", tmp_path / "case", crops)["indexed"] == 24
    assert "already exists" in faim.fails("train", people, "--out", model)


def test_a_resumed_run_equals_an_unbroken_one(faim, people, tmp_path, monkeypatch, uncompiled):
    def train(name):
        return faim.run(
            "train", people, "--out", tmp_path / name, *flags(f"{SMALL} epochs=2 distillation=1 teacher_weights=none")
        )

    def save_then_stop(self, epochs, best, save=Checkpoint.save):
        save(self, epochs, -1.0)
        if epochs == 1 and self.path.name.startswith("broken"):
            raise KeyboardInterrupt

    monkeypatch.setattr(Checkpoint, "save", save_then_stop)
    monkeypatch.setattr(loop.Validation, "run", lambda self, network: {})  # so that the last epoch is kept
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
        ("blocks=2", "does not fit"),
        ("backbone=vit_tiny_patch16_224 blocks=13", "has 12 blocks"),
        ("teacher=missing.onnx", "no ONNX file"),
        ("companion=mine.safetensors", "Only a transformer"),
        ("backbone_weights=missing.safetensors", "Cannot load the weights"),
    ],
)
def test_a_bad_setting_is_named(faim, people, tmp_path, change, cause):
    assert cause in faim.fails("train", people, "--out", tmp_path / "model", *flags(f"{SMALL} {change}"))


def test_a_model_from_a_newer_version_is_refused(faim, people, tmp_path):
    safetensors.numpy.save_file({}, tmp_path / "model", {"faim": json.dumps({"format": 999})})
    assert "newer FAIM" in faim.fails("eval", people, "--model", tmp_path / "model")


def test_the_starter_is_its_preset_and_within_its_size():
    architecture = ModelFile.open(STARTER_MODEL).architecture
    assert architecture.companion == make_settings("compact", {}).architecture
    assert (
        replace(architecture, companion=None, framer=b"") == make_settings("starter", {"teacher": "any"}).architecture
    )
    assert STARTER_MODEL.stat().st_size < 45e6


def test_the_starter_finds_real_people(faim, shared):
    scores = faim("eval", shared / "data" / "prid", "--method", "direct", "--clothes", "same")
    assert list(scores) == ["general"] and scores["general"]["queries"] == 200
    assert scores["general"]["mAP"] >= 68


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


WITHOUT_THE_APP = """import sys
sys.modules.update(dict.fromkeys(["PySide6", "faiss", "sqlite_utils"]))
from app.cli import main
main()
"""


def test_two_processes_take_the_steps_of_one_without_qt_faiss_or_sqlite_utils(
    faim, people, small_resnet, tmp_path, uncompiled
):
    (tmp_path / "run.py").write_text(WITHOUT_THE_APP)
    settings = "freeze_norm=true triplet=1.0 people_per_batch=6 distillation=0 bfloat16=false"
    (tmp_path / "recipe.toml").write_text(settings.replace(" ", "\n"))
    recipe = [people, "--init", small_resnet, "--config", tmp_path / "recipe.toml", "--epochs", "1"]
    faim("train", *recipe, "--out", tmp_path / "one")
    torchrun = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--standalone",
        "--local-addr=127.0.0.1",
        "--nproc-per-node=2",
    ]
    subprocess.run(
        [*torchrun, tmp_path / "run.py", "train", *recipe, "--out", tmp_path / "two"], check=True, timeout=300
    )
    start, one, two = (ModelFile.open(path).weights() for path in (small_resnet, tmp_path / "one", tmp_path / "two"))
    for name in set(start) - {"calibration"}:
        moved, apart = (np.abs(one[name].astype(float) - other[name]).sum() for other in (start, two))
        assert apart <= 0.02 * moved and (moved > 0) == (name.endswith(("weight", "bias"))), name
    assert ModelFile.open(tmp_path / "two").card["notes"] == ["Fine-tuned from Small."]
    assert list((tmp_path / "two.curves").glob("events.out.tfevents*"))


def test_lone_crops_and_a_corrupt_image_do_not_stop_training(faim, people, tmp_path, caplog, uncompiled):
    (tmp_path / "bad.jpg").write_text("no picture")
    rows = [f"{path},{number},1,train" for number, path in enumerate([*sorted(people.glob("train/*"))[:12], "bad.jpg"])]
    (tmp_path / "manifest.csv").write_text("\n".join(["path,person,camera,split", *rows]))
    faim("train", tmp_path, "--out", tmp_path / "model", *flags(f"{SMALL} epochs=2 reliability=variance"))
    assert all(np.isfinite(weights).all() for weights in ModelFile.open(tmp_path / "model").weights().values())
    assert any("bad.jpg: not a JPEG" in line for line in caplog.messages)


def test_eval_gives_the_ablation_draws_figures_and_records_scores(faim, people, tmp_path):
    model = shutil.copyfile(STARTER_MODEL, tmp_path / "copy")
    found = faim(
        "eval", people, "--model", model, "--clothes", "changed", "--ablation", "--figures", tmp_path, "--record"
    )
    rows = {row["row"]: row for row in found["ablation"] if row["table"] == "II"}
    assert {row["table"] for row in found["ablation"]} == {"II", "III", "IV", "V", "VIII"}
    assert rows["FAIM"]["ours"]["mAP"] == found["cc"]["mAP"] and rows["FAIM"]["published"] is None
    assert ModelFile.open(model).card["measured"][-1]["scores"]["cc"] == found["cc"]
    assert ModelFile.open(model).graph() == ModelFile.open(STARTER_MODEL).graph()
    assert all(Image.open(tmp_path / name).width > 500 for name in ("examples.png", "reliability.png"))
    assert "never changed" in faim.fails("eval", people, "--record")


def test_a_benchmark_of_the_paper_is_shown_beside_its_figures(faim, people, tmp_path):
    for path in [*people.glob("query/*"), *people.glob("gallery/*")]:
        person, camera, outfit, frame = path.stem.split("-")
        (folder := tmp_path / path.parent.name.replace("gallery", "test")).mkdir(exist_ok=True)
        shutil.copyfile(path, folder / f"{person}_{outfit}_c{camera}_{frame}.png")
    (line,) = [line for line in faim.run("eval", tmp_path, "--ablation").stdout.splitlines() if "II   FAIM  " in line]
    assert line.endswith("(published: top1 48.2, mAP 27.5)")
