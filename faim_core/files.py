"""Writing files so that a kill leaves either the old one or the new one."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from faim_core.errors import FaimError


def check_new(out: Path) -> None:
    if not out.parent.is_dir():
        raise FaimError(f"There is no folder at {out.parent}. Create it, or choose another --out.")
    if out.exists():
        raise FaimError(f"{out} already exists. Delete it, or choose another --out.")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """The file is readable by its owner alone."""
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    try:
        partial.touch(0o600)
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
