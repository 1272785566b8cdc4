"""What each cell should say, and how far the network is from that."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from faim_core.model.detector import STRIDE
from trainer.synthetic.scenes import Scene

CORE_SHARE = (0.25, 0.15)  # the radii of a person's core, as shares of their box
SMALLEST_CORE = (5.0, 7.0)  # in pixels. It always holds a cell's centre
RIM = 2.2  # the squared distance, in those radii, up to which cells learn the box but not the score
BOX_WEIGHT = 2.0


class Targets(NamedTuple):
    """A row for each cell."""

    box: Tensor  # the nearest person's, as the network gives it
    found: Tensor  # whether the cell is in the core of a person who can be seen
    score_weight: Tensor
    box_weight: Tensor


def make_targets(scene: Scene) -> Targets:
    height, width = scene.pixels.shape[:2]
    y, x = (np.mgrid[: height // STRIDE, : width // STRIDE].reshape(2, -1) + 0.5) * STRIDE
    far_away = [[-1e4, -1e4, -9e3, -9e3]]  # the nearest person in an empty scene
    boxes = np.concatenate([scene.boxes, far_away])
    clear = np.append(scene.clear, False)
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    sizes = boxes[:, 2:] - boxes[:, :2]
    radii = np.maximum(sizes * CORE_SHARE, SMALLEST_CORE)
    distances = ((x[:, None] - centres[:, 0]) / radii[:, 0]) ** 2 + ((y[:, None] - centres[:, 1]) / radii[:, 1]) ** 2
    nearest = (distances + ~clear).argmin(1)
    distance = distances[np.arange(len(x)), nearest]
    found = (distance <= 1) & clear[nearest]
    near = distance <= RIM
    # A large person has more cells, which would otherwise drown the small ones.
    share = 2 / np.sqrt(np.bincount(nearest[found], minlength=len(boxes)).clip(1))[nearest]
    box = np.c_[centres[nearest] - np.c_[x, y], sizes[nearest]]
    score_weight = np.where(found, share, ~near)
    box_weight = share * near * clear[nearest] * np.exp(-distance / 2)
    return Targets(
        box=torch.tensor(box, dtype=torch.float32),
        found=torch.tensor(found),
        score_weight=torch.tensor(score_weight, dtype=torch.float32),
        box_weight=torch.tensor(box_weight, dtype=torch.float32),
    )


def overlaps(first: Tensor, second: Tensor) -> tuple[Tensor, Tensor]:
    """IoU and generalised IoU (Rezatofighi et al., CVPR 2019) of boxes given as centre and size."""
    boxes = torch.stack([first, second])
    starts = boxes[..., :2] - boxes[..., 2:] / 2
    ends = boxes[..., :2] + boxes[..., 2:] / 2
    common = (ends.amin(0) - starts.amax(0)).clamp(min=0)
    hull = ends.amax(0) - starts.amin(0)
    intersection = common[..., 0] * common[..., 1]
    union = (boxes[..., 2] * boxes[..., 3]).sum(0) - intersection
    iou = intersection / union
    return iou, iou - 1 + union / (hull[..., 0] * hull[..., 1])


def detection_loss(cells: Tensor, targets: Targets) -> Tensor:
    """Quality focal loss (Li et al., NeurIPS 2020), by which a score predicts its box's IoU, plus the boxes' loss."""
    cells = cells.flatten(1, 2)
    logits = cells[..., 0]
    iou, generalised = overlaps(cells[..., 1:], targets.box)
    quality = iou.detach() * targets.found
    entropy = functional.binary_cross_entropy_with_logits(logits, quality, reduction="none")
    focal = entropy * (logits.sigmoid() - quality).square() * targets.score_weight
    score_loss = focal.sum() / (targets.score_weight * targets.found).sum().clamp(min=1)
    box_loss = ((1 - generalised) * targets.box_weight).sum() / targets.box_weight.sum().clamp(min=1)
    return 2 * score_loss + BOX_WEIGHT * box_loss
