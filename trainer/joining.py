"""Setting a finished network beside a trained transformer. All that is added is fitted on held-out people."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from faim_core.errors import FaimError
from faim_core.model.architecture import DIMENSIONS, Architecture
from faim_core.model.building import load_network
from faim_core.model.file import ModelFile
from faim_core.model.joined import JoinedNetwork, side_by_side
from faim_core.model.network import Network, Outputs
from faim_core.model.torch_embedder import mixed_precision
from faim_core.model.transformer import TransformerNetwork
from trainer.imitation import group_means
from trainer.validation import Validation

RIDGE = 1e-3
TYPICAL_CLARITY = 0.5  # the head starts near the values that fine-tuning asks of it
CLARITY_PER_SIGN = 0.03


class Mix(NamedTuple):
    own: float
    companion: float
    shrinkage: float  # the more, the less the variation within an outfit or a person is evened out


IDENTITY_MIX = Mix(own=0.7, companion=1.0, shrinkage=4.0)
CLOTHES_MIX = Mix(own=1.0, companion=0.3, shrinkage=1.0)


def check_companion(companion: ModelFile, architecture: Architecture) -> None:
    other = companion.architecture
    if other.blocks or other.imported or (other.height, other.width) != (architecture.height, architecture.width):
        raise FaimError(
            f"{companion.path} cannot be a companion. "
            f"Choose a ResNet model that takes crops {architecture.height} high and {architecture.width} wide."
        )


def raw_outputs(network: Network, pixels: Tensor) -> Outputs:
    with mixed_precision(pixels.device):
        parts = [network(batch.permute(0, 3, 1, 2) / 255) for batch in pixels.split(32)]
    return Outputs(*map(torch.cat, zip(*parts)))


def fit_join(layer: nn.Linear, features: Tensor, groups: Tensor, mix: Mix) -> None:
    """Weigh the two halves, whiten what varies within a group, and keep the principal components."""
    weights = features.new_tensor([mix.own, mix.companion]).repeat_interleave(DIMENSIONS)
    mean = features.mean(0)
    centred = (features - mean) * weights
    within = centred - group_means(centred, groups)[groups]
    variances, axes = torch.linalg.eigh(within.T @ within / len(within))
    floor = mix.shrinkage * variances.sum() / DIMENSIONS + 1e-8
    whitening = axes * (floor / (variances.relu() + floor)).sqrt()
    whitened = centred @ whitening
    principal = torch.linalg.eigh(whitened.T @ whitened).eigenvectors[:, -DIMENSIONS:]
    # A random turn changes no cosine. It evens out the dimensions, which are later stored in one byte each.
    turn = torch.linalg.qr(torch.randn(DIMENSIONS, DIMENSIONS, generator=torch.Generator().manual_seed(0))).Q
    matrix = weights[:, None] * (whitening @ principal @ turn.to(principal))
    layer.weight.copy_(matrix.T)
    layer.bias.copy_(-mean @ matrix)


def fit_reliability(network: JoinedNetwork, own: Outputs, companion: Outputs) -> None:
    """Every sign counts alike. Weights that are fitted to rendered people say little of real ones."""
    given = functional.normalize(own.clothes)
    ridge = RIDGE * len(given) * torch.eye(DIMENSIONS, device=given.device)
    mapping = torch.linalg.solve(given.T @ given + ridge, given.T @ functional.normalize(companion.clothes))
    network.to_companions_clothes.weight.copy_(mapping.T)
    signs = network.signs(own, companion, network.join_clothes(side_by_side(own.clothes, companion.clothes)))
    weights = CLARITY_PER_SIGN / (signs.std(0) + 1e-4)
    network.reliability_head.weight.copy_(weights)
    network.reliability_head.bias.copy_(TYPICAL_CLARITY - signs.mean(0) @ weights)
    network.calibrate(network.reliability_head(signs))


@torch.no_grad()
def join(own: Network, companion: ModelFile, held_out: Validation) -> JoinedNetwork:
    assert isinstance(own, TransformerNetwork)
    architecture = replace(own.architecture, companion=replace(companion.architecture, framer=b""))
    pixels = held_out.pixels
    network = JoinedNetwork(architecture, own, load_network(companion)).to(pixels.device).eval()
    ours = raw_outputs(network.own, pixels)
    theirs = raw_outputs(network.companion, pixels)
    person = torch.from_numpy(held_out.labels.person).to(pixels.device)
    outfit = torch.from_numpy(held_out.labels.outfit).to(pixels.device)
    fit_join(network.join_identity, side_by_side(ours.identity, theirs.identity), person, IDENTITY_MIX)
    fit_join(network.join_clothes, side_by_side(ours.clothes, theirs.clothes), outfit, CLOTHES_MIX)
    fit_reliability(network, ours, theirs)
    return network
