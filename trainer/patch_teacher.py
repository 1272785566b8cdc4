"""Distillation from DINOv2, so that what it knows of real photographs survives training on rendered people."""

from __future__ import annotations

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from faim_core.model.network import Network, create_pretrained

NAME = "vit_small_patch14_dinov2.lvd142m"
PATCH = 14
WIDTH = 384


class PatchTeacher(nn.Module):
    """Asks each cell of the clothes branch's map to predict the teacher's view of the same patch."""

    def __init__(self, student: Network, weights: bool | Path, device: torch.device) -> None:
        super().__init__()
        shape = student.architecture
        with torch.no_grad():
            channels, rows, columns = student.eval().analyse(torch.zeros(1, 3, shape.height, shape.width))[1].shape[1:]
        self.size = (PATCH * rows, PATCH * columns)
        self.kind = torch.bfloat16 if device.type == "cuda" else torch.float32
        frozen = create_pretrained(NAME, weights, img_size=self.size).to(device, self.kind).eval()
        self.look = frozen.forward_features  # not a child module, so it is neither trained nor saved
        self.mean = student.mean.to(device)
        self.std = student.std.to(device)
        self.guess = nn.Linear(channels, WIDTH).to(device)

    def forward(self, crops: Tensor, maps: Tensor) -> Tensor:
        """Every second crop is enough, and halves the cost."""
        with torch.no_grad():
            small = functional.interpolate((crops[::2] - self.mean) / self.std, self.size, mode="bilinear")
            seen = self.look(small.to(self.kind))[:, 1:].float()
        guessed = self.guess(maps[::2].float().flatten(2).transpose(1, 2))
        return 1 - functional.cosine_similarity(guessed, seen, dim=2).mean()
