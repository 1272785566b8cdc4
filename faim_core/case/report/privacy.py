"""Whom a subject's part of a report may picture and name."""

from __future__ import annotations

from dataclasses import dataclass

from faim_core.case.records.crops import Crop
from faim_core.case.store import sightings
from faim_core.case.store.sql import Connection


@dataclass(frozen=True)
class Privacy:
    """Each set holds crops' keys."""

    shown: set[str]  # searched with, or marked possible or unsure, for a subject of the report
    excluded: set[str]  # for this subject, by all who reviewed them
    withheld: set[str]  # those, and any others that are searched with or have a verdict but are not to be shown
    foreign: set[str]  # those of them that belong to subjects outside the report
    shows_unmarked: bool

    def may_name(self, key: str) -> bool:
        """In a CSV report, which keeps a record of this subject's excluded people too."""
        return key not in self.foreign

    def shows(self, db: Connection, crop: Crop) -> bool:
        """A frame that nobody marked is withheld with the rest of its sighting, which shows the same person."""
        if crop.key in self.shown:
            return True
        return self.shows_unmarked and self.withheld.isdisjoint([crop.key, *sightings.keys_with(db, crop.id)])
