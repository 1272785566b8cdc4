"""`faim eval`: scoring a model with the matcher that a search uses."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from faim_core.features import Features
from faim_core.matching.matcher import Matcher
from faim_core.model.embedder import Embedder
from faim_core.model.file import ModelFile
from trainer.datasets import Crop, Dataset, Labels
from trainer.metrics import Scores, score
from trainer.pixels import read_chunks

QUERIES_AT_A_TIME = 32


@dataclass(frozen=True)
class Trial:
    """A data set's queries and gallery, as a model describes them."""

    queries: Features
    gallery: Features
    query_crops: list[Crop]
    gallery_crops: list[Crop]

    @staticmethod
    def of(dataset: Dataset, model: ModelFile) -> Trial:
        splits, embedder = [dataset.split("query"), dataset.split("gallery")], Embedder(model)

        def describe(listed: list[Crop]) -> tuple[Features, list[Crop]]:
            chunks = [
                (embedder(pixels.numpy()), crops)
                for pixels, crops in read_chunks(dataset.root, listed, model.architecture)
            ]
            crops = [crop for _, crops in chunks for crop in crops]
            features = Features.concatenate([features for features, _ in chunks])
            return replace(features, camera=np.array([crop.camera for crop in crops])), crops

        (queries, query_crops), (gallery, gallery_crops) = map(describe, splits)
        return Trial(queries, gallery, query_crops, gallery_crops)

    def labels(self) -> tuple[Labels, Labels]:
        labels, count = Labels.of(self.query_crops + self.gallery_crops), len(self.query_crops)
        return labels.take(slice(count)), labels.take(slice(count, None))

    def score(self, matcher: Matcher, **options: object) -> Scores:
        """`options` are those of `Matcher.distances`. Without outfit labels, only the general protocol applies."""
        blocks = (
            self.queries[start : start + QUERIES_AT_A_TIME] for start in range(0, len(self.queries), QUERIES_AT_A_TIME)
        )
        scores = score((row for block in blocks for row in matcher.distances(block, **options)), *self.labels())
        has_outfits = any(crop.outfit for crop in self.gallery_crops)
        return {name: found for name, found in scores.items() if has_outfits or name == "general"}
