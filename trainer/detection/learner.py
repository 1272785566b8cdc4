"""One optimisation step of the detector, and the state from which a stopped run goes on."""

from __future__ import annotations

import pickle
from pathlib import Path

import msgspec
import torch
from torch import Tensor

from faim_core.errors import FaimError
from faim_core.files import replacing
from faim_core.model.torch_embedder import mixed_precision
from trainer.detection.losses import Targets, detection_loss
from trainer.detection.network import DetectorNetwork
from trainer.detection.recipe import Recipe
from trainer.learner import rate_share
from trainer.settings import weights_source

WEIGHT_DECAY = 0.02
LARGEST_GRADIENT = 5.0


class DetectorLearner:
    def __init__(self, recipe: Recipe, device: torch.device) -> None:
        self.recipe = recipe
        self.device = device
        self.steps = 0
        self.seconds = 0.0
        torch.manual_seed(recipe.seed)
        self.network = DetectorNetwork(weights_source(recipe.backbone_weights))
        self.network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.network.freeze(recipe.freeze_depthwise)
        pretrained = set(self.network.stages.parameters())
        self.trained = [parameter for parameter in self.network.parameters() if parameter.requires_grad]
        groups = [
            {"params": [each for each in self.trained if each in pretrained], "share": recipe.backbone_rate},
            {"params": [each for each in self.trained if each not in pretrained], "share": 1.0},
        ]
        self.optimiser = torch.optim.AdamW(groups, weight_decay=WEIGHT_DECAY, fused=True)

    @property
    def progress(self) -> float:
        """The share of the run that is done, by its steps or by its time, whichever is further."""
        by_time = self.seconds / (60 * self.recipe.minutes) if self.recipe.minutes else 0
        return max(self.steps / self.recipe.steps, by_time)

    def step(self, pixels: Tensor, targets: Targets) -> Tensor:
        rate = self.recipe.learning_rate * rate_share("cosine", self.progress)
        for group in self.optimiser.param_groups:
            group["lr"] = rate * group["share"]
        with mixed_precision(self.device):
            cells = self.network(pixels.to(self.device, non_blocking=True))
        loss = detection_loss(cells, Targets(*(part.to(self.device, non_blocking=True) for part in targets)))
        self.optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.trained, LARGEST_GRADIENT)
        self.optimiser.step()
        self.steps += 1
        return loss.detach()

    def save(self, path: Path) -> None:
        state = {
            "recipe": msgspec.structs.asdict(self.recipe),
            "steps": self.steps,
            "seconds": self.seconds,
            "network": self.network.state_dict(),
            "optimiser": self.optimiser.state_dict(),
        }
        with replacing(path) as file:
            torch.save(state, file)

    def resume(self, path: Path) -> None:
        """Only a run of the same recipe resumes."""
        try:
            state = torch.load(path, self.device, weights_only=True)
        except (pickle.UnpicklingError, RuntimeError, EOFError) as error:
            raise FaimError(f"{path} is damaged. Delete it to start again.") from error
        if not isinstance(state, dict) or state.get("recipe") != msgspec.structs.asdict(self.recipe):
            raise FaimError(f"{path} is from a run with other settings. Delete it, or choose another --out.")
        self.network.load_state_dict(state["network"])
        self.optimiser.load_state_dict(state["optimiser"])
        self.steps = state["steps"]
        self.seconds = state["seconds"]
