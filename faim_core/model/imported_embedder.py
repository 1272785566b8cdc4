"""Running an imported model: someone else's network for clothes, and FAIM's own for the rest."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from faim_core.model.architecture import Preprocessing, stretch
from faim_core.model.foreign import ForeignNetwork

if TYPE_CHECKING:
    from faim_core.features import Features
    from faim_core.model.embedder import Embedder
    from faim_core.model.file import ModelFile


class ImportedEmbedder:
    def __init__(self, model: ModelFile, preprocessing: Preprocessing, own: Embedder) -> None:
        self.architecture = model.architecture
        self.preprocessing = preprocessing
        self.own = own
        self.foreign = ForeignNetwork(model.imported_graph(), f"The network imported into {model.path}")
        self.name = f"{own.name}, with an imported network on the CPU"
        self.on_gpu = own.on_gpu
        self.batch = own.batch
        self.lanes = own.lanes

    def __call__(self, pixels: np.ndarray) -> Features:
        smaller = np.stack([stretch(crop, self.architecture.height, self.architecture.width) for crop in pixels])
        return replace(self.own(smaller), clothes=self.foreign.embed(pixels, self.preprocessing))
