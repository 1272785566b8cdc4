"""Every runtime gives torch's features, and the right one is chosen."""

import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from filelock import FileLock
from onnx import TensorProto
from onnx.helper import make_node

from faim_core import FaimError
from faim_core.features import SPACES
from faim_core.model import embedder, torch_embedder
from faim_core.model.building import build_network
from faim_core.model.embedder import make_embedder
from faim_core.model.file import ModelFile
from faim_core.model.torch_embedder import TorchEmbedder
from resources import SAMPLE_GALLERY, STARTER_MODEL
from tests import graphs
from trainer import compiling
from trainer.pixels import read_chunk
from trainer.settings import make_settings

STARTER = ModelFile.open(STARTER_MODEL)
FILES = sorted(SAMPLE_GALLERY.rglob("*.jpg"))


def cosines(first, second):
    return np.array([(getattr(first, space) * getattr(second, space)).sum(1) for space in SPACES])


def runtime_of(faim, case):
    return [entry for entry in faim("log", case)["entries"] if entry["action"] == "indexing begun"][-1]["details"][
        "runtime"
    ]


@pytest.fixture(scope="module")
def pixels():
    """Sample crops as they are, dark, burnt out and grey."""
    plain = read_chunk(FILES[::40], STARTER.architecture)[0]
    grey = plain.mean(3, keepdims=True).repeat(3, 3)
    return np.concatenate([plain, plain / 4, plain * 2.5, grey]).clip(0, 255).astype(np.uint8)


@pytest.fixture(scope="module")
def exact(pixels):
    return TorchEmbedder(STARTER)(pixels)


@pytest.mark.parametrize("runtime", ["onnx", "bfloat16", "float16", "cuda"])
def test_every_runtime_gives_torchs_features(pixels, exact, runtime):
    if runtime == "cuda" and not torch.cuda.is_available():
        pytest.skip("needs a GPU")
    if "float" in runtime:  # a GPU's precisions, which some CPUs are slow at
        pixels, exact = pixels[::6], exact[::6]
        found = TorchEmbedder(STARTER, precision=getattr(torch, runtime))(pixels)
    else:
        found = make_embedder(STARTER, len(pixels), "onnx" if runtime == "onnx" else "torch")(pixels)
    assert cosines(found, exact).mean() > 0.995 and cosines(found, exact).min() > 0.95  # int8 is worst on extreme light
    assert 0 < np.abs(found.reliability - exact.reliability).mean() < 0.025


def test_a_crops_features_do_not_depend_on_its_batch(pixels):
    embed = make_embedder(STARTER, 1)
    np.testing.assert_allclose(embed(pixels)[13].clothes, embed(pixels[13:14]).clothes, atol=1e-5)


def test_a_case_indexed_on_torch_is_searched_on_onnx_runtime(faim, tmp_path):
    still, ranked = tmp_path / "still.jpg", {}
    still.write_bytes(min(SAMPLE_GALLERY.rglob("cam1/*/*person04.jpg")).read_bytes())
    for runtime in ("torch", "auto"):
        faim("new", case := tmp_path / runtime, "--purpose", "A test")
        faim("index", case, SAMPLE_GALLERY / "cam2", "--runtime", runtime)
        ranked[runtime_of(faim, case)] = faim("search", case, still, "--top", 3, "--method", "direct")["results"]
    on_torch, on_onnx = ranked.values()
    assert [name.split(",")[0] for name in ranked] == ["torch", "ONNX Runtime"]
    assert Path(on_torch[0]["path"]).parent == Path(on_onnx[0]["path"]).parent and "person04" in on_onnx[0]["path"]
    assert [r["distance"] for r in on_torch] == pytest.approx([r["distance"] for r in on_onnx], abs=0.01)


def test_int8_keeps_the_features_of_real_people(shared):
    pixels = read_chunk(sorted((shared / "data" / "ward").rglob("*.jpg"))[::25], STARTER.architecture)[0]
    exact, int8 = (make_embedder(STARTER, 1, runtime)(pixels) for runtime in ("torch", "onnx"))
    assert STARTER.compiled == "int8" and cosines(exact, int8).mean(1).min() > 0.985


def test_the_papers_kind_of_network_compiles_and_stays_exact_if_int8_would_not(faim, crops, tmp_path, monkeypatch):
    changes = {"backbone": "resnet26", "height": 96, "width": 48, "instance_norm": True}
    torch.manual_seed(0)
    shape = make_settings("paper", changes).architecture
    network = build_network(shape)
    for norm in (module for module in network.modules() if isinstance(module, torch.nn.BatchNorm2d)):
        torch.nn.init.normal_(norm.weight, 0, 0.5)
        torch.nn.init.normal_(norm.bias, 0, 0.1)
    model, out = network.save(tmp_path / "plain", STARTER.card), tmp_path / "compiled"
    monkeypatch.setattr(compiling, "TOLERANCE", 0)
    assert faim("compile", model.path, crops, "--out", out)["compiled"] == "float32"
    pixels = read_chunk(FILES[:5], shape)[0]
    found, exact = (make_embedder(each, 5)(pixels) for each in (ModelFile.open(out), model))
    np.testing.assert_allclose(found.clothes, exact.clothes, atol=1e-4)
    np.testing.assert_allclose(found.original, exact.original, atol=1e-4)
    assert out.stat().st_size < 1.05 * model.path.stat().st_size  # the graph holds no second copy of the weights
    assert str(Path(torch.__file__).parent).encode() not in out.read_bytes()
    assert "already exists" in faim.fails("compile", model.path, crops, "--out", out)
    assert "readable crops" in faim.fails("compile", model.path, tmp_path / "none", "--out", tmp_path / "other")


def test_a_model_that_was_not_compiled_runs_on_torch(faim, crops, tmp_path):
    model = replace(STARTER, path=tmp_path / "model", compiled=None).write(STARTER.weights())
    faim("new", case := tmp_path / "case", "--purpose", "A test", "--model", model.path)
    assert "faim compile" in faim.fails("index", case, crops, "--runtime", "onnx")
    assert faim("index", case, crops)["indexed"] == 24 and runtime_of(faim, case).startswith("torch")


def test_a_damaged_graph_is_named(faim, tmp_path):
    model = replace(STARTER, path=tmp_path / "model").write(STARTER.stored_weights(), STARTER.graph()[:999])
    assert "cannot be loaded" in faim.fails("new", tmp_path / "case", "--purpose", "A test", "--model", model.path)


@pytest.mark.parametrize("threshold", [0, "1.2", None, True, float("nan")])
def test_a_cards_strength_threshold_must_be_a_positive_number(tmp_path, threshold):
    model = replace(STARTER, path=tmp_path / "model", card=STARTER.card | {"strength_threshold": threshold}).write({})
    with pytest.raises(FaimError, match="not a positive number"):
        ModelFile.open(model.path)


def test_a_graph_cannot_read_other_files(tmp_path, monkeypatch):
    weights = STARTER.stored_weights()
    name = max(weights, key=lambda name: weights[name].ndim)
    monkeypatch.chdir(tmp_path)
    Path(name).write_bytes(weights.pop(name).tobytes())
    with pytest.raises(FaimError, match="cannot be loaded"):
        make_embedder(replace(STARTER, path=tmp_path / "model").write(weights, STARTER.graph()), 1)


def small_graph(reliability="Sigmoid", width=256):
    """Features that are the first pixels' values."""
    nodes = [
        make_node("Cast", ["pixels"], ["floats"], to=TensorProto.FLOAT),
        make_node("Flatten", ["floats"], ["flat"]),
        *(make_node("Gather", ["flat", "columns"], [space], axis=1) for space in SPACES),
        make_node("ReduceMean", ["flat"], ["mean"], axes=[1], keepdims=0),
        make_node(reliability, ["mean"], ["reliability"]),
    ]
    outputs = [graphs.value(name, None) for name in [*SPACES, "reliability"]]
    pictures = graphs.value("pixels", ["n", 192, 96, 3], TensorProto.UINT8)
    return graphs.model_of(nodes, [pictures], outputs, {"columns": np.arange(width)})


def embedder_of(graph, folder, **changes):
    model = replace(STARTER, path=folder / "model", architecture=replace(STARTER.architecture, **changes))
    return make_embedder(model.write({"weight": np.ones(1, np.float32)}, graph.SerializeToString()), 1)


@pytest.mark.parametrize("place", ["attribute", "if", "loop", "function"])
def test_no_inner_part_of_a_graph_can_read_a_file_named_like_a_weight(tmp_path, monkeypatch, place):
    monkeypatch.chdir(tmp_path)
    Path("weight").write_bytes(np.float32(0.5).tobytes())
    with pytest.raises(FaimError, match="other files"):
        embedder_of(graphs.add_outside_number(small_graph(), place, "weight"), tmp_path)


@pytest.mark.parametrize(
    ("graph", "height", "cause"),
    [
        (small_graph(), 64, "invalid dimensions"),
        (small_graph(width=7), 192, "shapes"),
        (small_graph(width=60_000), 192, "out of data bounds"),
        (small_graph("Asin"), 192, "NaN"),
        (small_graph("Identity"), 192, "between 0 and 1"),
    ],
)
def test_a_graph_that_misbehaves_is_named_in_one_line(tmp_path, pixels, graph, height, cause):
    with pytest.raises(FaimError, match=f"model does not work: .*{cause}") as raised:
        embedder_of(graph, tmp_path, height=height)(pixels[:2, :height])
    assert "\n" not in str(raised.value)


def test_weights_that_give_nan_are_named_on_torch(tmp_path, pixels):
    weights = STARTER.stored_weights() | {"calibration": np.full(2, np.nan, np.float32)}
    model = replace(STARTER, path=tmp_path / "model", compiled=None).write(weights)
    with pytest.raises(FaimError, match="model does not work: .*NaN"):
        make_embedder(model, 1)(pixels[:1])


class PretendGpu(TorchEmbedder):
    """The CPU, with room for only so many crops."""

    room = 5

    def __init__(self, model, device):
        super().__init__(model)
        self.on_gpu, self.name = True, "a pretend GPU"

    def embed(self, pixels):
        if len(pixels) > self.room:
            raise torch.OutOfMemoryError("CUDA out of memory")
        return super().embed(pixels)


@pytest.fixture
def pretend_gpu(monkeypatch):
    monkeypatch.setattr(embedder, "has_nvidia_driver", lambda: True)
    monkeypatch.setattr(embedder, "WORTH_A_GPU", 20)
    monkeypatch.setattr(torch_embedder, "best_device", lambda: torch.device("cuda"))
    monkeypatch.setattr(torch_embedder, "TorchEmbedder", PretendGpu)


def test_a_large_job_takes_the_gpu_and_a_small_one_does_not(faim, case, crops, pretend_gpu):
    (crops / "bad.jpg").touch()
    status = faim("index", case, crops)
    assert (status["indexed"], len(status["skipped"]), runtime_of(faim, case)) == (24, 1, "a pretend GPU")
    shutil.copyfile(max(SAMPLE_GALLERY.rglob("*person02.jpg")), crops / "one more.jpg")
    assert faim("index", case, crops)["indexed"] == 25 and runtime_of(faim, case) == "ONNX Runtime, CPU, int8"


def test_a_gpu_that_runs_out_of_memory_gets_smaller_batches(pixels, exact, pretend_gpu):
    embed = make_embedder(STARTER, 1000)
    np.testing.assert_allclose(embed(pixels).identity, exact.identity, atol=1e-4)
    embed.room = 0
    with pytest.raises(FaimError, match="no memory left"):
        embed(pixels)


def test_a_gpu_that_does_not_work_is_passed_over(faim, case, crops, pretend_gpu, monkeypatch, caplog):
    monkeypatch.setattr(PretendGpu, "room", 0)
    assert faim("index", case, crops)["indexed"] == 24 and runtime_of(faim, case).startswith("ONNX Runtime")
    assert "GPU failed" in caplog.text


HOLDER = """
import sys, time
from filelock import FileLock
from faim_core.parallel import ahead

def hold(path):
    with FileLock(path):
        print("holding", flush=True)
        time.sleep(60)

if __name__ == "__main__":
    list(ahead(hold, sys.argv[1:], processes=True))
"""


def test_decoding_processes_end_with_a_killed_parent(tmp_path):
    (tmp_path / "holder.py").write_text(HOLDER)
    with subprocess.Popen(
        [sys.executable, tmp_path / "holder.py", tmp_path / "lock"], stdout=subprocess.PIPE
    ) as parent:
        assert parent.stdout.readline().startswith(b"holding")
        parent.kill()
    with FileLock(tmp_path / "lock", timeout=20) as lock:
        assert lock.is_locked
