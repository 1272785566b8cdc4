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
    """Try the model, then keep a copy, so that the file may be moved or deleted. The starter ends the choice."""
    import numpy as np

    from faim_core.model.embedder import make_embedder
    from faim_core.model.file import ModelFile

    model = ModelFile.open(path)
    if path.samefile(STARTER_MODEL):
        chosen_model_path().unlink(missing_ok=True)
        return
    noise = np.random.default_rng(0).integers(0, 256, (1, *model.architecture.crop_shape), np.uint8)
    make_embedder(model, 1)(noise)
    chosen_model_path().parent.mkdir(parents=True, exist_ok=True)
    with replacing(chosen_model_path()) as copy, path.open("rb") as source:
        shutil.copyfileobj(source, copy)
