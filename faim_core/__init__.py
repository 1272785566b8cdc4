"""FAIM without a window: the model, the matcher and the case."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from faim_core.errors import FaimError

if TYPE_CHECKING:
    from faim_core.features import Features
    from faim_core.matching.matcher import Matcher

__all__ = ["FaimError", "Features", "Matcher"]
HOMES = {"Features": "faim_core.features", "Matcher": "faim_core.matching.matcher"}


def __getattr__(name: str) -> Any:
    """Load on first use, so that commands which match nothing start quickly."""
    if name not in HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(HOMES[name]), name)
