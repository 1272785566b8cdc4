"""The model file: safetensors weights and a compiled graph, with the architecture and card as JSON in its header."""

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

FORMAT = 2
GRAPH = "onnx"  # the tensor that holds the graph's bytes


@dataclass(frozen=True)
class ModelFile:
    path: Path
    architecture: Architecture
    card: dict[str, Any]
    compiled: str | None = None  # the precision of its graph, if it has one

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
            return ModelFile(path, Architecture(**shape), dict(header["card"]), header.get("compiled"))  # type: ignore[arg-type]
        except (safetensors.SafetensorError, KeyError, TypeError, ValueError, AttributeError) as error:
            raise FaimError(f"{path} is not a FAIM model. Choose a file that `faim train` wrote.") from error

    def write(self, weights: dict[str, np.ndarray], graph: bytes = b"") -> ModelFile:
        """Matrices and kernels are stored in half precision. Vectors are not, since a variance can overflow it."""
        stored = {name: np.asarray(w, np.float16 if w.ndim > 1 else w.dtype, order="C") for name, w in weights.items()}
        stored |= {GRAPH: np.frombuffer(graph, np.uint8)} if graph else {}
        header = {"format": FORMAT, "architecture": asdict(self.architecture), "card": self.card}
        with replacing(self.path) as file:
            file.write(safetensors.numpy.save(stored, {"faim": json.dumps(header | {"compiled": self.compiled})}))
        return self

    def weights(self) -> dict[str, np.ndarray]:
        return {name: array for name, array in safetensors.numpy.load_file(self.path).items() if name != GRAPH}

    def graph(self) -> bytes:
        """ONNX, whose kernels and matrices are external: they are `weights`. Empty until the model is compiled."""
        with safetensors.safe_open(self.path, "numpy") as file:
            return bytes(file.get_tensor(GRAPH)) if self.compiled else b""

    def sha256(self) -> str:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
