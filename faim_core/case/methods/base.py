"""What all the methods of `Case` share."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from faim_core.case.folder import CaseFolder
from faim_core.case.records import log

if TYPE_CHECKING:
    from faim_core.case.search.searcher import Searcher

SubjectName = str | int  # its name or its number


def several(given: object) -> list[Any]:
    """One path is not a list of its letters."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str | os.PathLike) else [given]


class CaseBase:
    def __init__(self, files: CaseFolder) -> None:
        self._files = files
        self._searcher: Searcher | None = None
        self._searching = threading.Lock()
        self.folder = files.path
        self.name = files.about.get("name") or files.path.name
        self.purpose = files.about["purpose"]
        self.reference = files.about["reference"]

    @property
    def read_only(self) -> bool:
        return self._files.read_only

    @property
    def reviewer(self) -> str:
        """Whose verdicts they are unless another name is given: this system account's."""
        return log.operator()
