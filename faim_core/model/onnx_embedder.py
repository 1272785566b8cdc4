"""Running a model's compiled graph on the CPU, without torch."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import onnxruntime

from faim_core.errors import FaimError
from faim_core.features import Features
from faim_core.model.file import ModelFile
from faim_core.parallel import CORES

AT_A_TIME = 8  # crops; more are no faster, and take more memory


def start_session(graph: bytes, weights: dict[str, np.ndarray]) -> onnxruntime.InferenceSession:
    """Each call runs on its caller's thread. Cores that take a batch each never wait for one another."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    options.add_session_config_entry("session.x64quantprecision", "1")  # or 8-bit weights overflow without VNNI
    arrays = [array.reshape(-1).view(np.uint8) for array in weights.values()]
    options.add_external_initializers_from_files_in_memory(list(weights), arrays, list(map(len, arrays)))
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"], enable_fallback=False)


def feeds(pixels: np.ndarray) -> Iterator[dict[str, np.ndarray]]:
    return ({"pixels": pixels[start : start + AT_A_TIME]} for start in range(0, len(pixels), AT_A_TIME))


def run(session: onnxruntime.InferenceSession, pixels: np.ndarray) -> Features:
    return Features(*map(np.concatenate, zip(*(session.run(None, feed) for feed in feeds(pixels)))))


class OnnxEmbedder:
    on_gpu, batch, lanes = False, 32, CORES

    def __init__(self, model: ModelFile) -> None:
        self.name = f"ONNX Runtime, CPU, {model.compiled}"
        try:
            self.session = start_session(model.graph(), model.weights())
        except Exception as error:  # ONNX Runtime's errors have no base of their own
            raise FaimError(f"The compiled graph in {model.path} cannot be loaded. Use an undamaged copy.") from error

    def __call__(self, pixels: np.ndarray) -> Features:
        return run(self.session, pixels)
