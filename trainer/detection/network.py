"""The detector's network: MobileNetV4 (Qin et al., ECCV 2024), a feature pyramid, and one head at stride 8."""

from __future__ import annotations

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from faim_core.model.network import create_pretrained

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"
STAGE_WIDTHS = (64, 96, 128)  # at strides 8, 16 and 32
WIDTH = 64
MID_GREY = 128
USUAL_SIZE = (32.0, 80.0)  # of the box that an untrained head gives
PRIOR_LOGIT = -4.5


def convolution(inputs: int, outputs: int, kernel: int) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, kernel, padding=kernel // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class DetectorNetwork(nn.Module):
    """Takes 8-bit RGB frames of shape (n, height, width, 3), whose sides are multiples of 32.

    For each cell it gives a logit, then a box: its centre from the cell's centre, and its width and height, in pixels.
    """

    usual_size: Tensor

    def __init__(self, pretrained: bool | Path = False) -> None:
        super().__init__()
        backbone = create_pretrained(BACKBONE, pretrained)
        self.stem = nn.Sequential(backbone.conv_stem, backbone.bn1, backbone.blocks[0])
        self.stages = backbone.blocks[1:4]
        self.laterals = nn.ModuleList(convolution(width, WIDTH, 1) for width in STAGE_WIDTHS)
        self.mixers = nn.ModuleList(convolution(WIDTH, WIDTH, 3) for _ in STAGE_WIDTHS)
        self.head = nn.Linear(WIDTH, 5)
        self.register_buffer("usual_size", torch.tensor(USUAL_SIZE))
        with torch.no_grad():
            self.head.weight.normal_(0, 0.01)
            self.head.bias.copy_(torch.tensor([PRIOR_LOGIT, 0, 0, 0, 0]))
            # The first layer takes over ImageNet's normalisation, so that int8 can read the pixels as they are.
            mean = 255 * torch.tensor(backbone.pretrained_cfg["mean"]).view(3, 1, 1)
            deviation = 255 * torch.tensor(backbone.pretrained_cfg["std"]).view(3, 1, 1)
            backbone.conv_stem.weight /= deviation
            backbone.bn1.running_mean += (backbone.conv_stem.weight * (mean - MID_GREY)).sum((1, 2, 3))

    def forward(self, pixels: Tensor) -> Tensor:
        maps = self.stem(pixels.permute(0, 3, 1, 2).float() - MID_GREY)
        levels = []
        for stage, lateral in zip(self.stages, self.laterals):
            maps = stage(maps)
            levels.append(lateral(maps))
        maps = self.mixers[-1](levels[-1])
        for level in (1, 0):
            maps = self.mixers[level](levels[level] + functional.interpolate(maps, scale_factor=2.0))
        with torch.autocast(pixels.device.type, enabled=False):
            # As a list of cells, the head's numbers are no map, so the quantiser leaves them exact.
            cells = maps.permute(0, 2, 3, 1).flatten(1, 2).float()
            logit, offset, log_size = self.head(cells).split([1, 2, 2], -1)
            size = self.usual_size * log_size.clamp(max=4).exp()
            return torch.cat([logit, 0.25 * offset * size, size], -1).unflatten(1, maps.shape[2:])

    def freeze(self, depthwise: bool) -> None:
        """Keep what the backbone knows of real photographs: its first layers, and batch norm's statistics.

        A CPU takes longer over the gradients of the depthwise kernels than over all the rest, so they may stay too.
        """
        self.stem.requires_grad_(False).eval()
        self.stages.eval()
        for layer in self.stages.modules():
            if isinstance(layer, nn.Conv2d) and layer.groups > 1:
                layer.requires_grad_(not depthwise)
