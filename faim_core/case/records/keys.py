"""A crop's key says which file, frame and box it is, so it never changes.

A whole picture's key is its file's SHA-256. Other keys go on with `-FRAME-LEFT-TOP-WIDTH-HEIGHT`.
"""

from __future__ import annotations

import re
from typing import NamedTuple

KEY = re.compile(r"[0-9a-f]{64}(?:(?:-\d{1,9}){5})?")
HASH_LENGTH = 64


class Box(NamedTuple):
    """In pixels of the upright picture."""

    left: int
    top: int
    width: int
    height: int


def crop_key(sha256: str, box: Box | None = None, frame: int = 1) -> str:
    """Frames are counted from 1, and a picture has one."""
    return "-".join(map(str, [sha256, frame, *box])) if box else sha256


def is_key(text: object) -> bool:
    return isinstance(text, str) and bool(KEY.fullmatch(text))


def hash_in(key: str) -> str:
    return key[:HASH_LENGTH]


def frame_in(key: str) -> int | None:
    return int(key.split("-")[1]) if len(key) > HASH_LENGTH else None


def box_in(key: str) -> Box | None:
    return Box(*map(int, key.split("-")[2:])) if len(key) > HASH_LENGTH else None
