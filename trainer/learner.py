"""One optimisation step: augment, describe, compare, update."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from faim_core.model.network import Network, Outputs
from faim_core.model.torch_embedder import mixed_precision
from trainer.augment import augment
from trainer.losses import Objective
from trainer.settings import Settings, weights_source
from trainer.teacher import Teacher
from trainer.team import Team

WARM_UP = 0.04


def rate_share(schedule: str, progress: float) -> float:
    """The share of the full learning rate when that share of the run is done."""
    if schedule == "steps":
        return 0.1 ** int(3 * progress)
    return min(0.02 + progress / WARM_UP, 1) * (1 + math.cos(math.pi * progress)) / 2


class Lesson(nn.Module):
    """All that is trained, from this process's share of a batch to the losses."""

    def __init__(self, network: Network, objective: Objective, settings: Settings, team: Team) -> None:
        super().__init__()
        self.team, self.distillation = team, settings.distillation
        weights = weights_source(settings.teacher_weights)
        self.teacher = Teacher(network, weights, team.device) if settings.distillation else None
        self.network, self.objective = network, objective
        self.describe: Callable[..., Any] = network.analyse
        self.compare: Callable[..., Any] = objective.forward

    def forward(self, crops: Tensor, person: Tensor, outfit: Tensor) -> dict[str, Tensor]:
        with mixed_precision(self.team.device):
            outputs, maps = self.describe(crops)
        losses: dict[str, Tensor] = self.compare(Outputs(*map(self.team.gather, outputs)), person, outfit)
        if self.teacher:
            losses["distillation"] = self.distillation * self.teacher(crops, maps)
        return losses

    def parameter_groups(self, settings: Settings) -> list[dict[str, Any]]:
        network = self.network
        heads = [network.to_original, network.to_identity, network.to_clothes, network.reliability_head]
        shares = {
            parameter: share
            for share, modules in (
                (settings.backbone_rate, [network]),
                (settings.identity_rate, [network.identity_branch, network.close_up]),
                (1.0, [*heads, self.objective, self.teacher]),
            )
            for module in modules
            if module
            for parameter in module.parameters()
        }
        return [
            {"params": [p for p in shares if shares[p] == share], "share": share}
            for share in sorted({*shares.values()})
        ]


class Learner:
    def __init__(self, network: Network, objective: Objective, settings: Settings, team: Team) -> None:
        self.settings, self.team, on_gpu = settings, team, team.device.type == "cuda"
        self.lesson = lesson = Lesson(network, objective, settings, team)
        if on_gpu and team.size > 1:
            nn.SyncBatchNorm.convert_sync_batchnorm(network)
        lesson.to(team.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        kind = torch.optim.AdamW if settings.optimiser == "adamw" else torch.optim.Adam
        self.optimiser = kind(lesson.parameter_groups(settings), weight_decay=settings.weight_decay, fused=True)
        self.augment: Callable[..., Any] = augment
        if on_gpu:
            torch.backends.cudnn.benchmark = True
            torch.set_float32_matmul_precision("high")
        if on_gpu and settings.compile:
            self.augment = torch.compile(augment, dynamic=False)
            mode = "reduce-overhead" if team.size == 1 else None  # CUDA graphs cannot hold SyncBatchNorm's messages
            lesson.describe = torch.compile(network.analyse, mode=mode, dynamic=False)
            lesson.compare = torch.compile(objective.forward, dynamic=False)
        self.shared = DistributedDataParallel(lesson) if team.size > 1 else lesson

    def step(self, pixels: Tensor, person: Tensor, outfit: Tensor, progress: float) -> dict[str, Tensor]:
        """Takes the whole batch. Each process augments all of it alike, so the team's size changes no result."""
        settings = self.settings
        if self.lesson.network.training == settings.freeze_norm:
            self.lesson.network.train(not settings.freeze_norm)
        for group in self.optimiser.param_groups:
            group["lr"] = settings.learning_rate * group["share"] * rate_share(settings.schedule, progress)
        self.optimiser.zero_grad()
        crops = self.augment(pixels, settings.warp, settings.recolour, settings.erasing)
        losses = self.shared(self.team.share(crops), person, outfit)
        torch.stack(list(losses.values())).sum().backward()
        self.optimiser.step()
        return {name: loss.detach() for name, loss in losses.items()}
