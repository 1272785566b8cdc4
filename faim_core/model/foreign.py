"""Running someone else's re-identification network, as an imported clothes feature or as a teacher."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from faim_core.errors import FaimError
from faim_core.model.architecture import LONGEST_SIDE, Preprocessing, stretch
from faim_core.model.sessions import cause_of, start_session

USUAL_SIZE = (256, 128)  # for a network that takes any
LARGEST_FILE = 2**31  # bytes; protobuf's limit
LARGEST_BATCH = 256
WIDEST_FEATURE = 16_384
INPUT_TYPES = {
    "tensor(float)": np.float32,
    "tensor(float16)": np.float16,
    "tensor(double)": np.float64,
    "tensor(uint8)": np.uint8,
}


class ForeignNetwork:
    """An ONNX graph with one input of pictures, channels first or last. `name` is what errors call it."""

    def __init__(self, graph: bytes, name: str) -> None:
        self.graph = graph
        self.name = name
        try:
            self.session = start_session(graph, {})
        except Exception as error:  # ONNX Runtime's errors have no base of their own
            remedy = "Choose a network that was exported as a single ONNX file."
            raise FaimError(f"{name} cannot be loaded: {cause_of(error)}. {remedy}") from error
        inputs = self.session.get_inputs()
        if len(inputs) != 1:
            raise self.unfit(f"it has {len(inputs)} inputs, not one")
        self.input = inputs[0]
        shape = [size if isinstance(size, int) and size > 0 else None for size in self.input.shape]
        if len(shape) != 4 or 3 not in (shape[1], shape[3]) or self.input.type not in INPUT_TYPES:
            raise self.unfit(f"its input is a {self.input.type} of shape {self.input.shape}, not colour pictures")
        self.channels_first = shape[1] == 3
        self.batch = shape[0] or 1  # one at a time is as fast as any, and no crop can then affect another
        self.fixed_size = shape[2:] if self.channels_first else shape[1:3]
        if self.batch > LARGEST_BATCH or max(side or 0 for side in self.fixed_size) > LONGEST_SIDE:
            raise self.unfit(f"its input of shape {self.input.shape} is too large")

    @staticmethod
    def open(path: Path) -> ForeignNetwork:
        if not path.is_file():
            raise FaimError(f"There is no ONNX file at {path}. Check the path.")
        if path.stat().st_size >= LARGEST_FILE:
            raise FaimError(f"{path} is over 2 GB, which no ONNX file is. Check the path.")
        return ForeignNetwork(path.read_bytes(), str(path))

    @property
    def takes_bytes(self) -> bool:
        """Then it gets pixels as they are, whatever the mean and deviation."""
        return self.input.type == "tensor(uint8)"

    def size(self, wanted: tuple[int, int] | None = None) -> tuple[int, int]:
        """The height and width to give it."""
        height, width = (fixed or free for fixed, free in zip(self.fixed_size, wanted or USUAL_SIZE))
        if wanted and wanted != (height, width):
            raise FaimError(f"{self.name} takes only pictures {height} high and {width} wide. Leave --size out.")
        return height, width

    def unfit(self, cause: str) -> FaimError:
        return FaimError(f"{self.name} does not work as a re-identification network: {cause}. Choose another.")

    def prepare(self, crops: np.ndarray, preprocessing: Preprocessing) -> np.ndarray:
        pixels = np.stack([stretch(crop, preprocessing.height, preprocessing.width) for crop in crops])
        planes = np.ascontiguousarray(pixels.transpose(0, 3, 1, 2))
        if not self.takes_bytes:
            mean = np.array(preprocessing.mean, np.float32)[:, None, None]
            std = np.array(preprocessing.std, np.float32)[:, None, None]
            planes = (planes / np.float32(255) - mean) / std
        if preprocessing.channels == "bgr":
            planes = planes[:, ::-1]
        arranged = planes if self.channels_first else planes.transpose(0, 2, 3, 1)
        return np.ascontiguousarray(arranged, INPUT_TYPES[self.input.type])

    def embed_batch(self, crops: np.ndarray, preprocessing: Preprocessing) -> np.ndarray:
        names = [output.name for output in self.session.get_outputs()]
        if preprocessing.output not in ("", *names):
            raise FaimError(f"{self.name} has no output named {preprocessing.output}. It has {', '.join(names)}.")
        full = crops[np.arange(self.batch) % len(crops)]
        try:
            feed = {self.input.name: self.prepare(full, preprocessing)}
            found = np.asarray(self.session.run([preprocessing.output or names[0]], feed)[0], np.float32)
        except Exception as error:
            raise self.unfit(f"it failed on a crop ({cause_of(error)})") from error
        if found.ndim == 1 and self.batch == 1:
            found = found[None]
        if found.shape[:1] != (self.batch,) or not 2 <= found[0].size <= WIDEST_FEATURE:
            raise self.unfit(f"its output has shape {found.shape}, not one feature of 2 to {WIDEST_FEATURE:,} a crop")
        if not np.isfinite(found).all():
            raise self.unfit("it gives NaN or infinity")
        return found.reshape(self.batch, -1)[: len(crops)]

    def embed(self, crops: np.ndarray, preprocessing: Preprocessing) -> np.ndarray:
        """From uint8 RGB crops of shape (n, height, width, 3) to features of unit length."""
        starts = range(0, len(crops), self.batch)
        parts = [self.embed_batch(crops[start : start + self.batch], preprocessing) for start in starts]
        if len({part.shape[1] for part in parts}) > 1:
            raise self.unfit("its feature's width changes from crop to crop")
        features = np.concatenate(parts, dtype=np.float64)
        return (features / np.maximum(np.linalg.norm(features, axis=1, keepdims=True), 1e-30)).astype(np.float32)
