"""Facts of a case as a report words them."""

from __future__ import annotations

from faim_core.case.records.crops import Crop, Original
from faim_core.case.records.keys import Box
from faim_core.case.records.settings import Filter
from faim_core.case.report.sightings import Sighting
from faim_core.case.wording import clock_error

FAULTS: dict[Original, str] = {"altered": "has been altered or replaced", "offline": "is missing or offline"}
STANDINGS = {"possible": "Possible", "unsure": "Unsure", "disputed": "Reviewers differ"}


def moment(time: str | None) -> str:
    return time.replace("T", " ").replace("+00:00", " UTC") if time else "unknown"


def shortened(text: str, length: int) -> str:
    """On one line. Only for text that the report also gives in full."""
    line = " ".join(text.split())
    return line if len(line) <= length else line[: length - 1] + "…"


def box_words(box: Box | None) -> str:
    return "left {}, top {}, {} by {} pixels".format(*box) if box else ""


def seen_words(crop: Crop) -> str:
    return f"Camera {crop.camera or 'unknown'}, time {moment(crop.time)}"


def clock_words(crop: Crop) -> str:
    """What the camera's clock showed, and how that was corrected."""
    if not crop.camera_time:
        return ""
    offset = crop.clock.offset
    correction = "It has not been corrected."
    if offset:
        correction = f"A user recorded that it ran {clock_error(offset)} (offset {offset:+} s)."
    zone = f" Its zone is recorded as {crop.clock.zone}." if crop.clock.zone else ""
    return f"It showed {moment(crop.camera_time)}. {correction}{zone}"


def limit_words(only: Filter) -> str:
    limits = {
        "from": only.start,
        "until": only.end,
        "camera": only.camera,
        "folder": only.source,
    }
    return ", ".join(f"{name} {value}" for name, value in limits.items() if value)


def standing_words(sighting: Sighting) -> str:
    return STANDINGS[sighting.standing]


def tally(sightings: list[Sighting]) -> str:
    """Such as "2 possible, 1 unsure"."""
    standings = [sighting.standing for sighting in sightings]
    words = {"possible": "possible", "unsure": "unsure", "disputed": "on which reviewers differ"}
    return ", ".join(f"{standings.count(name):,} {words[name]}" for name in words if name in standings)
