"""What a cheap camera and its recorder do to a whole frame. It stays in 8 bits, since every scene passes through."""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator, default_rng

from trainer.synthetic.raster import Array

GRAIN_MARGIN = 64


@cache
def grain(height: int, width: int) -> Array:
    """Sensor noise of deviation 16 around 128, mostly in brightness. Each frame takes another part of it."""
    rng = default_rng(0)
    shape = (height + GRAIN_MARGIN, width + GRAIN_MARGIN)
    return (128 + rng.normal(0, 15, (*shape, 1)) + rng.normal(0, 6, (*shape, 3))).clip(0, 255).astype(np.uint8)


def soften(rng: Generator, image: Array) -> Array:
    """Defocus, motion, a coarse sensor or interlacing."""
    height, width = image.shape[:2]
    image = cv2.GaussianBlur(image, (5, 5), rng.uniform(0.3, 0.9))
    kind = rng.random()
    if kind < 0.12:
        return cv2.blur(image, (int(rng.choice([3, 5])), 1))
    if kind < 0.3:
        share = rng.uniform(0.45, 0.85)
        return cv2.resize(cv2.resize(image, None, fx=share, fy=share), (width, height))
    if kind < 0.34:
        image[::2] = np.roll(image[::2], rng.integers(1, 4), axis=1)
    return image


def record(rng: Generator, image: Array, grey: bool) -> Array:
    """Takes and returns 8-bit RGB."""
    height, width = image.shape[:2]
    image = soften(rng, image)
    saturation = 0 if grey else rng.uniform(0.45, 1.4)
    image = cv2.transform(image, saturation * np.eye(3) + (1 - saturation) * np.array([0.3, 0.59, 0.11]))
    exposure = rng.uniform(0.3, 0.7) if rng.random() < 0.12 else np.exp(rng.normal(0.08, 0.2))
    balance = rng.normal(1, 0.015 if grey else 0.06, 3)
    levels = np.clip(np.linspace(0, 1, 256)[:, None] * exposure * balance, 0, 1) ** np.exp(rng.normal(0, 0.22))
    haze = rng.triangular(-0.1, 0.02, 0.25)
    curve = np.clip(255 * (levels * (1 - haze) + 0.8 * haze), 0, 255).astype(np.uint8)
    image = cv2.LUT(image, curve[None])
    strength = rng.exponential(0.16)
    top, left = rng.integers(GRAIN_MARGIN, size=2)
    speckle = grain(height, width)[top : top + height, left : left + width]
    image = cv2.addWeighted(image, 1, speckle, strength, -128 * strength)
    if rng.random() < 0.4:
        sharpening = rng.uniform(0.3, 1.5)
        image = cv2.addWeighted(image, 1 + sharpening, cv2.GaussianBlur(image, (5, 5), 1.2), -sharpening, 0)
    if rng.random() < 0.75:
        jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(20, 95))])[1]
        image = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    return image
