"""Commands that fill a case and search it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from app.commands.shared import (
    PATH,
    case_argument,
    clothes_option,
    json_option,
    method_option,
    model_option,
    open_case,
    report,
    runtime_option,
)
from app.wording import CAUTION, WEAK, counted, preview_summary, tally

if TYPE_CHECKING:
    from faim_core.case.query import Box


def status_lines(status: dict[str, Any]) -> Iterator[str]:
    yield f"Purpose: {status['purpose']}"
    yield f"Model: {status['model']['card']['name']} (SHA-256 {status['model']['sha256'][:12]})"
    for source in status["sources"]:
        yield f"Source: {source['path']}{'' if source['online'] else ' (offline)'}"
    yield tally(status)
    for file in status["skipped"]:
        yield f"Skipped {file['path']}: {file['reason']}"
    for path in status["whole_frames"]:
        yield f"Indexed, but it looks like a whole frame and not a crop: {path}"
    yield from unmatched_lines(status)


def unmatched_lines(outcome: dict[str, Any]) -> Iterator[str]:
    for path in outcome.get("unmatched_metadata", []):
        yield f"The metadata names no such file: {path}"


def preview_lines(seen: dict[str, Any]) -> Iterator[str]:
    yield preview_summary(seen)
    for example in seen["examples"]:
        facts = ", ".join(f"{name} {example[name] or 'unknown'}" for name in ("camera", "time", "track"))
        yield f"{example['path']}: {facts}"
    yield from unmatched_lines(seen)
    yield "Nothing was indexed."


def result_lines(results: list[dict[str, Any]]) -> Iterator[str]:
    for result in results:
        facts = [f"distance {result['distance']:.3f}", f"direct rank {result['direct_rank']}"]
        yield f"{result['rank']:3}. {result['path']}"
        yield "     " + ", ".join(filter(None, [*facts, result["camera"], result["time"]]))
        for name, route in result["routes"].items():
            if route["chains"]:
                through = " and ".join(route["chains"][0]["intermediaries"])
                yield f"     {name}: feasibility {route['feasibility']:.2f}, through {through}"
    yield CAUTION


@click.command()
@case_argument
@click.option("--purpose", required=True, help="Why this case exists.")
@click.option("--reference", default="", help="Your own number or name for it.")
@model_option
@json_option
def new(folder: Path, purpose: str, reference: str, model: Path, as_json: bool) -> None:
    """Create a case folder."""
    from faim_core.case.case import Case

    case = Case.create(folder, purpose, model, reference)
    report({"case": str(case.folder)}, [f"Created {case.folder}. Add crops with `faim index`."], as_json)


@click.command()
@case_argument
@click.argument("sources", metavar="FOLDER...", nargs=-1, required=True, type=PATH)
@click.option("--metadata", type=PATH, help="A CSV file with the columns path and any of camera, time and track.")
@click.option("--pattern", help='How files are named, such as "{camera}/{time:%Y%m%d_%H%M%S}_{track}.jpg".')
@click.option("--preview", is_flag=True, help="Show the cameras, times and tracks that would be read, and stop.")
@runtime_option
@json_option
def index(
    folder: Path,
    sources: tuple[Path, ...],
    metadata: Path | None,
    pattern: str | None,
    preview: bool,
    runtime: str,
    as_json: bool,
) -> None:
    """Add or refresh folders of crops. Run again, it does only what is left."""
    case = open_case(folder)
    if preview:
        from faim_core.case.planning import make_plan

        report(seen := make_plan(case, sources, pattern, metadata).preview(), preview_lines(seen), as_json)
        return
    from tqdm import tqdm

    from faim_core.case import indexing

    with tqdm(unit=" files", disable=None, leave=False) as bar:

        def show(progress: indexing.Progress) -> None:
            if not progress.done:
                bar.set_description(progress.stage)
                bar.reset(progress.total)
            bar.update(progress.done - bar.n)

        state = indexing.index(case, sources, show, pattern=pattern, metadata=metadata, runtime=runtime)
    report(state, status_lines(state), as_json)


@click.command()
@case_argument
@click.argument("images", metavar="IMAGE...", nargs=-1, required=True, type=PATH)
@click.option("--top", type=click.IntRange(1), default=20, show_default=True, help="How many candidates to list.")
@method_option
@clothes_option
@click.option(
    "--box",
    "boxes",
    type=int,
    nargs=4,
    multiple=True,
    metavar="LEFT TOP WIDTH HEIGHT",
    help="Where the person is in a still. Give one for each image.",
)
@json_option
def search(
    folder: Path, images: tuple[Path, ...], top: int, method: str, clothes: str, boxes: tuple[Box, ...], as_json: bool
) -> None:
    """Rank the gallery. Several images are one person."""
    from faim_core.case.query import Settings, open_file
    from faim_core.case.searching import Searcher

    if boxes and len(boxes) != len(images):
        raise click.UsageError("Give one --box for each image.")
    searcher, query = Searcher(open_case(folder)), [open_file(path, box) for path, box in zip_longest(images, boxes)]
    found = searcher.search(query, Settings(top, method, clothes))
    lines = [f"Search {found.id}", *[WEAK] * found.weak, *result_lines(found.results)]
    report({"id": found.id, "results": found.results, "weak": found.weak}, lines, as_json)


@click.command()
@case_argument
@json_option
def status(folder: Path, as_json: bool) -> None:
    """Show counts, sources, the model, and every file that was not indexed."""
    report(state := open_case(folder).status(), status_lines(state), as_json)


@click.command()
@case_argument
@click.argument("name")
@click.option("--zone", help="The time zone that its clock keeps, such as Europe/London.")
@click.option("--offset", type=click.IntRange(-(10**9), 10**9), help="Seconds to add to what its clock shows.")
@json_option
def camera(folder: Path, name: str, zone: str | None, offset: int | None, as_json: bool) -> None:
    """Set a camera's time zone and clock offset."""
    from faim_core.case.clocks import set_clock

    with open_case(folder).connect() as db:
        clock = set_clock(db, name, zone, offset)
    report(clock._asdict(), [f"{name}: zone {clock.zone or 'unknown'}, offset {clock.offset:+} s"], as_json)


@click.command()
@case_argument
@click.argument("old", type=PATH)
@click.argument("new", type=PATH)
@click.option("--allow-missing", is_flag=True, help="Go on although some files are missing or altered.")
@json_option
def relink(folder: Path, old: Path, new: Path, allow_missing: bool, as_json: bool) -> None:
    """Point a source at its new place, checking hashes."""
    from faim_core.case import relinking

    found = relinking.relink(open_case(folder), old, new, allow_missing)
    lines = [f"Relinked {counted(found['matched'], 'file')}.", *(f"Not found: {path}" for path in found["missing"])]
    report(found, lines, as_json)
