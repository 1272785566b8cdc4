"""The model that a new case gets unless another is named."""

from __future__ import annotations

from pathlib import Path

from resources import STARTER_MODEL


def default_model() -> Path:
    return STARTER_MODEL
