"""An int8 copy of an ONNX graph. The convolutions and what lies between them are rounded; the small heads are not."""

from __future__ import annotations

import tempfile
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
from onnx import helper, numpy_helper

from faim_core.model.onnx_embedder import feeds
from faim_core.model.sessions import start_session
from faim_core.parallel import ahead


class Span(NamedTuple):
    low: float
    high: float


def arrays_of(model: onnx.ModelProto) -> dict[str, np.ndarray]:
    return {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}


def embeds_patches(node: onnx.NodeProto) -> bool:
    """Rounding a transformer's first layer would double its error, and save little time."""
    return any("patch_embed" in name for name in node.input)


def convolutions(model: onnx.ModelProto) -> list[onnx.NodeProto]:
    """Those that are rounded."""
    return [node for node in model.graph.node if node.op_type == "Conv" and not embeds_patches(node)]


def round_graph(exact: onnx.ModelProto, pixels: np.ndarray, weight_bits: int) -> onnx.ModelProto:
    from onnxruntime import quantization  # only after faim_core.model has turned its telemetry off

    batches = feeds(pixels)
    maps = {value.name for value in exact.graph.value_info if len(value.type.tensor_type.shape.dim) == 4}

    class Reader(quantization.CalibrationDataReader):
        def get_next(self) -> dict[str, np.ndarray] | None:
            return next(batches, None)

    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "exact.onnx")
        target = Path(folder, "int8.onnx")
        onnx.save(exact, source)
        quantization.quantize_static(
            source,
            target,
            Reader(),
            op_types_to_quantize=["Conv", "Add", "Relu", "MaxPool"],
            nodes_to_exclude=[
                node.name for node in exact.graph.node if node.output[0] not in maps or embeds_patches(node)
            ],
            per_channel=True,
            reduce_range=weight_bits == 7,
            activation_type=quantization.QuantType.QUInt8,
            extra_options={"CalibMovingAverage": True},  # one odd crop should not coarsen the steps for all
        )
        return onnx.load(target)


def channel_means(exact: onnx.ModelProto, names: list[str], pixels: np.ndarray) -> dict[str, np.ndarray]:
    probe = deepcopy(exact)
    outputs = [f"{name}/mean" for name in names]
    probe.graph.node.extend(helper.make_node("GlobalAveragePool", [name], [mean]) for name, mean in zip(names, outputs))
    probe.graph.output.extend(onnx.ValueInfoProto(name=mean) for mean in outputs)
    batches = ahead(partial(start_session(probe.SerializeToString(), {}).run, outputs), feeds(pixels))
    return {name: np.concatenate(parts).mean(0).ravel() for name, parts in zip(names, zip(*batches))}


def input_spans(exact: onnx.ModelProto, pixels: np.ndarray) -> dict[str, Span]:
    """For each product with a matrix of weights, the usual extremes of its input in a batch. Each span includes 0."""
    held = {tensor.name for tensor in exact.graph.initializer}
    products = [node for node in exact.graph.node if node.op_type == "MatMul" and node.input[1] in held]
    if not products:
        return {}
    probe = deepcopy(exact)
    outputs = []
    for node in products:
        for reduction in ("ReduceMin", "ReduceMax"):
            outputs.append(f"{node.name}/{reduction}")
            probe.graph.node.append(helper.make_node(reduction, node.input[:1], outputs[-1:], keepdims=0))
    probe.graph.output.extend(onnx.ValueInfoProto(name=name) for name in outputs)
    batches = ahead(partial(start_session(probe.SerializeToString(), {}).run, outputs), feeds(pixels))
    extremes = np.mean(list(batches), 0).reshape(-1, 2).tolist()
    return {node.name: Span(min(low, 0), max(high, 0)) for node, (low, high) in zip(products, extremes)}


def correct_biases(exact: onnx.ModelProto, rounded: onnx.ModelProto, pixels: np.ndarray) -> None:
    """Take from each bias what rounding its kernel adds on average (Nagel et al., ICCV 2019). That halves the error."""
    before = {node.name: node.input for node in convolutions(exact) if len(node.input) == 3}
    means = channel_means(exact, sorted({node.input[0] for node in convolutions(exact)}), pixels)
    floats = arrays_of(exact)
    arrays = arrays_of(rounded)
    tensors = {tensor.name: tensor for tensor in rounded.graph.initializer}
    makers = {node.output[0]: node.input for node in rounded.graph.node}
    for node in (node for node in rounded.graph.node if node.name in before):
        maps, kernel, bias = before[node.name]
        (codes, step, *_), (bias_codes, bias_step, *_) = (makers[name] for name in node.input[1:])
        error = (arrays[codes] * arrays[step].reshape(-1, 1, 1, 1) - floats[kernel]).sum((2, 3))
        groups = means[maps].reshape(-1, error.shape[1])
        shift = (error * groups.repeat(len(error) // len(groups), 0)).sum(1)
        corrected = np.rint((floats[bias] - shift).astype(np.float64) / arrays[bias_step]).clip(-(2**31), 2**31 - 1)
        tensors[bias_codes].CopyFrom(numpy_helper.from_array(corrected.astype(np.int32), bias_codes))


def quantise(exact: onnx.ModelProto, pixels: np.ndarray, weight_bits: int) -> onnx.ModelProto:
    if not convolutions(exact):
        return exact
    rounded = round_graph(exact, pixels, weight_bits)
    correct_biases(exact, rounded, pixels)
    return rounded
