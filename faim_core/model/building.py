"""Making the network that an architecture describes."""

from __future__ import annotations

from pathlib import Path

import torch

from faim_core.errors import FaimError
from faim_core.model.architecture import Architecture
from faim_core.model.file import ModelFile
from faim_core.model.joined import JoinedNetwork
from faim_core.model.network import Network
from faim_core.model.resnet import ResNetwork
from faim_core.model.transformer import TransformerNetwork


def build_network(architecture: Architecture, pretrained: bool | Path = False) -> Network:
    """`pretrained` downloads the backbone's weights, or names a file that holds them."""
    if architecture.companion:
        own = TransformerNetwork(architecture, pretrained)
        return JoinedNetwork(architecture, own, build_network(architecture.companion))
    if architecture.blocks:
        return TransformerNetwork(architecture, pretrained)
    return ResNetwork(architecture, pretrained)


def load_network(model: ModelFile) -> Network:
    try:
        network = build_network(model.architecture)
        network.load_state_dict({name: torch.from_numpy(array) for name, array in model.weights().items()})
    except (RuntimeError, IndexError, ValueError, ZeroDivisionError) as error:
        raise FaimError(f"The weights in {model.path} do not fit its network. Use an undamaged copy.") from error
    return network
