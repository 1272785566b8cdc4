"""A transformer with a finished network beside it. Each feature is a linear mix of both networks' features."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from faim_core.model.architecture import DIMENSIONS, Architecture
from faim_core.model.network import Network, Outputs, make_reliability_head
from faim_core.model.transformer import TransformerNetwork

# What each join reads, in this order.
PARTS = ("own identity", "companion's identity", "own clothes", "companion's clothes")


class JoinedNetwork(Network):
    """The companion is never trained further."""

    def __init__(self, own: TransformerNetwork, companion: Network, architecture: Architecture) -> None:
        super().__init__(architecture)
        self.own = own
        self.companion = companion.requires_grad_(False).eval()
        self.join_identity = nn.Linear(len(PARTS) * DIMENSIONS, DIMENSIONS)
        self.join_clothes = nn.Linear(len(PARTS) * DIMENSIONS, DIMENSIONS)
        self.reliability_head = make_reliability_head()

    def train(self, mode: bool = True) -> JoinedNetwork:
        super().train(mode)
        self.companion.eval()
        return self

    def heads(self) -> list[nn.Module]:
        return [self.own.identity_head, self.own.clothes_head, self.reliability_head]

    def parts(self, crops: Tensor) -> tuple[Tensor, Tensor]:
        own, maps = self.own.analyse(crops)
        other = self.companion(crops)
        features = [own.identity, other.identity, own.clothes, other.clothes]
        return torch.cat([functional.normalize(feature) for feature in features], 1), maps

    def analyse(self, crops: Tensor) -> tuple[Outputs, Tensor]:
        parts, maps = self.parts(crops)
        identity = self.join_identity(parts).float()
        clothes = self.join_clothes(parts).float()
        return Outputs(identity + clothes, identity, clothes, self.clarity(identity, clothes)), maps
