"""The rendered pieces from which scenes are composed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from numpy.random import Generator, default_rng
from tqdm import tqdm

from faim_core.parallel import ahead
from trainer.synthetic.backdrops import make_backdrops
from trainer.synthetic.cutouts import Cutout, person_cutouts, prop_cutouts
from trainer.synthetic.heaps import heap
from trainer.synthetic.raster import Array

Piece = TypeVar("Piece")

BACKDROPS_AT_A_TIME = 8


@dataclass(frozen=True)
class Stock:
    """People and props are in order of the camera's elevation, so that neighbours fit one scene."""

    people: list[Cutout]
    close_ups: list[Cutout]
    props: list[Cutout]
    backdrops: list[Array]


def render_stock(seed: int, people: int, props: int, backdrops: int, jobs: int = 1) -> Stock:
    """The result does not depend on `jobs`, the number of processes."""

    def render(make: Callable[[Generator], list[Piece]], count: int, name: str) -> list[Piece]:
        sources = (default_rng([seed, *name.encode(), number]) for number in range(count))
        groups = ahead(make, sources, jobs, processes=True) if jobs > 1 else map(make, sources)
        return [piece for group in tqdm(groups, f"Rendering {name}", count, disable=None) for piece in group]

    figures = sorted(render(person_cutouts, people, "people"), key=lambda cutout: cutout.elevation)
    largest = max(figure.stature for figure in figures)
    at_a_time = min(BACKDROPS_AT_A_TIME, backdrops)
    things = sorted(render(prop_cutouts, props, "props"), key=lambda cutout: cutout.elevation)
    plain = render(partial(make_backdrops, count=at_a_time), backdrops // at_a_time, "backdrops")
    rng = default_rng(seed)
    return Stock(
        people=figures,
        close_ups=[figure for figure in figures if figure.stature == largest],
        props=things,
        backdrops=plain + [heap(rng, backdrop, figures, things) for backdrop in plain],
    )
