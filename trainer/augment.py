"""Random changes to a whole batch at once, on the device that trains."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional

GREY = 0.45  # what stands for a part that cannot be seen


def uniform(crops: Tensor, low: float, high: float, channels: int = 1) -> Tensor:
    return low + (high - low) * torch.rand(len(crops), channels, 1, 1, device=crops.device)


def sometimes(crops: Tensor, chance: float) -> Tensor:
    return uniform(crops, 0, 1) < chance


def coordinates(crops: Tensor) -> tuple[Tensor, Tensor]:
    """Pixel centres from -1 to 1, across and down."""
    height, width = crops.shape[2:]
    across, down = ((2 * torch.arange(n, device=crops.device) + 1) / n - 1 for n in (width, height))
    return across[None, None, None, :], down[None, None, :, None]


def reframe(crops: Tensor, warp: float) -> Tensor:
    """Mirror half the crops, and cut half as the paper does or, with `warp`, as careless detectors do."""
    x, y = coordinates(crops)
    x = torch.where(sometimes(crops, 0.5), -x, x)
    if warp:
        amount = warp * sometimes(crops, 0.6)
        tilt = amount * uniform(crops, -0.04, 0.04)
        across = x * (1 + amount * uniform(crops, -0.22, 0.22)) + amount * uniform(crops, -0.14, 0.14) + 2.5 * tilt * y
        down = y * (1 + amount * uniform(crops, -0.07, 0.09)) + amount * uniform(crops, -0.04, 0.04) - 0.4 * tilt * x
    else:
        cut = sometimes(crops, 0.5) / 9  # what enlarging 1.125 times pushes out of the frame
        across, down = (axis * (1 - cut) + cut * uniform(crops, -1, 1) for axis in (x, y))
    grid = torch.stack(torch.broadcast_tensors(across[:, 0], down[:, 0]), -1)
    return functional.grid_sample(crops, grid, padding_mode="border", align_corners=False)


def recolour(crops: Tensor, strength: float) -> Tensor:
    """Another camera's exposure, white balance, contrast, saturation and focus, for half the crops."""
    amount = strength * sometimes(crops, 0.5)
    soft = functional.avg_pool2d(crops, 5, 1, 2, count_include_pad=False)
    crops = crops + (soft - crops) * (amount * uniform(crops, -0.8, 1)).clamp(-1, 1)
    grey = crops.mean(1, keepdim=True)
    crops = grey + (crops - grey) * (amount * uniform(crops, -0.3, 0.3)).exp()
    crops = crops + amount * uniform(crops, -0.25, 0.25) * (crops - grey.mean((2, 3), keepdim=True))
    crops = crops * (amount * (uniform(crops, -0.2, 0.2) + uniform(crops, -0.05, 0.05, 3))).exp()
    return crops.clamp(1e-4, 1) ** (amount * uniform(crops, -0.2, 0.2)).exp()


def erase(crops: Tensor, chance: float) -> Tensor:
    """Random erasing (Zhong et al., AAAI 2020): a flat box over 2 to 40% of the crop."""
    x, y = coordinates(crops)
    area, shape = uniform(crops, 0.02, 0.4), uniform(crops, -1.2, 1.2).exp() * crops.shape[2] / crops.shape[3]
    wide, tall = (area * shape).sqrt().clamp(max=1), (area / shape).sqrt().clamp(max=1)
    inside_x = (x - (1 - wide) * uniform(crops, -1, 1)).abs() < wide
    inside_y = (y - (1 - tall) * uniform(crops, -1, 1)).abs() < tall
    return torch.where(inside_x & inside_y & sometimes(crops, chance), GREY, crops)


def augment(pixels: Tensor, warp: float, colour: float, erasing: float) -> Tensor:
    """From uint8 (n, height, width, 3) to the network's input."""
    crops = reframe(pixels.permute(0, 3, 1, 2) / 255, warp)
    if colour:
        crops = recolour(crops, colour)
    return erase(crops, erasing)
