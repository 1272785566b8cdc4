"""Searching a case. The window, the command and a replay all come here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
from sqlite_utils import Database

from faim_core.case import log, store
from faim_core.case.case import Case, Crop, read_crops
from faim_core.case.gallery import Gallery, read_features
from faim_core.case.query import Box, QueryImage, Settings, open_crop, open_file
from faim_core.errors import FaimError
from faim_core.features import Features
from faim_core.matching.hits import Hit, Route
from faim_core.matching.matcher import Matcher


@dataclass(frozen=True)
class Search:
    """`crops` holds every row that the hits name, as a candidate or as an intermediary."""

    id: int
    images: list[QueryImage]
    query_reliability: float
    gallery: dict[str, Any]  # its state when it was searched
    hits: list[Hit]
    crops: dict[int, Crop]

    def results(self) -> list[dict[str, Any]]:
        """The hits as the JSON that `faim search` prints."""

        def describe(route: Route) -> dict[str, Any]:
            chains = [
                {
                    "intermediaries": [str(self.crops[row].path) for row in chain.intermediaries],
                    "similarities": list(chain.similarities),
                    "weight": chain.weight,
                }
                for chain in route.chains
            ]
            return {"feasibility": route.feasibility, "distance": route.distance, "chains": chains}

        return [
            {
                "rank": rank,
                "path": str((crop := self.crops[hit.index]).path),
                "distance": hit.distance,
                "direct_rank": hit.direct_rank,
                "reliability": crop.reliability,
                "direct_distance": hit.direct_distance,
                "neighbour_distance": hit.neighbour_distance,
                "outfit_penalty": hit.outfit_penalty,
                "camera": crop.camera,
                "time": crop.time,
                "routes": {name: describe(route) for name, route in hit.routes.items()},
            }
            for rank, hit in enumerate(self.hits, 1)
        ]


class Searcher:
    """Keeps the gallery in memory between searches. Use it from one thread at a time."""

    def __init__(self, case: Case) -> None:
        self.case, self.gallery = case, Gallery(case)

    def warm_up(self) -> None:
        """Load the matcher's compiled code before the first search needs it. A new installation compiles it here."""
        vectors = np.repeat(np.eye(4), 4, 0)
        features = Features(vectors, vectors, vectors, np.ones(len(vectors)))
        Matcher(features).search(features[0])

    def describe(self, db: Database, image: QueryImage) -> tuple[Features, list[int]]:
        """An image that is in the gallery is known by its hash. Return its features, and its row if it has one."""
        if store.holds(db, "erased", image.sha256):
            raise FaimError(f"{image.path} was erased from this case, and would be stored again. Choose another image.")
        if not image.box and (
            known := db.execute("SELECT id FROM gallery WHERE sha256 = ?", [image.sha256]).fetchone()
        ):
            return read_features(db, np.array(known)), np.flatnonzero(self.gallery.ids == known[0]).tolist()
        described = self.case.embedder(self.case.model.architecture.resize(image.pixels)[None])
        return replace(described, camera=np.array([None]), track=np.array([None])), []

    def rank(self, images: list[QueryImage], settings: Settings) -> Search:
        """Search without a record."""
        with self.case.connect() as db, db.atomic():
            self.gallery.refresh(db)
            if not len(ids := self.gallery.ids):
                raise FaimError("This case has no crops yet. Add a folder of crops first.")
            parts = [self.describe(db, image) for image in {(i.sha256, i.box): i for i in images}.values()]
            features, inside = Features.concatenate([part for part, _ in parts]), [r for _, rows in parts for r in rows]
            hits = self.gallery.matcher.search(features, exclude=inside, **asdict(settings))
            rows = {row for hit in hits for row in hit.rows()}
            crops = read_crops(db, [int(ids[row]) for row in rows])
        named = {row: crops[ids[row]] for row in rows}
        return Search(0, images, float(features.reliability.max()), self.gallery.state, hits, named)

    def search(self, query: Sequence[Path | Crop], settings: Settings, boxes: Sequence[Box] = ()) -> Search:
        """The images show one person. The search is logged, and its images are kept."""
        if boxes and len(boxes) != len(query):
            raise FaimError("The numbers of boxes and images differ. Give one box for each image.")
        images = [
            open_crop(self.case, source) if isinstance(source, Crop) else open_file(source, box)
            for source, box in zip_longest(query, boxes)
        ]
        while True:
            found = self.rank(images, settings)
            hashes = {str(named.path): named.sha256 for named in found.crops.values()}
            with self.case.connect() as db, store.transaction(db):
                if any(store.holds(db, "erased", sha256) for sha256 in {*hashes.values(), *(i.sha256 for i in images)}):
                    continue  # erased while this search ran
                for image in images:
                    db.execute("INSERT OR IGNORE INTO stills VALUES (?, ?)", [image.record()["still"], image.data])
                details = {
                    "search": log.count_of(db, "search") + 1,
                    "images": [image.record() for image in images],
                    "settings": asdict(settings),
                    "model": self.case.about["model"],
                    "gallery": found.gallery,
                    "results": found.results(),
                    "hashes": hashes,
                }
                log.append(db, "search", details)
                return replace(found, id=log.count_of(db, "search"))
