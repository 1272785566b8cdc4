"""Colours and the small tools that paint textures."""

from __future__ import annotations

import colorsys
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from trainer.synthetic.raster import Array

Key = TypeVar("Key")

SIZE = 256


Palette = dict[tuple[int, int, int], float]


TOPS: Palette = {
    (22, 22, 25): 24,
    (52, 52, 56): 9,
    (110, 110, 114): 7,
    (170, 170, 172): 6,
    (232, 231, 228): 14,
    (30, 38, 68): 9,
    (68, 92, 130): 4,
    (192, 175, 146): 4,
    (84, 62, 46): 3,
    (72, 80, 56): 3,
    (160, 188, 222): 4,
    (182, 36, 42): 3.5,
    (98, 30, 42): 2,
    (42, 84, 172): 3,
    (44, 124, 88): 2,
    (226, 194, 62): 1.5,
    (226, 152, 174): 2,
    (100, 68, 146): 2,
    (220, 112, 48): 1,
    (58, 160, 176): 1.5,
}


BOTTOMS: Palette = {
    (21, 21, 24): 30,
    (50, 51, 56): 11,
    (30, 38, 60): 14,
    (58, 76, 106): 16,
    (104, 128, 158): 9,
    (118, 118, 120): 6,
    (178, 160, 130): 6,
    (220, 218, 212): 3,
    (76, 60, 46): 2,
    (76, 82, 60): 2,
    (136, 40, 46): 1,
}


LEATHER: Palette = {
    (22, 22, 24): 9,
    (226, 225, 220): 4,
    (82, 56, 38): 3,
    (112, 112, 116): 2,
    (36, 46, 80): 1.5,
    (176, 148, 108): 1.2,
    (168, 42, 44): 0.7,
    (56, 120, 176): 0.6,
}


def pick(rng: Generator, odds: dict[Key, float]) -> Key:
    """Draw one key of `odds`, in proportion to its value."""
    weights = np.array(list(odds.values()), float)
    return list(odds)[rng.choice(len(odds), p=weights / weights.sum())]


def colour(rng: Generator, palette: Palette) -> Array:
    tint = rng.uniform(0.87, 1.1) * rng.normal(1, 0.025, 3)
    return np.clip(np.array(pick(rng, palette)) * tint, 0, 245).astype(np.float32)


def noise(rng: Generator, rows: int, columns: int, size: int = SIZE) -> Array:
    grid = rng.standard_normal((rows, columns), np.float32)
    return cv2.resize(grid, (size, size), interpolation=cv2.INTER_CUBIC)


def ramp(x: Array, start: float, end: float) -> Array:
    return np.clip((x - start) / (end - start), 0, 1)


def blend(rgb: Array, paint: Array, amount: Array) -> Array:
    return rgb + (paint - rgb) * amount[..., None].astype(np.float32)


def rgba(rgb: Array, alpha: Array | float = 255) -> Array:
    out = np.empty((SIZE, SIZE, 4), np.uint8)
    out[..., :3], out[..., 3] = np.clip(rgb, 0, 255), alpha
    return out


def any_colour(rng: Generator) -> Array:
    """A colour from outside the palettes, more often muted than vivid."""
    return 235 * np.array(colorsys.hsv_to_rgb(rng.random(), rng.beta(1, 1.6), rng.uniform(0.12, 1)), np.float32)


def scatter(rng: Generator, image: Array, count: int, largest: float) -> None:
    """Overlay discs, boxes and bars in a few inks. Small ones outnumber large ones, as in photographs."""
    inks = [any_colour(rng) for _ in range(rng.integers(2, 9))]
    for _ in range(count):
        ink = (inks[rng.integers(len(inks))] * rng.uniform(0.7, 1.08)).tolist()
        at, radius = rng.integers(0, len(image), 2), max(largest * rng.random() ** 3, 2)
        reach = (radius * rng.uniform(-2, 2, 2)).astype(int)
        kind = rng.integers(3)
        if kind == 0:
            cv2.circle(image, at.tolist(), int(radius), ink, -1)
        elif kind == 1:
            cv2.rectangle(image, at.tolist(), (at + reach).tolist(), ink, -1)
        else:
            cv2.line(image, at.tolist(), (at + 3 * reach).tolist(), ink, int(rng.integers(1, 6)))
