"""Doing the next pieces of a job while the caller uses this one."""

from __future__ import annotations

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent import futures
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# With more threads than this, the interpreter's lock is the limit.
CORES = min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 16)


def chunks(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def end_with_parent() -> None:
    """A worker process would otherwise outlive a parent that is killed, and print its own trace on Ctrl+C."""
    from multiprocessing import parent_process

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def make_pool(workers: int, processes: bool) -> futures.Executor:
    if not processes:
        return futures.ThreadPoolExecutor(workers, "faim-ahead")
    from multiprocessing import get_context

    return futures.ProcessPoolExecutor(workers, get_context("spawn"), end_with_parent)


def ahead(
    job: Callable[[Item], Result], items: Iterable[Item], workers: int = CORES, processes: bool = False
) -> Generator[Result]:
    """Like `map`, on threads or processes. Only a few results wait at a time, so memory stays flat."""
    pool, pending = make_pool(workers, processes), deque[futures.Future[Result]]()
    try:
        for item in items:
            pending.append(pool.submit(job, item))
            if len(pending) > workers + 1:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
