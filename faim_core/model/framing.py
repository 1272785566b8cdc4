"""Turning a crop as someone cut it into the box that a network expects: one whole person, from head to foot.

Bars are trimmed by rule. A crop that is still too wide shows either an upper body or a person among background.
The framer, a small network on histograms of gradients, tells which, and where the person stands.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

USUAL_ASPECT = 0.42  # the width of a person's box over its height
WIDE_ASPECT = 0.56  # up to this, a crop is taken to be well cut
NARROWEST_ASPECT = 0.3  # a plain wall beside a person is not trimmed beyond this
WHOLE = 0.82  # the share of a person's height from which nothing is padded
LEAST_SHOWN = 0.3
PADDING = 115  # the grey that stands for the unseen part
FLAT = 4  # in levels of 255: the most that a bar's outer edge varies
RINGING = 7  # the same, on average, for its inner lines, which JPEG disturbs
THINNEST_BAR = 0.04  # of the picture
SIDE = 48  # pixels of the square that the framer sees
CELLS = 12
DIRECTIONS = 6
INPUTS = CELLS * CELLS * DIRECTIONS + 1
HIDDEN = 96
WEIGHT_COUNT = (INPUTS + 1) * HIDDEN + (HIDDEN + 1) * 2


class Placement(NamedTuple):
    shown: float  # the share of the person's height, from the head down, that the crop holds
    centre: float  # from 0 at the crop's left to 1 at its right


def bar_thickness(lines: np.ndarray) -> int:
    """How many of the first rows are of one flat colour."""
    if np.ptp(lines[0], axis=0).max() > FLAT:
        return 0
    sampled = lines[:, :: max(lines.shape[1] // 64, 1)]
    in_bar = np.abs(sampled - lines[0].mean(0, dtype=np.float32)).mean((1, 2)) <= RINGING
    thickness = int(in_bar.argmin())  # 0 for a picture that is flat all over
    return thickness if thickness >= THINNEST_BAR * len(lines) else 0


def trim_bars(image: np.ndarray) -> np.ndarray:
    top = bar_thickness(image)
    bottom = len(image) - bar_thickness(image[::-1])
    if bottom - top >= len(image) / 8:
        image = image[top:bottom]
    columns = image.swapaxes(0, 1)
    left = bar_thickness(columns)
    right = len(columns) - bar_thickness(columns[::-1])
    if right <= left:
        return image
    lacking = max(round((NARROWEST_ASPECT * len(image) - (right - left)) / 2), 0)
    return image[:, max(left - lacking, 0) : right + lacking]


def aspect(image: np.ndarray) -> float:
    return image.shape[1] / image.shape[0]


def gradient_histograms(image: np.ndarray) -> np.ndarray:
    """The framer's input: how strongly edges run in each direction in each cell, and the crop's aspect."""
    small = cv2.resize(image, (SIDE, SIDE), interpolation=cv2.INTER_AREA).astype(np.float32)
    across = cv2.Sobel(small, cv2.CV_32F, 1, 0, ksize=1)
    down = cv2.Sobel(small, cv2.CV_32F, 0, 1, ksize=1)
    planes = []
    for angle in np.arange(DIRECTIONS) * np.pi / DIRECTIONS:
        slope = np.abs(cv2.addWeighted(across, np.cos(angle), down, np.sin(angle), 0))
        planes.append(cv2.resize(slope, (CELLS, CELLS), interpolation=cv2.INTER_AREA).sum(2))
    cells = np.dstack(planes)
    strength = cells.mean(2, keepdims=True)
    cells = (2 * cells - strength) / (strength + strength.mean() + 1)
    return np.append(cells - 0.5, 3 * np.log(aspect(image))).astype(np.float32)


@lru_cache(4)
def layers(framer: bytes) -> tuple[np.ndarray, np.ndarray]:
    """The two matrices, each with its biases as the last row."""
    first, second = np.split(np.frombuffer(framer, "<f2").astype(np.float32), [(INPUTS + 1) * HIDDEN])
    return first.reshape(-1, HIDDEN), second.reshape(-1, 2)


def locate(image: np.ndarray, framer: bytes) -> Placement:
    first, second = layers(framer)
    hidden = np.maximum(gradient_histograms(image) @ first[:-1] + first[-1], 0)
    shown, centre = np.nan_to_num(hidden @ second[:-1] + second[-1])
    return Placement(1.0 if shown > WHOLE else max(float(shown), LEAST_SHOWN), float(centre))


def reframe(image: np.ndarray, framer: bytes) -> np.ndarray:
    trimmed = trim_bars(image)
    if aspect(trimmed) <= WIDE_ASPECT and len(trimmed) == len(image):
        return trimmed
    placement = locate(trimmed, framer)
    rows, columns = trimmed.shape[:2]
    height = round(rows / placement.shown)
    if columns > WIDE_ASPECT * height:
        width = max(round(USUAL_ASPECT * height), 1)
        left = int(np.clip(placement.centre * columns - width / 2, 0, columns - width))
        trimmed = trimmed[:, left : left + width]
    return np.pad(trimmed, [(0, height - rows), (0, 0), (0, 0)], constant_values=PADDING)
