"""The model file: safetensors weights, with the architecture and the model card as JSON in its header."""

from __future__ import annotations

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from faim_core.errors import FaimError
from faim_core.files import replacing
from faim_core.model.architecture import Architecture
from faim_core.model.card import card_lines

FORMAT = 1


@dataclass(frozen=True)
class ModelFile:
    path: Path
    architecture: Architecture
    card: dict[str, Any]

    @staticmethod
    def open(path: Path) -> ModelFile:
        """Read the header alone."""
        if not path.is_file():
            raise FaimError(f"There is no model file at {path}. Check the path.")
        try:
            with safetensors.safe_open(path, "numpy") as file:
                header = json.loads(file.metadata()["faim"])
            if header["format"] > FORMAT:
                raise FaimError(f"{path} was made by a newer FAIM. Upgrade FAIM to use it.")
            shape = {k: tuple(v) if isinstance(v, list) else v for k, v in header["architecture"].items()}
            card_lines(header["card"])  # a card that cannot be shown is found now
            return ModelFile(path, Architecture(**shape), dict(header["card"]))  # type: ignore[arg-type]
        except (safetensors.SafetensorError, KeyError, TypeError, ValueError, AttributeError) as error:
            raise FaimError(f"{path} is not a FAIM model. Choose a file that `faim train` wrote.") from error

    @staticmethod
    def write(
        path: Path, architecture: Architecture, card: dict[str, Any], weights: dict[str, np.ndarray]
    ) -> ModelFile:
        """Matrices and kernels are stored in half precision. Vectors are not, since a variance can overflow it."""
        stored = {name: np.asarray(w, np.float16 if w.ndim > 1 else w.dtype, order="C") for name, w in weights.items()}
        header = json.dumps({"format": FORMAT, "architecture": asdict(architecture), "card": card})
        with replacing(path) as file:
            file.write(safetensors.numpy.save(stored, {"faim": header}))
        return ModelFile(path, architecture, card)

    def weights(self) -> dict[str, np.ndarray]:
        return safetensors.numpy.load_file(self.path)

    def sha256(self) -> str:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
