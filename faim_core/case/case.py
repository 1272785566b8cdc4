"""`Case`, the one door to a case. docs/python.md is its manual.

Methods import what they need when they run, so that reading a case loads neither NumPy nor the matcher.
"""

from __future__ import annotations

from pathlib import Path

from faim_core.case.folder import DATABASE, CaseFolder
from faim_core.case.methods.custody import CustodyMethods
from faim_core.case.methods.gallery import GalleryMethods
from faim_core.case.methods.overview import OverviewMethods
from faim_core.case.methods.review import ReviewMethods
from faim_core.case.paths import PathLike, resolved
from faim_core.errors import FaimError


class Case(OverviewMethods, GalleryMethods, ReviewMethods, CustodyMethods):
    """Any thread may use it, and it holds nothing open. Slow methods take a `Job`, for progress and cancelling."""

    @staticmethod
    def open(folder: PathLike) -> Case:
        """This changes nothing. A case of an older format is converted when it is first written to."""
        if not (resolved(folder) / DATABASE).is_file():
            raise FaimError(f"There is no case at {folder}. Check the path, or create a new case there.")
        return Case(CaseFolder(resolved(folder)))

    @staticmethod
    def create(
        folder: PathLike, purpose: str, model: PathLike | None = None, reference: str = "", name: str = ""
    ) -> Case:
        from faim_core.case.creating import create
        from faim_core.model.default import default_model

        create(resolved(folder), purpose, default_model() if model is None else Path(model), reference, name)
        return Case.open(folder)

    def upgrade(self) -> None:
        """Convert an older format now, as the first writing would. A read-only case is left as it is."""
        if not self.read_only:
            self._files.upgrade()
