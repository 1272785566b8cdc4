"""Making a compiled graph take its weights from the model file's own tensors, so that the file holds them once.

Each weight is replaced by a few nodes that compute it, which ONNX Runtime evaluates as it loads the graph.
"""

from __future__ import annotations

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnx.helper import make_node

from faim_core.model.file import STEPS
from trainer.quantising import Span

RUNTIME_OPERATORS = "com.microsoft"  # ONNX Runtime's own


def external(name: str, array: np.ndarray) -> TensorProto:
    kind = helper.np_dtype_to_tensor_dtype(array.dtype)
    tensor = TensorProto(name=name, data_type=kind, dims=array.shape, data_location="EXTERNAL")
    tensor.external_data.add(key="location", value=name)
    return tensor


def set_nodes(graph: onnx.GraphProto, nodes: list[onnx.NodeProto]) -> None:
    del graph.node[:]
    graph.node.extend(nodes)


def share_weights(graph: onnx.GraphProto, exact: dict[str, np.ndarray], stored: dict[str, np.ndarray]) -> None:
    """For kernels and matrices that the graph holds under their own names, perhaps quantised.

    Folding batch norm and quantising both multiply each output channel by a number, so only those numbers are kept.
    """
    held = {tensor.name: tensor for tensor in graph.initializer}
    nodes = []
    for name, weights in stored.items():
        inner = f"network.{name}"
        rounded = f"{inner}_quantized" in held
        tensor = held.get(f"{inner}_quantized" if rounded else inner)
        if tensor is None or weights.ndim < 2 or tuple(tensor.dims) != weights.shape:
            continue
        own, folded = (array.reshape(len(weights), -1).astype(np.float64) for array in (weights, exact[inner]))
        factors = (own * folded).sum(1) / np.maximum((own * own).sum(1), 1e-300)
        if rounded:
            factors /= numpy_helper.to_array(held[f"{inner}_scale"])
        factors = factors.astype(np.float32).reshape(-1, *[1] * (weights.ndim - 1))
        graph.initializer.remove(tensor)
        graph.initializer.extend([external(name, weights), numpy_helper.from_array(factors, f"{name}/factors")])
        nodes += [
            make_node("Cast", [name], [f"{name}/wide"], to=TensorProto.FLOAT),
            make_node("Mul", [f"{name}/wide", f"{name}/factors"], [f"{name}/real" if rounded else tensor.name]),
        ]
        if rounded:
            nodes.append(make_node("QuantizeLinear", [f"{name}/real", "one", "zero"], [tensor.name]))
    graph.initializer.append(helper.make_tensor("one", TensorProto.FLOAT, [], [1]))
    graph.initializer.append(helper.make_tensor("zero", TensorProto.INT8, [], [0]))
    set_nodes(graph, [*nodes, *graph.node])


def int8_product(graph: onnx.GraphProto, node: onnx.NodeProto, name: str, span: Span) -> list[onnx.NodeProto]:
    """A MatMul whose input is rounded to 256 levels within a fixed span, so that no crop affects another."""
    out = node.output[0]
    step = max(span.high - span.low, 1e-12) / 255
    graph.initializer.append(helper.make_tensor(f"{out}/step", TensorProto.FLOAT, [], [step]))
    graph.initializer.append(helper.make_tensor(f"{out}/zero", TensorProto.UINT8, [], [round(-span.low / step)]))
    inputs = [f"{out}/codes", f"{name}/turned", f"{out}/step", name + STEPS, f"{out}/zero"]
    return [
        make_node("QuantizeLinear", [node.input[0], f"{out}/step", f"{out}/zero"], [f"{out}/codes"]),
        make_node("MatMulIntegerToFloat", inputs, [out], domain=RUNTIME_OPERATORS),
    ]


def share_int8_matrices(model: onnx.ModelProto, stored: dict[str, np.ndarray], spans: dict[str, Span]) -> None:
    """For a transformer's matrices, which the exporter transposes and renames, so that only their values tell them.

    A product that is named in `spans` is done in int8.
    """
    if spans and all(opset.domain != RUNTIME_OPERATORS for opset in model.opset_import):
        model.opset_import.append(helper.make_opsetid(RUNTIME_OPERATORS, 1))
    graph = model.graph
    by_first_row = {
        (codes[:, 0] * stored[name + STEPS]).tobytes(): name for name, codes in stored.items() if codes.dtype == np.int8
    }
    held = {tensor.name: tensor for tensor in graph.initializer}
    nodes = []
    for node in graph.node:
        tensor = held.get(node.input[1]) if node.op_type == "MatMul" else None
        name = by_first_row.pop(numpy_helper.to_array(tensor)[0].tobytes(), None) if tensor else None
        if tensor is None or name is None:
            nodes.append(node)
            continue
        graph.initializer.remove(tensor)
        graph.initializer.extend(external(each, stored[each]) for each in (name, name + STEPS))
        nodes.append(make_node("Transpose", [name], [f"{name}/turned"]))
        if node.name in spans:
            nodes += int8_product(graph, node, name, spans[node.name])
        else:
            nodes.append(make_node("Cast", [f"{name}/turned"], [f"{name}/wide"], to=TensorProto.FLOAT))
            nodes += [make_node("Mul", [f"{name}/wide", name + STEPS], [tensor.name]), node]
    set_nodes(graph, nodes)
