"""Things that a detector must not take for people. Most are upright, and about as tall.

Lengths are decimetres, as for people, and the same renderer shades them, so that its look gives nobody away.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from trainer.synthetic.backdrops import any_texture
from trainer.synthetic.mesh import Mesh, blob, merge
from trainer.synthetic.paint import BOTTOMS, SIZE, TOPS, colour, noise, pick
from trainer.synthetic.pose import align
from trainer.synthetic.raster import Array, floats

RUBBER = floats([26, 26, 28])


def finish(rng: Generator) -> Array:
    """A colour that clothes might have, or a texture."""
    if rng.random() < 0.35:
        return any_texture(rng, SIZE)
    return colour(rng, TOPS) * (1 + rng.uniform(0, 0.15) * noise(rng, 12, 12)[..., None])


def lump(centre: ArrayLike, radii: ArrayLike, rgb: Array, roundness: float = 0.2) -> Mesh:
    return blob(floats(centre), floats(radii), 0, rgb, roundness)


def rod(start: ArrayLike, end: ArrayLike, radius: float, rgb: Array) -> Mesh:
    along = floats(end) - floats(start) + 1e-3
    upright = lump([0, 0, 0], [radius, float(np.linalg.norm(along)) / 2, radius], rgb, 0.35)
    rotation = floats(align(np.array([0, 1, 0]), along if along[1] > 0 else -along))
    middle = floats(start) + along / 2
    return replace(upright, verts=upright.verts @ rotation.T + middle, normals=upright.normals @ rotation.T)


def post(rng: Generator) -> list[Mesh]:
    """A pole that carries signs, lamps or meters."""
    height = rng.uniform(9, 32)
    radius = rng.uniform(0.2, 1.1)
    paint = finish(rng)
    parts = [rod([0, 0, 0], [0, height, 0], radius, paint)]
    if rng.random() < 0.5:
        parts.append(rod([0, 0, 0], [0, rng.uniform(1, 10), 0], radius * rng.uniform(1.3, 2.2), paint))
    for number in range(rng.integers(4)):
        level = height * (rng.uniform(0.5, 1) if number else 1)
        radii = rng.uniform([0.8, 0.8, 0.2], [3, 4, 1.6])
        parts.append(lump([rng.normal(0, 0.5), level, radius], radii, finish(rng), rng.choice([0.1, 1])))
    return parts


def stack(rng: Generator) -> list[Mesh]:
    """Bollards, hydrants, bins, pumps and luggage: a few solids on top of one another."""
    parts = []
    level = 0.0
    paint = finish(rng)
    for _ in range(rng.integers(1, 5)):
        radii = rng.uniform([0.7, 0.7, 0.7], [3, 4.5, 2.5])
        if rng.random() < 0.6:
            paint = finish(rng)
        parts.append(lump([rng.normal(0, 0.3), level + radii[1], 0], radii, paint, rng.uniform(0.1, 1)))
        level += 1.7 * radii[1]
    return parts


def cone(rng: Generator) -> list[Mesh]:
    paints = [floats([225, 85, 40]) if rng.random() < 0.6 else finish(rng), floats([230, 230, 230])]
    rings = [
        lump([0, 1 + level, 0], [1.7 - level / 5, 0.8, 1.7 - level / 5], paints[level // 2 % 2], 0.5)
        for level in range(7)
    ]
    return [lump([0, 0.2, 0], [2.3, 0.3, 2.3], RUBBER), *rings]


def stand(rng: Generator) -> list[Mesh]:
    """A tripod, easel or ladder, whose legs part like a walker's."""
    top = [0, rng.uniform(8, 16), 0]
    paint = finish(rng)
    angles = np.linspace(0, 2 * np.pi, rng.integers(3, 5), endpoint=False)
    reach = rng.uniform(2, 5)
    radius = rng.uniform(0.15, 0.45)
    legs = [rod([reach * np.cos(angle), 0, reach * np.sin(angle)], top, radius, paint) for angle in angles]
    return [*legs, lump(top, rng.uniform(0.6, 2.5, 3), finish(rng))]


def furniture(rng: Generator) -> list[Mesh]:
    """A chair, bench or table."""
    half = rng.choice([2.3, rng.uniform(4, 9)])
    level = rng.uniform(4, 8)
    paint = finish(rng)
    frame = colour(rng, BOTTOMS)
    parts = [rod([x, 0, z], [x, level, z], 0.25, frame) for x in (-half, half) for z in (-2, 2)]
    parts.append(lump([0, level, 0], [half + 0.4, 0.4, 2.5], paint))
    if rng.random() < 0.65:
        parts.append(lump([0, level + 3, -2.2], [half, rng.uniform(1.2, 3.2), 0.4], paint, rng.uniform(0.1, 0.6)))
    return parts


def fence(rng: Generator) -> list[Mesh]:
    height = rng.uniform(7, 13)
    paint = colour(rng, TOPS)
    radius = rng.uniform(0.1, 0.4)
    bars = [rod([x, 0, 0], [x, height, 0], radius, paint) for x in np.linspace(-12, 12, rng.integers(3, 16))]
    return bars + [rod([-12, y, 0], [12, y, 0], 0.25, paint) for y in (height, rng.uniform(1, 6))]


def plant(rng: Generator) -> list[Mesh]:
    """A tree or a shrub, whose leaves are holes cut in its lumps."""
    trunk = rng.choice([1, rng.uniform(6, 18)])
    width = rng.uniform(1, 4)
    bark = floats([70, 58, 46]) * rng.uniform(0.4, 1.6)
    green = rng.uniform([35, 55, 25], [95, 110, 65]) * (1 + 0.35 * noise(rng, 40, 40)[..., None])
    bare = trunk > 1 and rng.random() < 0.3
    parts = [rod([0, 0, 0], [0, trunk + 2, 0], rng.uniform(0.4, 1.5), bark)]
    for _ in range(rng.integers(4, 12)):
        tip = [rng.normal(0, width), trunk + rng.uniform(1, 12), rng.normal(0, width)]
        parts.append(rod([0, trunk * rng.uniform(0.7, 1), 0], tip, rng.uniform(0.1, 0.4), bark))
        if not bare:
            leaves = lump(tip, rng.uniform(1.5, 3.5, 3), green, 1)
            leaves.textures[0, ..., 3] = 255 * (noise(rng, 24, 24) > 0)
            parts.append(leaves)
    return parts


def car(rng: Generator) -> list[Mesh]:
    paint = colour(rng, TOPS)
    glass = rng.uniform(15, 90) * (1 + 0.3 * noise(rng, 8, 8)[..., None]) * floats([0.9, 1, 1.1])
    roof = rng.uniform(13, 19)
    cabin = rng.uniform(10, 16)
    parts = [
        lump([0, 5.8, 0], [8.5, 3.8, 20], paint, 0.35),
        lump([0, (roof + 7) / 2, -3], [7.5, (roof - 7) / 2, cabin], glass, 0.4),
        lump([0, roof - 0.3, -3], [6.9, 0.7, cabin - 1.5], paint, 0.3),
    ]
    for x in (-1, 1):
        for z in (-1, 1):
            parts.append(lump([7.6 * x, 3.1, 12.5 * z], [1.3, 3.1, 3.1], RUBBER, 0.9))
            parts.append(lump([8.6 * x, 3.1, 12.5 * z], [0.5, 1.9, 1.9], floats([160, 160, 165]), 1))
            parts.append(
                lump([5.8 * x, 7, 19 * z], [1.7, 0.9, 0.9], floats([220, 220, 210] if z > 0 else [160, 25, 25]))
            )
            parts.append(rod([7.8 * x, 8, z * cabin - 3], [6.5 * x, roof, z * (cabin - 2) - 3], 0.5, paint))
    return parts


def cycle(rng: Generator) -> list[Mesh]:
    """A parked bicycle or motorcycle."""
    paint = colour(rng, TOPS)
    motor = rng.random() < 0.5
    parts = []
    for hub in (-5.5, 5.5):
        rim = [[0, 3.3 + 3.2 * np.sin(angle), hub + 3.2 * np.cos(angle)] for angle in np.linspace(0, 2 * np.pi, 11)]
        parts += [rod(start, end, 0.6 if motor else 0.22, RUBBER) for start, end in zip(rim, rim[1:])]
    corners = np.array([[0, 3.3, -5.5], [0, 9, -2], [0, 3, -0.5], [0, 9, 4], [0, 3.3, 5.5], [0, 10.5, 3.8]])
    parts += [rod(start, end, 0.25, paint) for start, end in zip(corners, corners[1:])]
    parts += [rod([-3, 10.5, 3.8], [3, 10.5, 3.8], 0.2, RUBBER), lump([0, 9, -2], [0.9, 0.5, 1.5], RUBBER, 0.8)]
    for _ in range(5 * motor):
        parts.append(lump([0, rng.uniform(4, 9), rng.uniform(-6, 5)], rng.uniform(1, 2.6, 3), finish(rng), 0.7))
    return parts


def tangle(rng: Generator) -> list[Mesh]:
    """Limbs and lumps in the colours of clothes and skin, in no human order."""
    paints = [finish(rng), colour(rng, BOTTOMS), colour(rng, TOPS), floats([196, 150, 122]) * rng.uniform(0.4, 1.1)]
    spread = np.array([rng.uniform(1, 5), rng.uniform(2, 5), 2])
    parts = []
    for _ in range(rng.integers(3, 10)):
        start = rng.normal(0, spread)
        paint = paints[rng.integers(len(paints))]
        if rng.random() < 0.5:
            parts.append(rod(start, rng.normal(0, spread), rng.uniform(0.3, 1), paint))
        else:
            parts.append(lump(start, rng.uniform(0.8, 3, 3), paint, rng.uniform(0.3, 1)))
    return parts


KINDS: dict[Callable[[Generator], list[Mesh]], float] = {
    post: 5,
    stack: 5,
    cone: 0.6,
    stand: 1.5,
    furniture: 2,
    fence: 1,
    plant: 2.5,
    car: 2,
    cycle: 1.5,
    tangle: 3,
}


def make_prop(rng: Generator) -> Mesh:
    return merge(pick(rng, KINDS)(rng))
