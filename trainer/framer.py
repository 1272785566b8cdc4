"""Training the framer of `faim_core.model.framing`, on tidy crops that are cut short or set among background."""

from __future__ import annotations

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import nn

from faim_core.model.architecture import stretch
from faim_core.model.framing import HIDDEN, INPUTS, Placement, aspect, gradient_histograms
from trainer.synthetic.scenery import make_ground, make_wall, untidy

HEIGHT = 96  # pixels of a whole person in an example
MOST_EXAMPLES = 60_000
EXAMPLES_PER_CROP = 4
EPOCHS = 12
BATCH = 256


def beside(rng: Generator, crop: np.ndarray, width: int, scenery: list[np.ndarray]) -> np.ndarray:
    """Background to go on the crop's left: its own margin, stretched or repeated, or a piece of scenery."""
    margin = crop[:, : max(round(crop.shape[1] * rng.uniform(0.03, 0.15)), 1)]
    kind = rng.random()
    if kind < 0.25:
        return stretch(margin, len(crop), width)
    if kind < 0.35:
        return np.pad(margin, [(0, 0), (width, 0), (0, 0)], "symmetric")[:, :width]
    tile = scenery[rng.integers(len(scenery))]
    side = int(rng.integers(40, 300))
    top, left = rng.integers(0, len(tile) - side, 2)
    piece = stretch(tile[top : top + side, left : left + side // 2], len(crop), width).astype(np.float32)
    seam = cv2.blur(margin.mean(1, keepdims=True), (1, 15))  # the colours that it must go on from
    return np.clip(seam + (piece - piece.mean((0, 1))) * rng.uniform(0.1, 1), 0, 255).astype(np.uint8)


def make_example(rng: Generator, tidy: np.ndarray, scenery: list[np.ndarray]) -> tuple[np.ndarray, Placement]:
    crop = stretch(tidy, HEIGHT, round(HEIGHT * rng.uniform(0.33, 0.52)))
    shown = 1.0 if rng.random() < 0.5 else rng.uniform(0.33, 0.78)
    if shown == 1 and rng.random() < 0.12:  # a long stride, or a broad person
        return stretch(tidy, HEIGHT, round(HEIGHT * rng.uniform(0.5, 0.72))), Placement(1, 0.5)
    if rng.random() < 0.5:
        above, below = rng.integers(0, HEIGHT // 8, 2)
        crop = np.pad(crop, [(above // 2, below if shown == 1 else 0), (0, 0), (0, 0)], "edge")
    crop = crop[: round(shown * len(crop))]
    wanted = rng.uniform(0.45, 1.3) if rng.random() < 0.6 else 1.0
    if wanted <= aspect(crop) or (shown < 1 and rng.random() < 0.6):
        return crop, Placement(shown, 0.5)
    spare = round(wanted * len(crop)) - crop.shape[1] + 2
    left = int(np.clip(spare * rng.normal(0.5, 0.13), 1, spare - 1))
    right = beside(rng, crop[:, ::-1], spare - left, scenery)[:, ::-1]
    picture = np.hstack([beside(rng, crop, left, scenery), crop, right])
    return picture, Placement(shown, (left + crop.shape[1] / 2) / picture.shape[1])


def train_framer(pixels: np.ndarray, seed: int) -> bytes:
    """`pixels` are well-cut crops of shape (n, height, width, 3). Returns the weights as a model file holds them."""
    rng = np.random.default_rng(seed)
    scenery = [untidy(rng, make(rng)) for make in (make_ground, make_wall) for _ in range(8)]
    inputs = torch.empty(min(EXAMPLES_PER_CROP * len(pixels), MOST_EXAMPLES), INPUTS)
    targets = torch.empty(len(inputs), 2)
    for row in range(len(inputs)):
        tidy = pixels[rng.integers(len(pixels))][:, :: rng.choice([1, -1])]
        picture, placement = make_example(rng, tidy, scenery)
        inputs[row] = torch.from_numpy(gradient_histograms(picture))
        targets[row] = torch.tensor(placement)
    torch.manual_seed(seed)
    first = nn.Linear(INPUTS, HIDDEN)
    second = nn.Linear(HIDDEN, 2)
    with torch.no_grad():  # until it learns otherwise, a crop holds a whole person in its middle
        second.weight.zero_()
        second.bias.copy_(torch.tensor(Placement(shown=1, centre=0.5)))
    network = nn.Sequential(nn.Dropout(0.15), first, nn.ReLU(), second)
    batches = [rows for _ in range(EPOCHS) for rows in torch.randperm(len(inputs)).split(BATCH)]
    optimiser = torch.optim.AdamW(network.parameters(), 2e-3, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, len(batches))
    for rows in batches:
        optimiser.zero_grad()
        nn.functional.smooth_l1_loss(network(inputs[rows]), targets[rows], beta=0.03).backward()
        optimiser.step()
        schedule.step()
    matrices = [torch.cat([layer.weight.T, layer.bias[None]]).flatten() for layer in (first, second)]
    return torch.cat(matrices).detach().numpy().astype("<f2").tobytes()
