"""From files to features. Reading, the model and the caller's writing all go on at once."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple

import numpy as np

from faim_core.case.reading import Picture, Read, read_batch
from faim_core.features import Features
from faim_core.intake.discovery import Found
from faim_core.model.architecture import Architecture
from faim_core.model.embedder import Embedder
from faim_core.parallel import ahead, chunks


class Batch(NamedTuple):
    reads: list[Read]
    new: dict[str, Picture]  # by hash
    features: Features | None  # of the new pictures


def describe_files(
    files: Sequence[Found], architecture: Architecture, embedder: Embedder, is_new: Callable[[str], bool]
) -> Generator[Batch]:
    """`is_new` is asked of each hash, on the caller's thread. A GPU is fed by processes, since threads fall behind."""

    def choose(reads: list[Read]) -> Batch:
        return Batch(reads, {r.sha256: r.picture for r in reads if r.sha256 and r.picture and is_new(r.sha256)}, None)

    def embed(batch: Batch) -> Batch:
        pixels = [picture.pixels for picture in batch.new.values()]
        return batch._replace(features=embedder(np.stack(pixels))) if pixels else batch

    job = partial(read_batch, architecture=architecture)
    with closing(ahead(job, chunks(files, embedder.batch), processes=embedder.on_gpu)) as reads:
        yield from ahead(embed, map(choose, reads), embedder.lanes)
