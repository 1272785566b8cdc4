"""How far re-ranking has anything to work with, around one query.

Where each person has one crop, all neighbours are strangers, and to follow them only adds noise.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from faim_core.matching.encoding import TICK, Sparse
from faim_core.matching.selection import largest
from faim_core.matching.strangers import beyond
from faim_core.matching.view import View

WITNESSES = 16  # the nearest crops of the query's neighbourhood, in each space
CLEARLY = (0.25, 0.5)  # see `beyond`
SHARE = (0.5, 0.9)  # of the witnesses that give no support, and full support. A few may be lookalikes
LEAST = 0.01  # so that a faint chain is still shown, as faint


class Company(NamedTuple):
    """From 0 to 1 for each of some crops in one space: how clearly it is like the query, and like other crops."""

    query: np.ndarray
    one: np.ndarray  # besides the query's own row
    two: np.ndarray

    @staticmethod
    def of(view: View, rows: np.ndarray) -> Company:
        lines = view.graph.lines
        cosines = np.vstack([view.cosines[rows], lines.ticks[rows, :2].T * TICK])
        clear = beyond(cosines, view.space.reach, CLEARLY)
        query = clear[0]
        first = clear[1]
        second = clear[2]
        takes_part = lines.floor[lines.neighbours[rows, 0]] < np.inf
        return Company(query, np.where(takes_part, first, second), second)


def witnesses_in(view: View) -> Sparse:
    rows = view.neighbourhood.vector.rows
    nearest = rows[largest(view.cosines[rows], WITNESSES)]
    return Sparse(nearest, view.neighbourhood.dense[nearest])


def support_of(identity: View, clothes: View) -> float:
    """Up to 1, by the share of the query's neighbours that lead somewhere, in the space where that is larger.

    A crop does if it has two companions, or if it is clearly like the query and has one, in either space.
    In a gallery where most crops have company, every query has support.
    """
    witnesses = [witnesses_in(identity), witnesses_in(clothes)]
    rows = np.concatenate([each.rows for each in witnesses])
    companies = [Company.of(view, rows) for view in (identity, clothes)]
    one_in_either = np.maximum(companies[0].one, companies[1].one)
    count = len(witnesses[0].rows)
    share = 0.0
    for own, company, witness in zip((slice(count), slice(count, None)), companies, witnesses):
        leads_on = np.maximum(company.two, np.minimum(company.query, one_in_either))[own]
        weights = np.square(witness.weights)
        share = max(share, float(weights @ leads_on / (weights.sum() + 1e-12)))
    return max(float(np.interp(share, SHARE, (LEAST, 1))), identity.space.company, clothes.space.company)
