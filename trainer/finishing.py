"""From a run's best epoch to a finished model: averaging, the companion, the framer and the compiled graph."""

from __future__ import annotations

import tempfile
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from faim_core.model.building import load_network
from faim_core.model.file import ModelFile
from faim_core.model.network import Network
from resources import STARTER_MODEL
from trainer.compiling import compile_model
from trainer.framer import train_framer
from trainer.joining import join
from trainer.settings import Settings
from trainer.validation import Validation


@torch.no_grad()
def average(network: Network, start: Network, share: float) -> None:
    """Mix all but the heads with their starting weights (Wortsman et al., CVPR 2022)."""
    heads = {parameter for head in network.heads() for parameter in head.parameters()}
    for trained, first in zip(network.parameters(), start.parameters()):
        if trained not in heads:
            trained.lerp_(first, share)


def choose_framer(model: ModelFile, settings: Settings, pixels: Tensor) -> bytes:
    if settings.framer == "train":
        return train_framer(pixels.cpu().numpy(), settings.seed)
    if settings.framer == "starter":
        return model.architecture.framer or ModelFile.open(STARTER_MODEL).architecture.framer
    return b""


def finish(
    model: ModelFile, start: Network | None, settings: Settings, pixels: Tensor, held_out: Validation
) -> ModelFile:
    """`start` is the network to average with. The file is replaced in one step, at the end."""
    network = load_network(model)
    card = dict(model.card)
    if start:
        average(network, start, settings.averaging)
    if settings.companion:
        network = join(network, ModelFile.open(Path(settings.companion)), held_out)
        del card["validation"]  # those people have now been fitted
    elif start:
        card["validation"] = held_out.run(network.to(held_out.pixels.device))
    network.architecture = replace(network.architecture, framer=choose_framer(model, settings, pixels))
    with tempfile.TemporaryDirectory(dir=model.path.parent) as folder:
        uncompiled = network.save(Path(folder, "model"), card)
        return compile_model(uncompiled, held_out.pixels.cpu().numpy(), model.path)
