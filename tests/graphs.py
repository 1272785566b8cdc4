"""Small ONNX networks that stand for other people's, sound and unsound."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnx.helper import make_node

STRIPES = 8


def value(name, shape, kind=TensorProto.FLOAT):
    return helper.make_tensor_value_info(name, kind, shape)


def model_of(nodes, inputs, outputs, constants=None, functions=()):
    tensors = [numpy_helper.from_array(np.asarray(array), name) for name, array in (constants or {}).items()]
    graph = helper.make_graph(nodes, "test", inputs, outputs, tensors)
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("local", 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=9, functions=functions)


def colour_network(shape=("n", 3, 64, 32), kind=TensorProto.FLOAT, last="Identity"):
    """The mean colour of the middle of each stripe: 24 numbers, which tell some outfits apart."""
    order = [0, 1, 2, 3] if shape[1] == 3 else [0, 3, 1, 2]
    nodes = [
        make_node("Cast", ["pictures"], ["floats"], to=TensorProto.FLOAT),
        make_node("Transpose", ["floats"], ["planes"], perm=order),
        make_node("Slice", ["planes", "left", "right", "axis"], ["middle"]),
        make_node("AveragePool", ["middle"], ["means"], kernel_shape=[64 // STRIPES, 8], strides=[64 // STRIPES, 8]),
        make_node(last, ["means"], ["feature"]),
    ]
    constants = {"left": [12], "right": [20], "axis": [3]}
    return model_of(nodes, [value("pictures", shape, kind)], [value("feature", None)], constants)


def outside(name, location):
    """One number that is kept in another file."""
    tensor = TensorProto(name=name, data_type=TensorProto.FLOAT, dims=[1], data_location="EXTERNAL")
    tensor.external_data.add(key="location", value=location)
    return tensor


def add_outside_number(model, place, location):
    """Make a graph's last output depend on another file, which is named in that kind of place."""
    graph = model.graph
    tensor = outside("number", location)
    inner = helper.make_graph([make_node("Identity", ["number"], ["out"])], "inner", [], [value("out", [1])], [tensor])
    constant = make_node("Constant", [], ["secret"], value=tensor)
    graph.initializer.append(numpy_helper.from_array(np.array(True), "yes"))
    if place == "initializer":
        graph.initializer.append(outside("secret", location))
    elif place == "attribute":
        graph.node.append(constant)
    elif place == "if":
        graph.node.append(make_node("If", ["yes"], ["secret"], then_branch=inner, else_branch=inner))
    elif place == "loop":
        inner.input.extend([value("turn", [], TensorProto.INT64), value("going", [], TensorProto.BOOL)])
        inner.node.append(make_node("Not", ["going"], ["again"]))
        inner.output.insert(0, value("again", [], TensorProto.BOOL))
        graph.node.append(make_node("Loop", ["", "yes"], ["turns"], body=inner))
        graph.node.append(make_node("ReduceSum", ["turns"], ["secret"], keepdims=0))
    elif place == "function":
        model.functions.append(helper.make_function("local", "Read", [], ["secret"], [constant], model.opset_import))
        graph.node.append(make_node("Read", [], ["secret"], domain="local"))
    graph.node.append(make_node("Mul", [graph.output[-1].name, "secret"], ["mixed"]))
    graph.output[-1].name = "mixed"
    return model


def save(model, path):
    path.write_bytes(model.SerializeToString())
    return path


def load(data):
    return onnx.load_model_from_string(data)
