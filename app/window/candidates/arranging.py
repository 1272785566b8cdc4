"""Which candidates are shown, in which order, and what their tiles say."""

from __future__ import annotations

from app.window.crop_model import Tile
from app.window.subjects.listing import Candidate
from app.window.subjects.opinions import SightingVerdicts
from faim_core.case.records.crops import ORIGINAL_WARNINGS
from faim_core.case.wording import STRENGTH_MEANINGS
from faim_core.text import counted

SHOWINGS = {
    "all": "Show all",
    "unreviewed": "Hide reviewed",
    "possible": "Only possible",
    "unsure": "Only unsure",
    "excluded": "Only excluded",
}
BY_RANK = {"rank": "Best first"}
BY_TIME = {"time": "By time"}
WARNING_FLAGS = {warning: original for original, warning in ORIGINAL_WARNINGS.items()}


def is_shown(verdicts: SightingVerdicts, showing: str) -> bool:
    if showing == "unreviewed":
        return not verdicts.is_reviewed
    return showing == "all" or any(opinion.verdict == showing for opinion in verdicts.opinions)


def with_strangers_line(candidates: list[Candidate]) -> list[Candidate | None]:
    """None is the line. Strengths are judged one by one, so it comes after the last candidate that is not weak."""
    place = len(candidates)
    for earlier, candidate in reversed(list(enumerate(candidates))):
        if candidate.result.strength == "weak":
            place = earlier
        elif not candidate.result.split_from:
            break
    return [*candidates[:place], None, *candidates[place:]] if place < len(candidates) else [*candidates]


def meaning_of(candidate: Candidate) -> str:
    """Its strength in a sentence."""
    result = candidate.result
    if result.strength and not result.of_query:
        return f"{result.standing}: {STRENGTH_MEANINGS[result.strength].lower()}"
    return result.standing


def tile_of(candidate: Candidate, verdicts: SightingVerdicts, note: str, is_listed: bool) -> Tile:
    """One that the open search has not `is_listed` has a rank from elsewhere, which would mislead."""
    result = candidate.result
    standing = "Query's own" if result.of_query else result.standing
    headline = f"Split from #{result.rank}" if result.split_from else f"#{result.rank} {standing}"
    frames = len(candidate.frames)
    return Tile(
        crop=candidate.crop,
        headline=headline if is_listed else "Marked earlier",
        is_faint=result.strength not in ("strong", "fair") or result.of_query,
        verdict=verdicts.leading.verdict if verdicts.leading else None,
        note=note,
        badge=f"×{frames:,}",
        flags=[*(WARNING_FLAGS.get(warning, "see warning") for warning in result.warnings), *verdicts.flags()],
        remarks=[
            meaning_of(candidate),
            f"{counted(frames, 'frame')}. Double-click to see them all.",
            *result.warnings,
            *verdicts.remarks(),
        ],
    )
