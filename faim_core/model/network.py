"""What FAIM's networks have in common: their outputs, their reliability head and their backbones."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from faim_core.errors import FaimError
from faim_core.model.architecture import DIMENSIONS, Architecture
from faim_core.model.file import ModelFile


class Outputs(NamedTuple):
    """Features that are not yet of unit length, and the reliability head's uncalibrated score."""

    original: Tensor
    identity: Tensor
    clothes: Tensor
    clarity: Tensor


def make_reliability_head() -> nn.Sequential:
    return nn.Sequential(nn.Linear(2 * DIMENSIONS + 2, 128), nn.SiLU(), nn.Linear(128, 1))


def create_pretrained(name: str, weights: bool | Path, **options: Any) -> Any:
    """A timm model with downloaded weights (True), random ones (False) or a local file's."""
    local = {"file": str(weights)} if isinstance(weights, Path) else None
    try:
        return timm.create_model(name, pretrained=bool(weights), pretrained_cfg_overlay=local, **options)
    except (OSError, RuntimeError) as error:
        cause = str(error).partition("\n")[0]
        raise FaimError(f"Cannot load the weights of {name} ({cause}). Name a local copy in the settings.") from error


def make_backbone(name: str, pretrained: bool | Path, kind: type, **options: Any) -> Any:
    remedy = "Name a ResNet, such as resnet18.tv_in1k, or set `blocks` and name a plain vision transformer."
    # A name such as "hf-hub:..." in a model file would make timm go online.
    if ":" in name or not timm.is_model(name):
        raise FaimError(f"timm has no backbone named {name}. {remedy}")
    try:
        backbone = create_pretrained(name, pretrained, **options)
    except TypeError:  # it does not take those options
        backbone = None
    if type(backbone) is not kind:
        raise FaimError(f"The backbone {name} does not fit. {remedy}")
    return backbone


class Network(nn.Module):
    """Takes RGB crops of shape (n, 3, height, width) with values from 0 to 1."""

    mean: Tensor
    std: Tensor
    calibration: Tensor
    reliability_head: nn.Module
    reliability_spread = 1.0  # deviations of the head's score, on held-out people, that move r from 0.62 to 0.82

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = architecture
        for name in ("mean", "std"):  # a whole row wide, since ONNX Runtime is slow to broadcast along three values
            row = torch.tensor(getattr(architecture, name))[:, None, None].repeat(1, 1, architecture.width)
            self.register_buffer(name, row, persistent=False)
        self.register_buffer("calibration", torch.tensor([0.0, 1.0]))  # mean and spread of the head's score

    def forward(self, crops: Tensor) -> Outputs:
        return self.analyse(crops)[0]

    def analyse(self, crops: Tensor) -> tuple[Outputs, Tensor]:
        """The outputs, and the last map behind the clothes feature, which a teacher can guide."""
        raise NotImplementedError

    def heads(self) -> list[nn.Module]:
        """The layers that start from random weights."""
        raise NotImplementedError

    def identity_layers(self) -> list[nn.Module]:
        """The pretrained layers that serve the identity feature alone."""
        return []

    def freeze(self, blocks: int) -> None:
        """Keep a transformer's embedding of patches and its first blocks as they are."""

    def clarity(self, identity: Tensor, clothes: Tensor) -> Tensor:
        """A feature's length says how much the network saw. The head reads the features but does not shape them."""
        lengths = torch.stack([identity, clothes], 1).square().mean(2)
        return self.reliability_head(torch.cat([identity, clothes, 4 * (lengths - 1)], 1).detach())[:, 0].float()

    def embed(self, pixels: Tensor) -> Outputs:
        """Unit features and the head's score, for uint8 crops of shape (n, height, width, 3)."""
        crops = pixels.permute(0, 3, 1, 2) / 255
        if self.architecture.add_mirror:
            outputs = Outputs(*(x.unflatten(0, (2, -1)).mean(0) for x in self(torch.cat([crops, crops.flip(3)]))))
        else:
            outputs = self(crops)
        return Outputs(*(functional.normalize(x) if x.ndim == 2 else x for x in outputs))

    def calibrate(self, clarity: Tensor) -> None:
        """Takes the head's scores of held-out crops."""
        self.calibration.copy_(torch.stack([clarity.mean(), self.reliability_spread * clarity.std() + 1e-6]))

    def reliability(self, clarity: Tensor) -> Tensor:
        """The paper's r: 0.62 for a typical held-out crop, and 0.38 or 0.82 one spread from it."""
        return torch.sigmoid((clarity - self.calibration[0]) / self.calibration[1] + 0.5)

    def save(self, path: Path, card: dict[str, Any]) -> ModelFile:
        weights = {name: tensor.cpu().numpy() for name, tensor in self.state_dict().items()}
        return ModelFile(path, self.architecture, card).write(weights)


class InferenceModule(nn.Module):
    """What every runtime computes: from uint8 crops to the fields of `Features`."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        *features, clarity = self.network.embed(pixels)
        return *features, self.network.reliability(clarity)
