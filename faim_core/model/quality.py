"""What is wrong with a query picture, in words that say how to mend it."""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np

from faim_core.model.file import ModelFile
from faim_core.model.framing import WIDE_ASPECT, aspect, locate, trim_bars
from resources import STARTER_MODEL

TINY = 64  # pixels of height
POOR = 0.25  # reliability
SCENE_ASPECT = 1.2  # a picture that is wider than this is a scene, not a crop
SLIVER_ASPECT = 0.18
DARK = 40  # of 255: what the brightest twentieth of a dark picture stays under
BURNT_OUT = 225  # what the darkest twentieth of a burnt-out one stays over
COLOURLESS = 2.0  # the spread of chroma, in levels of 255


@cache
def starter_framer() -> bytes:
    return ModelFile.open(STARTER_MODEL).architecture.framer


def framing_warnings(picture: np.ndarray) -> list[str]:
    if aspect(picture) > SCENE_ASPECT:
        return ["Wide: it looks like a whole frame, not one person. Draw a box around the person, from head to foot."]
    if aspect(picture) < SLIVER_ASPECT:
        return ["Narrow: it shows only a strip. Draw a box around the whole person."]
    if aspect(picture) <= WIDE_ASPECT:
        return []
    if starter_framer() and locate(picture, starter_framer()).shown < 1:
        return ["Part of a body: the legs seem to be cut off. Add a picture from head to foot if you have one."]
    if aspect(picture) > 1.4 * WIDE_ASPECT:
        return ["Loose: much of it is background, so its sides were left out. Draw a box close around the person."]
    return []


def light_warnings(picture: np.ndarray) -> list[str]:
    small = cv2.cvtColor(cv2.resize(picture, (32, 64), interpolation=cv2.INTER_AREA), cv2.COLOR_RGB2YCrCb)
    darkest, brightest = np.percentile(small[..., 0], [5, 95])
    if brightest < DARK:
        return ["Dark: little can be seen in it. Add a brighter picture if you have one."]
    if darkest > BURNT_OUT:
        return ["Burnt out: little can be seen in it. Add a darker picture if you have one."]
    if brightest - darkest < COLOURLESS:
        return ["Blank: it is all one colour. Choose another picture."]
    if np.abs(small[..., 1:].astype(np.float32) - 128).mean() < COLOURLESS / 4:
        return ["No colour: it is grey or infrared, so clothes are harder to tell apart. Add a colour picture."]
    return []


def query_warnings(pixels: np.ndarray, reliability: float) -> list[str]:
    """`pixels` are the decoded RGB picture, before resizing. Low reliability is named only if nothing explains it."""
    picture = trim_bars(pixels)
    warnings = framing_warnings(picture) + light_warnings(picture)
    if len(picture) < TINY:
        warnings.insert(0, f"Tiny: only {len(picture)} pixels tall. Add a larger picture if you have one.")
    if reliability < POOR and not warnings:
        warnings.append("Poor: it shows little of the person but clothes. Add a clearer picture.")
    return warnings
