"""Searching a case. The window and the command both come here."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from faim_core.case.case import Case, Crop, now, read_crops
from faim_core.case.gallery import Gallery, read_features
from faim_core.errors import FaimError
from faim_core.features import Features
from faim_core.intake.decode import UnreadableImageError, decode, read_bytes
from faim_core.matching.hits import Hit, Route
from faim_core.matching.matcher import Matcher


@dataclass(frozen=True)
class QueryImage:
    path: Path
    sha256: str
    pixels: np.ndarray


@dataclass(frozen=True)
class Search:
    """`crops` holds every row that the hits name, as a candidate or as an intermediary."""

    id: int
    images: list[QueryImage]
    query_reliability: float
    searched: int  # how many crops the gallery held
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

    def open_image(self, source: Path | Crop) -> QueryImage:
        try:
            if isinstance(source, Crop):
                return QueryImage(source.path, source.sha256, self.case.picture(source))
            data = read_bytes(source)
            return QueryImage(source.resolve(), hashlib.sha256(data).hexdigest(), decode(data))
        except UnreadableImageError as error:
            path = source.path if isinstance(source, Crop) else source
            raise FaimError(f"Cannot search with {path}: {error}. Choose another image.") from error

    def search(self, query: Sequence[Path | Crop], top: int = 20, method: str = "kr", clothes: str = "any") -> Search:
        """The images show one person. One that is in the gallery is known by its hash, and is not its own result."""
        images = [self.open_image(source) for source in query]
        with self.case.connect() as db, db.atomic():
            self.gallery.refresh(db)
            if not len(ids := self.gallery.ids):
                raise FaimError("This case has no crops yet. Add a folder of crops first.")
            parts, inside = [], []
            for image in {image.sha256: image for image in images}.values():
                if known := db.execute("SELECT id FROM gallery WHERE sha256 = ?", [image.sha256]).fetchone():
                    parts.append(read_features(db, np.array(known)))
                    inside += np.flatnonzero(ids == known[0]).tolist()
                else:
                    described = self.case.embedder(self.case.model.architecture.resize(image.pixels)[None])
                    parts.append(replace(described, camera=np.array([None]), track=np.array([None])))
            features = Features.concatenate(parts)
            hits = self.gallery.matcher.search(features, top, method=method, clothes=clothes, exclude=inside)
            rows = {row for hit in hits for row in hit.rows()}
            crops = read_crops(db, [int(ids[row]) for row in rows])
        found = Search(
            0, images, float(features.reliability.max()), len(ids), hits, {row: crops[ids[row]] for row in rows}
        )
        request = {
            "images": [{"path": str(image.path), "sha256": image.sha256} for image in images],
            "top": top,
            "method": method,
            "clothes": clothes,
            "revision": self.gallery.revision,
        }
        with self.case.connect() as db:
            row = [now(), json.dumps(request), json.dumps(found.results())]
            return replace(found, id=db.execute("INSERT INTO searches VALUES (NULL, ?, ?, ?)", row).lastrowid or 0)
