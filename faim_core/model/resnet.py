"""Feature Decoupling (Sec. III-A of the paper) on a ResNet."""

from __future__ import annotations

from copy import deepcopy
from pathlib import Path

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from faim_core.model.architecture import DIMENSIONS, Architecture
from faim_core.model.network import Network, Outputs, make_backbone, make_reliability_head

CLOSE_UP_STRIPES = 2


class HalfInstanceNorm(nn.Module):
    """IBN-a (Pan et al., ECCV 2018): instance norm on half the channels, batch norm on the rest."""

    def __init__(self, pretrained: nn.BatchNorm2d) -> None:
        super().__init__()
        half = pretrained.num_features // 2
        self.half_count = half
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


class ResNetwork(Network):
    def __init__(self, architecture: Architecture, pretrained: bool | Path = False) -> None:
        super().__init__(architecture)
        backbone = make_backbone(architecture.backbone, pretrained, timm.models.ResNet)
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

    def heads(self) -> list[nn.Module]:
        return [self.to_original, self.to_identity, self.to_clothes, self.reliability_head]

    def identity_layers(self) -> list[nn.Module]:
        return [self.identity_branch, self.close_up] if self.close_up else [self.identity_branch]

    def analyse(self, crops: Tensor) -> tuple[Outputs, Tensor]:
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
