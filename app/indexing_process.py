"""Indexing in a process of its own, where neither the model nor decoding can hold up the window."""

from __future__ import annotations

import multiprocessing
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from app.wording import explain
from faim_core.case.case import Case
from faim_core.errors import FaimError

CONTEXT = multiprocessing.get_context("spawn")


@dataclass(frozen=True)
class Order:
    folders: tuple[Path, ...]
    pattern: str | None = None
    metadata: Path | None = None


def work(folder: Path, order: Order, pipe: Any, pause: Any, cancel: Any) -> None:
    def report(progress: tuple[str, int, int]) -> None:
        pipe.send(tuple(progress))
        while (
            pause.is_set()
            and not cancel.wait(0.1)
            and (parent := multiprocessing.parent_process())
            and parent.is_alive()
        ):
            pass

    multiprocessing.current_process().daemon = False  # or it could start no processes to feed a GPU
    try:
        from faim_core.case.indexing import index

        index(Case(folder), order.folders, report, cancel, order.pattern, order.metadata)
    except BrokenPipeError:  # the window is gone
        return
    except Exception as error:
        pipe.send(explain(error))


class IndexingProcess:
    def __init__(self, folder: Path, order: Order) -> None:
        self.pause, self.cancel = CONTEXT.Event(), CONTEXT.Event()
        self.pipe, far_end = CONTEXT.Pipe(duplex=False)
        self.process = CONTEXT.Process(target=work, args=(folder, order, far_end, self.pause, self.cancel), daemon=True)
        self.process.start()
        far_end.close()

    def follow(self, report: Callable[[str, int, int], object]) -> None:
        """Pass on its stage, files done and files in all, until it ends."""
        with self.pipe:
            try:
                while not isinstance(message := self.pipe.recv(), str):
                    report(*message)
                failure = message
            except EOFError:
                failure = ""
        self.process.join()
        if failure or (self.process.exitcode and not self.cancel.is_set()):
            raise FaimError(failure or "Indexing stopped unexpectedly. What was done is kept; resume to go on.")

    def kill(self) -> None:
        """A case survives this at any moment."""
        self.cancel.set()
        self.process.kill()
