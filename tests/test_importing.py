"""`faim import-model` and `faim default-model`."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from onnx import TensorProto
from onnx.helper import make_node

from faim_core.intake.decode import read_image
from faim_core.model import default
from faim_core.model.card import card_lines
from faim_core.model.embedder import make_embedder
from faim_core.model.file import ModelFile
from resources import SAMPLE_GALLERY, STARTER_MODEL
from tests import graphs
from tests.graphs import colour_network, model_of, save, value

PICTURES = value("pictures", ["n", 3, 64, 32])
ANY = value("pictures", ["n", 3, "h", "w"])
TO = {"to": [1, 7]}
FEATURE = value("feature", None)


@pytest.fixture(autouse=True)
def own_default(tmp_path, monkeypatch):
    monkeypatch.setattr(default, "chosen_model_path", lambda: tmp_path / "data" / "default.safetensors")


def embed(path):
    model = ModelFile.open(path)
    files = sorted(SAMPLE_GALLERY.rglob("*.jpg"))[::200]
    return make_embedder(model, 3)(np.stack([model.architecture.resize(read_image(file)) for file in files]))


def imported(faim, folder, network, *options):
    out = folder / f"model{len(list(folder.iterdir()))}"
    faim("import-model", save(network, folder / "theirs.onnx"), "--out", out, "--force", *options)
    return out


def test_the_network_gives_clothes_and_the_starter_the_rest(faim, tmp_path):
    model = imported(faim, tmp_path, colour_network(), "--name", "Colours", "--origin", "A lab", "--licence", "MIT")
    found = embed(model)
    starter = embed(STARTER_MODEL)
    assert found.clothes.shape == (3, 3 * graphs.STRIPES)
    np.testing.assert_allclose(np.linalg.norm(found.clothes, axis=1), 1, atol=1e-5)
    np.testing.assert_array_equal(found.identity, starter.identity)
    np.testing.assert_array_equal(found.reliability, starter.reliability)
    assert {"Colours", "Origin: A lab", "Licence: MIT"} <= set(card_lines(ModelFile.open(model).card))


@pytest.mark.parametrize(
    ("network", "options"),
    [
        (colour_network((1, 64, 32, 3)), ["--scale", "0-255"]),
        (colour_network((8, 3, 64, 32), TensorProto.FLOAT16), ["--mean", 0, 0, 0, "--std", 0.5, 0.5, 0.5]),
        (colour_network(("n", 3, "h", "w"), TensorProto.UINT8), ["--size", 64, 32]),
    ],
)
def test_layouts_types_and_fixed_batches_give_the_same_feature(faim, tmp_path, network, options):
    plain = embed(imported(faim, tmp_path, colour_network(), "--scale", "0-1"))
    np.testing.assert_allclose(embed(imported(faim, tmp_path, network, *options)).clothes, plain.clothes, atol=1e-3)


def test_bgr_reverses_the_channels_with_their_means(faim, tmp_path):
    rgb = embed(imported(faim, tmp_path, colour_network())).clothes
    bgr = embed(imported(faim, tmp_path, colour_network(), "--channels", "bgr")).clothes
    np.testing.assert_allclose(bgr.reshape(3, 3, -1)[:, ::-1], rgb.reshape(3, 3, -1), atol=1e-6)


@pytest.mark.parametrize(
    ("network", "options", "cause"),
    [
        (colour_network(), ["--output", "other"], "no output named other"),
        (colour_network(), ["--size", 128, 64], "only pictures 64 high"),
        (colour_network(), ["--mean", 124, 116, 104], "Divide figures"),
        (model_of([make_node("Reshape", ["pictures", "to"], ["feature"])], [ANY], [FEATURE], TO), [], "failed on a"),
        (colour_network(last="Log"), ["--force"], "NaN"),
        (colour_network(last="ReduceMean"), ["--force"], "output has shape"),
        (model_of([make_node("Relu", ["a"], ["feature"])], [value("a", ["n", 9])], [FEATURE]), [], "colour pictures"),
        (model_of([make_node("Sub", ["pictures"] * 2, ["feature"])], [PICTURES], [FEATURE]), [], "network passes 50"),
    ],
)
def test_an_unfit_network_is_refused(faim, tmp_path, network, options, cause):
    source = save(network, tmp_path / "theirs.onnx")
    assert cause in faim.fails("import-model", source, "--out", tmp_path / "model", *options)
    assert not (tmp_path / "model").exists()


def test_what_is_no_network_is_refused(faim, tmp_path):
    assert "cannot be loaded" in faim.fails("import-model", __file__, "--out", tmp_path / "model")
    assert "no ONNX file" in faim.fails("import-model", tmp_path, "--out", tmp_path / "model")
    source = save(colour_network(), tmp_path / "theirs.onnx")
    assert "already exists" in faim.fails("import-model", source, "--out", source, "--force")


@pytest.mark.parametrize("place", ["initializer", "attribute", "if", "loop", "function"])
def test_a_network_that_names_another_file_is_refused(faim, tmp_path, monkeypatch, place):
    monkeypatch.chdir(tmp_path)
    Path("private").write_bytes(np.float32(1).tobytes())
    source = save(graphs.add_outside_number(colour_network(), place, "private"), tmp_path / "theirs.onnx")
    assert "other files" in faim.fails("import-model", source, "--out", tmp_path / "model", "--force")


def test_the_default_model_is_a_copy_and_can_be_undone(faim, tmp_path):
    assert default.default_model() == STARTER_MODEL
    imported(faim, tmp_path, colour_network(), "--name", "Colours", "--default").unlink()
    assert "not a FAIM model" in faim.fails("default-model", tmp_path / "theirs.onnx")
    assert faim("default-model")["name"] == "Colours"
    assert embed(default.default_model()).clothes.shape[1] == 24
    faim("default-model", "--starter")
    assert default.default_model() == STARTER_MODEL


def test_importing_and_embedding_need_no_torch(tmp_path):
    script = """import sys
sys.modules.update(dict.fromkeys(["torch", "PySide6"]))
from app.cli import main
main(["import-model", "theirs.onnx", "--out", "model", "--force"], standalone_mode=False)
from pathlib import Path
from numpy import zeros
from faim_core.model.embedder import make_embedder
from faim_core.model.file import ModelFile
model = ModelFile.open(Path("model"))
print(make_embedder(model, 10**6)(model.architecture.resize(zeros((90, 90, 3), "uint8"))[None]).clothes.shape)
"""
    save(colour_network(), tmp_path / "theirs.onnx")
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).endswith("(1, 24)\n")


def test_a_wrong_channel_order_is_caught(faim, shared, tmp_path):
    intel = shared / "data" / "peers" / "intel-reid-0277.onnx"
    assert "with --channels rgb" in faim.fails("import-model", intel, "--out", tmp_path / "model", "--channels", "bgr")


def test_intels_model_is_accepted_and_finds_real_people(faim, shared, tmp_path):
    model = tmp_path / "intel"
    faim("import-model", shared / "data" / "peers" / "intel-reid-0277.onnx", "--out", model)
    graph = ModelFile.open(model).imported_graph()
    options = ["--model", model, "--method", "direct", "--clothes", "same", "--record"]
    assert faim("eval", shared / "data" / "prid", *options)["general"]["mAP"] > 78
    assert ModelFile.open(model).imported_graph() == graph
