"""Ranking a case's gallery for some pictures. The window, the command and a replay all come here."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from faim_core.case.folder import CaseFolder
from faim_core.case.records.cameras import Cameras
from faim_core.case.records.crops import Crop, gallery_ids, read_by_id
from faim_core.case.records.events import SearchMade
from faim_core.case.records.results import Chain, QueryRecord, Result, Route
from faim_core.case.records.settings import Filter, Settings
from faim_core.case.search.gallery import Gallery
from faim_core.case.search.query import Still
from faim_core.case.search.saved import result_warnings
from faim_core.case.store import crops, erased, sightings, state
from faim_core.case.store.sql import Connection
from faim_core.case.stored_features import StoredFeatures
from faim_core.errors import FaimError
from faim_core.features import Features
from faim_core.matching import hits
from faim_core.matching.matcher import Matcher
from faim_core.model.embedder import Embedder
from faim_core.model.file import ModelFile
from faim_core.model.quality import query_warnings

THUMBNAIL_ONLY = "Its original is out of reach, so the case's thumbnail stands for it."


class Ranked(NamedTuple):
    made: SearchMade  # it has no number or subject yet
    crops: dict[str, Crop]


class LoadedModel(NamedTuple):
    sha256: str
    file: ModelFile
    embedder: Embedder


def warm_up() -> None:
    """Load the matcher's compiled code before the first search needs it. A new installation compiles it here."""
    vectors = np.repeat(np.eye(4), 4, 0)
    features = Features(vectors, vectors, vectors, np.ones(len(vectors)))
    Matcher(features).search(features[0])


def query_record(still: Still, reliability: float) -> QueryRecord:
    warnings = [THUMBNAIL_ONLY] if still.is_thumbnail else query_warnings(still.pixels, reliability)
    return QueryRecord(str(still.path), still.sha256, still.data_hash, still.box, reliability, tuple(warnings))


def make_route(route: hits.Route, by_row: dict[int, Crop], pictures: list[int]) -> Route:
    """`pictures` has the place in the query of each row that the matcher was given."""
    chains = [
        Chain(
            crops=tuple([by_row[row].key for row in chain.intermediaries]),
            intermediaries=tuple([str(by_row[row].path) for row in chain.intermediaries]),
            similarities=chain.similarities,
            weight=chain.weight,
            query=None if chain.query is None else pictures[chain.query],
        )
        for chain in route.chains
    ]
    return Route(route.feasibility, route.distance, tuple(chains))


def make_result(rank: int, hit: hits.Hit, crop: Crop, others: list[str], routes: dict[str, Route]) -> Result:
    return Result(
        rank=rank,
        crop=crop.key,
        others=tuple(others),
        path=crop.path,
        frame=crop.frame,
        seconds=crop.seconds,
        box=crop.box,
        distance=hit.distance,
        direct_rank=hit.direct_rank,
        reliability=crop.reliability,
        direct_distance=hit.direct_distance,
        neighbour_distance=hit.neighbour_distance,
        outfit_penalty=hit.outfit_penalty,
        camera=crop.camera,
        time=crop.time,
        warnings=result_warnings(crop),
        routes=routes,
    )


class Ranker:
    """Keeps the gallery and the model in memory between searches. Use it from one thread at a time."""

    def __init__(self, case: CaseFolder) -> None:
        self.case = case
        self.gallery = Gallery(case)
        self.loaded: LoadedModel | None = None

    def model(self, sha256: str) -> LoadedModel:
        if not self.loaded or self.loaded.sha256 != sha256:
            with ThreadPoolExecutor(1) as pool:  # the model and the matcher's code each take a while to load
                loading = pool.submit(self.case.embedder, sha256, crops=1)
                warm_up()
                self.loaded = LoadedModel(sha256, *loading.result())
        return self.loaded

    def features_of(self, db: Connection, still: Still) -> Features:
        """A picture that is in the gallery is known by its key, and keeps its camera."""
        if erased.among(db, [still.key, still.sha256]):
            raise FaimError(f"{still.path} was erased from this case, and would be stored again. Choose another image.")
        current = state.current_model(db)
        crop = crops.find(db, still.key)
        if crop and crop.listed:
            return StoredFeatures(db, current.id, np.array([crop.id]))[:]
        model = self.model(current.sha256)
        embedded = model.embedder(model.file.architecture.resize(still.pixels)[None])
        return replace(embedded, original=np.empty((1, 0)), camera=np.array([-1]), track=np.array([-1]))

    def rank(self, db: Connection, stills: Sequence[Still], settings: Settings, by_sighting: bool = True) -> Ranked:
        """Call this inside a transaction. Nothing is logged."""
        keys = [still.key for still in stills]
        pictures = [place for place, key in enumerate(keys) if keys.index(key) == place]  # each counts once
        embedded = {keys[place]: self.features_of(db, stills[place]) for place in pictures}
        self.gallery.refresh(db)
        rows = self.gallery.rows
        if not len(rows):
            raise FaimError("This case has no crops yet. Add a folder of crops first.")
        left_out = {*keys, *settings.rejected}
        found = self.gallery.matcher.search(
            Features.concatenate(list(embedded.values())),
            settings.top,
            method=settings.method,
            clothes=settings.clothes,
            exclude=self.gallery.rows_of(crops.ids_of(db, left_out)),
            allowed=None if settings.only == Filter() else np.isin(rows["id"], gallery_ids(db, settings.only)),
            sightings=rows["sighting"] if by_sighting else None,
        )
        named = sorted({row for hit in found for row in hit.rows()})
        ids = rows["id"][named].tolist()
        by_id = read_by_id(db, ids)
        by_row = {row: by_id[id] for row, id in zip(named, ids)}
        results = []
        for rank, hit in enumerate(found, 1):
            crop = by_row[hit.index]
            others = [key for key in sightings.keys_with(db, crop.id) if key != crop.key and key not in left_out]
            routes = {name: make_route(route, by_row, pictures) for name, route in hit.routes.items()}
            results.append(make_result(rank, hit, crop, others, routes))
        made = SearchMade(
            search=0,
            subject=0,
            images=tuple(query_record(still, float(embedded[still.key].reliability[0])) for still in stills),
            settings=settings,
            camera_id=Cameras(db).find(settings.only.camera).id if settings.only.camera else None,
            model=state.about(db)["model"],
            gallery=self.gallery.state,
            weak=bool(results) and results[0].distance > hits.STRANGER_DISTANCE[settings.method],
            listed=len(results),
            results=tuple(results),
        )
        return Ranked(made, {crop.key: crop for crop in by_row.values()})
