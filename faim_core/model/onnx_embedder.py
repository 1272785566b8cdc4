"""Running a model's compiled graph on the CPU, without torch."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import onnxruntime

from faim_core.errors import FaimError
from faim_core.features import SPACES, Features
from faim_core.model.architecture import DIMENSIONS
from faim_core.model.file import ModelFile
from faim_core.model.sessions import cause_of, start_session
from faim_core.parallel import CORES

AT_A_TIME = 8  # crops; more are no faster, and take more memory


def feeds(pixels: np.ndarray) -> Iterator[dict[str, np.ndarray]]:
    return ({"pixels": pixels[start : start + AT_A_TIME]} for start in range(0, len(pixels), AT_A_TIME))


def run(session: onnxruntime.InferenceSession, pixels: np.ndarray) -> Features:
    outputs = [session.run(None, feed) for feed in feeds(pixels)]
    columns = [np.concatenate(parts) for parts in zip(*outputs)]
    shapes = [column.shape for column in columns]
    if shapes != [(len(pixels), DIMENSIONS)] * len(SPACES) + [(len(pixels),)]:
        raise ValueError(f"its outputs have the shapes {shapes}")
    return Features(*columns)


class OnnxEmbedder:
    on_gpu = False
    batch = 32
    lanes = CORES

    def __init__(self, model: ModelFile) -> None:
        self.model = model
        self.name = f"ONNX Runtime, CPU, {model.compiled}"
        try:
            self.session = start_session(model.graph(), model.stored_weights(), bool(model.architecture.blocks))
        except (OSError, MemoryError):
            raise
        except Exception as error:  # ONNX Runtime's errors have no base of their own
            raise self.failure("cannot be loaded", error) from error

    def failure(self, what: str, error: Exception) -> FaimError:
        return FaimError(f"The compiled graph in {self.model.path} {what}: {cause_of(error)}. Use an undamaged copy.")

    def __call__(self, pixels: np.ndarray) -> Features:
        try:
            return run(self.session, pixels)
        except Exception as error:
            raise self.failure("does not work", error) from error
