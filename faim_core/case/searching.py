"""Searching a case. The window, the command and a replay all come here."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any

import numpy as np
from sqlite_utils import Database

from faim_core.case import log, store
from faim_core.case.browsing import Filter
from faim_core.case.case import Case, Crop, read_crops
from faim_core.case.gallery import Gallery
from faim_core.case.query import QueryImage, Settings
from faim_core.case.saved import Result, Search, open_search
from faim_core.case.stored_features import StoredFeatures
from faim_core.errors import FaimError
from faim_core.features import Features
from faim_core.matching.hits import Hit, Route
from faim_core.matching.matcher import Matcher
from faim_core.model.embedder import Embedder


def describe_hit(rank: int, hit: Hit, crops: dict[int, Crop]) -> Result:
    def describe_route(route: Route) -> dict[str, Any]:
        chains = [
            chain._asdict() | {"intermediaries": [str(crops[row].path) for row in chain.intermediaries]}
            for chain in route.chains
        ]
        return route._asdict() | {"chains": chains}

    crop = crops[hit.index]
    return {
        "rank": rank,
        "path": str(crop.path),
        "distance": hit.distance,
        "direct_rank": hit.direct_rank,
        "reliability": crop.reliability,
        "direct_distance": hit.direct_distance,
        "neighbour_distance": hit.neighbour_distance,
        "outfit_penalty": hit.outfit_penalty,
        "camera": crop.camera,
        "time": crop.time,
        "routes": {name: describe_route(route) for name, route in hit.routes.items()},
    }


class Searcher:
    """Keeps the gallery in memory between searches. Use it from one thread at a time."""

    def __init__(self, case: Case) -> None:
        self.case, self.gallery = case, Gallery(case)

    @cached_property
    def embedder(self) -> Embedder:
        """It loads while the matcher does."""
        with ThreadPoolExecutor(1) as pool:
            loading = pool.submit(self.case.embedder, crops=1)
            self.warm_up()
            return loading.result()

    def warm_up(self) -> None:
        """Load the matcher's compiled code before the first search needs it. A new installation compiles it here."""
        vectors = np.repeat(np.eye(4), 4, 0)
        features = Features(vectors, vectors, vectors, np.ones(len(vectors)))
        Matcher(features).search(features[0])

    def rows_of(self, db: Database, sha256: str) -> list[int]:
        known = db.execute("SELECT id FROM gallery WHERE sha256 = ?", [sha256]).fetchone()
        return np.flatnonzero(self.gallery.ids == known[0]).tolist() if known else []

    def describe(self, db: Database, image: QueryImage) -> tuple[Features, list[int]]:
        """An image that is in the gallery is known by its hash. Return its features, and its row if it has one."""
        if store.holds(db, "erased", image.sha256):
            raise FaimError(f"{image.path} was erased from this case, and would be stored again. Choose another image.")
        if not image.box and (rows := self.rows_of(db, image.sha256)):
            return StoredFeatures(db, self.gallery.ids[rows])[:], rows
        described = self.embedder(self.case.model.architecture.resize(image.pixels)[None])
        return replace(described, camera=np.array([None]), track=np.array([None])), []

    def rank(self, images: Sequence[QueryImage], settings: Settings) -> log.Details:
        """Search without a record, and return what the record would hold."""
        images = list({(image.sha256, image.box): image for image in images}.values())
        with self.case.connect() as db, db.atomic():
            self.case.check_model(db)
            self.gallery.refresh(db)
            if not len(ids := self.gallery.ids):
                raise FaimError("This case has no crops yet. Add a folder of crops first.")
            parts, inside = zip(*(self.describe(db, image) for image in images))
            features, rejected = Features.concatenate(parts), [self.rows_of(db, sha256) for sha256 in settings.rejected]
            hits = self.gallery.matcher.search(
                features,
                settings.top,
                method=settings.method,
                clothes=settings.clothes,
                exclude=[row for rows in (*inside, *rejected) for row in rows],
                allowed=None if settings.only == Filter() else np.isin(ids, settings.only.crop_ids(db)),
            )
            named = {row: int(ids[row]) for hit in hits for row in hit.rows()}
            by_id = read_crops(db, named.values())
        crops = {row: by_id[id] for row, id in named.items()}
        return {
            "images": [image.record() | {"reliability": r} for image, r in zip(images, features.reliability.tolist())],
            "settings": asdict(settings),
            "model": self.case.about["model"],
            "gallery": self.gallery.state,
            "results": [describe_hit(rank, hit, crops) for rank, hit in enumerate(hits, 1)],
            "hashes": {str(crop.path): crop.sha256 for crop in crops.values()},
        }

    def search(self, images: Sequence[QueryImage], settings: Settings, enquiry: int | None = None) -> Search:
        """The images show one person. The search is logged, perhaps as a refinement, and its images are kept."""
        while True:
            details = self.rank(images, settings)
            with self.case.connect() as db, store.transaction(db):
                named = {*details["hashes"].values(), *(image.sha256 for image in images)}
                if named & {sha256 for (sha256,) in db.execute("SELECT sha256 FROM erased")}:
                    continue  # erased while this search ran
                stills = [[image.still, image.data] for image in images]
                db.conn.executemany("INSERT OR IGNORE INTO stills VALUES (?, ?)", stills)
                number = log.count_of(db, "search") + 1
                log.append(db, "search", {"search": number, "enquiry": enquiry or number} | details)
                return open_search(db, number)
