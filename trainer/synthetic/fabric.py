"""Colours, patterns and folds of cloth."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator

from trainer.synthetic.body import Person
from trainer.synthetic.mesh import texels, texture
from trainer.synthetic.paint import (
    SIZE,
    TOPS,
    Palette,
    any_colour,
    blend,
    colour,
    noise,
    scatter,
)
from trainer.synthetic.raster import Array, floats


def cloth_colour(rng: Generator, palette: Palette, person: Person, varied: bool) -> Array:
    """A garment colour that cannot be mistaken for this person's skin."""
    tone = np.median(person.skin[::8, ::8], axis=(0, 1))
    while True:
        tint = any_colour(rng) if varied and rng.random() < 0.2 else colour(rng, palette)
        ratio = np.log((tint + 1) / tone)
        if np.ptp(ratio) > 0.3 or abs(ratio.mean()) > 0.5:
            return tint


def logo(rng: Generator) -> Array:
    """A 48 px RGBA print made of letters, shapes or blotches."""
    art = np.zeros((48, 48, 4), np.uint8)
    kind = rng.integers(3)
    for row in range(rng.integers(1, 4)):
        ink = [*colour(rng, dict.fromkeys(TOPS, 1) | {(235, 235, 235): 8}).tolist(), 255]
        if kind == 0:
            word = "".join(map(chr, rng.integers(65, 91, 5)))
            cv2.putText(art, word, (1, 14 + 14 * row), cv2.FONT_HERSHEY_SIMPLEX, 0.48, ink, 2)
        elif kind == 1:
            axes = rng.integers(6, 20, 2).tolist()
            cv2.ellipse(art, rng.integers(18, 30, 2).tolist(), axes, 0, 0, 360, ink, int(rng.choice([-1, 3])))
        else:
            art[noise(rng, 7, 7, 48) > 0.3] = ink
    return art


def cloth(rng: Generator, name: str, tint: Array, pattern: str) -> Array:
    x, y, z, arm, _ = texels(name)
    rgb, other = np.tile(tint, (SIZE, SIZE, 1)), colour(rng, TOPS)
    down, period = np.where(arm > 0.05, 5 - 4.5 * arm, y), rng.uniform(0.35, 1.1)
    if pattern == "stripes":
        rgb[down / period % 1 < rng.uniform(0.25, 0.55)] = other
    elif pattern == "checks":
        across = np.where(arm > 0.05, z, 1.5 * np.arctan2(x, z - 0.2))
        rgb = blend(rgb, other, 0.45 * (down / period % 1 < 0.45) + 0.45 * (across / period % 1 < 0.45))
    elif pattern == "print":
        rgb[noise(rng, *[int(rng.integers(25, 70))] * 2) > rng.uniform(0.3, 1)] = other
    elif pattern == "panels":
        level = rng.uniform(3, 4.8)
        rgb[[arm > 0.02, y > level, abs(y - level + 0.5) < 0.4][rng.integers(3)]] = other
    elif pattern == "pinstripes":
        rgb[np.where(arm > 0.05, z, 1.5 * np.arctan2(x, z - 0.2)) / period % 1 < rng.uniform(0.2, 0.5)] = other
    elif pattern in ("shapes", "picture"):
        art = rgb.copy()
        scatter(rng, art, int(rng.integers(60, 260)), rng.uniform(6, 28))
        framed = (abs(x) < rng.uniform(0.7, 1.3)) & (abs(y - 3.2) < rng.uniform(0.6, 1.5)) & (arm < 0.05)
        rgb = blend(rgb, art, framed & (z * rng.choice([1, 1, -1]) > 0)) if pattern == "picture" else art
    elif pattern == "quilted":
        rgb = (rgb + 12) * (0.7 + 0.4 * abs(np.sin(2.5 * down / period)))[..., None] - 8
    elif pattern == "side_stripe":
        rgb[(abs(z - 0.15) < 0.13) & (abs(x) > np.interp(y, [-7.5, -3.7, 0.5], [2.2, 1.6, 1.2]))] = 215
    elif pattern == "logo":
        half, left, level = (
            (0.3, 0.75, 4.3) if rng.random() < 0.25 else (rng.uniform(0.6, 1.05), 0, rng.uniform(3.2, 4))
        )
        u, v = 24 + 24 * (x * np.sign(z) - left) / half, 24 + 24 * (level - y) / half
        art = cv2.remap(logo(rng), u.astype(np.float32), v.astype(np.float32), cv2.INTER_NEAREST)
        inked = (art[..., 3] > 200) & ((z > 0.3) if rng.random() < 0.75 else (z < 0))
        rgb[inked] = art[inked, :3]
    return rgb


def creased(rng: Generator, name: str, rgb: Array, wash: float = 0.7) -> Array:
    """Add the baked shadows, the cloth's fading and random folds."""
    baked, (x, y, z, _, _) = texture(name) / 127.5, texels(name)
    u = floats(128 + 20 * x + 9 * z + rng.uniform(-8, 8) * y)
    v = floats(128 + 13 * y + rng.uniform(3, 14) * abs(x))
    folds: Array = cv2.remap(
        noise(rng, 55, 22) + noise(rng, 14, 45), u, v, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT
    )
    folds *= rng.uniform(0.025, 0.06)
    gain = np.clip(baked[..., 0], 0.35, 1.2) ** 0.7 * np.clip(baked[..., 1], 0.4, 1.8) ** wash * (1 + folds)
    return (rgb + 8) * gain[..., None] - 8 + 45 * folds[..., None]
