"""Running a network over crops, on a GPU when there is one."""

from __future__ import annotations

import numpy as np
import torch

from faim_core.features import Features
from faim_core.model.file import ModelFile
from faim_core.model.network import Network


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16 on a GPU that has it. It has float32's range, so nothing overflows."""
    able = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.autocast(device.type, torch.bfloat16, enabled=able)


class Embedder:
    def __init__(self, model: ModelFile) -> None:
        self.device = best_device()
        self.network = Network.load(model).to(self.device, memory_format=torch.channels_last).eval()  # type: ignore[call-overload]
        self.batch = 256 if self.device.type == "cuda" else 16

    @torch.inference_mode()
    def __call__(self, pixels: np.ndarray) -> Features:
        """Describe one or more crops, stacked after `Architecture.resize`."""
        parts = []
        for batch in torch.from_numpy(pixels).split(self.batch):
            with mixed_precision(self.device):
                *features, clarity = self.network.describe(batch.to(self.device))
            parts.append(Features(*(x.cpu().numpy() for x in (*features, self.network.reliability(clarity)))))
        return Features.concatenate(parts)
