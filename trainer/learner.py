"""One optimisation step: augment, describe, compare, update."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from faim_core.model.embedder import mixed_precision
from faim_core.model.network import Network
from trainer.augment import augment
from trainer.losses import Objective
from trainer.settings import Settings, weights_source
from trainer.teacher import Teacher

WARM_UP = 0.04


def rate_share(schedule: str, progress: float) -> float:
    """The share of the full learning rate when that share of the run is done."""
    if schedule == "steps":
        return 0.1 ** int(3 * progress)
    return min(0.02 + progress / WARM_UP, 1) * (1 + math.cos(math.pi * progress)) / 2


class Learner:
    def __init__(self, network: Network, objective: Objective, settings: Settings, device: torch.device) -> None:
        self.settings, self.device = settings, device
        weights = weights_source(settings.teacher_weights)
        self.teacher = Teacher(network, weights, device) if settings.distillation else None
        self.network = network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
        self.objective = objective.to(device)
        rest = set(network.parameters())
        groups = []
        for share, modules in (
            (
                1.0,
                [
                    network.to_original,
                    network.to_identity,
                    network.to_clothes,
                    network.reliability_head,
                    objective,
                    self.teacher,
                ],
            ),
            (settings.identity_rate, [network.identity_branch, network.close_up]),
        ):
            parameters = [parameter for module in modules if module for parameter in module.parameters()]
            groups.append({"params": parameters, "share": share})
            rest -= set(parameters)
        groups.append({"params": [p for p in network.parameters() if p in rest], "share": settings.backbone_rate})
        kind = torch.optim.AdamW if settings.optimiser == "adamw" else torch.optim.Adam
        self.optimiser = kind(groups, weight_decay=settings.weight_decay, fused=True)
        self.augment: Callable[..., Any] = augment
        self.describe: Callable[..., Any] = network.analyse
        self.compare: Callable[..., Any] = objective
        if device.type == "cuda":
            torch.backends.cudnn.benchmark = True
            torch.set_float32_matmul_precision("high")
            if settings.compile:
                self.augment = torch.compile(augment, dynamic=False)
                self.describe = torch.compile(network.analyse, mode="reduce-overhead", dynamic=False)
                self.compare = torch.compile(objective, dynamic=False)

    def step(self, pixels: Tensor, person: Tensor, outfit: Tensor, progress: float) -> dict[str, Tensor]:
        settings = self.settings
        for group in self.optimiser.param_groups:
            group["lr"] = settings.learning_rate * group["share"] * rate_share(settings.schedule, progress)
        self.optimiser.zero_grad()
        crops = self.augment(pixels, settings.warp, settings.recolour, settings.erasing)
        with mixed_precision(self.device):
            outputs, maps = self.describe(crops)
        losses = self.compare(outputs, person, outfit)
        if self.teacher:
            losses["distillation"] = settings.distillation * self.teacher(crops, maps)
        torch.stack(list(losses.values())).sum().backward()
        self.optimiser.step()
        return {name: loss.detach() for name, loss in losses.items()}
