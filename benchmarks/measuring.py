"""Clocks and memory gauges."""

import multiprocessing
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")


def timed(job: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = job()
    return time.perf_counter() - start, result


def in_new_process(job: Callable[[], Result]) -> Result:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(job)


def peak_megabytes() -> float:
    """This process's largest resident size, mapped files included. getrusage would count its parent's too."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e6
