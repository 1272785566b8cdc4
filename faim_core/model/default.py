"""The model that a new case gets unless another is named."""

from __future__ import annotations

import shutil
from pathlib import Path

import platformdirs

from faim_core.files import replacing
from resources import STARTER_MODEL


def chosen_model_path() -> Path:
    return platformdirs.user_data_path("faim", appauthor=False) / "default-model.safetensors"


def default_model() -> Path:
    """The user's choice, or else the starter."""
    return chosen_model_path() if chosen_model_path().is_file() else STARTER_MODEL


def set_default_model(path: Path) -> None:
    """Keep a copy of a model that has been tried, so that its file may be moved. The starter ends the choice."""
    if path.samefile(STARTER_MODEL):
        chosen_model_path().unlink(missing_ok=True)
        return
    chosen_model_path().parent.mkdir(parents=True, exist_ok=True)
    with replacing(chosen_model_path()) as copy, path.open("rb") as source:
        shutil.copyfileobj(source, copy)
