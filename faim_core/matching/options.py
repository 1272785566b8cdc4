"""What a search can be asked for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from numbers import Real
from typing import TYPE_CHECKING

from faim_core.errors import InputError
from faim_core.matching.hits import HOPS

if TYPE_CHECKING:
    import numpy as np

METHODS = ("kr", "gnn", "direct")
CLOTHES = ("any", "same", "changed")
STRENGTH_THRESHOLD = 1.07  # for a model whose card gives none


def check_choice(name: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


@dataclass(frozen=True)
class Options:
    method: str = "kr"
    clothes: str = "any"
    routes: str = "ABC"  # any subset; none is plain re-ranking
    weights: tuple[float, float, float] | None = None  # fixed feasibilities of A, B and C
    exclude: Sequence[int] | np.ndarray = ()  # rows that take no part: the query's own, and rejected intermediaries
    allowed: np.ndarray | None = None  # a mask of the rows that may be results; the others still serve as links
    sightings: np.ndarray | None = None  # a number for each row; a search lists one row of each, not one a track
    possible: Sequence[int] | np.ndarray = ()  # rows that serve as further pictures of the person
    ruled_out: Sequence[int] | np.ndarray = ()  # rows of other people: no intermediaries, and listed last
    strength_threshold: float = STRENGTH_THRESHOLD  # how far beyond strangers a strong candidate is

    def __post_init__(self) -> None:
        check_choice("method", self.method, METHODS)
        check_choice("clothes", self.clothes, CLOTHES)
        for route in self.routes:
            check_choice("Each route", route, list(HOPS))
        if self.weights is not None and not (len(self.weights) == 3 and all(0 <= w <= 1 for w in self.weights)):
            raise InputError("weights must be three numbers from 0 to 1, for routes A, B and C.")
        if not isinstance(self.strength_threshold, Real) or not 0 < self.strength_threshold < inf:
            raise InputError(f"strength_threshold must be a positive number, not {self.strength_threshold!r}.")
