"""From decoded pixels of any depth to 8-bit RGB in which the picture can be seen."""

from __future__ import annotations

import numpy as np
from PIL import Image, ImageOps

from faim_core.intake.discovery import UnreadableImageError

OUTLIERS = 0.5  # per cent of the pixels at either end: a sensor's dead pixels, or a value that stands for no data
SAMPLE = 250_000  # pixels from which the levels are taken
FULL_SCALES = (2**8, 2**10, 2**12, 2**14, 2**16)
FEWEST_LEVELS = 8
DIM = 64  # the levels of 14 bits or fewer, once 16 are cut to 8
MID_GREY = 128
STRAY_SHARE = 0.005  # of the pixels, which is too few to be a picture
BLANK_LEVELS = 3


def levels_of(values: np.ndarray) -> tuple[float, float]:
    """The values that become black and white: the sensor's own range if the picture fills it, or else the picture's."""
    sample = values.ravel()[:: values.size // SAMPLE + 1]
    sample = sample[np.isfinite(sample)].astype(np.float64)
    if not sample.size:
        raise UnreadableImageError("none of its pixels has a value")
    low, high = np.percentile(sample, [OUTLIERS, 100 - OUTLIERS])
    inner = sample[(sample > sample.min()) & (sample < sample.max())]
    if inner.size > sample.size // 20 and np.ptp(inner) < (high - low) / 16:  # a border of "no data"
        low, high = inner.min(), inner.max()
    scales = (1, *FULL_SCALES) if values.dtype.kind == "f" else FULL_SCALES
    full = next((scale for scale in scales if high <= scale), None)
    if full and low >= 0 and (high - low >= full / 4 or high == low):
        return 0.0, full
    return low, high


def as_8_bits(values: np.ndarray) -> Image.Image:
    black, white = levels_of(values)
    with np.errstate(all="ignore"):
        scaled = np.subtract(values, black, dtype=np.float32)
        scaled *= np.float32(256 / ((white - black) or 1))
        return Image.fromarray(np.nan_to_num(scaled, copy=False).clip(0, 255, out=scaled).astype(np.uint8))


def stretched(values: np.ndarray) -> np.ndarray:
    """Of 16-bit colour Pillow keeps the upper 8 bits, which a sensor of fewer bits or a narrow range barely uses."""
    if np.ptp(values) < FEWEST_LEVELS:
        raise UnreadableImageError("16-bit colour that is too dark or too flat to be read; save it with 8 bits")
    return np.asarray(ImageOps.autocontrast(Image.fromarray(values), preserve_tone=True))


def on_grey(image: Image.Image) -> Image.Image:
    """Many programs leave the fourth byte at 0, or put a mask of 0 and 1 there. The most opaque pixels are opaque."""
    image = image.convert("RGBA")
    alpha = image.getchannel("A")
    most = int(np.quantile(np.asarray(alpha), 1 - STRAY_SHARE))
    if most < 255:
        image.putalpha(alpha.point(lambda level: min(level * 255 // most, 255) if most else 255))
    return Image.alpha_composite(Image.new("RGBA", image.size, "grey"), image)


def as_rgb(image: Image.Image, had_16_bits: bool) -> np.ndarray:
    if image.mode.startswith(("I", "F")):  # Pillow would clip these
        return np.asarray(as_8_bits(np.asarray(image)).convert("RGB"))
    if had_16_bits and np.ptp(colours := np.asarray(image.convert("RGB"))) < DIM:
        return stretched(colours)
    return np.asarray((on_grey(image) if image.has_transparency_data else image).convert("RGB"))


def filler_share(image: Image.Image) -> float:
    """The share of its rows that a JPEG's decoder may have filled with grey, as it does where the data stops early.

    Grey bars would be at the top too.
    """
    if image.getpixel((image.width - 1, image.height - 1)) not in (MID_GREY, (MID_GREY,) * 3):
        return 0.0
    is_filler = (np.atleast_3d(np.asarray(image)) == MID_GREY).all(axis=2)
    return 0.0 if is_filler[0, 0] else int(is_filler.all(axis=1)[::-1].argmin()) / image.height


def is_blank(pixels: np.ndarray) -> bool:
    """A few pixels settle it for nearly every picture."""
    return all(np.ptp(sample, axis=(0, 1)).max() <= BLANK_LEVELS for sample in (pixels[::16, ::16], pixels))
