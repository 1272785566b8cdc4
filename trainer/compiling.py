"""Giving a model file its graph for ONNX Runtime, in int8 if that keeps its features."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from faim_core.features import SPACES
from faim_core.model.file import ModelFile
from faim_core.model.network import Describer, Network
from faim_core.model.onnx_embedder import run, start_session
from trainer.pixels import SAMPLE
from trainer.quantising import arrays_of, quantise

LEAST_COSINE = 0.995  # between a crop's int8 and float32 features, on average and in each space
OPSET = 20
log = logging.getLogger(__name__)


@contextmanager
def quiet() -> Iterator[None]:
    """The exporter and the quantiser give advice that no user can act on."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)


def export(model: ModelFile, example: np.ndarray) -> onnx.ModelProto:
    program = torch.onnx.export(
        Describer(Network.load(model)).eval(),
        (torch.from_numpy(example),),
        input_names=["pixels"],
        output_names=[*SPACES, "reliability"],
        dynamic_shapes=({0: torch.export.Dim("crops")},),
        opset_version=OPSET,
        verbose=False,
    )
    assert program
    return program.model_proto


def share_weights(graph: onnx.GraphProto, exact: dict[str, np.ndarray], stored: dict[str, np.ndarray]) -> None:
    """Replace each kernel and matrix by steps that make it from the file's own, which ONNX Runtime takes as it loads.

    Folding batch norm and quantising both multiply each output channel by a number, so only those numbers are kept.
    """
    held, steps = {tensor.name: tensor for tensor in graph.initializer}, []
    for name, weights in stored.items():
        inner = f"network.{name}"
        rounded = f"{inner}_quantized" in held
        tensor = held.get(f"{inner}_quantized" if rounded else inner)
        if tensor is None or weights.ndim < 2 or tuple(tensor.dims) != weights.shape:
            continue
        own, folded = (array.reshape(len(weights), -1).astype(np.float64) for array in (weights, exact[inner]))
        factors = (own * folded).sum(1) / np.maximum((own * own).sum(1), 1e-300)
        factors /= numpy_helper.to_array(held[f"{inner}_scale"]) if rounded else 1
        factors = factors.astype(np.float32).reshape(-1, *[1] * (weights.ndim - 1))
        outside = TensorProto(name=name, data_type=TensorProto.FLOAT16, dims=weights.shape, data_location="EXTERNAL")
        outside.external_data.add(key="location", value=name)
        graph.initializer.remove(tensor)
        graph.initializer.extend([outside, numpy_helper.from_array(factors, f"{name}/factors")])
        steps += [
            helper.make_node("Cast", [name], [f"{name}/wide"], to=TensorProto.FLOAT),
            helper.make_node("Mul", [f"{name}/wide", f"{name}/factors"], [f"{name}/real" if rounded else tensor.name]),
            *[helper.make_node("QuantizeLinear", [f"{name}/real", "one", "zero"], [tensor.name])] * rounded,
        ]
    graph.initializer.append(helper.make_tensor("one", TensorProto.FLOAT, [], [1]))
    graph.initializer.append(helper.make_tensor("zero", TensorProto.INT8, [], [0]))
    nodes = [*steps, *graph.node]
    del graph.node[:]
    graph.node.extend(nodes)


def without_notes(graph: onnx.GraphProto) -> None:
    """The exporter notes each node's stack trace, with this computer's paths."""
    del graph.value_info[:]
    for part in [graph, *graph.node, *graph.initializer, *graph.input, *graph.output]:
        del part.metadata_props[:]


def compile_model(model: ModelFile, pixels: np.ndarray, out: Path) -> ModelFile:
    """`pixels` are at least two crops like those that the model will see. More than `SAMPLE` are thinned out."""
    pixels = pixels[np.random.default_rng(0).permutation(len(pixels))[:SAMPLE]]
    calibration, check = np.array_split(pixels, 2)
    with quiet():
        exact = export(model, pixels[:2])
        candidates = {"float32": exact, "int8": quantise(exact, calibration)}
    folded, weights = arrays_of(exact), model.weights()
    for candidate in candidates.values():
        share_weights(candidate.graph, folded, weights)
        without_notes(candidate.graph)
    graphs = {precision: candidate.SerializeToString() for precision, candidate in candidates.items()}
    wide, narrow = (run(start_session(graph, weights), check) for graph in graphs.values())
    cosine = min(float((getattr(wide, space) * getattr(narrow, space)).sum(1).mean()) for space in SPACES)
    precision = "int8" if cosine >= LEAST_COSINE else "float32"
    log.info("Compiled in %s. int8 features have a cosine of %.4f to exact ones.", precision, cosine)
    return replace(model, path=out, compiled=precision).write(weights, graphs[precision])
