"""Cameras: their viewpoint, light, optics and sensor."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator, default_rng

from trainer.synthetic.raster import Array, floats
from trainer.synthetic.scenery import make_ground, make_wall, untidy

CAMERAS = 8


@dataclass
class Camera:
    elevation: float
    height: float  # typical crop height in pixels
    sun: tuple[float, float]  # elevation, azimuth
    direct: float  # 0 overcast, 1 hard sun
    gain: Array  # exposure times white balance
    gamma: float
    saturation: float
    haze: float
    blur: float
    sharpen: float
    noise: float
    quality: int
    margin: float
    grounds: list[Array]
    walls: list[Array]
    steepest: float = 35  # elevation
    smallest: int = 70  # crop height


@cache
def plain_cameras(seed: int) -> list[Camera]:
    """Eight daylight cameras on tidy streets."""
    rng = default_rng([seed, 0])

    def spread(low: float, high: float) -> Array:
        """One value per camera, covering the whole range."""
        return low + (high - low) * (rng.permutation(CAMERAS) + rng.random(CAMERAS)) / CAMERAS

    settings = zip(
        spread(2, 32),
        np.exp(spread(np.log(80), np.log(230))),
        spread(0.05, 0.85),
        spread(-0.09, 0.11),
        spread(0.85, 1.22),
        spread(0.02, 0.14),
        spread(0.35, 0.85),
    )
    return [
        Camera(
            elevation,
            height,
            (rng.uniform(30, 70), rng.uniform(-130, 130)),
            direct,
            floats([1 + warmth, rng.normal(1, 0.02), 1 - warmth]) * exposure,
            gamma=rng.uniform(0.85, 1.2),
            saturation=rng.uniform(0.65, 1.05),
            haze=haze,
            blur=blur,
            sharpen=rng.choice([0, rng.uniform(0.4, 1.3)]),
            noise=rng.uniform(1, 4.5),
            quality=int(rng.integers(55, 93)),
            margin=rng.uniform(0.005, 0.05),
            grounds=[make_ground(rng) for _ in range(6)],
            walls=[make_wall(rng) for _ in range(6)],
        )
        for elevation, height, direct, warmth, exposure, haze, blur in settings
    ]


def develop(rng: Generator, camera: Camera, image: Array) -> Array:
    """Apply the camera's optics, colour response and sensor noise; returns 8-bit BGR."""
    image = cv2.GaussianBlur(image, (0, 0), camera.blur * rng.uniform(0.8, 1.35) * (len(image) / 128) ** 0.5)
    if rng.random() < 0.15:
        image = cv2.blur(image, (3, 1))
    tint = camera.saturation * np.eye(3) + (1 - camera.saturation) * np.array([0.3, 0.59, 0.11])
    image = cv2.transform(image, tint * (camera.gain * rng.normal(1, 0.07) / 255)[:, None])
    image = np.clip(image, 0, 1) ** np.float32(camera.gamma)
    haze = camera.haze * rng.uniform(0.6, 1.4)
    image = image * np.float32(255 * (1 - haze)) + np.float32(215 * haze * camera.gain / camera.gain.mean())
    image += np.float32(camera.noise) * rng.standard_normal((*image.shape[:2], 1), np.float32)
    image += np.float32(0.4 * camera.noise) * cv2.resize(
        rng.standard_normal((len(image) // 4, image.shape[1] // 4, 3), np.float32), image.shape[1::-1]
    )
    image += np.float32(camera.sharpen) * (image - cv2.GaussianBlur(image, (0, 0), 1.3))
    return np.clip(image[..., ::-1], 0, 255).astype(np.uint8)


@cache
def varied_cameras(seed: int) -> list[Camera]:
    """Four hundred cameras, some at night and some grey, that share a stock of cluttered scenery."""
    rng = default_rng([seed, 2])
    grounds = [untidy(rng, make_ground(rng)) for _ in range(48)]
    walls = [untidy(rng, make_wall(rng)) for _ in range(48)]
    cameras = []
    for _ in range(400):
        night, grey = rng.random(2) < (0.06, 0.03)
        warmth = rng.uniform(-0.1, 0.3) if night else rng.normal(0.01, 0.075)
        exposure = rng.uniform(0.35, 0.6) if night else np.exp(rng.normal(0.04, 0.2))
        cameras.append(
            Camera(
                elevation=rng.triangular(0, 10, 45),
                height=np.exp(rng.uniform(np.log(72), np.log(240))),
                sun=(rng.uniform(20, 75), rng.uniform(-170, 170)),
                direct=rng.uniform(0.02, 0.9),
                gain=np.array([1 + warmth, rng.normal(1, 0.03), 1 - warmth], np.float32) * exposure,
                gamma=rng.uniform(0.75, 1.3),
                saturation=0 if grey else rng.uniform(0.55, 1.25),
                haze=rng.uniform(0, 0.05 if night else 0.18),
                blur=rng.uniform(0.3, 0.95),
                sharpen=rng.choice([0, rng.uniform(0.4, 1.5)]),
                noise=rng.uniform(1, 4.5) + 3 * night,
                quality=int(rng.integers(45, 95)),
                margin=rng.uniform(0, 0.06),
                grounds=grounds,
                walls=walls,
                steepest=48,
                smallest=56,
            )
        )
    return cameras
