"""Running a network with torch: in half precision on a GPU, and in float32 on a CPU."""

from __future__ import annotations

import numpy as np
import torch

from faim_core.errors import FaimError, InputError
from faim_core.features import Features
from faim_core.model.building import load_network
from faim_core.model.file import ModelFile
from faim_core.model.network import InferenceModule

CPU = torch.device("cpu")
GPU_PIXELS = 10_000_000  # in a first batch: 542 of the starter's crops


def best_device() -> torch.device:
    return torch.device("cuda") if torch.cuda.is_available() else CPU


def has_bfloat16(device: torch.device) -> bool:
    """It has float32's range, so nothing overflows."""
    return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)


def mixed_precision(device: torch.device, wanted: bool = True) -> torch.autocast:
    """For training, where float16's gradients would need scaling. A CPU that lacks bfloat16 is slow to mimic it."""
    native_on_cpu = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=wanted and (has_bfloat16(device) or native_on_cpu))


class TorchEmbedder:
    lanes = 1

    def __init__(self, model: ModelFile, device: torch.device = CPU, precision: torch.dtype | None = None) -> None:
        self.model = model
        self.device = device
        self.on_gpu = device.type == "cuda"
        half = torch.bfloat16 if has_bfloat16(device) else torch.float16
        self.precision = precision or (half if self.on_gpu else torch.float32)
        self.name = f"torch, {'GPU' if self.on_gpu else 'CPU'}, {str(self.precision).removeprefix('torch.')}"
        self.module = InferenceModule(load_network(model)).to(device, memory_format=torch.channels_last).eval()  # type: ignore[call-overload]
        self.size = (model.architecture.height, model.architecture.width)
        self.batch = max(GPU_PIXELS // (self.size[0] * self.size[1]), 1) if self.on_gpu else 32
        self.fitting = self.batch  # the most crops that have not run out of memory

    def tried(self) -> TorchEmbedder:
        self(np.zeros((1, *self.size, 3), np.uint8))
        return self

    @torch.inference_mode()
    def embed(self, pixels: np.ndarray) -> Features:
        half = self.precision != torch.float32
        with torch.autocast(self.device.type, self.precision if half else None, enabled=half):
            return Features(*(x.cpu().numpy() for x in self.module(torch.from_numpy(pixels).to(self.device))))

    def __call__(self, pixels: np.ndarray) -> Features:
        parts = []
        while len(pixels):
            batch = pixels[: self.fitting]
            try:
                parts.append(self.embed(batch))
                pixels = pixels[len(batch) :]
            except torch.OutOfMemoryError as error:
                if len(batch) == 1:
                    raise FaimError("The GPU has no memory left. Close what uses it, or use --runtime onnx.") from error
                self.fitting = len(batch) // 2
            except (RuntimeError, AssertionError, InputError) as error:
                cause = str(error).partition("\n")[0].partition(". ")[0]
                raise FaimError(f"The network in {self.model.path} does not work: {cause}. Use another.") from error
        return Features.concatenate(parts)
