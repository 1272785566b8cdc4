"""Finding the files that a table's paths mean, though it may have been written on another machine."""

from __future__ import annotations

import filecmp
import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from faim_core.intake.labels import folded

Parts = tuple[str, ...]


def parts_of(path: str) -> Parts:
    """Paths are compared whichever slash they use, and however their accents are encoded."""
    text = unicodedata.normalize("NFC", unquote(path[5:]) if path.startswith("file:/") else path)
    return tuple(part for part in text.replace("\\", "/").split("/") if part not in ("", "."))


def shared_ending(first: Parts, second: Parts) -> int:
    return len(os.path.commonprefix([first[::-1], second[::-1]]))


def is_from_elsewhere(path: str) -> bool:
    """Whether it is a full path, of any system, that names no file here."""
    return bool(re.match(r"[/\\]|[a-zA-Z]:[/\\]|file:/", path)) and not os.path.exists(path)  # noqa: PTH110


class Claim(NamedTuple):
    """A listed path that ends with all of a file's path below one of the roots."""

    listed: str
    file: str
    root: Parts
    foreign_root: Parts  # the rest of the listed path
    shared: int  # how many names the two paths end with alike
    is_by_name_alone: bool


class Finder:
    """`roots` are the folders that were given. Relative paths start at `folder`, which holds the table."""

    def __init__(self, files: Iterable[str], roots: Sequence[str], folder: Path) -> None:
        self.folder = folder
        self.by_parts = {parts_of(file): file for file in files}
        self.roots = {parts_of(root) for root in (*roots, os.path.realpath(folder))}
        self.by_ending: dict[int, dict[Parts, list[str]]] = {}

    def ending_with(self, ending: Parts) -> list[str]:
        if len(ending) not in self.by_ending:
            self.by_ending[len(ending)] = defaultdict(list)
            for parts, file in self.by_parts.items():
                self.by_ending[len(ending)][parts[-len(ending) :]].append(file)
        return self.by_ending[len(ending)].get(ending, [])

    def here(self, listed: str) -> Path:
        return self.folder / listed.replace("\\", "/").replace("\0", "")

    def fitting(self, listed: str) -> list[str]:
        whole = self.by_parts.get(parts_of(os.path.realpath(self.here(listed))))
        return [whole] if whole else self.ending_with(parts_of(listed))

    def is_another_file(self, listed: str, file: str) -> bool:
        with suppress(OSError):
            return not filecmp.cmp(self.here(listed), file, shallow=False)
        return False

    def claims(self, listed_paths: Iterable[str], taken: set[str]) -> list[Claim]:
        """Windows ignores case, so it is ignored here too."""
        below = defaultdict(list)
        for parts, file in self.by_parts.items():
            for root in self.roots:
                if parts[: len(root)] == root and file not in taken:
                    names = tuple(map(folded, parts))
                    below[names[len(root) :]].append((root, names, file))
        claims = []
        for listed in listed_paths:
            parts = tuple(map(folded, parts_of(listed)))
            for start in range(len(parts)):
                for root, names, file in below.get(parts[start:], ()):
                    shared = shared_ending(parts, names)
                    if not self.is_another_file(listed, file):
                        claims.append(Claim(listed, file, root, parts[:start], shared, shared == 1))
        return claims

    def find(self, listed_paths: Iterable[str]) -> dict[str, list[str]]:
        """The files that each path fits. It is absolute, relative to the table, the end of a file's path, or longer."""
        found = {listed: self.fitting(listed) for listed in listed_paths}
        if unfound := [listed for listed, files in found.items() if not files]:
            claims = self.claims(unfound, taken={file for files in found.values() for file in files})
            for claim in best_claims(claims):
                found[claim.listed] = list(dict.fromkeys([*found[claim.listed], claim.file]))
        return found


def best_claims(claims: list[Claim]) -> list[Claim]:
    """The longest for each file and each path. A bare name counts only from the folder that fits its root best.

    Otherwise the row of yard/0001.jpg would go to gate/0001.jpg whenever that has no row of its own.
    """
    counts = Counter((claim.root, claim.foreign_root) for claim in claims)
    longest: dict[object, int] = defaultdict(int)
    best_fit: dict[Parts, tuple[int, int]] = defaultdict(lambda: (0, 0))

    def fit(claim: Claim) -> tuple[int, int]:
        return shared_ending(claim.foreign_root, tuple(map(folded, claim.root))), counts[claim.root, claim.foreign_root]

    for claim in claims:
        best_fit[claim.root] = max(best_fit[claim.root], fit(claim))
        for key in (("file", claim.file), ("listed", claim.listed)):
            longest[key] = max(longest[key], claim.shared)
    return [
        claim
        for claim in claims
        if claim.shared == longest["file", claim.file] == longest["listed", claim.listed]
        and (not claim.is_by_name_alone or fit(claim) == best_fit[claim.root])
    ]
