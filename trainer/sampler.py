"""Batches of a few people, each in a few outfits. A batch depends on the seed and the step alone."""

from __future__ import annotations

import numpy as np

from trainer.datasets import Labels
from trainer.settings import Settings


class Groups:
    """The members of each group, such as the crops of each outfit."""

    def __init__(self, group_of: np.ndarray) -> None:
        self.members = np.argsort(group_of, kind="stable")
        self.sizes = np.bincount(group_of)
        self.starts = np.cumsum(self.sizes) - self.sizes

    def draw(self, rng: np.random.Generator, groups: np.ndarray, count: int) -> np.ndarray:
        """`count` members of each group, one from each equal stretch, so that neighbouring frames seldom meet."""
        size = self.sizes[groups, None]
        edges = np.arange(count + 1) * size // count
        within = edges[:, :-1] + (rng.random((len(groups), count)) * np.diff(edges)).astype(int)
        return self.members[self.starts[groups, None] + (within + rng.integers(size)) % size].ravel()


class Sampler:
    def __init__(self, labels: Labels, settings: Settings) -> None:
        self.settings = settings
        self.people = int(labels.person.max()) + 1
        wearer = np.zeros(labels.outfit.max() + 1, np.int64)
        wearer[labels.outfit] = labels.person
        self.outfits = Groups(wearer)
        self.crops = Groups(labels.outfit if settings.outfits_per_person else labels.person)

    def batch(self, step: int) -> np.ndarray:
        settings = self.settings
        rng = np.random.default_rng([settings.seed, step])
        groups = rng.choice(self.people, min(settings.people_per_batch, self.people), replace=False)
        if settings.outfits_per_person:
            groups = self.outfits.draw(rng, groups, settings.outfits_per_person)
        return self.crops.draw(rng, groups, settings.crops_per_outfit)
