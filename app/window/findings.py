"""What adding some folders would read, in the words and pictures that its dialog shows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage

from app.indexing_process import IndexFolders
from app.window.folder_tree import Branches, branches
from app.window.images import decoded
from app.window.remedies import for_window
from app.window.tables import Row
from app.wording import preview_summary
from faim_core.case.case import Case
from faim_core.case.records.moments import looks_unset
from faim_core.case.records.time_sources import time_source_words
from faim_core.intake.discovery import UnreadableImageError, read_bytes
from faim_core.intake.exclusions import EXCLUDED, LEFT_OUT
from faim_core.jobs import Job
from faim_core.text import counted, printable

if TYPE_CHECKING:
    from faim_core.case.ingest.previewing import Example, Preview

HEADINGS = ("", "File", "Camera", "Time", "Where the time came from", "Track")
THUMBNAIL = QSize(72, 56)
UNKNOWN = "unknown"
COPIES = re.compile("thumb|preview", re.IGNORECASE)  # in the name of a folder


class Findings(NamedTuple):
    files: int
    cameras: list[str]
    summary: str
    warnings: list[str]
    examples: list[Row]
    branches: Branches


def thumbnail(path: str) -> QImage:
    try:
        image = decoded(read_bytes(path))
    except UnreadableImageError:
        return QImage()
    return image.scaled(THUMBNAIL, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation)


def example_row(example: Example, roots: tuple[Path, ...]) -> Row:
    path = Path(example.path)
    return (
        thumbnail(example.path),
        str(next((path.relative_to(root) for root in roots if path.is_relative_to(root)), path)),
        example.camera or UNKNOWN,
        (example.time or UNKNOWN).replace("T", " "),
        time_source_words(example.time_source),
        example.track or "",
    )


def warnings(seen: Preview, tree: Branches) -> Iterator[str]:
    """The counts leave EXIF data out, so they warn only if the examples, which have it, bear them out."""
    if not seen.found:
        yield "There is no picture to add here. Choose a folder with crops of people, such as JPEG or PNG files."
    if any(not example.camera for example in seen.examples):
        which = "some of these" if any(example.camera for example in seen.examples) else "these"
        yield f"No camera was found for {which} files. If one camera took them all, give its name below."
    if any(not example.time for example in seen.examples):
        which = "some of these" if any(example.time for example in seen.examples) else "these"
        yield f"No time was found for {which} files. They can be searched, but not put in order on the timeline."
    if any(example.time and looks_unset(datetime.fromisoformat(example.time)) for example in seen.examples):
        yield "Some times look as if a clock was never set. Once they are added, correct it in Cameras and clocks."
    names = (Path(folder).name for inside in tree.values() for folder, files in inside.items() if files)
    if copies := next(filter(COPIES.search, names), None):
        yield f"The folder “{copies}” may hold small copies, which would be listed as sightings. If so, untick it."
    if lost := seen.unmatched_metadata:
        yield f"No file fits {counted(len(lost), 'row')} of the CSV file, such as {lost[0]}."
    yield from map(for_window, seen.warnings)
    if seen.ignored_columns:
        yield f"These columns of the CSV file are ignored: {', '.join(seen.ignored_columns)}."


def left_out_text(seen: Preview) -> str:
    counts = seen.left_out_reasons.items()
    reasons = [
        f"{files:,} ({'as you chose' if reason == EXCLUDED else reason.removeprefix(LEFT_OUT)})"
        for reason, files in counts
        if files
    ]
    return f" Files left out: {', '.join(reasons)}." if reasons else ""


def find(case: Case, order: IndexFolders, left_out: list[str], job: Job) -> Findings:
    """Call this in a worker. Folders that are `left_out` keep a place in the tree, so that they can be taken back."""
    seen = case.preview(order.folders, order.pattern, order.metadata, job, camera=order.camera, exclude=order.exclude)
    tree = branches(order.folders, dict.fromkeys(left_out, 0) | seen.folders)
    return Findings(
        files=seen.found,
        cameras=list(seen.cameras),
        summary=printable(preview_summary(seen) + left_out_text(seen)),
        warnings=list(warnings(seen, tree)),
        examples=[example_row(example, order.folders) for example in seen.examples],
        branches=tree,
    )
