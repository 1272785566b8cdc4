"""What a user says about some folders when adding them."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from faim_core.case.paths import PathLike, prefix, spellings
from faim_core.case.store.sources import Source
from faim_core.errors import FaimError
from faim_core.intake.exclusions import names_in
from faim_core.intake.labels import checked_camera_name
from faim_core.text import storable

MOST_EXCLUSIONS = 1000
LONGEST_EXCLUSION = 4096


class Options(NamedTuple):
    """A source keeps its pattern, camera and exclusions where these are None. An empty one takes them away."""

    pattern: str | None = None
    metadata: PathLike | None = None
    camera: str | None = None
    exclude: tuple[str, ...] | None = None

    @property
    def renames(self) -> bool:
        """Whether the files' names may be read in another way than before."""
        return self.pattern is not None or self.camera is not None

    def checked(self, folders: list[str]) -> Options:
        camera = self.camera and checked_camera_name(self.camera)
        if self.exclude is None:
            return self._replace(camera=camera)
        exclude = tuple(storable(text) for text in self.exclude if text.strip())
        if len(exclude) > MOST_EXCLUSIONS or any(len(text) > LONGEST_EXCLUSION for text in exclude):
            raise FaimError(
                f"A source can have {MOST_EXCLUSIONS:,} exclusions of {LONGEST_EXCLUSION:,} characters. Use * in them."
            )
        for text in exclude:
            if not names_in(text) or not any(exclusion_in(folder, text) for folder in folders):
                raise FaimError(f"{text} is not inside these folders, so it cannot be excluded. Check the path.")
        return self._replace(camera=camera, exclude=exclude)

    def applied_to(self, source: Source) -> Source:
        if self.pattern is not None:
            source = source._replace(pattern=self.pattern or None)
        if self.camera is not None:
            source = source._replace(camera=self.camera or None)
        if self.exclude is not None:
            own = (exclusion_in(source.path, text) for text in self.exclude)
            source = source._replace(exclude=tuple(dict.fromkeys(filter(None, own))))
        return source


def exclusion_in(folder: str, text: str) -> str | None:
    """A full path is kept from the source down, so that it holds when the source moves. None if it lies elsewhere."""
    if not Path(text).is_absolute():
        return text
    inside = [name.removeprefix(prefix(folder)) for name in spellings(text) if name.startswith(prefix(folder))]
    return f"./{Path(inside[0]).as_posix()}" if inside else None
