"""Whom a subject's part of a report may picture and name. Every set here holds crops' keys."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from faim_core.case.records.crops import Crop
from faim_core.case.store import sightings
from faim_core.case.store.sql import Connection


@dataclass(frozen=True)
class People:
    """What has been done for one subject."""

    kept: set[str]  # marked possible or unsure by someone
    excluded: set[str]  # by all who reviewed them
    pictures: set[str]  # of its latest search
    earlier_pictures: set[str]  # of any search, even one that was undone

    @property
    def own(self) -> set[str]:
        """Those that are taken to show the subject, or that may."""
        return (self.kept | self.pictures) - self.excluded


@dataclass(frozen=True)
class Privacy:
    shown: set[str]
    excluded: set[str]  # for this subject
    known: set[str]  # all that have a verdict or were searched with, for any subject
    is_of_all: bool  # whether the report is on all subjects
    shows_unmarked: bool

    def shows(self, db: Connection, crop: Crop) -> bool:
        """A frame that nobody marked is withheld with the rest of its sighting, which shows the same person."""
        if crop.key in self.shown:
            return True
        if not self.shows_unmarked:
            return False
        frames = {crop.key, *sightings.keys_with(db, crop.id)}
        return self.known.isdisjoint(frames - self.shown)

    def may_name(self, key: str) -> bool:
        """In a CSV report, which keeps a record of this subject's excluded people too.

        One on a single subject names nobody else, so that another subject's people look like any bystander.
        """
        return self.is_of_all or key in self.shown or key in self.excluded


class Everyone:
    """The people of all subjects, by the subjects' numbers, for a report on the wanted one or on all."""

    def __init__(self, people: dict[int, People], wanted: int | None) -> None:
        self.people = people
        self.is_of_all = wanted is None
        self.claimed = set().union(*(each.own for each in people.values()))
        self.reported = self.claimed if wanted is None else people[wanted].own
        self.known = set().union(*(each.kept | each.excluded | each.earlier_pictures for each in people.values()))
        self.times_kept = Counter(key for each in people.values() for key in each.kept)

    def may_stand_for(self, subject: int, picture: str) -> bool:
        """Whether it may be a reference picture. One that was searched with by mistake may be another subject's."""
        people = self.people[subject]
        return picture not in people.excluded and (picture in people.own or picture not in self.claimed)

    def shared_by(self, subject: int) -> set[str]:
        """Its kept crops that are kept for another subject too."""
        return {key for key in self.people[subject].kept if self.times_kept[key] > 1}

    def privacy_of(self, subject: int, references: set[str], shows_unmarked: bool) -> Privacy:
        excluded = self.people[subject].excluded
        shown = (self.reported | references) - excluded
        return Privacy(shown, excluded, self.known, self.is_of_all, shows_unmarked)
