"""FAIM without a window: the case, the matcher and the model."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from faim_core.errors import FaimError

if TYPE_CHECKING:
    from faim_core.case.case import Case
    from faim_core.case.records.settings import Filter
    from faim_core.case.search.query import Still
    from faim_core.features import Features
    from faim_core.jobs import Cancelled, Job
    from faim_core.matching.matcher import Matcher

__version__ = "0.3.0.dev0"
__all__ = ["Cancelled", "Case", "FaimError", "Features", "Filter", "Job", "Matcher", "Still"]
HOMES = {
    "Cancelled": "faim_core.jobs",
    "Case": "faim_core.case.case",
    "Features": "faim_core.features",
    "Filter": "faim_core.case.records.settings",
    "Job": "faim_core.jobs",
    "Matcher": "faim_core.matching.matcher",
    "Still": "faim_core.case.search.query",
}


def __getattr__(name: str) -> Any:
    """Load on first use, so that commands which match nothing start quickly."""
    if name not in HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(HOMES[name]), name)
