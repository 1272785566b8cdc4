"""Decoding a split into memory once, so that no epoch waits for a disk."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset
from tqdm import tqdm

from faim_core.errors import FaimError
from faim_core.intake.decode import UnreadableImageError, read_image
from faim_core.model.architecture import Architecture
from trainer.datasets import Crop

CHUNK = 128
log = logging.getLogger(__name__)


class Chunks(Dataset[tuple[Tensor, list[str]]]):
    """Each item is the pixels of a chunk's readable crops, and for each of its crops the reason why not, or ""."""

    def __init__(self, root: Path, crops: Sequence[Crop], architecture: Architecture) -> None:
        self.root, self.paths, self.architecture = root, [crop.path for crop in crops], architecture

    def __len__(self) -> int:
        return -(-len(self.paths) // CHUNK)

    def __getitem__(self, index: int) -> tuple[Tensor, list[str]]:
        shape, images, reasons = self.architecture, [], []
        for path in self.paths[index * CHUNK : (index + 1) * CHUNK]:
            try:
                images.append(shape.resize(read_image(self.root / path)))
                reasons.append("")
            except UnreadableImageError as error:
                reasons.append(str(error))
        return torch.from_numpy(np.array(images, np.uint8).reshape(-1, shape.height, shape.width, 3)), reasons


def read_chunks(root: Path, crops: Sequence[Crop], architecture: Architecture) -> Iterator[tuple[Tensor, list[Crop]]]:
    """Yield pixels with their crops. An unreadable image is named in the log and left out."""
    workers = min(os.cpu_count() or 1, 16, len(crops) // 10_000)
    loader = DataLoader(Chunks(root, crops, architecture), batch_size=None, num_workers=workers)
    readable = 0
    for index, (pixels, reasons) in enumerate(tqdm(loader, "Reading", unit=" chunks", disable=None, leave=False)):
        chunk = list(zip(crops[index * CHUNK : (index + 1) * CHUNK], reasons))
        for crop, reason in chunk:
            if reason:
                log.warning("Left out %s: %s", root / crop.path, reason)
        if len(pixels):
            readable += len(pixels)
            yield pixels, [crop for crop, reason in chunk if not reason]
    if not readable:
        raise FaimError(f"None of the {len(crops)} images in {root} can be read. Check the data set.")


def load(root: Path, crops: Sequence[Crop], shape: Architecture, device: torch.device) -> tuple[Tensor, list[Crop]]:
    """All readable crops in one uint8 tensor, on the GPU if they leave it room to train."""
    size = len(crops) * shape.height * shape.width * 3
    fits = device.type == "cuda" and size < 0.6 * torch.cuda.mem_get_info(device)[0]
    pixels = torch.empty(len(crops), shape.height, shape.width, 3, dtype=torch.uint8, device=device if fits else "cpu")
    kept: list[Crop] = []
    for chunk, names in read_chunks(root, crops, shape):
        pixels[len(kept) : len(kept) + len(names)] = chunk
        kept += names
    return pixels[: len(kept)], kept
