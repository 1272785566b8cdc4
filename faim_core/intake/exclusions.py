"""What is left out of a source: the litter of file systems and viewers, and what the user excludes."""

from __future__ import annotations

import fnmatch
import os
import re
from collections.abc import Sequence

from faim_core.intake.labels import folded

LEFT_OUT = "left out: "  # how every such reason starts
EXCLUDED = f"{LEFT_OUT}excluded from its source"

# The names of folders and files, by what they hold. Each holds copies of pictures that lie elsewhere, or deleted ones.
LITTER = {
    "thumbnails or previews": (
        *("@eaDir", "SYNOPHOTO_THUMB_*", "SYNOFILE_THUMB_*", "@SSRECMETA"),  # Synology
        *(".@__thumb", "@__thumb", ".wdmc"),  # QNAP and Western Digital
        *(".thumbnails", ".thumbs", ".thumb", ".sh_thumbnails", ".xvpics"),  # Android and Linux
        *(".picasaoriginals", "*.lrdata"),  # Picasa and Lightroom
    ),
    "a recycle bin": (
        *("$RECYCLE.BIN", "RECYCLER"),  # Windows
        *("#recycle", "@Recycle", ".recycle", ".@__recycle", "Network Trash Folder"),  # network drives
        *(".Trash", ".Trashes", ".Trash-*", ".trashed-*", ".dtrash"),  # macOS, Linux, Android and digiKam
    ),
    "earlier versions of files": ("#snapshot", "@Recently-Snapshot", ".snapshot", ".snapshots", ".zfs", ".stversions"),
    "a system's own files": (
        *("System Volume Information", "@tmp", ".git", ".dropbox.cache", ".ipynb_checkpoints"),
        *("__MACOSX", ".AppleDouble", ".Spotlight-V100", ".fseventsd", ".TemporaryItems", ".DocumentRevisions-V100"),
    ),
}
LITTER_FILES = ("SYNO", ".trashed-")  # how those names start that are not of folders


def any_of(wildcards: Sequence[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, wildcards)), re.IGNORECASE)


LITTER_KINDS = {kind: any_of(names) for kind, names in LITTER.items()}
ANY_LITTER = any_of([name for names in LITTER.values() for name in names])


def names_in(path: str) -> list[str]:
    return [name for name in folded(path).replace("\\", "/").split("/") if name not in ("", ".", "..", "**")]


def fits(name: str, wildcard: str) -> bool:
    """Only * and ? are special, since recorders put brackets into names."""
    return fnmatch.fnmatchcase(name, wildcard.replace("[", "[[]"))


class Exclusions:
    """Each of `exclude` covers the end of a path. One that starts with ./ covers all of it below `root`."""

    def __init__(self, root: str, exclude: Sequence[str] = ()) -> None:
        self.root = root
        self.wildcards = [(names_in(text), text.startswith(("./", ".\\"))) for text in exclude]
        # Asking about every file would slow a refresh, so one that starts otherwise needs no asking.
        self.starts_of_files = ("",) if exclude else LITTER_FILES

    def reason(self, entry: os.DirEntry[str]) -> str | None:
        """Why a file or folder is left out, if it is."""
        if ANY_LITTER.match(entry.name):
            return next(LEFT_OUT + kind for kind, names in LITTER_KINDS.items() if names.match(entry.name))
        for wildcards, is_anchored in self.wildcards:
            if not fits(folded(entry.name), wildcards[-1]):
                continue
            names = names_in(entry.path.removeprefix(self.root)) if is_anchored else names_in(entry.path)
            ending = names if is_anchored else names[-len(wildcards) :]
            if len(ending) == len(wildcards) and all(map(fits, ending, wildcards)):
                return EXCLUDED
        return None
