"""What is left out of a source: the litter of file systems and viewers, and what the user excludes."""

from __future__ import annotations

import fnmatch
import os
import re
from collections.abc import Sequence

from faim_core.intake.labels import folded

LEFT_OUT = "left out: "  # how every such reason starts
ANY_FOLDERS = "**"
EXCLUDED = f"{LEFT_OUT}excluded from its source"

# The names of folders and files, by what they hold. Each holds copies of pictures that lie elsewhere, or deleted ones.
LITTER = {
    "thumbnails or previews": (
        *("@eaDir", "SYNOPHOTO_THUMB_*", "SYNOFILE_THUMB_*", "@SSRECMETA"),  # Synology
        *(".@__thumb", "@__thumb", ".wdmc", ".webaxs"),  # QNAP, Western Digital and Buffalo
        *(".thumbnails", ".thumbs", ".thumb", ".sh_thumbnails", ".xvpics"),  # Android and Linux
        *(".picasaoriginals", "*.lrdata", "THMBNL"),  # Picasa, Lightroom and Sony cameras
    ),
    "a recycle bin": (
        *("$RECYCLE.BIN", "S-1-5-21-*"),  # Windows
        *("#recycle", "@Recycle", ".recycle", ".@__recycle", "Network Trash Folder"),  # network drives
        *("trashbox", "@sharebin", "files_trashbin"),  # Buffalo, Synology and Nextcloud
        *(".Trash", ".Trashes", ".Trash-*", ".trashed-*", ".dtrash"),  # macOS, Linux, Android and digiKam
    ),
    "earlier versions of files": ("#snapshot", "@Recently-Snapshot", ".snapshot", ".snapshots", ".zfs", ".stversions"),
    "a system's own files": (
        *("System Volume Information", "@tmp", ".git", ".dropbox.cache", ".ipynb_checkpoints"),
        *(".local", ".sync", ".SynologyWorkingDirectory"),  # which hold bins and earlier versions too
        *("__MACOSX", ".AppleDouble", ".Spotlight-V100", ".fseventsd", ".TemporaryItems", ".DocumentRevisions-V100"),
    ),
}
LITTER_FILES = ("SYNO", ".trashed-")  # how those names start that are not of folders


def any_of(wildcards: Sequence[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, wildcards)), re.IGNORECASE)


LITTER_KINDS = {kind: any_of(names) for kind, names in LITTER.items()}
ANY_LITTER = any_of([name for names in LITTER.values() for name in names])


def names_in(path: str) -> list[str]:
    return [name for name in folded(path).replace("\\", "/").split("/") if name not in ("", ".", "..")]


def fits(name: str, wildcard: str) -> bool:
    """Only * and ? are special, since recorders put brackets into names."""
    return fnmatch.fnmatchcase(name, wildcard.replace("[", "[[]"))


def wildcards_in(text: str) -> list[str]:
    """One for each name of a path. Excluding all that is in a folder is excluding that folder."""
    names = names_in(re.sub(r"[/\\]\*\*[/\\]?$", "", text)) or ["."]
    return names if text.startswith(("./", ".\\")) else [ANY_FOLDERS, *names]


def covers(wildcards: list[str], names: list[str]) -> bool:
    reached = {0}  # how many names the wildcards so far can stand for
    for wildcard in wildcards:
        if wildcard == ANY_FOLDERS:
            reached = set(range(min(reached, default=len(names) + 1), len(names) + 1))
        else:
            reached = {count + 1 for count in reached if count < len(names) and fits(names[count], wildcard)}
    return len(names) in reached


class Exclusions:
    """Each of `exclude` covers the end of a path. One that starts with ./ covers all of it below `root`."""

    def __init__(self, root: str, exclude: Sequence[str] = ()) -> None:
        self.root = root
        self.wildcards = {text: wildcards_in(text) for text in exclude}
        self.used: set[str] = set()  # those that have excluded something
        # Asking about every file would slow a refresh, so one that starts otherwise needs no asking.
        self.starts_of_files = ("",) if exclude else LITTER_FILES

    def reason(self, entry: os.DirEntry[str]) -> str | None:
        """Why a file or folder is left out, if it is."""
        if ANY_LITTER.match(entry.name):
            return next(LEFT_OUT + kind for kind, names in LITTER_KINDS.items() if names.match(entry.name))
        for text, wildcards in self.wildcards.items():
            if fits(folded(entry.name), wildcards[-1]):
                is_anchored = wildcards[0] != ANY_FOLDERS
                if covers(wildcards, names_in(entry.path.removeprefix(self.root) if is_anchored else entry.path)):
                    self.used.add(text)
                    return EXCLUDED
        return None
