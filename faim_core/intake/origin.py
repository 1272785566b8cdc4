"""Where and when a picture was taken, as far as something says."""

from __future__ import annotations

from pathlib import PurePath
from typing import NamedTuple


class Site(NamedTuple):
    """Where in a path a camera was named, since two sites can both have a cam1."""

    folders: tuple[str, ...]  # all that lie above that name
    is_folder: bool  # whether the name is a folder's
    words: str = ""  # beside it


class Origin(NamedTuple):
    """None where it is not known."""

    camera: str | None = None
    time: str | None = None  # ISO 8601, by the camera's own clock
    track: str | None = None
    site: Site | None = None  # of the camera

    def over(self, weaker: Origin) -> Origin:
        seen_by = self if self.camera else weaker
        site = seen_by.site if seen_by.camera else None
        return Origin(seen_by.camera, self.time or weaker.time, self.track or weaker.track, site)


def track_in(path: PurePath, label: str | None) -> str | None:
    """Trackers start again from 1 in every video, so a track's name includes its folder."""
    return str(path.parent / "#") + label if label else None
