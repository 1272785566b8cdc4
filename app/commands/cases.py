"""Commands that work on a case."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from app.commands.shared import PATH, clothes_option, json_option, method_option, model_option, report
from app.wording import CAUTION, tally

case_argument = click.argument("folder", metavar="CASE", type=PATH)


def status_lines(status: dict[str, Any]) -> Iterator[str]:
    yield f"Purpose: {status['purpose']}"
    yield f"Model: {status['model']['card']['name']} (SHA-256 {status['model']['sha256'][:12]})"
    for source in status["sources"]:
        yield f"Source: {source['path']}{'' if source['online'] else ' (offline)'}"
    yield tally(status)
    for file in status["skipped"]:
        yield f"Skipped {file['path']}: {file['reason']}"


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
@model_option
@json_option
def new(folder: Path, purpose: str, model: Path, as_json: bool) -> None:
    """Create a case folder."""
    from faim_core.case.case import Case

    case = Case.create(folder, purpose, model)
    report({"case": str(case.folder)}, [f"Created {case.folder}. Add crops with `faim index`."], as_json)


@click.command()
@case_argument
@click.argument("sources", metavar="FOLDER...", nargs=-1, required=True, type=PATH)
@json_option
def index(folder: Path, sources: tuple[Path, ...], as_json: bool) -> None:
    """Add or refresh folders of crops. Run again, it does only what is left."""
    from tqdm import tqdm

    from faim_core.case import indexing
    from faim_core.case.case import Case

    case = Case(folder)
    with tqdm(unit=" files", disable=None, leave=False) as bar:

        def show(progress: indexing.Progress) -> None:
            if not progress.done:
                bar.set_description(progress.stage)
                bar.reset(progress.total)
            bar.update(progress.done - bar.n)

        indexing.index(case, sources, show)
    report(state := case.status(), status_lines(state), as_json)


@click.command()
@case_argument
@click.argument("images", metavar="IMAGE...", nargs=-1, required=True, type=PATH)
@click.option("--top", type=click.IntRange(1), default=20, show_default=True, help="How many candidates to list.")
@method_option
@clothes_option
@json_option
def search(folder: Path, images: tuple[Path, ...], top: int, method: str, clothes: str, as_json: bool) -> None:
    """Rank the gallery. Several images are one person."""
    from faim_core.case.case import Case
    from faim_core.case.searching import Searcher

    found = Searcher(Case(folder)).search(images, top, method, clothes)
    results = found.results()
    report({"id": found.id, "results": results}, result_lines(results), as_json)


@click.command()
@case_argument
@json_option
def status(folder: Path, as_json: bool) -> None:
    """Show counts, sources, the model, and every file that was not indexed."""
    from faim_core.case.case import Case

    report(state := Case(folder).status(), status_lines(state), as_json)
