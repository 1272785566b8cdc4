"""Ground and wall textures."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator

from trainer.synthetic.paint import (
    TOPS,
    Palette,
    any_colour,
    colour,
    noise,
    scatter,
)
from trainer.synthetic.raster import Array, floats

TILE, TILE_SCALE = 512, 7.0  # scenery textures: the same


GROUNDS: Palette = {
    (132, 132, 134): 4,
    (88, 88, 92): 2,
    (176, 172, 164): 3,
    (172, 148, 126): 2,
    (146, 108, 94): 1,
    (202, 200, 194): 1,
}


WALLS: Palette = {
    (204, 200, 190): 4,
    (134, 134, 136): 3,
    (142, 92, 74): 2,
    (54, 60, 66): 1.2,
    (84, 98, 76): 0.6,
    (186, 166, 130): 2,
}


def weathered(rng: Generator, image: Array) -> Array:
    grain = np.asarray(sum(rng.uniform(0.01, 0.05) * noise(rng, n, n, TILE) for n in (6, 24, 90, 400)))
    return np.clip(image * (1 + grain[..., None]), 0, 255).astype(np.uint8)


def brickwork(rng: Generator, palette: Palette, tiled: float) -> Array:
    image = np.tile(colour(rng, palette), (TILE, TILE, 1))
    if rng.random() < tiled:
        tall = int(rng.integers(8, 40))
        wide = tall * int(rng.integers(1, 3))
        y, x = np.mgrid[:TILE, :TILE]
        x = x + rng.integers(2) * (y // tall % 2) * wide // 2
        image *= rng.normal(1, rng.uniform(0.01, 0.07), (70, 70, 1))[y // tall, x // wide]
        image[(y % tall == 0) | (x % wide == 0)] *= rng.uniform(0.6, 0.9)
    return image


def make_ground(rng: Generator) -> Array:
    image = brickwork(rng, GROUNDS, 0.5)
    if rng.random() < 0.4:  # a kerb and a verge
        edge = rng.integers(80, 200)
        image[:edge] = floats([98, 114, 72]) * (1 + 0.14 * noise(rng, 150, 150, TILE))[:edge, :, None]
        image[edge : edge + 10], image[edge + 10 : edge + 13] = 185, 70
    for _ in range(rng.integers(0, 4)):  # road paint and seams
        at, paint = rng.integers(TILE), [(225, 225, 222), (205, 182, 80), (62, 62, 62)][rng.choice([0, 0, 1, 2])]
        image[:, at : at + rng.integers(3, 11)] = paint
    if rng.random() < 0.4:  # patches of shade
        image *= 1 - 0.35 * np.clip(3 * noise(rng, 9, 9, TILE) + noise(rng, 50, 50, TILE) - 2, 0, 1)[..., None]
    return weathered(rng, image)


def make_wall(rng: Generator) -> Array:
    """A frontage; row 0 is at the ground."""
    image = brickwork(rng, WALLS, 0.5)
    image[: rng.integers(4, 30)] *= rng.uniform(0.4, 0.9)
    for _ in range(rng.integers(6, 28)):  # doors, windows, signs, posts and bins
        x, y = int(rng.integers(TILE)), int(rng.choice([0, int(rng.integers(160))]))
        corner = (x + int(rng.choice([5, 25, 45, 80])), y + int(rng.integers(15, 150)))
        cv2.rectangle(image, (x, y), corner, colour(rng, TOPS if rng.random() < 0.35 else WALLS).tolist(), -1)
        cv2.rectangle(image, (x, y), corner, colour(rng, WALLS).tolist(), 2)
    if rng.random() < 0.2:  # shrubs
        leaves = noise(rng, 100, 100, TILE)
        bush = noise(rng, 6, 8, TILE) + 0.25 * leaves > np.linspace(-0.8, 3, TILE)[:, None]
        image[bush] = floats([68, 84, 54]) * (1 + 0.3 * leaves[bush, None])
    return weathered(rng, image)


def untidy(rng: Generator, image: Array) -> Array:
    """The same ground or wall, perhaps repainted and strewn with clutter."""
    image = image.astype(np.float32)
    if rng.random() < 0.35:
        image *= (any_colour(rng) / image.mean((0, 1))) ** 0.45
    if rng.random() < 0.6:
        scatter(rng, image, int(rng.integers(30, 700)), rng.uniform(10, 70))
    return weathered(rng, image)
