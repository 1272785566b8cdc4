"""Decoding a data set's crops, ahead of whatever uses them."""

from __future__ import annotations

import logging
import random
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from tqdm import tqdm

from faim_core.errors import FaimError
from faim_core.intake.decode import UnreadableImageError, read_image
from faim_core.intake.discovery import discover
from faim_core.model.architecture import Architecture
from faim_core.parallel import ahead, chunks
from trainer.datasets import Crop

CHUNK = 128
SAMPLE = 512  # crops to compile a model with: half to calibrate, and half to check
WORTH_PROCESSES = 20_000  # crops
log = logging.getLogger(__name__)


def read_chunk(paths: Sequence[Path], shape: Architecture) -> tuple[np.ndarray, list[str]]:
    """The pixels of the readable crops, and for each crop the reason why not, or ""."""
    images, reasons = [], []
    for path in paths:
        try:
            images.append(shape.resize(read_image(path)))
            reasons.append("")
        except UnreadableImageError as error:
            reasons.append(str(error))
    return np.array(images, np.uint8).reshape(-1, *shape.crop_shape), reasons


def read_chunks(root: Path, crops: Sequence[Crop], shape: Architecture) -> Iterator[tuple[np.ndarray, list[Crop]]]:
    """Yield pixels with their crops. An unreadable image is named in the log and left out."""
    listed, readable = list(chunks(crops, CHUNK)), 0
    paths = ([root / crop.path for crop in chunk] for chunk in listed)
    read = ahead(partial(read_chunk, shape=shape), paths, processes=len(crops) >= WORTH_PROCESSES)
    for (pixels, reasons), chunk in zip(read, tqdm(listed, "Reading", unit=" chunks", disable=None, leave=False)):
        for crop, reason in zip(chunk, reasons):
            if reason:
                log.warning("Left out %s: %s", root / crop.path, reason)
        if len(pixels):
            readable += len(pixels)
            yield pixels, [crop for crop, reason in zip(chunk, reasons) if not reason]
    if not readable:
        raise FaimError(f"None of the {len(crops)} images in {root} can be read. Check the data set.")


def sample_folder(folder: Path, shape: Architecture) -> np.ndarray:
    paths = [Path(found.path) for found in discover(folder)]
    pixels, _ = read_chunk(random.Random(0).sample(paths, min(len(paths), SAMPLE)), shape)
    if len(pixels) < 2:
        raise FaimError(f"{folder} is not a folder of readable crops. Choose one that holds a few hundred.")
    return pixels
