"""One optimisation step: augment, embed, compare, update."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from faim_core.model.network import Network, Outputs
from faim_core.model.torch_embedder import mixed_precision
from trainer.augment import augment
from trainer.imitation import Imitation
from trainer.losses import Objective
from trainer.mishaps import add_mishaps
from trainer.patch_teacher import PatchTeacher
from trainer.processes import ProcessGroup
from trainer.settings import Settings, weights_source

WARM_UP = 0.04


class Batch(NamedTuple):
    pixels: Tensor
    person: Tensor
    outfit: Tensor
    rows: Tensor  # each crop's place in the training set


def rate_share(schedule: str, progress: float) -> float:
    """The share of the full learning rate when that share of the run is done."""
    if schedule == "steps":
        return 0.1 ** int(3 * progress)
    return min(0.02 + progress / WARM_UP, 1) * (1 + math.cos(math.pi * progress)) / 2


def training_crops(pixels: Tensor, settings: Settings) -> Tensor:
    crops = augment(pixels, settings.warp, settings.recolour, settings.erasing)
    if settings.mishaps:
        crops = add_mishaps(crops, settings.mishaps)
    return crops.contiguous(memory_format=torch.channels_last)


class LossModule(nn.Module):
    """All that is trained, from this process's share of a batch to the losses."""

    def __init__(
        self,
        network: Network,
        objective: Objective,
        imitations: dict[str, Imitation],
        settings: Settings,
        group: ProcessGroup,
    ) -> None:
        super().__init__()
        self.group = group
        self.settings = settings
        weights = weights_source(settings.teacher_weights)
        self.patch_teacher = PatchTeacher(network, weights, group.device) if settings.distillation else None
        self.network = network
        self.objective = objective
        self.imitations = nn.ModuleDict(imitations)
        self.analyse: Callable[..., Any] = network.analyse
        self.compare: Callable[..., Any] = objective.forward

    def forward(self, crops: Tensor, person: Tensor, outfit: Tensor, rows: Tensor) -> dict[str, Tensor]:
        settings = self.settings
        with mixed_precision(self.group.device, settings.bfloat16):
            own_outputs, maps = self.analyse(crops)
        outputs = Outputs(*map(self.group.gather, own_outputs))
        losses: dict[str, Tensor] = self.compare(outputs, person, outfit)
        weights = {"identity": settings.identity_weight, "clothes": settings.clothes_weight}
        for space, imitation in self.imitations.items():
            losses[f"{space} imitation"] = weights[space] * imitation(getattr(outputs, space), rows)
        if self.patch_teacher:
            losses["distillation"] = settings.distillation * self.patch_teacher(crops, maps)
        return losses

    def parameter_groups(self) -> list[dict[str, Any]]:
        """Each group has its share of the learning rate."""
        shares = dict.fromkeys(self.parameters(), 1.0)
        shares |= dict.fromkeys(self.network.parameters(), self.settings.backbone_rate)
        for layer in self.network.identity_layers():
            shares |= dict.fromkeys(layer.parameters(), self.settings.identity_rate)
        for head in self.network.heads():
            shares |= dict.fromkeys(head.parameters(), 1.0)
        return [
            {"params": [p for p in shares if shares[p] == share and p.requires_grad], "share": share}
            for share in sorted(set(shares.values()))
        ]


class Learner:
    def __init__(self, module: LossModule) -> None:
        self.module = module
        settings = module.settings
        group = module.group
        on_gpu = group.device.type == "cuda"
        if on_gpu and group.size > 1:
            nn.SyncBatchNorm.convert_sync_batchnorm(module.network)
        module.to(group.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        kind = torch.optim.AdamW if settings.optimiser == "adamw" else torch.optim.Adam
        self.optimiser = kind(module.parameter_groups(), weight_decay=settings.weight_decay, fused=True)
        self.augment: Callable[..., Any] = training_crops
        if on_gpu:
            torch.backends.cudnn.benchmark = True
            torch.set_float32_matmul_precision("high")
        if on_gpu and settings.compile:
            self.augment = torch.compile(training_crops, dynamic=False)
            mode = "reduce-overhead" if group.size == 1 else None  # CUDA graphs cannot hold SyncBatchNorm's messages
            module.analyse = torch.compile(module.network.analyse, mode=mode, dynamic=False)
            module.compare = torch.compile(module.objective.forward, dynamic=False)
        self.shared = DistributedDataParallel(module) if group.size > 1 else module

    def step(self, batch: Batch, progress: float) -> dict[str, Tensor]:
        """Takes the whole batch. Each process augments all of it alike, so the group's size changes no result."""
        settings = self.module.settings
        network = self.module.network
        if network.training == settings.freeze_norm:
            network.train(not settings.freeze_norm)
        for parameters in self.optimiser.param_groups:
            parameters["lr"] = settings.learning_rate * parameters["share"] * rate_share(settings.schedule, progress)
        self.optimiser.zero_grad()
        crops = self.augment(batch.pixels, settings)
        losses = self.shared(self.module.group.share(crops), batch.person, batch.outfit, batch.rows)
        torch.stack(list(losses.values())).sum().backward()
        self.optimiser.step()
        return {name: loss.detach() for name, loss in losses.items()}
