"""A case's model: changing it, and going on when it is damaged."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from onnx import TensorProto, helper

from faim_core import Cancelled, Case, FaimError, Job
from faim_core.model.embedder import make_embedder
from faim_core.model.file import ModelFile
from resources import STARTER_MODEL
from tests.case.helpers import (
    actions,
    contents,
    gallery,
    job_that,
    key_of,
    left_in,
    origins,
    problems,
    put,
    read_rows,
    report_texts,
    samples_of,
    traces,
)


def own_model(scene):
    return next(scene.folder.glob("model-*"))


def check_finds_a_copy(case, path):
    """The copy goes through the model that this `Case` has loaded, and must meet the stored features."""
    copy = put(path, case.folder.parent / "copy.jpg", b"other bytes")
    (best,) = case.search(copy, top=1, method="direct").results
    assert best.path == path and best.distance < 0.1


def test_a_change_of_model_keeps_crops_verdicts_and_earlier_searches(faim, scene, other_model):
    before = origins(scene.case)
    old_features = traces(scene.folder, scene.marked.crop)[:2]
    status = faim("model", scene.folder, other_model)
    assert (status["model"]["sha256"], status["crops"]) == (key_of(other_model), 96)
    assert origins(scene.case) == before
    assert left_in(scene.folder, old_features) == []
    assert [verdict.crops for verdict in scene.case.verdicts()] == [scene.marked.sighting]
    assert scene.case.open_search(1).results == scene.results
    assert "another model" in scene.case.replay(1).reasons[0]
    assert problems(scene.case) == ""
    assert "already uses" in faim.fails("model", scene.folder, other_model)


def test_an_open_case_follows_another_programs_change_of_model(faim, scene, other_model):
    check_finds_a_copy(scene.case, scene.query)
    faim("model", scene.folder, other_model)
    check_finds_a_copy(scene.case, scene.query)
    assert scene.case.log()[-1].event.model == key_of(other_model)
    assert scene.case.search(scene.query).results == Case.open(scene.folder).search(scene.query).results
    new = put(samples_of(2)[0], scene.crops / "new.jpg")
    scene.case.index(scene.crops)
    check_finds_a_copy(Case.open(scene.folder), new)


def test_a_case_goes_on_with_its_model_until_the_new_one_has_filled_in(scene, other_model):
    with pytest.raises(Cancelled):
        scene.case.change_model(other_model, job=job_that(Job.cancel, "Making features", occurrence=2))
    assert scene.case.status().model.sha256 == key_of(STARTER_MODEL)
    assert Case.open(scene.folder).replay(1).same
    assert problems(scene.case) == ""
    steps = []
    scene.case.change_model(other_model, job=Job(steps.append))
    assert 0 < max(step.total for step in steps if step.stage == "Making features") < 96
    check_finds_a_copy(scene.case, scene.query)


def test_an_erasure_takes_the_features_of_a_model_that_is_half_filled_in(scene, other_model):
    with pytest.raises(Cancelled):
        scene.case.change_model(other_model, job=job_that(Job.cancel, "Making features", occurrence=2))
    sql = "SELECT key FROM crops JOIN features ON crop = id GROUP BY key HAVING count(*) = 2"
    (key,) = read_rows(scene.folder, sql)[0]
    pieces = traces(scene.folder, key)
    scene.case.erase(key, "A bystander")
    assert left_in(scene.folder, pieces) == []


@pytest.mark.parametrize("gone", ["source", "file", "bytes"])
def test_a_model_is_not_changed_while_an_original_is_out_of_reach(faim, scene, other_model, gone):
    if gone == "source":
        shutil.rmtree(scene.crops)
    elif gone == "file":
        scene.marked.path.unlink()
    else:
        put(samples_of(2)[0], scene.marked.path)
    assert "keeps its model" in faim.fails("model", scene.folder, other_model)
    assert len(gallery(scene.case)) == 96
    assert scene.case.replay(1).same


def write_lying_model(sound, path):
    lying = replace(sound, path=path, architecture=replace(sound.architecture, height=2 * sound.architecture.height))
    lying.write(sound.weights(), sound.graph())


def write_constant_model(sound, path, value):
    weights = {name: np.full_like(array, value) for name, array in sound.weights().items() if array.dtype.kind == "f"}
    replace(sound, path=path).write(sound.weights() | weights, sound.graph())


BAD_MODELS = {
    "header that does not fit its graph": write_lying_model,
    "cut graph": lambda sound, path: replace(sound, path=path).write(sound.weights(), sound.graph()[:999]),
    "cut file": lambda sound, path: path.write_bytes(sound.path.read_bytes()[:100_000]),
    "zero weights": lambda sound, path: write_constant_model(sound, path, 0),
    "weights that are no numbers": lambda sound, path: write_constant_model(sound, path, np.nan),
}


@pytest.mark.parametrize("fault", BAD_MODELS)
def test_a_model_that_does_not_work_is_refused_before_anything_changes(faim, scene, other_model, fault):
    bad = scene.root / "bad.safetensors"
    BAD_MODELS[fault](ModelFile.open(other_model), bad)
    before = contents(scene.folder)
    assert str(bad) in faim.fails("model", scene.folder, bad)
    assert contents(scene.folder) == before
    assert str(bad) in faim.fails("new", scene.root / "new", "--purpose", "A test", "--model", bad)
    assert not (scene.root / "new").exists()


def graph_that_reads(file_name, inside):
    """It gives out four bytes of a file, from a constant or from a branch of an `If`."""
    external = TensorProto(name="held", data_type=TensorProto.FLOAT, dims=[1], data_location=TensorProto.EXTERNAL)
    external.external_data.add(key="location", value=file_name)
    read = helper.make_tensor_value_info("read", TensorProto.FLOAT, [1])
    out = helper.make_tensor_value_info("out", TensorProto.FLOAT, [1])
    nodes = [helper.make_node("Constant", [], ["out"], value=external)]
    if inside == "branch":
        branch = helper.make_graph([helper.make_node("Identity", ["held"], ["read"])], "branch", [], [read], [external])
        nodes = [helper.make_node("If", ["choice"], ["out"], then_branch=branch, else_branch=branch)]
    graph = helper.make_graph(nodes, "graph", [helper.make_tensor_value_info("choice", TensorProto.BOOL, [])], [out])
    return helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]).SerializeToString()


@pytest.mark.parametrize("inside", ["constant", "branch"])
def test_a_graph_that_names_a_file_is_refused(other_model, tmp_path, monkeypatch, inside):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.bin").write_bytes(bytes(4))
    model = replace(ModelFile.open(other_model), path=tmp_path / "model")
    model.write({"unused": np.zeros(1, np.float32)}, graph_that_reads("other.bin", inside))
    with pytest.raises(FaimError):
        make_embedder(model, 1)


def test_a_swapped_model_is_refused(faim, scene):
    weights = bytearray(own_model(scene).read_bytes())
    weights[len(weights) // 2] ^= 1
    own_model(scene).write_bytes(weights)
    put(samples_of(2)[0], scene.crops / "new.jpg")
    assert "not the model" in faim.fails("index", scene.folder, scene.crops)
    assert "not the model" in faim.fails("search", scene.folder, scene.still)
    assert "model file" in problems(scene.case)


@pytest.mark.parametrize("damage", ["cut", "lost"])
def test_the_record_needs_no_model(faim, scene, damage):
    model = own_model(scene)
    if damage == "cut":
        model.write_bytes(model.read_bytes()[:100_000])
    else:
        model.unlink()
    case = Case.open(scene.folder)
    assert case.status().model.name == ModelFile.open(STARTER_MODEL).card["name"]
    assert all("Same scar" in text for text in report_texts(case))
    assert not case.erase(scene.query, "A bystander").unfinished
    assert actions(case)[-1] == "erasure"
    assert problems(case) == "The model file is missing, or is not the one that the log names."
    faim("model", scene.folder, STARTER_MODEL)
    assert problems(case) == ""


def test_an_old_case_whose_model_is_lost_is_migrated_and_mended(old):
    model = next(old.folder.glob("model-*")).rename(old.folder.parent / "model")
    case = Case.open(old.folder)
    assert all("Same build" in text for text in report_texts(case))
    case.change_model(model)
    assert problems(case) == ""
    assert case.status().model.card == old.status["model"]["card"]
