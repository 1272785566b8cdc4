"""An int8 copy of an ONNX graph. The convolutions and what lies between them are rounded; the small heads are not."""

from __future__ import annotations

import tempfile
from copy import deepcopy
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

from faim_core.model.onnx_embedder import feeds, start_session


def arrays_of(model: onnx.ModelProto) -> dict[str, np.ndarray]:
    return {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}


def round_graph(exact: onnx.ModelProto, pixels: np.ndarray) -> onnx.ModelProto:
    """Weights get 7 bits, since 8 overflow on processors without VNNI, which would then give other features."""
    from onnxruntime import quantization  # only after faim_core.model has turned its telemetry off

    batches = feeds(pixels)
    maps = {value.name for value in exact.graph.value_info if len(value.type.tensor_type.shape.dim) == 4}

    class Reader(quantization.CalibrationDataReader):
        def get_next(self) -> dict[str, np.ndarray] | None:
            return next(batches, None)

    with tempfile.TemporaryDirectory() as folder:
        onnx.save(exact, source := Path(folder, "exact.onnx"))
        quantization.quantize_static(
            source,
            target := Path(folder, "int8.onnx"),
            Reader(),
            op_types_to_quantize=["Conv", "Add", "Relu", "MaxPool"],
            nodes_to_exclude=[node.name for node in exact.graph.node if node.output[0] not in maps],
            per_channel=True,
            reduce_range=True,
            activation_type=quantization.QuantType.QUInt8,
            extra_options={"CalibMovingAverage": True},  # one odd crop should not coarsen the steps for all
        )
        return onnx.load(target)


def channel_means(exact: onnx.ModelProto, names: list[str], pixels: np.ndarray) -> dict[str, np.ndarray]:
    probe = deepcopy(exact)
    probe.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    session = start_session(probe.SerializeToString(), {})
    sums = [[maps.mean((2, 3)).sum(0) for maps in session.run(names, feed)] for feed in feeds(pixels)]
    return {name: np.sum(parts, 0) / len(pixels) for name, parts in zip(names, zip(*sums))}


def correct_biases(exact: onnx.ModelProto, rounded: onnx.ModelProto, pixels: np.ndarray) -> None:
    """Take from each bias what rounding its kernel adds on average (Nagel et al., ICCV 2019). That halves the error."""
    before = {node.name: node.input for node in exact.graph.node if node.op_type == "Conv" and len(node.input) == 3}
    means = channel_means(exact, sorted({node.input[0] for node in exact.graph.node if node.op_type == "Conv"}), pixels)
    floats, arrays = arrays_of(exact), arrays_of(rounded)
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


def quantise(exact: onnx.ModelProto, pixels: np.ndarray) -> onnx.ModelProto:
    correct_biases(exact, rounded := round_graph(exact, pixels), pixels)
    return rounded
