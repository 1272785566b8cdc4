"""Ranking a case's gallery for some pictures. The window, the command and a replay all come here."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from faim_core.case.folder import CaseFolder
from faim_core.case.records.cameras import Cameras
from faim_core.case.records.crops import Crop, gallery_ids, read_by_id
from faim_core.case.records.events import SearchMade
from faim_core.case.records.originals import crop_warnings
from faim_core.case.records.results import Chain, Guidance, QueryRecord, Result, Route
from faim_core.case.records.settings import Filter, Settings
from faim_core.case.records.status import model_status
from faim_core.case.search.gallery import Gallery
from faim_core.case.search.query import Still
from faim_core.case.store import crops, erased, sightings, state
from faim_core.case.store.sql import Connection
from faim_core.case.stored_features import StoredFeatures
from faim_core.errors import FaimError
from faim_core.features import Features
from faim_core.matching import hits
from faim_core.matching.matcher import Matcher
from faim_core.matching.options import STRENGTH_THRESHOLD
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


class Start(NamedTuple):
    """Where a chain may begin: the fields of `Chain` that say so."""

    query: int | None
    reference: str | None = None


def make_route(route: hits.Route, by_row: dict[int, Crop], starts: dict[int | None, Start]) -> Route:
    """`starts` are by the numbers that the matcher gives them."""
    chains = [
        Chain(
            crops=tuple([by_row[row].key for row in chain.intermediaries]),
            intermediaries=tuple([str(by_row[row].path) for row in chain.intermediaries]),
            similarities=chain.similarities,
            weight=chain.weight,
            query=starts[chain.query].query,
            reference=starts[chain.query].reference,
        )
        for chain in route.chains
    ]
    return Route(route.feasibility, route.distance, tuple(chains))


def make_result(
    db: Connection, rank: int, hit: hits.Hit, crop: Crop, others: list[str], routes: dict[str, Route], of_query: bool
) -> Result:
    return Result(
        rank=rank,
        crop=crop.key,
        others=tuple(others),
        path=crop.path,
        frame=crop.frame,
        seconds=crop.seconds,
        box=crop.box,
        strength=hit.strength,
        distance=hit.distance,
        direct_rank=hit.direct_rank,
        reliability=crop.reliability,
        direct_distance=hit.direct_distance,
        neighbour_distance=hit.neighbour_distance,
        outfit_penalty=hit.outfit_penalty,
        camera=crop.camera,
        time=crop.time,
        warnings=crop_warnings(db, crop),
        routes=routes,
        of_query=of_query,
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

    def make_results(
        self,
        db: Connection,
        found: list[hits.Hit],
        by_row: dict[int, Crop],
        starts: dict[int | None, Start],
        pictures: set[str],
        left_out: set[str],
    ) -> Iterator[Result]:
        for rank, hit in enumerate(found, 1):
            crop = by_row[hit.index]
            frames = list(sightings.keys_with(db, crop.id))
            others = [key for key in frames if key != crop.key and key not in left_out]
            routes = {name: make_route(route, by_row, starts) for name, route in hit.routes.items()}
            yield make_result(db, rank, hit, crop, others, routes, of_query=not pictures.isdisjoint(frames))

    def crops_in(self, db: Connection, rows: set[int]) -> dict[int, Crop]:
        ids = {row: int(self.gallery.rows["id"][row]) for row in rows}
        by_id = read_by_id(db, ids.values())
        return {row: by_id[id] for row, id in ids.items()}

    def rank(
        self, db: Connection, stills: Sequence[Still], settings: Settings, guidance: Guidance, by_sighting: bool = True
    ) -> Ranked:
        """Call this inside a transaction. Nothing is logged."""
        keys = [still.key for still in stills]
        pictures = [place for place, key in enumerate(keys) if keys.index(key) == place]  # each counts once
        embedded = {keys[place]: self.features_of(db, stills[place]) for place in pictures}
        gallery = self.gallery
        gallery.refresh(db)
        if not len(gallery.rows):
            raise FaimError("This case has no crops yet. Add a folder of crops first.")
        left_out = {*keys, *settings.rejected}
        references = gallery.rows_by_key(db, [key for key in guidance.references if key and key not in left_out])
        ruled_out = gallery.rows_by_key(db, guidance.ruled_out)
        model = model_status(db)
        found = gallery.matcher.search(
            Features.concatenate(list(embedded.values())),
            settings.top,
            method=settings.method,
            clothes=settings.clothes,
            exclude=list(gallery.rows_by_key(db, left_out).values()),
            allowed=None if settings.only == Filter() else np.isin(gallery.rows["id"], gallery_ids(db, settings.only)),
            sightings=gallery.rows["sighting"] if by_sighting else None,
            possible=list(references.values()),
            ruled_out=list(ruled_out.values()),
            strength_threshold=model.card.get("strength_threshold", STRENGTH_THRESHOLD),
        )
        by_row = self.crops_in(db, {*references.values(), *(row for hit in found for row in hit.rows())})
        begun = [*map(Start, pictures), *(Start(place, key) for place, key in enumerate(references, len(stills)))]
        starts: dict[int | None, Start] = {None: Start(None)}
        starts.update(enumerate(begun))
        made = SearchMade(
            search=0,
            subject=0,
            images=tuple(query_record(still, float(embedded[still.key].reliability[0])) for still in stills),
            settings=settings,
            guidance=Guidance(tuple(references), tuple(ruled_out)),
            camera_id=Cameras(db).find(settings.only.camera).id if settings.only.camera else None,
            model=model.sha256,
            gallery=gallery.state,
            weak=bool(found) and found[0].strength == "weak",
            listed=len(found),
            results=tuple(self.make_results(db, found, by_row, starts, set(keys), left_out)),
        )
        return Ranked(made, {crop.key: crop for crop in by_row.values()})
