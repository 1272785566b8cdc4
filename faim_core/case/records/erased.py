"""What one erasure takes, and how the log's text looks without it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from faim_core.case.paths import within
from faim_core.case.records.keys import hash_in

GONE = "[erased]"
DISTINCT_STEM = re.compile(r"((?=.*\d)(?=.*[^\d].*\.).{8,})\.\w+")
NAME_ENDS = r"(?![\w/\\-]|\.\w)"


def endings(path: str) -> list[str]:
    """The whole path, then ever shorter ends of it, down to its name."""
    return [path, *(path[found.end() :] for found in re.finditer(r"[/\\]", path))]


def stands_alone(text: str, start: int) -> bool:
    """Whether a name that starts there is not the end of a longer name, or of another folder's path."""
    return not re.search(r"[\w-][/\\.]?$", text[max(start - 2, 0) : start])


@dataclass
class Erased:
    keys: set[str] = field(default_factory=set)  # a file's hash takes every crop in it
    paths: set[str] = field(default_factory=set)  # every name that those files have had
    folders: set[str] = field(default_factory=set)
    cameras: set[int] = field(default_factory=set)  # those that no crop is left from
    camera_names: set[str] = field(default_factory=set)  # the same for entries that name a camera without its id
    subjects: set[int] = field(default_factory=set)  # those that no picture or verdict is left of
    names_another_file: Callable[[str], bool] = lambda ending: False

    def holds(self, key: str) -> bool:
        return key in self.keys or hash_in(key) in self.keys

    def covers(self, path: str) -> bool:
        return any(within(path, folder) for folder in self.folders)

    def holds_camera(self, id: int | None, name: str | None) -> bool:
        return id in self.cameras if id else name in self.camera_names

    def folder(self, path: str) -> str:
        return GONE if self.covers(path) else path

    def path(self, path: str) -> str:
        """Of a picture that stays, but once was in an erased folder."""
        return f"{GONE}/{endings(path)[-1]}" if self.covers(path) else path

    @cached_property
    def paths_by_name(self) -> dict[str, list[str]]:
        """By their names, and by their names without the ending where that is no word or plain number."""
        grouped = defaultdict(list)
        for path in self.paths:
            name = endings(path)[-1]
            grouped[name].append(path)
            if stem := DISTINCT_STEM.fullmatch(name):
                grouped[stem[1]].append(path)
        return grouped

    def mention_start(self, text: str, end: int, name: str) -> int | None:
        """Where a mention of an erased file starts, given where its name ends. None if it may mean something else."""
        fitting = {
            each.removesuffix(suffix): suffix
            for path in self.paths_by_name[name]
            for suffix in [endings(path)[-1].removeprefix(name)]
            for each in endings(path)
        }
        mention = max((each for each in fitting if text.endswith(each, 0, end)), key=len)
        start = end - len(mention)
        in_full = mention + fitting[mention]
        is_plain_word = mention == name and "." not in in_full
        if is_plain_word or not stands_alone(text, start) or self.names_another_file(in_full):
            return None
        return start

    def text(self, text: str) -> str:
        """Free text loses what can only mean an erased file or folder."""
        for name in [name for name in self.paths_by_name if name and name in text] if text else ():
            for found in reversed(list(re.finditer(re.escape(name) + NAME_ENDS, text))):
                if text.endswith(name, 0, found.end()):
                    start = self.mention_start(text, found.end(), name)
                    text = text if start is None else text[:start] + GONE + text[found.end() :]
        for folder in sorted(self.folders, key=len, reverse=True):
            text = re.sub(rf"(?<![\w.-]){re.escape(folder)}(?![\w-]|\.\w)", GONE, text)
        return text
