"""A sighting's strongest chain on each route, from the picture that made its first hop."""

from __future__ import annotations

from faim_core.case.records.crops import Crop
from faim_core.case.records.results import OWN_FRAME, Chain, QueryRecord, Result, Route, query_caption
from faim_core.case.report.album import Album, Room
from faim_core.case.report.blocks import WIDTH, Block, Columns, Figure, Hop, Stack, Strip, Text
from faim_core.case.report.contents import Account
from faim_core.case.report.rankings import Ranked
from faim_core.case.search.saved import known_crops
from faim_core.case.store.sql import Connection
from faim_core.case.wording import ROUTE_TITLES
from faim_core.matching.hits import HOP_NAMES, HOPS

HOP_WIDTH = 7.4
GAP = 4  # between routes
TALLEST = 20
MOST_TOGETHER = 4  # pictures at the start of one chain


def chain_pictures(result: Result) -> list[int]:
    """Which of the query's pictures its chains start at, the most feasible route's first."""
    routes = sorted(result.routes, key=lambda name: -result.routes[name].feasibility)
    chains = [chain for name in routes for chain in result.chains_to_show(name)[:1]]
    return [chain.query for chain in chains if chain.query is not None and not chain.reference]


class ChainFigures:
    """The figures of one result's chains."""

    def __init__(self, db: Connection, account: Account, ranked: Ranked, album: Album, room: Room) -> None:
        self.db = db
        self.account = account
        self.album = album
        self.room = room
        self.images = account.searches[ranked.search].made.images
        self.crops = known_crops(db, (ranked.result,))
        self.candidate = self.crops[ranked.result.crop]

    def masked(self, caption: str) -> Figure:
        return self.album.masked.figure(self.room, "Masked", caption, self.room.width)

    def pictured(self, of: Crop | QueryRecord, alt: str, caption: str) -> Figure:
        return self.album.copy(of, self.room).figure(self.room, alt, caption, self.room.width)

    def of_crop(self, key: str, alt: str) -> Figure:
        """That a chain runs through someone who was excluded is said, since it counts against the chain."""
        if not self.account.privacy.shows(self.db, self.crops[key]):
            label = self.account.masked.setdefault(key, len(self.account.masked) + 1)
            return self.masked(f"Masked {label}" + (", excluded" if key in self.account.privacy.excluded else ""))
        number = self.account.numbers.get(key)
        reference = self.account.references.get(key)
        caption = f"Reference {reference.number}" if reference else "Link"
        if number:
            caption = f"Sighting {number}"
        if number == self.account.numbers[self.candidate.key]:
            caption = OWN_FRAME
        return self.pictured(self.crops[key], alt, caption)

    def of_query(self, record: QueryRecord | None) -> Figure:
        if reference := self.account.reference(record):
            return self.pictured(reference.record, "Query", f"Reference {reference.number}")
        return self.masked("Masked")

    def start(self, route: str, chain: Chain) -> Figure:
        if chain.reference:
            return self.of_crop(chain.reference, "Marked possible")
        if chain.query is not None or len(self.images) == 1:
            return self.of_query(self.images[chain.query or 0])
        quarter = Room(self.room.width / 2 - 0.1, self.room.height / 2)
        records = [record for record in self.images if record and self.account.reference(record)]
        alt = query_caption(route, chain, len(self.images))
        images = [self.album.copy(record, quarter).fitted(quarter, alt) for record in records[:MOST_TOGETHER]]
        caption = f"{'All' if HOPS[route][0] == 'identity' else 'One of'} {len(self.images)}\nreferences"
        return Figure(images, Text(caption), self.room.width) if images else self.masked(caption)

    def strip(self, route: str, chain: Chain) -> Strip:
        figures = [self.of_crop(key, "Intermediary") for key in chain.crops]
        figures.append(self.pictured(self.candidate, "Candidate", "Candidate"))
        items: list[Figure | Hop] = [self.start(route, chain)]
        for space, similarity, figure in zip(HOPS[route], chain.similarities, figures):
            items += [Hop(HOP_NAMES[space], f"{similarity:.2f}", HOP_WIDTH), figure]
        return Strip(items, self.room.height, gap=0, overhang=HOP_WIDTH / 2 - 0.3)


def feasibility_words(route: Route) -> str:
    return f"{route.feasibility:.2f}" if route.feasibility >= 0.005 else "under 0.01"


def empty_route_words(name: str, route: Route) -> str:
    if route.feasibility:
        return f"Route {name} had feasibility {feasibility_words(route)}, but its links have been erased."
    return f"Route {name} found no link."


def chain_blocks(db: Connection, account: Account, ranked: Ranked, album: Album) -> list[Block]:
    """The routes that have a chain stand side by side, with pictures as large as that allows."""
    routes = {name: route for name, route in ranked.result.routes.items() if ranked.result.chains_to_show(name)}
    empty = " ".join(empty_route_words(*named) for named in ranked.result.routes.items() if named[0] not in routes)
    remarks: list[Block] = [Text(empty, "small")] if empty else []
    if not routes:
        return remarks
    hops = sum(len(HOPS[name]) for name in routes)
    width = (WIDTH - hops * HOP_WIDTH - GAP * len(routes)) / (hops + len(routes))
    figures = ChainFigures(db, account, ranked, album, Room(min(width, TALLEST * 0.6), TALLEST))
    cells = []
    for name, route in routes.items():
        title = Text(f"Route {name}, feasibility {feasibility_words(route)}\n{ROUTE_TITLES[name]}", "small")
        cells.append(Stack([title, figures.strip(name, ranked.result.chains_to_show(name)[0])]))
    widths = [len(HOPS[name]) * (width + HOP_WIDTH) + width + GAP for name in routes]
    return [Columns([each / WIDTH for each in widths], cells, divided=True), *remarks]
