"""What is wrong with a query picture."""

from __future__ import annotations

import numpy as np

TINY = 64  # pixels of height
POOR = 0.25  # reliability


def query_warnings(pixels: np.ndarray, reliability: float) -> list[str]:
    if len(pixels) < TINY:
        return [f"Tiny: only {len(pixels)} pixels tall. Add a larger picture if you have one."]
    return ["Poor: it shows little of the person but clothes. Add a clearer picture."] if reliability < POOR else []
