"""Clocks and memory gauges."""

import multiprocessing
import re
import subprocess
import sys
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


def run_process(*arguments: object) -> tuple[float, float]:
    """The seconds and the peak megabytes of a whole Python process. GNU time is small, so it adds none of its own."""
    line = ["/usr/bin/time", "--format=%M", sys.executable, *map(str, arguments)]
    seconds, ended = timed(lambda: subprocess.run(line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True))
    assert not ended.returncode, ended.stderr
    return seconds, int(ended.stderr.split()[-1]) * 1024 / 1e6


def run_faim(*arguments: object) -> tuple[float, float]:
    return run_process("-m", "app", *arguments)


def copy_crops(paths: list[Path], folder: Path, ending: bytes = b"") -> list[Path]:
    """Bytes after a JPEG's end make it another file with the same picture."""
    copies = [folder / f"cam{number % 12}" / f"{number:07d}{path.suffix}" for number, path in enumerate(paths)]
    for path, copy in zip(paths, copies):
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(path.read_bytes() + ending)
    return copies


def first_crops(folder: Path, count: int) -> list[Path]:
    if len(paths := sorted(folder.rglob("*.jpg"))[:count]) < count:
        sys.exit(f"{folder} holds only {len(paths)} JPEG files.")
    return paths
