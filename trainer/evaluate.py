"""`faim eval`: scoring a model with the matcher that a search uses."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from faim_core.errors import FaimError
from faim_core.features import Features
from faim_core.matching.matcher import Matcher
from faim_core.model.embedder import make_embedder
from faim_core.model.file import ModelFile
from faim_core.parallel import ahead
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
    def of(dataset: Dataset, model: ModelFile, runtime: str = "auto") -> Trial:
        splits = [dataset.split("query"), dataset.split("gallery")]
        embedder = make_embedder(model, sum(map(len, splits)), runtime)

        def describe(listed: list[Crop]) -> tuple[Features, list[Crop]]:
            read = read_chunks(dataset.root, listed, model.architecture)
            chunks = list(ahead(lambda chunk: (embedder(chunk[0]), chunk[1]), read, embedder.lanes))
            crops = [crop for _, crops in chunks for crop in crops]
            features = Features.concatenate([features for features, _ in chunks])
            return replace(features, camera=np.array([crop.camera for crop in crops])), crops

        (queries, query_crops), (gallery, gallery_crops) = map(describe, splits)
        return Trial(queries, gallery, query_crops, gallery_crops)

    def keeping(self, gallery: np.ndarray, queries: np.ndarray | None = None) -> Trial:
        """The part that those masks pick."""
        queries = np.ones(len(self.queries), bool) if queries is None else queries
        crops = list(compress(self.query_crops, queries)), list(compress(self.gallery_crops, gallery))
        return Trial(self.queries[queries], self.gallery[gallery], *crops)

    def seen_by(self, cameras: set[str]) -> Trial:
        return self.keeping(
            *(np.array([crop.camera in cameras for crop in side]) for side in (self.gallery_crops, self.query_crops))
        )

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


def evaluate(dataset: Dataset, trial: Trial, matcher: Matcher, clothes: str) -> Scores:
    """Score a whole trial as its data set's authors do."""
    scores = trial.score(matcher, clothes=clothes)
    for protocol, cameras in dataset.protocol_cameras().items():
        part = trial.seen_by(cameras)
        scores.pop(protocol, None)
        scores |= {
            name: found
            for name, found in part.score(Matcher(part.gallery, matcher.method), clothes=clothes).items()
            if name == protocol
        }
    if not scores:
        raise FaimError(f"No query in {dataset.root} has a match in another camera's gallery images. Check the labels.")
    return scores
