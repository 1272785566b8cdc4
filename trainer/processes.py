"""Several processes under torchrun, each of which embeds a share of every batch."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import torch
from torch import Tensor, distributed

from faim_core.model.torch_embedder import best_device


class ProcessGroup(NamedTuple):
    device: torch.device
    rank: int = 0
    size: int = 1

    def share(self, batch: Tensor) -> Tensor:
        return batch.chunk(self.size)[self.rank]

    def gather(self, own: Tensor) -> Tensor:
        """Everyone's rows, so that pairs are mined over the whole batch.

        Gradients reach this process's rows alone and are then averaged, so they are multiplied by the group's size.
        """
        if self.size == 1:
            return own
        parts = [torch.empty_like(own) for _ in range(self.size)]
        distributed.all_gather(parts, own.detach().contiguous())
        parts[self.rank] = own.detach() + self.size * (own - own.detach())
        return torch.cat(parts)


@contextmanager
def process_group() -> Iterator[ProcessGroup]:
    device = best_device()
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield ProcessGroup(device)
        return
    if device.type == "cuda":
        device = torch.device("cuda", int(os.environ["LOCAL_RANK"]))
        torch.cuda.set_device(device)
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield ProcessGroup(device, distributed.get_rank(), distributed.get_world_size())
        distributed.barrier()
    finally:
        distributed.destroy_process_group()
