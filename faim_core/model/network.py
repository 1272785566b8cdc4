"""Feature Decoupling (Sec. III-A of the paper) and the reliability head."""

from __future__ import annotations

from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from faim_core.errors import FaimError
from faim_core.model.architecture import DIMENSIONS, Architecture
from faim_core.model.file import ModelFile

CLOSE_UP_STRIPES = 2


class Outputs(NamedTuple):
    """Features that are not yet of unit length, and the reliability head's uncalibrated score."""

    original: Tensor
    identity: Tensor
    clothes: Tensor
    clarity: Tensor


class HalfInstanceNorm(nn.Module):
    """IBN-a (Pan et al., ECCV 2018): instance norm on half the channels, batch norm on the rest."""

    def __init__(self, pretrained: nn.BatchNorm2d) -> None:
        super().__init__()
        self.half_count = half = pretrained.num_features // 2
        self.weight = nn.Parameter(pretrained.weight.detach()[:half].clone())
        self.bias = nn.Parameter(pretrained.bias.detach()[:half].clone())
        self.batch = nn.BatchNorm2d(pretrained.num_features - half)
        self.batch.load_state_dict({k: v[half:] if v.ndim else v for k, v in pretrained.state_dict().items()})

    def forward(self, x: Tensor) -> Tensor:
        # Spelled out because torch's instance norm leaves the channels-last layout.
        own = x[:, : self.half_count].float()
        own = own - own.mean((2, 3), keepdim=True)
        scale = self.weight[:, None, None] * (own.square().mean((2, 3), keepdim=True) + 1e-5).rsqrt()
        own = own * scale + self.bias[:, None, None]
        return torch.cat([own.to(x.dtype), self.batch(x[:, self.half_count :])], 1)


def pool(maps: Tensor, stripes: int) -> Tensor:
    """The mean and the maximum of each horizontal stripe, as one vector."""
    bands = maps.permute(0, 2, 3, 1).unflatten(1, (stripes, -1)).flatten(2, 3)
    return torch.cat([bands.mean(2), bands.amax(2)], 2).flatten(1)


def projection(inputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.BatchNorm1d(inputs), nn.Linear(inputs, DIMENSIONS, bias=False), nn.BatchNorm1d(DIMENSIONS, affine=False)
    )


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


def make_backbone(name: str, pretrained: bool | Path) -> Any:
    # A name such as "hf-hub:..." in a model file would make timm go online.
    if ":" in name or not timm.is_model(name):
        raise FaimError(f"timm has no backbone named {name}. Name a ResNet, such as resnet18.tv_in1k.")
    backbone = create_pretrained(name, pretrained)
    if not isinstance(backbone, timm.models.ResNet):
        raise FaimError(f"The backbone {name} does not fit. Name a ResNet, such as resnet18.tv_in1k.")
    return backbone


class Network(nn.Module):
    """Takes RGB crops of shape (n, 3, height, width) with values from 0 to 1."""

    mean: Tensor
    std: Tensor
    calibration: Tensor

    def __init__(self, architecture: Architecture, pretrained: bool | Path = False) -> None:
        """`pretrained` downloads the backbone's weights, or names a file that holds them."""
        super().__init__()
        self.architecture = architecture
        backbone = make_backbone(architecture.backbone, pretrained)
        stem = [backbone.conv1, backbone.bn1, backbone.act1, backbone.maxpool]
        stages = [backbone.layer1, backbone.layer2, backbone.layer3, backbone.layer4][: architecture.stages]
        width = 2 * backbone.feature_info[architecture.stages]["num_chs"]
        if architecture.instance_norm:
            for block in [*stages[0], *stages[1]]:
                block.bn1 = HalfInstanceNorm(block.bn1)
        self.close_up = deepcopy(nn.Sequential(*stem, *stages)) if architecture.close_up else None
        for layer in stages[-1][0].modules():
            if getattr(layer, "stride", None) == (2, 2) and architecture.last_stride == 1:
                layer.stride = (1, 1)
        self.trunk = nn.Sequential(*stem, *stages[:-2])
        self.original_branch = deepcopy(nn.Sequential(*stages[-2:])) if architecture.original_branch else None
        self.shared = stages[-2]
        self.identity_branch = stages[-1]
        self.clothes_branch = deepcopy(stages[-1])
        body = width * architecture.stripes
        self.to_identity = projection(body + width * CLOSE_UP_STRIPES * architecture.close_up)
        self.to_clothes = projection(body)
        self.to_original = projection(body if architecture.original_branch else 2 * DIMENSIONS)
        self.reliability_head = make_reliability_head()
        for name in ("mean", "std"):  # a whole row wide, since ONNX Runtime is slow to broadcast along three values
            row = torch.tensor(getattr(architecture, name))[:, None, None].repeat(1, 1, architecture.width)
            self.register_buffer(name, row, persistent=False)
        self.register_buffer("calibration", torch.tensor([0.0, 1.0]))  # mean and spread of the head's score

    def forward(self, crops: Tensor) -> Outputs:
        return self.analyse(crops)[0]

    def analyse(self, crops: Tensor) -> tuple[Outputs, Tensor]:
        """The outputs, and the clothes branch's last map, which a teacher can guide."""
        shape = self.architecture
        crops = (crops - self.mean) / self.std
        early = self.trunk(crops)
        shared = self.shared(early)
        cues = pool(self.identity_branch(shared), shape.stripes)
        if self.close_up is not None:
            side = 2 * (shape.height // 3)
            head = functional.interpolate(crops[:, :, : side // 2], (side, side), mode="bilinear")
            cues = torch.cat([cues, pool(self.close_up(head), CLOSE_UP_STRIPES)], 1)
        identity = self.to_identity(cues).float()
        maps = self.clothes_branch(shared)
        clothes = self.to_clothes(pool(maps, shape.stripes)).float()
        both = torch.cat([identity, clothes], 1)
        own = both if self.original_branch is None else pool(self.original_branch(early), shape.stripes)
        return Outputs(self.to_original(own).float(), identity, clothes, self.clarity(identity, clothes)), maps

    def clarity(self, identity: Tensor, clothes: Tensor) -> Tensor:
        """A feature's length says how much the network saw. The head reads the features but does not shape them."""
        lengths = torch.stack([identity, clothes], 1).square().mean(2)
        return self.reliability_head(torch.cat([identity, clothes, 4 * (lengths - 1)], 1).detach())[:, 0].float()

    def describe(self, pixels: Tensor) -> Outputs:
        """Unit features and the head's score, for uint8 crops of shape (n, height, width, 3)."""
        crops = pixels.permute(0, 3, 1, 2) / 255
        if self.architecture.add_mirror:
            outputs = Outputs(*(x.unflatten(0, (2, -1)).mean(0) for x in self(torch.cat([crops, crops.flip(3)]))))
        else:
            outputs = self(crops)
        return Outputs(*(functional.normalize(x) if x.ndim == 2 else x for x in outputs))

    def reliability(self, clarity: Tensor) -> Tensor:
        """The paper's r: 0.62 for a typical validation crop, and 0.38 or 0.82 one deviation from it."""
        return torch.sigmoid((clarity - self.calibration[0]) / self.calibration[1] + 0.5)

    @staticmethod
    def load(model: ModelFile) -> Network:
        network = Network(model.architecture)
        try:
            network.load_state_dict({name: torch.from_numpy(array) for name, array in model.weights().items()})
        except RuntimeError as error:
            raise FaimError(f"The weights in {model.path} do not fit its network. Use an undamaged copy.") from error
        return network

    def save(self, path: Path, card: dict[str, Any]) -> ModelFile:
        weights = {name: tensor.cpu().numpy() for name, tensor in self.state_dict().items()}
        return ModelFile(path, self.architecture, card).write(weights)


class Describer(nn.Module):
    """What every runtime computes: from uint8 crops to the fields of `Features`."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        *features, clarity = self.network.describe(pixels)
        return *features, self.network.reliability(clarity)
