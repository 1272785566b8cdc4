"""The hardest backdrops: heaps of props and scraps of clothing, bent into curves and harshly lit.

Without them, a detector takes whatever is rounded, shaded and busy for a person.
"""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator

from trainer.synthetic.cutouts import Cutout, paste
from trainer.synthetic.paint import noise
from trainer.synthetic.raster import Array, floats


def scrap(rng: Generator, person: Cutout) -> Array:
    """A band of a figure from below the head, too short to be a person."""
    height = len(person.pixels)
    top = int(height * rng.uniform(0.2, 0.75))
    return person.pixels[top : top + 1 + int(height * rng.uniform(0.12, 0.3))]


def tumbled(rng: Generator, pixels: Array, length: float) -> Array:
    """Scaled to that length, and perhaps turned."""
    height, width = pixels.shape[:2]
    angle = rng.uniform(0, 360) if rng.random() < 0.6 else 0
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), angle, length / np.hypot(width, height))
    matrix[:, 2] += (length - np.array([width, height])) / 2
    return cv2.warpAffine(pixels, matrix, (int(length), int(length)))


def bent(rng: Generator, image: Array) -> Array:
    side = len(image)
    cells = int(rng.integers(5, 22))
    reach = rng.uniform(0.05, 0.3) * side / cells
    y, x = np.mgrid[:side, :side] + reach * np.array([noise(rng, cells, cells, side) for _ in range(2)])
    return cv2.remap(image, floats(x), floats(y), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


def heap(rng: Generator, backdrop: Array, people: list[Cutout], props: list[Cutout]) -> Array:
    image = backdrop.copy()
    owners = np.zeros(image.shape[:2], np.uint16)
    scraps = rng.uniform(0, 0.7)
    for _ in range(rng.choice([0, 15, 40, 100])):
        if rng.random() < scraps:
            pixels = scrap(rng, people[rng.integers(len(people))])
        else:
            pixels = props[rng.integers(len(props))].pixels
        piece = tumbled(rng, pixels, 25 + 200 * rng.random() ** 2)
        left, top = rng.integers(len(image), size=2) - len(piece) // 2
        paste(image, owners, piece, left, top, floats([np.full(3, rng.uniform(0.4, 1.5)), np.zeros(3)]), 0)
    if rng.random() < 0.6:
        image = bent(rng, image)
    contrast = rng.uniform(1, 1.9)
    return np.clip((image - np.float32(image.mean())) * contrast + rng.uniform(80, 140), 0, 255).astype(np.uint8)
