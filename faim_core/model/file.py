"""The model file: safetensors weights and a compiled graph, with the architecture and card as JSON in its header."""

from __future__ import annotations

import hashlib
import json
import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import safetensors
import safetensors.numpy

from faim_core.errors import FaimError
from faim_core.files import replacing
from faim_core.model.architecture import Architecture
from faim_core.model.card import card_lines
from faim_core.model.framing import WEIGHT_COUNT

FORMAT = 3
GRAPH = "onnx"  # the tensor that holds the compiled graph's bytes
IMPORTED = "imported_onnx"  # the same for someone else's network
STEPS = "/steps"  # after an int8 matrix's name: the value of one step in each of its rows
LARGEST_CODE = 63  # 7 bits, which no processor's int8 products overflow
LARGE = 2**16  # numbers in a matrix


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
            architecture = msgspec.convert(header["architecture"], Architecture)
            if len(architecture.framer) not in (0, 2 * WEIGHT_COUNT):
                raise ValueError("The framer's weights have the wrong size.")
            threshold = header["card"].get("strength_threshold", 1)
            if type(threshold) not in (int, float) or not 0 < threshold < math.inf:
                raise FaimError(f"The strength_threshold in the card of {path} is not a positive number. Correct it.")
            card_lines(header["card"])  # a card that cannot be shown is found now
            return ModelFile(path, architecture, dict(header["card"]), header.get("compiled"))
        except (safetensors.SafetensorError, KeyError, TypeError, ValueError, AttributeError) as error:
            remedy = "Choose a file that `faim train` or `faim import-model` wrote."
            raise FaimError(f"{path} is not a FAIM model. {remedy}") from error

    def write(self, weights: dict[str, np.ndarray], graph: bytes = b"", imported: bytes = b"") -> ModelFile:
        """`weights` are those of the network, or what `stored_weights` gave."""
        tensors = pack(weights, in_int8=bool(self.architecture.blocks))
        for name, data in {GRAPH: graph, IMPORTED: imported}.items():
            if data:
                tensors[name] = np.frombuffer(data, np.uint8)
        header = {
            "format": FORMAT,
            "architecture": msgspec.to_builtins(self.architecture),
            "card": self.card,
            "compiled": self.compiled,
        }
        with replacing(self.path) as file:
            file.write(safetensors.numpy.save(tensors, {"faim": json.dumps(header)}))
        return self

    def rewrite_card(self, card: dict[str, Any]) -> ModelFile:
        return replace(self, card=card).write(self.stored_weights(), self.graph(), self.imported_graph())

    def stored_weights(self) -> dict[str, np.ndarray]:
        """The network's tensors as the file holds them, which is how the compiled graph takes them."""
        try:
            tensors = safetensors.numpy.load_file(self.path)
        except (safetensors.SafetensorError, TypeError) as error:
            raise self.damaged() from error
        return {name: array for name, array in tensors.items() if name not in (GRAPH, IMPORTED)}

    def weights(self) -> dict[str, np.ndarray]:
        """The network's tensors as torch takes them."""
        try:
            return unpack(self.stored_weights())
        except (KeyError, ValueError) as error:
            raise self.damaged() from error

    def graph(self) -> bytes:
        """ONNX, whose kernels and matrices are external: they are `stored_weights`. Empty until it is compiled."""
        return self.read_bytes(GRAPH) if self.compiled else b""

    def imported_graph(self) -> bytes:
        """The ONNX file that was imported, byte for byte. Empty for other models."""
        return self.read_bytes(IMPORTED) if self.architecture.imported else b""

    def read_bytes(self, name: str) -> bytes:
        try:
            with safetensors.safe_open(self.path, "numpy") as file:
                return file.get_tensor(name).tobytes()
        except (safetensors.SafetensorError, TypeError) as error:
            raise self.damaged() from error

    def damaged(self) -> FaimError:
        return FaimError(f"{self.path} is damaged. Use an undamaged copy.")

    def sha256(self) -> str:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()


def pack(weights: dict[str, np.ndarray], in_int8: bool) -> dict[str, np.ndarray]:
    """Kernels and matrices take half precision, or large matrices int8. Vectors stay, since a variance can overflow."""
    tensors = {}
    for name, array in weights.items():
        if array.ndim < 2 or array.dtype == np.int8:
            tensors[name] = array
        elif in_int8 and array.ndim == 2 and array.size >= LARGE:
            steps = np.maximum(np.abs(array).max(1).astype(np.float32) / LARGEST_CODE, 1e-20)
            tensors[name] = np.rint(array / steps[:, None]).astype(np.int8)
            tensors[name + STEPS] = steps
        else:
            tensors[name] = array.astype(np.float16)
    return {name: np.asarray(array, order="C") for name, array in tensors.items()}


def unpack(tensors: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {
        name: array * tensors[name + STEPS][:, None] if array.dtype == np.int8 else array
        for name, array in tensors.items()
        if not name.endswith(STEPS)
    }
