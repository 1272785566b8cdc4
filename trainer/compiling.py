"""Giving a model file its graph for ONNX Runtime, in int8 if that keeps its features."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from faim_core.features import SPACES, Features
from faim_core.model.file import ModelFile
from faim_core.model.network import Describer, Network
from faim_core.model.onnx_embedder import run, start_session
from faim_core.parallel import CORES, ahead
from trainer.pixels import SAMPLE
from trainer.quantising import arrays_of, quantise

# Tried in turn. Processors without VNNI are slower with 8-bit weights than with 7.
WEIGHT_BITS = (7, 8)
TOLERANCE = 0.25  # of the change that shifting a crop by a hundredth of its width makes to its features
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


def change(before: Features, after: Features) -> np.ndarray:
    """In each space, 1 minus the mean cosine."""
    return np.array([np.square(getattr(before, s) - getattr(after, s)).sum(1).mean() / 2 for s in SPACES])


def shifted(pixels: np.ndarray) -> np.ndarray:
    by = max(round(pixels.shape[2] / 100), 1)
    return np.pad(pixels[:, :-by, :-by], [(0, 0), (by, 0), (by, 0), (0, 0)], "edge")


def compile_model(model: ModelFile, pixels: np.ndarray, out: Path) -> ModelFile:
    """`pixels` are at least two crops like those that the model will see. More than `SAMPLE` are thinned out."""

    def finish(graph: onnx.ModelProto) -> bytes:
        share_weights((graph := deepcopy(graph)).graph, folded, weights)
        without_notes(graph.graph)
        return bytes(graph.SerializeToString())

    def describe(graph: bytes, crops: np.ndarray) -> Features:
        parts = np.array_split(crops, min(len(crops), CORES))
        return Features.concatenate(list(ahead(partial(run, start_session(graph, weights)), parts)))

    pixels, weights = pixels[np.random.default_rng(0).permutation(len(pixels))[:SAMPLE]], model.weights()
    calibration, check = np.array_split(pixels, 2)
    with quiet():
        exact = export(model, pixels[:2])
    folded = arrays_of(exact)
    features = describe(wide := finish(exact), check)
    harmless = change(features, describe(wide, shifted(check))) + 1e-12
    for bits in WEIGHT_BITS:
        with quiet():
            narrow = finish(quantise(exact, calibration, bits))
        share = (change(features, describe(narrow, check)) / harmless).max()
        log.info("With %d-bit weights, int8 changes features %.2f as much as a small shift does.", bits, share)
        if share <= TOLERANCE:
            return replace(model, path=out, compiled="int8").write(weights, narrow)
    log.info("That is too much, so the model stays in float32.")
    return replace(model, path=out, compiled="float32").write(weights, wide)
