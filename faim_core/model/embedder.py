"""Choosing what runs a model: ONNX Runtime on a CPU, or torch on a GPU."""

from __future__ import annotations

import ctypes
import logging
import sys
from typing import TYPE_CHECKING, Protocol

from faim_core.errors import FaimError

if TYPE_CHECKING:
    import numpy as np

    from faim_core.features import Features
    from faim_core.model.file import ModelFile

RUNTIMES = ("auto", "onnx", "torch")
WORTH_A_GPU = 2000  # crops; a CPU is done with fewer before torch and CUDA have started
log = logging.getLogger(__name__)


class Embedder(Protocol):
    name: str  # the runtime, device and precision, for the log
    on_gpu: bool
    batch: int  # crops to give in one call
    lanes: int  # calls to make at a time

    def __call__(self, pixels: np.ndarray) -> Features:
        """Embed one or more crops, stacked after `Architecture.resize`."""


def has_nvidia_driver() -> bool:
    """Asking torch would take seconds."""
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True


def gpu_embedder(model: ModelFile) -> Embedder | None:
    """None unless there is a GPU that works. One that is too old for torch, or full, shows only when it is tried."""
    from faim_core.model import torch_embedder

    device = torch_embedder.best_device()
    if device.type == "cpu":
        return None
    try:
        return torch_embedder.TorchEmbedder(model, device).tried()
    except (RuntimeError, FaimError) as error:
        log.warning("Using the CPU, since the GPU failed: %s", str(error).partition("\n")[0])
        return None


def make_embedder(model: ModelFile, crops: int, runtime: str = "auto") -> Embedder:
    """For a job of so many crops. A model that has not been compiled runs on torch."""
    if not model.architecture.imported:
        return own_embedder(model, crops, runtime)
    from faim_core.model.imported_embedder import ImportedEmbedder

    # The imported network runs on the CPU, so a GPU is never worth its start.
    return ImportedEmbedder(model, model.architecture.imported, own_embedder(model, 0, runtime))


def own_embedder(model: ModelFile, crops: int, runtime: str) -> Embedder:
    if runtime == "onnx" and not model.compiled:
        raise FaimError(f"{model.path} has not been compiled for ONNX Runtime. Run `faim compile`, or use torch.")
    needs_torch = runtime == "torch" or not model.compiled
    tries_gpu = needs_torch or (runtime == "auto" and crops >= WORTH_A_GPU and has_nvidia_driver())
    embedder = gpu_embedder(model) if tries_gpu else None
    if embedder:
        return embedder
    if needs_torch:
        from faim_core.model.torch_embedder import TorchEmbedder

        return TorchEmbedder(model)
    from faim_core.model.onnx_embedder import OnnxEmbedder

    return OnnxEmbedder(model)
