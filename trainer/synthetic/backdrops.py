"""Pictures without people: streets and rooms in perspective, and abstract clutter."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator

from trainer.synthetic.paint import TOPS, any_colour, colour, noise, scatter
from trainer.synthetic.raster import Array, floats
from trainer.synthetic.scenery import GROUNDS, WALLS, make_ground, make_wall, untidy

SIDE = 512
TEXTURE_SIDE = 256


def any_ink(rng: Generator) -> Array:
    if rng.random() < 0.25:
        return any_colour(rng)
    return colour(rng, [WALLS, GROUNDS, TOPS][rng.integers(3)])


def fractal(rng: Generator, size: int) -> Array:
    """Noise with detail at every scale, of deviation 1. It may run in streaks."""
    slope = rng.uniform(-0.1, 0.9)
    streak = rng.choice([1, 1, 1, 0.25, 4])
    total = np.zeros((size, size), np.float32)
    for cells in (3, 8, 20, 50, 120):
        total += noise(rng, max(int(cells * streak), 2), cells, size) * np.float32(cells**-slope)
    return total / total.std()


def write_words(rng: Generator, image: Array, count: int) -> None:
    for _ in range(count):
        word = "".join(map(chr, rng.integers(48, 123, rng.integers(2, 10))))
        corner = rng.integers(-20, len(image), 2).tolist()
        size = rng.uniform(0.3, 1.3) ** 3 + 0.3
        cv2.putText(image, word, corner, cv2.FONT_HERSHEY_SIMPLEX, size, any_ink(rng).tolist(), int(rng.integers(1, 4)))


def any_texture(rng: Generator, size: int) -> Array:
    """Blotches, stripes, panes, lettering or litter, as 8-bit RGB."""
    image = np.tile(any_ink(rng).astype(np.uint8), (size, size, 1))
    kind = rng.integers(6)
    if kind == 0:
        image[fractal(rng, size) > rng.uniform(-0.5, 1)] = any_ink(rng)
    elif kind == 1:
        stripes = np.arange(size) / rng.uniform(4, 70) % 1 < rng.uniform(0.1, 0.6)
        image[stripes] = any_ink(rng)
        image = np.rot90(image, int(rng.integers(2))).copy()
    elif kind == 2:
        image = panes(rng, image)
    elif kind == 3:
        write_words(rng, image, int(rng.integers(5, 40)))
    elif kind == 4:
        scatter(rng, image, int(rng.integers(20, 250)), rng.uniform(6, 50))
    shading = 1 + rng.uniform(0.02, 0.55) ** 2 * fractal(rng, size)
    return np.clip(image * shading[..., None], 0, 255).astype(np.uint8)


def panes(rng: Generator, image: Array) -> Array:
    """Rows of framed windows, doors or shelves."""
    across = int(rng.integers(10, 60))
    down = int(across * rng.uniform(0.8, 2.8))
    filled = rng.uniform(0.35, 0.9, 2)
    glass = any_ink(rng) * rng.uniform(0.2, 1)
    frame = any_ink(rng).tolist()
    for y in range(3, len(image), down):
        for x in range(3, len(image), across):
            corner = (x + int(across * filled[0]), y + int(down * filled[1]))
            ink = any_ink(rng) if rng.random() < 0.15 else glass * rng.uniform(0.6, 1.4)
            cv2.rectangle(image, (x, y), corner, ink.tolist(), -1)
            cv2.rectangle(image, (x, y), corner, frame, 1 + across // 30)
    return image


def lay(image: Array, texture: Array, corners: Array, repeats: tuple[float, float]) -> None:
    """Cover a quadrilateral, given clockwise from its top left, with a texture in perspective."""
    source = floats([[0, 0], [1, 0], [1, 1], [0, 1]]) * floats(repeats) * len(texture)
    matrix = cv2.getPerspectiveTransform(source, floats(corners))
    warped = cv2.warpPerspective(texture, matrix, image.shape[1::-1], borderMode=cv2.BORDER_WRAP)
    mask = np.zeros(image.shape[:2], np.uint8)
    cv2.fillConvexPoly(mask, corners.astype(np.int32), 1)
    cv2.copyTo(warped, mask, image)


def strew(rng: Generator, image: Array, textures: list[Array], count: int) -> None:
    """Textured shapes that hide one another, many of them upright (the dead leaves of Lee et al., IJCV 2001)."""
    for _ in range(count):
        width = int(4 + 130 * rng.random() ** 3.5)
        height = int(np.clip(width * np.exp(rng.normal(0.4, 0.8)), 4, TEXTURE_SIDE - 1))
        x = rng.integers(SIDE - width)
        y = rng.integers(SIDE - height)
        mask = np.zeros((height, width), np.uint8)
        kind = rng.integers(4)
        if kind == 0:
            mask[:] = 1
        elif kind == 1:
            cv2.ellipse(mask, ((width / 2, height / 2), (width, height), 0), 1, -1)
        elif kind == 2:
            cv2.fillPoly(mask, [rng.integers(0, [width, height], (rng.integers(3, 8), 2)).astype(np.int32)], 1)
        else:
            ragged = np.pad(rng.random((5, 3), np.float32), 1)
            mask[cv2.resize(ragged, (width, height), interpolation=cv2.INTER_CUBIC) > 0.35] = 1
        left = rng.integers(TEXTURE_SIDE - width)
        top = rng.integers(TEXTURE_SIDE - height)
        patch = textures[rng.integers(len(textures))][top : top + height, left : left + width]
        patch = cv2.convertScaleAbs(patch, alpha=rng.uniform(0.3, 1.3))
        np.copyto(image[y : y + height, x : x + width], patch, where=mask[..., None] > 0)


def street(rng: Generator, textures: list[Array], ground: Array, wall: Array) -> Array:
    """Frontages that stand on the ground. Seen from above, the ground fills the picture."""
    sky = cv2.resize(floats([[any_ink(rng)], [floats([225, 228, 235])]]), (SIDE, SIDE))
    image = sky.astype(np.uint8)
    horizon = rng.uniform(-0.4, 0.6) * SIDE
    flare = rng.uniform(0, 2) * SIDE
    tilted = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), rng.uniform(0, 360), 1)
    ground = cv2.warpAffine(ground, tilted, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT)
    floor = np.array([[0, horizon], [SIDE, horizon], [SIDE + flare, SIDE], [-flare, SIDE]])
    lay(image, ground, floor, (rng.uniform(0.6, 2), rng.uniform(1, 2.5)))
    for _ in range(rng.integers(3, 12) if horizon > -40 else 0):
        left = rng.uniform(-100, SIDE)
        right = left + rng.uniform(30, 300)
        feet = horizon + rng.exponential(35, 2)
        tops = horizon - rng.uniform(60, 300) * (1 + (feet - horizon) / 120)
        corners = np.array([[left, tops[0]], [right, tops[1]], [right, feet[1]], [left, feet[0]]])
        front = wall[255::-1, :256].copy() if rng.random() < 0.3 else textures[rng.integers(len(textures))]
        lay(image, front, corners, (rng.uniform(0.3, 1.3), 1))
    return image


def make_backdrops(rng: Generator, count: int) -> list[Array]:
    """Square 8-bit RGB pictures. They share their textures, which are the slow part."""
    textures = [any_texture(rng, TEXTURE_SIDE) for _ in range(3 * count + 4)]
    backdrops = []
    for _ in range(count):
        own = [textures[index] for index in rng.integers(len(textures), size=rng.integers(4, 20))]
        ground = make_ground(rng) if rng.random() < 0.6 else cv2.resize(own[0], (SIDE, SIDE))
        wall = make_wall(rng)
        if rng.random() < 0.3:
            ground = untidy(rng, ground)
        image = street(rng, own, ground, wall)
        strew(rng, image, own, int(rng.choice([0, 20, 80, 300, 700])))
        for _ in range(rng.choice([0, 4, 25])):  # wires, tape, masts and kerbs
            start = rng.integers(0, SIDE, 2)
            end = start + rng.normal(0, [rng.choice([2, 200]), 90]).astype(int)
            cv2.line(image, start.tolist(), end.tolist(), any_ink(rng).tolist(), int(rng.integers(1, 5)), cv2.LINE_AA)
        light = 1 + rng.uniform(0.03, 0.2) * fractal(rng, SIDE)
        if rng.random() < 0.3:  # the shade of trees and buildings
            light *= 1 - rng.uniform(0.2, 0.6) * np.clip(4 * fractal(rng, SIDE) - 2, 0, 1)
        backdrops.append(np.clip(image * light[..., None], 0, 255).astype(np.uint8))
    return backdrops
