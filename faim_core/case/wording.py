"""Plain words for how a search works, so that the window and reports use the same ones."""

from __future__ import annotations

ROUTE_TITLES = {
    "A": "Similar clothes, then similar body",
    "B": "Similar body, then similar clothes",
    "C": "Similar clothes, then body, then clothes",
}
CLOTHES_TITLES = {"any": "In any clothes", "same": "In the same clothes", "changed": "In other clothes"}
METHOD_TITLES = {"kr": "Standard method", "gnn": "Alternative method", "direct": "Direct, with no links"}
STRENGTH_MEANINGS = {
    "strong": "Stands out from what strangers reach in this gallery",
    "fair": "About as close as the nearest strangers come",
    "weak": "No closer than strangers",
}
