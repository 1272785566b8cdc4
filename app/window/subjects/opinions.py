"""Which verdicts fall on one listed sighting, and how the window words them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from faim_core.case.records.verdicts import Verdict


@dataclass(eq=False)
class Unconfirmed:
    """A verdict that the user has given, and that has not yet been read back from the log."""

    subject: int
    crops: tuple[str, ...]
    verdict: str | None  # None withdraws an earlier one
    note: str
    settled: bool = False  # it has been logged, or that has failed


class Opinion(NamedTuple):
    verdict: str
    note: str
    reviewer: str | None  # None is the user
    covered: int  # how many of the sighting's crops


@dataclass(frozen=True)
class SightingVerdicts:
    crops: int
    opinions: tuple[Opinion, ...]  # oldest first

    @property
    def own(self) -> Opinion | None:
        """The user's latest."""
        return next((each for each in reversed(self.opinions) if each.reviewer is None), None)

    @property
    def leading(self) -> Opinion | None:
        """The one that a tile shows: the user's, or else the latest."""
        return self.own or next(reversed(self.opinions), None)

    @property
    def is_reviewed(self) -> bool:
        """Whether the user has given a verdict on every frame."""
        return sum(each.covered for each in self.opinions if each.reviewer is None) == self.crops

    def is_all(self, verdict: str | None) -> bool:
        """Whether that is the user's verdict on every frame already. None is no verdict."""
        own = {each.verdict for each in self.opinions if each.reviewer is None}
        return own == {verdict} and self.is_reviewed if verdict else not own

    def flags(self) -> list[str]:
        """A few words for a tile, where its sign alone would mislead."""
        leading = self.leading
        if not leading:
            return []
        flags = []
        if leading.covered < self.crops:
            flags.append(f"{leading.covered:,} of {self.crops:,} marked")
        if any(each.verdict != leading.verdict for each in self.opinions):
            flags.append("verdicts differ")
        elif leading.reviewer is not None:
            flags.append("by a colleague")
        return flags

    def remarks(self) -> list[str]:
        """A sentence for each verdict but the user's own on the whole sighting, which the buttons show."""
        lines = []
        for each in self.opinions:
            if each.reviewer is None and each.covered == self.crops:
                continue
            part = "it" if each.covered == self.crops else f"{each.covered:,} of its {self.crops:,} frames"
            note = f": {each.note}" if each.note else "."
            lines.append(f"{each.reviewer or 'You'} marked {part} {each.verdict}{note}")
        return lines


def merged(opinions: list[Opinion]) -> tuple[Opinion, ...]:
    """Frames that were marked alike, one by one, count together."""
    totals: dict[Opinion, int] = {}
    for each in opinions:
        alike = each._replace(covered=0)
        totals[alike] = totals.pop(alike, 0) + each.covered
    return tuple(each._replace(covered=total) for each, total in totals.items())


def verdicts_on(
    frames: Sequence[str], verdicts: list[Verdict], pending: Mapping[str, Unconfirmed], reviewer: str
) -> SightingVerdicts:
    """All must be of one subject. `pending` is by crop, and `reviewer` is the user."""
    crops = set(frames)
    undecided = crops.difference(key for key in frames if key in pending)  # on these the log has the user's last word
    given = Counter(pending[key] for key in frames if key in pending)
    newer = [Opinion(each.verdict, each.note, None, covered) for each, covered in given.items() if each.verdict]
    logged = []
    for verdict in verdicts:
        is_own = verdict.is_by(reviewer)
        covered = (undecided if is_own else crops).intersection(verdict.crops)
        if covered:
            logged.append(Opinion(verdict.verdict, verdict.note, None if is_own else verdict.reviewer, len(covered)))
    return SightingVerdicts(len(crops), merged([*logged, *newer]))
