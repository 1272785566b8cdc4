"""Which parts of an outfit change from one sighting to the next."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from numpy.random import Generator, default_rng

from trainer.synthetic.paint import pick

ACCESSORIES = ("bag", "hat")
PARTS = ("top", "shirt", "legs", "hem", "legs_cloth", "shoes", *ACCESSORIES)
# The parts that each kind of change draws again, and how often it happens.
CHANGES = {"everything": PARTS, "top": ("top", "shirt"), "coat": ("top", *ACCESSORIES), "accessories": ACCESSORIES}
ODDS = {"everything": 6.0, "top": 1.5, "coat": 2.0, "accessories": 0.5}


@dataclass(frozen=True)
class Wardrobe:
    """A source of chance for each part of an outfit. A part whose source repeats is worn again."""

    top: Generator
    shirt: Generator  # the colour of a light top, or of what shows under a coat
    legs: Generator
    hem: Generator
    legs_cloth: Generator
    shoes: Generator
    bag: Generator
    hat: Generator
    wears_coat: bool | None = None  # None leaves it to chance, and then no hood is ever up

    @staticmethod
    def of(rng: Generator) -> Wardrobe:
        """An outfit that owes nothing to any other."""
        return Wardrobe(**dict.fromkeys(PARTS, rng), wears_coat=None)


def everyday_wardrobes(rng: Generator) -> Iterator[Wardrobe]:
    """One person's outfits, without end. Each is a change to the one before."""
    seeds: dict[str, int] = {}
    wears_coat = False
    for number in count():
        change = pick(rng, ODDS) if number else "everything"
        seeds |= {part: int(rng.integers(2**62)) for part in CHANGES[change]}
        if change == "coat":
            wears_coat = not wears_coat
        elif change != "accessories":
            wears_coat = rng.random() < 0.5
        yield Wardrobe(**{part: default_rng(seed) for part, seed in seeds.items()}, wears_coat=wears_coat)
