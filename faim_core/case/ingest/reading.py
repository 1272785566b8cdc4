"""From files to pictures and features. Reading, the model and the caller's writing all go on at once."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from faim_core.case.pictures import cut, thumbnail
from faim_core.case.records.keys import Box, crop_key
from faim_core.case.store.features import Packed
from faim_core.case.stored_features import pack
from faim_core.intake.decode import NO_MEMORY, decode_with_exif
from faim_core.intake.discovery import Found, UnreadableImageError, read_bytes
from faim_core.intake.origin import Origin
from faim_core.model.architecture import Architecture
from faim_core.model.embedder import Embedder
from faim_core.parallel import ahead, chunks


class Wanted(NamedTuple):
    found: Found
    box: Box | None = None


@dataclass
class Picture:
    key: str
    width: int  # of the whole file
    height: int
    exif: Origin
    pixels: np.ndarray  # of the crop, at the model's size
    thumbnail: bytes
    remark: str | None  # on what the pixels leave out


@dataclass
class Read:
    found: Found
    sha256: str | None = None  # None if no byte could be read
    picture: Picture | None = None  # None if `found` has a problem


@dataclass
class Batch:
    reads: list[Read]
    new: dict[str, Picture]  # by key
    features: dict[str, Packed] = field(default_factory=dict)  # of the new ones


def read(wanted: Wanted, architecture: Architecture) -> Read:
    """Hash and decode the same bytes."""
    found = wanted.found
    if found.problem:
        return Read(found)
    try:
        data = read_bytes(found.path)
    except UnreadableImageError as error:
        return Read(Found(found.path, problem=str(error)))  # without size and time, the next run tries it again
    sha256 = hashlib.sha256(data).hexdigest()
    try:
        image, exif, remark = decode_with_exif(data)
        pixels = cut(image, wanted.box)
    except UnreadableImageError as error:
        if str(error) == NO_MEMORY:
            return Read(Found(found.path, problem=NO_MEMORY))
        return Read(found._replace(problem=str(error)), sha256 if data else None)
    height, width = image.shape[:2]
    key = crop_key(sha256, wanted.box)
    picture = Picture(key, width, height, exif, architecture.resize(pixels), thumbnail(pixels), remark)
    return Read(found, sha256, picture)


def read_batch(files: Sequence[Wanted], architecture: Architecture) -> list[Read]:
    return [read(wanted, architecture) for wanted in files]


def embed_files(
    files: Sequence[Wanted], architecture: Architecture, embedder: Embedder, is_new: Callable[[str], bool]
) -> Generator[Batch]:
    """`is_new` is asked of each key, on the caller's thread. A GPU is fed by processes, since threads fall behind."""

    def choose(reads: list[Read]) -> Batch:
        pictures = [each.picture for each in reads if each.picture]
        return Batch(reads, {picture.key: picture for picture in pictures if is_new(picture.key)})

    def embed(batch: Batch) -> Batch:
        if batch.new:
            embedded = embedder(np.stack([picture.pixels for picture in batch.new.values()]))
            batch.features = dict(zip(batch.new, pack(embedded)))
        return batch

    job = partial(read_batch, architecture=architecture)
    with closing(ahead(job, chunks(files, embedder.batch), processes=embedder.on_gpu)) as reads:
        yield from ahead(embed, map(choose, reads), embedder.lanes)
