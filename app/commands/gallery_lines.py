"""What the commands print about a gallery, and about what indexing would read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from app.wording import preview_summary, tally
from faim_core.intake.exclusions import LEFT_OUT
from faim_core.text import counted

if TYPE_CHECKING:
    from faim_core.case.ingest.indexing import Indexed
    from faim_core.case.ingest.previewing import Preview
    from faim_core.case.records.status import Status


def skipped_lines(status: Status) -> Iterator[str]:
    """What is left out takes a line for each reason, since a network drive has litter in every folder."""
    left_out = defaultdict(list)
    for file in status.skipped:
        if file.reason.startswith(LEFT_OUT):
            left_out[file.reason].append(file.path)
        else:
            yield f"Skipped {file.path}: {file.reason}"
    for reason, (first, *others) in left_out.items():
        yield f"Skipped {first}{f' and {len(others):,} more' if others else ''}: {reason}"
    if left_out:
        yield f"Left out: {counted(status.left_out, 'file')}. To index such a folder, add it as a source of its own."


def status_lines(status: Status) -> Iterator[str]:
    yield f"Purpose: {status.purpose}"
    yield f"Model: {status.model.name} (SHA-256 {status.model.sha256[:12]})"
    for source in status.sources:
        yield f"Source: {source.path}{'' if source.online else ' (offline)'}"
    yield f"Gallery: {counted(status.crops, 'crop')} in {counted(status.sightings, 'sighting')}"
    yield tally(status)
    yield from skipped_lines(status)
    for path in status.whole_frames:
        yield f"Indexed, but it looks like a whole frame and not a crop: {path}"
    for path in status.blank:
        yield f"Indexed, but it is all one colour, so no one can be found in it: {path}"
    for file in status.partly_read:
        yield f"Indexed in part, {file.path}: {file.reason}"
    for path in status.replaced:
        yield f"Changed since it was first indexed, so its earlier picture has left the gallery: {path}"
    yield from status.warnings


def table_lines(read: Indexed | Preview) -> Iterator[str]:
    if read.ignored_columns:
        yield f"The metadata has columns that were ignored: {', '.join(read.ignored_columns)}"
    for path in read.unmatched_metadata:
        yield f"The metadata names no such file: {path}"


def preview_lines(seen: Preview) -> Iterator[str]:
    from faim_core.case.records.time_sources import time_source_words

    yield preview_summary(seen)
    for example in seen.examples:
        time = f"{example.time} {time_source_words(example.time_source)}" if example.time else "unknown"
        yield f"{example.path}: camera {example.camera or 'unknown'}, time {time}, track {example.track or 'unknown'}"
    for reason, count in seen.left_out_reasons.items():
        yield f"{counted(count, 'file')} {reason}"
    yield from table_lines(seen)
    yield from seen.warnings
    yield "Nothing was indexed."
