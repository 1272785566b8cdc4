"""Plain words for how a search works and for clocks, so that the window and reports use the same ones."""

from __future__ import annotations

from faim_core.text import counted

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
UNITS = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}


def duration(seconds: int) -> str:
    """Such as "1 hour, 30 seconds", whatever its sign."""
    parts = []
    left = abs(seconds)
    for unit, length in UNITS.items():
        number, left = divmod(left, length)
        if number:
            parts.append(counted(number, unit))
    return ", ".join(parts)


def clock_error(offset: int) -> str:
    """What is wrong with a clock that needs that many seconds added."""
    return f"{duration(offset)} {'slow' if offset > 0 else 'fast'}"
