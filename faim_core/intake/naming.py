"""Camera, time and track, read from a file's name and its folders' names."""

from __future__ import annotations

import re
from datetime import datetime
from pathlib import PurePath
from typing import NamedTuple

CAMERA = re.compile(r"(?<![a-z])cam(?:era)?[-_ ]?\d+", re.IGNORECASE)
BENCHMARK_CAMERA = re.compile(
    r"p?-?\d+_(?:\d+_)?c(\d+)[s_]"  # LTCC, Market-1501, DeepChange
    r"|\d{4,5}-(\d{2,3})-\d\d-\d\d\.jpg$"  # VC-Clothes
)
TRACK = re.compile(r"track[-_ ]?\d+", re.IGNORECASE)
TIME = re.compile(r"(?<!\d)((?:19|20)\d\d)-?(\d\d)-?(\d\d)[-_T ](\d\d)[-.:]?(\d\d)[-.:]?(\d\d)(?!\d)")


class Origin(NamedTuple):
    """None where the names do not say."""

    camera: str | None
    time: str | None  # ISO 8601, by the camera's own clock
    track: str | None


def read_camera(path: PurePath) -> str | None:
    for part in reversed(path.parts):
        if match := CAMERA.search(part):
            return match[0].lower()
    if match := BENCHMARK_CAMERA.match(path.name):
        return f"cam{int(match[1] or match[2])}"
    return None


def read_time(name: str) -> str | None:
    if match := TIME.search(name):
        try:
            return datetime.fromisoformat("{}-{}-{}T{}:{}:{}".format(*match.groups())).isoformat()
        except ValueError:
            return None
    return None


def read_origin(path: PurePath) -> Origin:
    """Trackers reuse their numbers, so a track is named by its whole folder."""
    track = str(path.parent) if TRACK.fullmatch(path.parent.name) else None
    return Origin(read_camera(path), read_time(path.name), track)
