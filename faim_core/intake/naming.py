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
PRCC_CAMERA = re.compile(r"/([ABC])(?:_|/\d+/)cropped_rgb\d+\.jpg$")
PERSON_CLASS = ("person", "people", "pedestrian", "0")
TRACK = re.compile(r"track[-_ ]?\d+", re.IGNORECASE)
TIME = re.compile(r"(?<!\d)((?:19|20)\d\d)-?(\d\d)-?(\d\d)[-_T ](\d\d)[-.:]?(\d\d)[-.:]?(\d\d)(?:\d{3})?(?!\d)")


class Origin(NamedTuple):
    """None where it is not known."""

    camera: str | None = None
    time: str | None = None  # ISO 8601, by the camera's own clock
    track: str | None = None

    def over(self, weaker: Origin) -> Origin:
        return Origin(*(own or other for own, other in zip(self, weaker)))


def track_in(path: PurePath, label: str | None) -> str | None:
    """Trackers start again from 1 in every video, so a track's name includes its folder."""
    return str(path.parent / "#") + label if label else None


def read_camera(path: PurePath) -> str | None:
    for part in reversed(path.parts):
        if match := CAMERA.search(part):
            return match[0].lower()
    if match := BENCHMARK_CAMERA.match(path.name):
        return f"cam{int(match[1] or match[2])}"
    return match[1] if (match := PRCC_CAMERA.search(path.as_posix())) else None


def read_time(name: str) -> str | None:
    if match := TIME.search(name):
        try:
            return datetime.fromisoformat("{}-{}-{}T{}:{}:{}".format(*match.groups())).isoformat()
        except ValueError:
            return None
    return None


def read_origin(path: PurePath) -> Origin:
    video, kind, folder = ("", "", "", *path.parent.parts)[-3:]
    if (kind, folder) == ("crops", "person") and (match := re.fullmatch(r"(.+)_\d+", path.stem)):
        # Ultralytics. A time in this name is when the video began, not when the crop was seen.
        return Origin(read_camera(path) or match[1])
    if kind.lower() in PERSON_CLASS and folder.isdecimal() and path.stem.isdecimal():  # a tracker's output
        return Origin(read_camera(path) or (None if video == "crops" else video), None, track_in(path, folder))
    return Origin(read_camera(path), read_time(path.name), track_in(path, folder if TRACK.fullmatch(folder) else None))
