"""How far re-ranking has anything to work with, around one query.

Where each person has one crop, all neighbours are strangers, and to follow them only adds noise.
"""

from __future__ import annotations

import numpy as np

from faim_core.matching.encoding import TICK
from faim_core.matching.selection import strongest
from faim_core.matching.strangers import beyond
from faim_core.matching.view import View

WITNESSES = 16  # the heaviest crops of the query's neighbourhood
LEAST = 0.02  # so that a faint chain is still shown, as faint


def companions(view: View, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From 0 to 1, how clearly each of those crops has one more of its kind besides the query, and how clearly two."""
    lines = view.graph.lines
    first, second = beyond(lines.ticks[rows, :2] * TICK, view.space.reach).T
    takes_part = lines.floor[lines.neighbours[rows, 0]] < np.inf
    return np.where(takes_part, first, second), second


def support_of(identity: View, clothes: View) -> float:
    """From 0 to 1, the share of the query's neighbours that lead somewhere, in the space where that is larger.

    A crop does if it has two companions, or if it is clearly like the query and has one, in either space.
    """
    support = LEAST
    for view, other in ((identity, clothes), (clothes, identity)):
        rows, weights = strongest(view.neighbourhood.vector, WITNESSES)
        one, two = companions(view, rows)
        one_elsewhere, _ = companions(other, rows)
        bridging = np.minimum(beyond(view.cosines[rows], view.space.reach), np.maximum(one, one_elsewhere))
        weights = np.square(weights)
        support = max(support, float(weights @ np.maximum(two, bridging) / (weights.sum() + 1e-12)))
    return support
