"""Finding the people in a whole frame, with ONNX Runtime alone."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from faim_core.errors import FaimError, InputError
from faim_core.model.sessions import cause_of, start_session

STRIDE = 8  # pixels from one of the network's cells to the next
MULTIPLE = 32  # of the sides that it takes
LONGEST_SIDE = 8192

SMALLEST = 40  # the height in pixels of the smallest people that are sought, by default
CONFIDENT = 0.45  # the default threshold

# The heights, in the network's own pixels, that each level of the pyramid answers for. Neighbours overlap.
FINEST_HEIGHT = 32
TALLEST_HEIGHT = 260
COARSE_HEIGHT = 52  # the least, on the levels after the first
LEVEL_STEP = 3

SAME_PERSON = 0.45  # the IoU above which the weaker box is dropped
VOTING = 0.75  # and above which it also moves the stronger one
WITHIN = 0.9  # the share of a box inside another that makes it a part
MOST_CANDIDATES = 6000


class Detections(NamedTuple):
    """The highest score comes first."""

    boxes: np.ndarray  # (n, 4): left, top, right and bottom in the frame's pixels, inside the frame
    scores: np.ndarray  # (n,), from 0 to 1


def areas(boxes: np.ndarray) -> np.ndarray:
    return (boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1])


def intersections(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The area that each box in `first` shares with each in `second`."""
    across = np.minimum(first[:, 2:3], second[:, 2]) - np.maximum(first[:, 0:1], second[:, 0])
    down = np.minimum(first[:, 3:4], second[:, 3]) - np.maximum(first[:, 1:2], second[:, 1])
    return np.maximum(across, 0) * np.maximum(down, 0)


def box_iou(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The intersection over the union of each box in `first` with each in `second`."""
    common = intersections(first, second)
    return common / np.maximum(areas(first)[:, None] + areas(second) - common, 1e-6)


def merge_duplicates(candidates: Detections) -> Detections:
    """Non-maximum suppression, in which each box that is kept becomes the weighted mean of those that are nearly it."""
    order = np.argsort(-candidates.scores, kind="stable")[:MOST_CANDIDATES]
    boxes = candidates.boxes[order]
    scores = candidates.scores[order]
    placed = np.c_[boxes[:, :2], boxes[:, 2:] - boxes[:, :2]]
    kept = np.array(cv2.dnn.NMSBoxes(placed.tolist(), scores.tolist(), 0, SAME_PERSON), int)
    votes = (box_iou(boxes[kept], boxes) > VOTING) * scores**2
    return Detections(votes @ boxes / votes.sum(1, keepdims=True), scores[kept])


def without_parts(found: Detections) -> Detections:
    """Drop each box that lies within a stronger one. It is usually the legs or the coat of a large person."""
    within = intersections(found.boxes, found.boxes) > WITHIN * areas(found.boxes)
    whole = ~np.triu(within, 1).any(0)
    return Detections(found.boxes[whole], found.scores[whole])


def level_sizes(width: int, height: int, smallest: float) -> list[tuple[int, int]]:
    """The widths and heights at which a frame is searched, down to one where a person could fill it."""
    scale = FINEST_HEIGHT / smallest
    sizes = []
    while True:
        columns = max(round(width * scale / MULTIPLE), 1)
        rows = max(round(height * scale / MULTIPLE), 1)
        sizes.append((columns * MULTIPLE, rows * MULTIPLE))
        if rows * MULTIPLE <= TALLEST_HEIGHT:
            return sizes
        scale /= LEVEL_STEP


def resize(image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Halving first avoids aliasing, at a fraction of the cost of averaging areas."""
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2))
    return cv2.resize(image, size)


def check_frame(frame: np.ndarray) -> None:
    if not isinstance(frame, np.ndarray):
        raise InputError(f"A frame must be a NumPy array, not {type(frame).__name__}.")
    if frame.dtype != np.uint8 or frame.ndim != 3 or frame.shape[2] != 3 or not frame.size:
        raise InputError(f"A frame must be 8-bit RGB of shape (height, width, 3), not {frame.dtype} {frame.shape}.")
    if max(frame.shape) > LONGEST_SIDE:
        height, width, _ = frame.shape
        raise InputError(f"A frame of {width} x {height} is too large. No side may exceed {LONGEST_SIDE} pixels.")


class Detector:
    """A call runs on its caller's thread, and several threads may share one detector."""

    def __init__(self, path: Path) -> None:
        try:
            self.session = start_session(path.read_bytes(), {}, seven_bits=True)
            cells = self.cells(np.zeros((MULTIPLE, MULTIPLE, 3), np.uint8))
        except Exception as error:  # ONNX Runtime's and protobuf's errors have no other base in common
            raise FaimError(f"{path} cannot be used as a person detector: {cause_of(error)}.") from error
        if cells.shape != (MULTIPLE // STRIDE, MULTIPLE // STRIDE, 5):
            raise FaimError(f"{path} is not a person detector of FAIM's. Choose another file.")

    def cells(self, image: np.ndarray) -> np.ndarray:
        """For each cell: a logit, the way from its centre to a box's centre, and the box's size."""
        return self.session.run(["cells"], {"pixels": image[None]})[0][0]

    def candidates(self, image: np.ndarray, threshold: float) -> Detections:
        cells = self.cells(image)
        rows, columns = np.nonzero(cells[..., 0] >= np.log(threshold / (1 - threshold)))
        chosen = cells[rows, columns]
        centres = (np.c_[columns, rows] + 0.5) * STRIDE + chosen[:, 1:3]
        boxes = np.c_[centres - chosen[:, 3:] / 2, centres + chosen[:, 3:] / 2]
        return Detections(boxes, 1 / (1 + np.exp(-chosen[:, 0])))

    def detect(self, frame: np.ndarray, threshold: float = CONFIDENT, smallest: float = SMALLEST) -> Detections:
        """The people in an 8-bit RGB frame whose scores reach `threshold`.

        `smallest` is the least height that is sought, in pixels. Doubling it takes a quarter of the time.
        """
        check_frame(frame)
        if not 0 < threshold < 1:
            raise InputError(f"The threshold must be between 0 and 1, not {threshold}.")
        if not smallest >= FINEST_HEIGHT / 2:
            raise InputError(f"The smallest height must be {FINEST_HEIGHT // 2} pixels or more, not {smallest}.")
        height, width, _ = frame.shape
        image = frame
        boxes = []
        scores = []
        for level, size in enumerate(level_sizes(width, height, smallest)):
            image = resize(image, size)
            found = self.candidates(image, threshold)
            inside = found.boxes.clip(0, [*size, *size])
            extent = inside[:, 2:] - inside[:, :2]
            fits = (extent.min(1) >= 1) & (extent[:, 1] <= TALLEST_HEIGHT)
            if level:
                fits &= extent[:, 1] >= COARSE_HEIGHT
            boxes.append(inside[fits] * np.tile([width / size[0], height / size[1]], 2))
            scores.append(found.scores[fits])
        merged = without_parts(merge_duplicates(Detections(np.concatenate(boxes), np.concatenate(scores))))
        return Detections(merged.boxes.clip(0, [width, height, width, height]), merged.scores)
