"""FAIM without a window: the model, the matcher and the case."""

from faim_core.errors import FaimError
from faim_core.features import Features

__all__ = ["FaimError", "Features"]
