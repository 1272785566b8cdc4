"""Learning from finished models, whose features of the tidy training crops are computed once.

The student sees augmented crops, so it also learns what its teachers would say of a better picture.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from faim_core.model.architecture import DIMENSIONS, Preprocessing, stretch
from faim_core.model.embedder import make_embedder
from faim_core.model.file import ModelFile
from faim_core.model.foreign import ForeignNetwork
from faim_core.parallel import CORES, ahead

TEMPERATURE = 0.07
RANKING = 0.1  # the weight of agreeing on which outfits or people are near, beside that of the cosine
MOST_PROXIES = 16_384


def in_chunks(embed: Callable[[np.ndarray], np.ndarray], pixels: Tensor, lanes: int) -> Tensor:
    chunks = tqdm(pixels.split(64), "Asking a teacher", unit=" chunks", disable=None, leave=False)
    return torch.from_numpy(np.concatenate(list(ahead(embed, (chunk.cpu().numpy() for chunk in chunks), lanes))))


def teacher_features(path: Path, space: str, pixels: Tensor) -> Tensor:
    """From an ONNX network that takes RGB with ImageNet's mean and deviation, or one feature of a FAIM model."""
    if path.suffix.lower() == ".onnx":
        network = ForeignNetwork.open(path)
        return in_chunks(partial(network.embed, preprocessing=Preprocessing(*network.size())), pixels, CORES)
    model = ModelFile.open(path)
    embedder = make_embedder(model, len(pixels))
    height, width, _ = model.architecture.crop_shape

    def embed(crops: np.ndarray) -> np.ndarray:
        return getattr(embedder(np.stack([stretch(crop, height, width) for crop in crops])), space)

    return in_chunks(embed, pixels, embedder.lanes)


def to_own_width(features: Tensor) -> Tensor:
    """Wider features keep their principal components, and narrower ones gain zeros."""
    if features.shape[1] > DIMENSIONS:
        axes = torch.linalg.svd(features[:MOST_PROXIES], full_matrices=False).Vh
        features = features @ axes[:DIMENSIONS].T
    return functional.pad(features, (0, DIMENSIONS - features.shape[1]))


def group_means(features: Tensor, groups: Tensor) -> Tensor:
    sums = features.new_zeros(int(groups.max()) + 1, features.shape[1]).index_add(0, groups, features)
    return sums / torch.bincount(groups)[:, None]


class Imitation(nn.Module):
    """Each crop's target is the teacher's mean for its group, an outfit or a person, plus a share of its own feature.

    The mean over several views is what makes this a supervised loss: it is better than the teacher's view of one crop.
    """

    targets: Tensor
    proxies: Tensor

    def __init__(self, features: Tensor, groups: Tensor, own_share: float) -> None:
        super().__init__()
        features = functional.normalize(features)
        features = functional.normalize(to_own_width(features - features.mean(0)))
        means = group_means(features, groups)
        self.register_buffer("targets", functional.normalize(own_share * features + means[groups]), persistent=False)
        self.register_buffer("proxies", functional.normalize(means[:MOST_PROXIES]), persistent=False)

    def forward(self, features: Tensor, rows: Tensor) -> Tensor:
        features = functional.normalize(features)
        targets = self.targets[rows]
        wanted = (targets @ self.proxies.T / TEMPERATURE).softmax(1)
        ranking = functional.cross_entropy(features @ self.proxies.T / TEMPERATURE, wanted)
        return 1 - (features * targets).sum(1).mean() + RANKING * ranking
