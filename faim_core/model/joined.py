"""A transformer with a finished network beside it. Each feature is a linear mix of both networks' features."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from faim_core.model.architecture import DIMENSIONS, Architecture
from faim_core.model.network import Network, Outputs
from faim_core.model.transformer import TransformerNetwork


class Signs(NamedTuple):
    """What speaks for a crop. The heads know rendered people best, and the rest holds on real ones too."""

    own_clarity: Tensor
    companion_clarity: Tensor
    identity_agreement: Tensor  # the cosine between the two networks' features
    clothes_agreement: Tensor
    own_clothes_length: Tensor  # a feature is short when the network hedges between outfits
    joined_clothes_length: Tensor


def side_by_side(own: Tensor, companion: Tensor) -> Tensor:
    return torch.cat([functional.normalize(own), functional.normalize(companion)], 1)


def cosine(first: Tensor, second: Tensor) -> Tensor:
    return (functional.normalize(first) * functional.normalize(second)).sum(1)


class JoinedNetwork(Network):
    """The companion is never trained further. `trainer.joining` sets the layers that are added here."""

    # The networks agree less on real crops than on the rendered ones that calibrate them.
    reliability_spread = 3.0

    def __init__(self, architecture: Architecture, own: TransformerNetwork, companion: Network) -> None:
        super().__init__(architecture)
        self.own = own
        self.own.reliability_head.requires_grad_(False)
        self.companion = companion.requires_grad_(False).eval()
        self.join_identity = nn.Linear(2 * DIMENSIONS, DIMENSIONS)
        self.join_clothes = nn.Linear(2 * DIMENSIONS, DIMENSIONS)
        self.to_companions_clothes = nn.Linear(DIMENSIONS, DIMENSIONS, bias=False).requires_grad_(False)
        self.reliability_head: nn.Linear = nn.Linear(len(Signs._fields), 1)

    def train(self, mode: bool = True) -> JoinedNetwork:
        super().train(mode)
        self.companion.eval()
        return self

    def heads(self) -> list[nn.Module]:
        return [self.own.identity_head, self.own.clothes_head, self.reliability_head]

    def freeze(self, blocks: int) -> None:
        self.own.freeze(blocks)

    def signs(self, own: Outputs, companion: Outputs, clothes: Tensor) -> Tensor:
        signs = Signs(
            own_clarity=own.clarity,
            companion_clarity=companion.clarity,
            identity_agreement=cosine(own.identity, companion.identity),
            clothes_agreement=cosine(self.to_companions_clothes(own.clothes), companion.clothes),
            own_clothes_length=own.clothes.norm(dim=1),
            joined_clothes_length=clothes.norm(dim=1),
        )
        return torch.stack(signs, 1).detach()

    def analyse(self, crops: Tensor) -> tuple[Outputs, Tensor]:
        own, maps = self.own.analyse(crops)
        companion = self.companion(crops)
        with torch.autocast(crops.device.type, enabled=False):  # the signs differ little, so they need precision
            identity = self.join_identity(side_by_side(own.identity, companion.identity))
            clothes = self.join_clothes(side_by_side(own.clothes, companion.clothes))
            clarity = self.reliability_head(self.signs(own, companion, clothes))[:, 0]
        return Outputs(identity + clothes, identity, clothes, clarity), maps
