"""Simulated features: people with a few outfits, whose identity shows more clearly in some crops than in others."""

from dataclasses import replace

import numpy as np

from faim_core import Features
from faim_core.matching.vectors import unit as directions
from trainer.datasets import Labels

CAMERAS = 8


def simulate(
    crops: int, seed: int = 0, per_outfit: float = 12, clarity: tuple[float, float] = (0.1, 0.75), size: int = 256
) -> tuple[Features, Labels]:
    """People have 3 outfits on average, and outfits `per_outfit` crops. The rows are in random order.

    As with real features, people and outfits vary along fewer directions than there are, so some look alike.
    """
    rng = np.random.default_rng(seed)
    outfits = max(round(crops / per_outfit), 1)
    outfit = rng.permutation(crops) % outfits if per_outfit == 1 else rng.integers(outfits, size=crops)
    person = rng.integers(max(outfits // 3, 1), size=outfits)[outfit]
    reliability = rng.uniform(0, 1, crops).astype(np.float32)

    def unit(vectors: np.ndarray) -> np.ndarray:
        vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
        return vectors

    def centres(count: int) -> np.ndarray:
        return unit(rng.standard_normal((count, 48), np.float32) @ rng.standard_normal((48, size), np.float32))

    def seen(signal: np.ndarray) -> np.ndarray:
        for block in np.array_split(signal, crops // 50_000 + 1):
            block += rng.standard_normal(block.shape, np.float32) / np.float32(size**0.5)
        return unit(signal)

    bodies = centres(outfits)
    clothes = centres(outfits)
    clear = np.interp(reliability, (0, 1), clarity).astype(np.float32)[:, None]
    features = Features(
        original=seen(clear * bodies[person] + np.float32(0.7) * clothes[outfit]),
        identity=seen(clear * bodies[person]),
        clothes=seen(np.float32(1.2) * clothes[outfit]),
        reliability=reliability,
    )
    return features, Labels(person, rng.integers(CAMERAS, size=crops), outfit)


def through_cameras(features: Features, labels: Labels, seed: int = 0) -> Features:
    """Each camera shifts the clothes feature, and pose and light move each crop along a few directions."""
    rng = np.random.default_rng(seed)
    crops, size = features.clothes.shape
    shifts = 0.5 * directions(rng.standard_normal((CAMERAS, size)))
    poses = 0.25 * rng.standard_normal((crops, 8)) @ directions(rng.standard_normal((8, size)))
    return replace(features, clothes=directions(features.clothes + shifts[labels.camera] + poses), camera=labels.camera)
