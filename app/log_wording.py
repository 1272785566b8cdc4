"""The log in plain sentences, for the window and the command."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from faim_core.case.records import events
from faim_core.case.records.log import Entry
from faim_core.case.records.settings import Filter
from faim_core.case.wording import CLOTHES_TITLES, METHOD_TITLES, clock_error
from faim_core.errors import FaimError
from faim_core.text import counted


class Line(NamedTuple):
    entry: Entry[events.Event]
    sentence: str
    search: int | None = None  # the one that it records, which can be replayed
    crop: str | None = None  # the key of the one that a verdict was given on


def file_name(path: str) -> str:
    """Either slash parts a path, since the case may come from another system."""
    return PureWindowsPath(path).name


def sentence(*clauses: object) -> str:
    """Of the clauses that are not empty."""
    return ", ".join(str(clause) for clause in clauses if clause) + "."


def limits(only: Filter) -> Iterator[str]:
    for words, limit in (("in", only.source), ("on camera", only.camera), ("from", only.start), ("until", only.end)):
        if limit:
            yield f"{words} {limit}"


class Narrator:
    """Words entries in the log's order, so that each subject has the name that it had then."""

    def __init__(self) -> None:
        self.names: dict[int | None, str | None] = {}
        self.operator = ""  # of the entry in hand
        self.sentences: dict[str, Callable[[Any], str]] = {
            "creation": self.creation,
            "indexing begun": self.indexing_begun,
            "indexing ended": self.indexing_ended,
            "box": lambda _: "Drew a box around a person in a picture, which made a new crop.",
            "drop": lambda drop: f"Dropped {counted(drop.files, 'offline file')} of {', '.join(drop.folders)}.",
            "relink": self.relink,
            "clock": self.clock,
            "camera merge": lambda merge: f"Merged camera {merge.camera} into {merge.into}.",
            "camera renaming": lambda renaming: f"Renamed camera {renaming.camera} to {renaming.name}.",
            "rereading": self.rereading,
            "model change": lambda change: f"Changed the case's model to {change.name}.",
            "migration": lambda _: "Converted the case from the format of an earlier FAIM.",
            "repair": lambda repair: f"Repaired the case, in which {counted(repair.crops, 'crop')} had damage.",
            "naming": self.naming,
            "subject removal": lambda removal: f"Removed {self.subject(removal.subject)}, which had no verdicts.",
            "search": self.search,
            "page": self.page,
            "verdict": self.verdict,
            "split": self.split,
            "undo": lambda undo: f"Took back {self.step(undo)}.",
            "redo": lambda redo: f"Restored {self.step(redo)}.",
            "replay": self.replay,
            "export": self.export,
            "erasure": self.erasure,
        }

    def line(self, entry: Entry[events.Event]) -> Line:
        self.operator = entry.operator
        try:
            event = Entry[events.Event](entry.row).event  # a copy, so that no search's results stay in memory
            words = self.sentences[entry.action](event)
        except (FaimError, KeyError):  # an edited entry can hold a setting that has no name
            return Line(entry, str(entry.damage()))
        search = event.search if isinstance(event, events.SearchMade | events.Replay) else None
        crop = event.crops[0] if isinstance(event, events.VerdictGiven) and event.crops else None
        return Line(entry, words, search, crop)

    def subject(self, number: int | None) -> str:
        if number is None:
            return "an erased subject"
        return f"“{name}”" if (name := self.names.get(number)) else f"Subject {number}"

    def creation(self, event: events.Creation) -> str:
        reference = f", reference {event.reference}" if event.reference else ""
        return f"Created the case{reference}. Purpose: “{event.purpose}”"

    def indexing_begun(self, event: events.IndexingBegun) -> str:
        return sentence(
            f"Began to index {', '.join(event.folders)}",
            event.camera and f"as camera {event.camera}",
            event.pattern and f"reading names as {event.pattern}",
            event.metadata and f"with the CSV file {event.metadata}",
            event.exclude and f"leaving out {', '.join(event.exclude)}",
        )

    def indexing_ended(self, event: events.IndexingEnded) -> str:
        ended = "Stopped indexing early" if event.cancelled else "Finished indexing"
        return sentence(
            f"{ended}: {counted(event.read, 'file')} read",
            event.gone and f"{event.gone:,} found missing",
            event.replaced and f"{len(event.replaced):,} found replaced",
            event.left_out and f"{event.left_out:,} now left out",
            event.decoded_anew and f"{event.decoded_anew:,} that an earlier FAIM had decoded wrongly",
        )

    def rereading(self, event: events.Rereading) -> str:
        changed = f"{counted(event.times, 'time')}, {counted(event.cameras, 'camera')}"
        return sentence(
            f"Read the files' names by today's rules, which changed {changed} and {counted(event.tracks, 'track')}",
            event.marked and f"among them the times of {counted(len(event.marked), 'crop')} with a verdict",
        )

    def relink(self, event: events.Relink) -> str:
        return f"Relinked {event.old} to {event.new}: {counted(event.matched, 'file')} found, {event.missing:,} not."

    def clock(self, event: events.ClockSet) -> str:
        error = f"corrected for being {clock_error(event.offset)}" if event.offset else "not corrected"
        return sentence(f"Set camera {event.camera}: its clock is {error}", event.zone and f"in the zone {event.zone}")

    def naming(self, event: events.Naming) -> str:
        before = self.subject(event.subject)
        self.names[event.subject] = event.name
        return f"Named {before} “{event.name}”." if event.name else f"Gave {before} a name that has been erased."

    def search(self, event: events.SearchMade) -> str:
        settings = event.settings
        pictures = ", ".join(file_name(image.path) if image else "an erased picture" for image in event.images)
        asked = sentence(
            f"Search {event.search}: searched {'again ' if event.refines else ''}for {self.subject(event.subject)}",
            CLOTHES_TITLES[settings.clothes].lower(),
            f"with {pictures}",
            *limits(settings.only),
            settings.rejected and f"without {counted(len(settings.rejected), 'rejected link')}",
            settings.method != "kr" and METHOD_TITLES[settings.method].lower(),
        )
        weak = ", the first of them no closer than strangers" if event.weak and event.listed else ""
        return f"{asked} It listed {counted(event.listed, 'candidate')}{weak}."

    def page(self, event: events.PageKept) -> str:
        kept = f"Kept {counted(event.listed, 'candidate')} of search {event.search} for the next verdict"
        return sentence(kept, *limits(event.settings.only))

    def verdict(self, event: events.VerdictGiven) -> str:
        subject = self.subject(event.subject)
        if not event.crops:
            return f"Gave a verdict for {subject} on a sighting that has been erased."
        sighting = f"the sighting in {file_name(event.path)}" if event.path else "a sighting"
        done = f"Marked {event.verdict}" if event.verdict else "Left unmarked"
        reviewer = f" Reviewer: {event.reviewer}." if event.reviewer not in (None, self.operator) else ""
        note = f" Note: “{event.note}”" if event.note else ""
        return f"{done} for {subject}: {sighting} ({counted(len(event.crops), 'frame')}).{reviewer}{note}"

    def split(self, event: events.FramesSplit) -> str:
        frames = counted(len(event.crops), "frame") if event.crops else "frames that have been erased"
        return f"Split {frames} off a sighting, for {self.subject(event.subject)}."

    def step(self, event: events.Undo | events.Redo) -> str:
        numbers = [event.entry, *event.more]
        entries = "entries" if len(numbers) > 1 else "entry"
        return f"{entries} {', '.join(map(str, numbers))}, for {self.subject(event.subject)}"

    def replay(self, event: events.Replay) -> str:
        outcome = f"it differed at {counted(event.differences, 'rank')}" if event.differences else "it was the same"
        return f"Replayed search {event.search}: {outcome}."

    def export(self, event: events.Export) -> str:
        whose = "all subjects" if event.subject is None else self.subject(event.subject)
        if event.format == "originals":
            left_out = event.left_out and f"leaving out {event.left_out:,} offline or altered"
            return sentence(f"Exported {counted(event.originals, 'original')} of {whose}", left_out)
        shown = not event.masked and event.format != "csv" and "showing unmarked links"
        return sentence(f"Wrote a report on {whose}, as {event.format.upper()}", shown)

    def erasure(self, event: events.Erasure) -> str:
        erased = f"{counted(event.crops, 'crop')}, and all record of {counted(event.files, 'file')}"
        return f"Erased {erased}. Reason: “{event.reason}”"


def log_lines(entries: Iterable[Entry[events.Event]]) -> Iterator[Line]:
    """Give the whole log, oldest first."""
    return map(Narrator().line, entries)
