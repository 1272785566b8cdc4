"""`faim eval`: scoring a model with the matcher that a search uses."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from faim_core.errors import FaimError
from faim_core.features import Features
from faim_core.matching.hits import Hit
from faim_core.matching.matcher import Matcher
from faim_core.matching.vectors import Vectors
from faim_core.model.embedder import make_embedder
from faim_core.model.file import ModelFile
from faim_core.parallel import ahead
from trainer.datasets import Crop, Dataset, Labels
from trainer.metrics import Scores, score
from trainer.pixels import read_chunks
from trainer.sightings import find_sightings


@dataclass(frozen=True)
class Trial:
    """A data set's queries and gallery, as a model sees them.

    A query is a picture from outside, whose camera the matcher is not told. With `in_case` it is a crop that the user
    picks in the gallery: the queries are indexed too, after the others, and each is left out of its own search.
    """

    queries: Features
    gallery: Features
    query_crops: list[Crop]
    gallery_crops: list[Crop]
    in_case: bool = False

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
        return Trial(
            queries=self.queries[queries],
            gallery=self.gallery[gallery],
            query_crops=list(compress(self.query_crops, queries)),
            gallery_crops=list(compress(self.gallery_crops, gallery)),
            in_case=self.in_case,
        )

    def seen_by(self, cameras: set[str]) -> Trial:
        gallery = np.array([crop.camera in cameras for crop in self.gallery_crops])
        queries = np.array([crop.camera in cameras for crop in self.query_crops])
        return self.keeping(gallery, queries)

    def labels(self) -> tuple[Labels, Labels]:
        """Those of the queries, and those of the gallery."""
        labels = Labels.of(self.query_crops + self.gallery_crops)
        count = len(self.query_crops)
        return labels.take(slice(count)), labels.take(slice(count, None))

    @property
    def indexed_crops(self) -> list[Crop]:
        """One for each row of the matcher."""
        return self.gallery_crops + self.query_crops if self.in_case else self.gallery_crops

    def indexed_labels(self) -> Labels:
        queries, gallery = self.labels()
        return Labels(*map(np.concatenate, zip(gallery, queries))) if self.in_case else gallery

    def indexed_features(self) -> Features:
        """At the precision at which a case stores them."""
        features = Features.concatenate([self.gallery, self.queries]) if self.in_case else self.gallery
        identity = Vectors.of(features.identity).codes
        clothes = Vectors.of(features.clothes).codes
        return replace(features, identity=identity, clothes=clothes)

    @cached_property
    def sightings(self) -> np.ndarray:
        return find_sightings(self.indexed_features(), self.indexed_crops)

    def matcher(self, method: str = "kr", basis: str | None = None) -> Matcher:
        """The matcher that a case of these crops would have."""
        tracked = [bool(crop.tracklet) for crop in self.indexed_crops]
        features = replace(self.indexed_features(), track=np.where(tracked, self.sightings, -1))
        return Matcher(features, method, sightings=self.sightings, basis=basis)

    def question(self, query: int, options: dict[str, Any]) -> tuple[Features, dict[str, Any]]:
        """What a case would give the matcher for that query."""
        if not self.in_case:
            return replace(self.queries[query], camera=None), options
        own_row = len(self.gallery) + query
        return self.queries[query], options | {"exclude": [own_row, *options.get("exclude", ())]}

    def search(self, matcher: Matcher, query: int, top: int, **options: Any) -> list[Hit]:
        """One hit a sighting. `options` are those of `Matcher.search`."""
        features, options = self.question(query, options)
        return matcher.search(features, top, sightings=self.sightings, **options)

    def distances(self, matcher: Matcher, query: int, **options: Any) -> np.ndarray:
        """To the gallery's crops. `options` are those of `Matcher.distances`."""
        features, options = self.question(query, options)
        return matcher.distances(features, **options)[0, : len(self.gallery)]

    def score(self, matcher: Matcher, **options: Any) -> Scores:
        """Without outfit labels, only the general protocol applies."""
        rows = (self.distances(matcher, query, **options) for query in range(len(self.queries)))
        scores = score(rows, *self.labels())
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
            for name, found in part.score(part.matcher(matcher.method), clothes=clothes).items()
            if name == protocol
        }
    if not scores:
        raise FaimError(f"No query in {dataset.root} has a match in another camera's gallery images. Check the labels.")
    return scores
