"""A whole run: render the stock, train on scenes that are composed as it goes, and write the detector."""

from __future__ import annotations

import logging
import time
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import default_rng
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from faim_core.errors import FaimError
from faim_core.files import check_new, replacing
from faim_core.model.torch_embedder import best_device
from trainer.detection.exporting import export_int8
from trainer.detection.learner import DetectorLearner
from trainer.detection.losses import Targets, make_targets
from trainer.detection.recipe import Recipe
from trainer.synthetic.scenes import compose
from trainer.synthetic.stock import Stock, render_stock

CHECKPOINT_SECONDS = 60
log = logging.getLogger(__name__)


@dataclass
class Scenes(Dataset):
    """The seed and a scene's number fix that scene, so a resumed run sees what an unbroken one would."""

    stock: Stock
    recipe: Recipe

    def __getitem__(self, number: int) -> tuple[np.ndarray, Targets]:
        scene = compose(default_rng([self.recipe.seed, number]), self.stock, (self.recipe.side, self.recipe.side))
        return scene.pixels, make_targets(scene)


def learn(learner: DetectorLearner, scenes: Scenes, checkpoint: Path, workers: int) -> None:
    recipe = learner.recipe
    numbers = range(learner.steps * recipe.batch, recipe.steps * recipe.batch)
    on_gpu = learner.device.type == "cuda"
    losses: list[Tensor] = []
    saved_at = learner.seconds
    started = time.monotonic() - learner.seconds
    for pixels, targets in DataLoader(scenes, recipe.batch, sampler=numbers, num_workers=workers, pin_memory=on_gpu):
        if learner.progress >= 1:
            break
        losses.append(learner.step(pixels, targets))
        learner.seconds = time.monotonic() - started
        if learner.seconds - saved_at >= CHECKPOINT_SECONDS or learner.progress >= 1:
            loss = torch.stack(losses).mean().item()
            if not np.isfinite(loss):
                raise FaimError(f"The loss diverged by step {learner.steps}. Lower learning_rate, and start again.")
            learner.save(checkpoint)
            log.info("%3.0f%%, step %d, loss %.3f", 100 * min(learner.progress, 1), learner.steps, loss)
            losses.clear()
            saved_at = learner.seconds


def train_detector(recipe: Recipe, out: Path, jobs: int) -> int:
    """Return the steps that were taken in all. `jobs` processes render, and compose the scenes for a GPU."""
    check_new(out)
    cv2.setNumThreads(1)
    learner = DetectorLearner(recipe, best_device())
    checkpoint = out.with_name(f"{out.name}.checkpoint")
    if checkpoint.exists():
        learner.resume(checkpoint)
        log.info("Resuming after step %d.", learner.steps)
    scenes = Scenes(render_stock(recipe.seed, recipe.people, recipe.props, recipe.backdrops, jobs), recipe)
    on_gpu = learner.device.type == "cuda"
    torch.backends.cudnn.benchmark = on_gpu
    torch.set_flush_denormal(True)  # the backbone has dead channels, whose tiny numbers are slow on a CPU
    try:
        learn(learner, scenes, checkpoint, workers=jobs - 1 if on_gpu else 0)
    finally:
        torch.set_flush_denormal(False)
    calibration = np.stack([scenes[number][0] for number in range(recipe.calibration_scenes)])
    graph = export_int8(learner.network, calibration)
    with replacing(out) as file:
        file.write(graph.SerializeToString())
    return learner.steps
