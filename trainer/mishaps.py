"""Crops as people cut them and odd cameras see them, made from tidy ones for training."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional

from trainer.augment import GREY, coordinates, uniform

# How often each mishap happens, among the crops that have one.
SHARES = {
    "padded upper body": 0.22,
    "stretched upper body": 0.08,
    "hidden legs": 0.08,
    "loose box": 0.12,
    "tilt": 0.10,
    "overhead view": 0.08,
    "infrared": 0.32,
}
STEEPEST_TILT = 0.55  # radians


def choose_mishaps(crops: Tensor, chance: float) -> dict[str, Tensor]:
    """For each mishap, a mask of the crops that have it. No crop has two."""
    draw = uniform(crops, 0, 1) / chance
    masks = {}
    start = 0.0
    for name, share in SHARES.items():
        masks[name] = (draw >= start) & (draw < start + share)
        start += share
    return masks


def distort(crops: Tensor, has: dict[str, Tensor]) -> Tensor:
    x, y = coordinates(crops)
    shown = 1 - has["stretched upper body"] * uniform(crops, 0.25, 0.55)
    y = (y + 1) * shown - 1

    margin = has["loose box"] * uniform(crops, 0.15, 0.55)
    x = x * (1 + margin * uniform(crops, 0.7, 1.5)) + margin * uniform(crops, -0.5, 0.5)
    y = y * (1 + margin) + margin * uniform(crops, -0.5, 0.5)

    slenderness = 2.6  # a person's box is so many times as tall as it is wide
    angle = has["tilt"] * uniform(crops, -STEEPEST_TILT, STEEPEST_TILT)
    across = x * angle.cos() + slenderness * y * angle.sin()
    y = y * angle.cos() - x * angle.sin() / slenderness

    # From above, the head and shoulders are large and the legs are short and narrow.
    steepness = has["overhead view"] * uniform(crops, 0.15, 0.4)
    x = across * (1 + steepness * (y + 0.4))
    y = y + steepness * (y.square() - 1) / 1.5
    grid = torch.stack(torch.broadcast_tensors(x[:, 0], y[:, 0]), -1)
    return functional.grid_sample(crops, grid, padding_mode="border", align_corners=False)


def infrared(crops: Tensor) -> Tensor:
    """Grey, from a random mix of the colours that leans to red, and often with dark cloth turned light."""
    mix = uniform(crops, 0.1, 1, 3)
    mix[:, 0] *= 1.5
    grey = (crops * mix).sum(1, keepdim=True) / mix.sum(1, keepdim=True)
    grey = grey.clamp(1e-4, 1) ** uniform(crops, -0.6, 0.2).exp()
    return (grey + uniform(crops, 0, 0.025) * torch.randn_like(grey)).clamp(0, 1)


def add_mishaps(crops: Tensor, chance: float) -> Tensor:
    """Takes and gives crops of shape (n, 3, height, width), with values from 0 to 1."""
    has = choose_mishaps(crops, chance)
    crops = distort(crops, has)
    crops = torch.where(has["infrared"], infrared(crops), crops)
    below = coordinates(crops)[1] > uniform(crops, -0.25, 0.45)
    crops = torch.where(has["padded upper body"] & below, GREY, crops)
    barrier = (uniform(crops, 0.1, 0.8) + uniform(crops, -0.15, 0.15, 3)).clamp(0, 1)
    return torch.where(has["hidden legs"] & below, barrier, crops)
