"""Starting ONNX Runtime on a graph that nobody has vouched for."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import Any

import numpy as np
import onnxruntime


def load_schema() -> Any:
    """ONNX's protobuf classes by themselves. Importing the whole package would double the time of `faim search`."""
    package = find_spec("onnx")
    assert package
    spec = PathFinder.find_spec("onnx_ml_pb2", package.submodule_search_locations)
    assert spec and spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


SCHEMA = load_schema()


def tensors_in(message: Any) -> Iterator[Any]:
    """Every tensor at any depth: in subgraphs, functions, attributes and sparse tensors too."""
    if message.DESCRIPTOR.name == "TensorProto":
        yield message
        return
    for field, value in message.ListFields():
        if field.message_type:
            for child in [value] if hasattr(value, "ListFields") else value:
                yield from tensors_in(child)


def check_self_contained(graph: bytes, supplied: Collection[str]) -> None:
    """Only the main graph's initializers may be external, and only if their data is supplied from memory."""

    def is_supplied(tensor: Any) -> bool:
        places = [entry.value for entry in tensor.external_data if entry.key == "location"]
        return len(places) == 1 and places[0] in supplied

    model = SCHEMA.ModelProto.FromString(graph)
    for tensor in model.graph.initializer:
        if is_supplied(tensor):
            tensor.Clear()
    if any(tensor.external_data or tensor.data_location == tensor.EXTERNAL for tensor in tensors_in(model)):
        raise ValueError("it keeps data in other files, which FAIM never reads")


def start_session(
    graph: bytes, weights: dict[str, np.ndarray], seven_bits: bool = False
) -> onnxruntime.InferenceSession:
    """Each call runs on its caller's thread. Cores that take a batch each never wait for one another.

    Weights of 8 bits overflow on processors without VNNI. `seven_bits` says that there are none, and skips the remedy,
    which halves the speed of a transformer even with VNNI.
    """
    check_self_contained(graph, weights)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    options.add_session_config_entry("session.load_model_format", "ONNX")  # the format that was checked
    options.add_session_config_entry("session.x64quantprecision", "0" if seven_bits else "1")
    if weights:
        arrays = [array.reshape(-1).view(np.uint8) for array in weights.values()]
        options.add_external_initializers_from_files_in_memory(list(weights), arrays, list(map(len, arrays)))
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"], enable_fallback=False)


def cause_of(error: Exception) -> str:
    """The start of an error's text, on one line."""
    text = " ".join(str(error).split()).rpartition(" : ")[2]
    return text[:200].rstrip(". ") or type(error).__name__
