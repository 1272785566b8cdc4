"""People held out of the training split. They choose the checkpoint and calibrate reliability."""

from __future__ import annotations

import random
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from faim_core.errors import FaimError
from faim_core.model.network import Network, Outputs
from faim_core.model.torch_embedder import mixed_precision
from trainer.datasets import Crop, Labels
from trainer.metrics import Scores, score

MOST_PEOPLE = 150
MOST_QUERIES = 1000


def hold_out(crops: list[Crop], seed: int) -> tuple[list[Crop], list[Crop]]:
    """Split off a tenth of the people."""
    people = sorted({crop.person for crop in crops})
    if len(people) < 4:
        raise FaimError(f"Training needs at least 4 people, and this data set has {len(people)}. Add more.")
    held = set(random.Random(seed).sample(people, min(max(len(people) // 10, 2), MOST_PEOPLE)))
    return [crop for crop in crops if crop.person not in held], [crop for crop in crops if crop.person in held]


@dataclass
class Validation:
    pixels: Tensor
    labels: Labels

    @torch.no_grad()
    def run(self, network: Network) -> Scores:
        """Calibrate the network, and score direct search with the feature that each protocol is meant for."""
        network.eval()
        device = network.calibration.device
        with mixed_precision(device):
            parts = [network.embed(batch.to(device)) for batch in self.pixels.split(128)]
        outputs = Outputs(*(torch.cat(column) for column in zip(*parts)))
        network.calibrate(outputs.clarity)
        queries = np.random.default_rng(0).permutation(len(self.pixels))[:MOST_QUERIES]
        scores = {}
        for protocol, features in (("cc", outputs.identity), ("sc", outputs.clothes)):
            distances = (-features[queries] @ features.T).cpu().numpy()
            found = score(distances, self.labels.take(queries), self.labels).get(protocol)
            if found:
                scores[protocol] = found
        return scores
