"""Reading files for indexing."""

from __future__ import annotations

import hashlib
import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from faim_core.intake.decode import UnreadableImageError, decode_with_exif, read_bytes
from faim_core.intake.discovery import Found
from faim_core.intake.naming import Origin
from faim_core.model.architecture import Architecture

THUMBNAIL = (96, 128)


@dataclass
class Picture:
    width: int
    height: int
    pixels: np.ndarray  # at the model's size
    thumbnail: bytes
    exif: Origin


@dataclass
class Read:
    found: Found
    sha256: str | None = None
    picture: Picture | None = None


def thumbnail(pixels: np.ndarray, size: tuple[int, int] = THUMBNAIL) -> bytes:
    small, jpeg = Image.fromarray(pixels), io.BytesIO()
    small.thumbnail(size)
    small.save(jpeg, "JPEG", quality=80, optimize=True)
    return jpeg.getvalue()


def read(found: Found, architecture: Architecture) -> Read:
    """Hash and decode the same bytes."""
    if found.problem:
        return Read(found)
    try:
        data = read_bytes(found.path)
    except UnreadableImageError as error:
        return Read(Found(found.path, problem=str(error)))  # without size and time, the next run tries it again
    sha256 = hashlib.sha256(data).hexdigest()
    try:
        image, exif = decode_with_exif(data)
    except UnreadableImageError as error:
        return Read(found._replace(problem=str(error)), sha256 if data else None)
    height, width = image.shape[:2]
    return Read(found, sha256, Picture(width, height, architecture.resize(image), thumbnail(image), exif))


def read_batch(files: Sequence[Found], architecture: Architecture) -> list[Read]:
    return [read(found, architecture) for found in files]
