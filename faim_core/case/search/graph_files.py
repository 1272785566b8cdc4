"""The matcher's arrays on disk. They only save time, so any that are damaged or foreign are passed over."""

from __future__ import annotations

import hashlib
import secrets
import shutil
from collections.abc import Mapping
from pathlib import Path

import msgspec
import numpy as np
from xxhash import xxh3_64

from faim_core.arrays import load_arrays, save_arrays
from faim_core.case.records.base import Record
from faim_core.files import replacing

MANIFEST = "manifest.json"
PARTIAL = "partial"


class Manifest(Record, frozen=True):
    basis: str  # graphs with another basis are of no use at all
    revision: str  # of the gallery that they hold
    checksums: dict[str, str]  # of each array's file


def checksums(folder: Path) -> dict[str, str]:
    def checksum(path: Path) -> str:
        with path.open("rb") as file:
            return str(hashlib.file_digest(file, xxh3_64).hexdigest())  # type: ignore[arg-type]

    return {path.name: checksum(path) for path in sorted(folder.glob("*.npy"))}


def stored_build(graphs: Path) -> Path | None:
    """Each build has a folder with a name of its own. On Windows an old one stays for as long as it is being read."""
    try:
        builds = [path for path in graphs.iterdir() if path.name != PARTIAL and (path / MANIFEST).is_file()]
        return max(builds, key=lambda path: (path / MANIFEST).stat().st_mtime_ns, default=None)
    except OSError:
        return None


def load(build: Path, basis: str) -> tuple[Manifest, dict[str, np.ndarray]] | None:
    try:
        manifest = msgspec.json.decode((build / MANIFEST).read_bytes(), type=Manifest)
        if manifest.basis != basis or manifest.checksums != checksums(build):
            return None
        arrays = load_arrays(build)
    except (OSError, ValueError, msgspec.MsgspecError):
        return None
    return (manifest, arrays) if len(arrays) == len(manifest.checksums) else None  # or it was removed meanwhile


def save(graphs: Path, basis: str, revision: str, arrays: Mapping[str, np.ndarray]) -> Path:
    """Replace whatever is stored, and return the new build's folder."""
    partial = graphs / PARTIAL
    graphs.mkdir(0o700, exist_ok=True)
    shutil.rmtree(partial, ignore_errors=True)
    try:
        save_arrays(partial, arrays)
        with replacing(partial / MANIFEST) as file:
            file.write(msgspec.json.encode(Manifest(basis, revision, checksums(partial))))
        for old in set(graphs.iterdir()) - {partial}:
            shutil.rmtree(old, ignore_errors=True)
        return partial.rename(graphs / secrets.token_hex(8))
    finally:
        shutil.rmtree(partial, ignore_errors=True)
