"""Commands that search for a subject, and review what was found."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from app.commands.findings import report_search, subject_lines, verdict_document, verdict_line
from app.commands.shared import (
    KEY_OR_PATH,
    case_argument,
    clothes_option,
    json_option,
    method_option,
    open_case,
    report,
    subject_option,
)
from faim_core.errors import FaimError
from faim_core.matching.options import CLOTHES, METHODS
from faim_core.text import counted

if TYPE_CHECKING:
    from faim_core.case.search.query import Reference

Command = TypeVar("Command", bound=Callable[..., Any])
Boxes = tuple[tuple[int, ...], ...]
WITHDRAWN = "none"

search_option = click.option("--search", "number", type=int, help="The search's number. [default: the latest]")
verdicts_option = partial(
    click.option, "--use-verdicts/--ignore-verdicts", help="Whether the subject's verdicts guide the search."
)
box_option = click.option(
    "--box",
    "boxes",
    type=int,
    nargs=4,
    multiple=True,
    metavar="LEFT TOP WIDTH HEIGHT",
    help="Where the person is in a still. Give one for each image.",
)


def limit_options(command: Command) -> Command:
    """Each is named as a field of `Filter`."""
    options = [
        click.option("--source", metavar="FOLDER", help="List only crops under this folder."),
        click.option("--camera", metavar="NAME", help="List only this camera's crops."),
        click.option("--start", metavar="TIME", help="List only crops from this time on, such as 2026-03-02 14:05."),
        click.option("--end", metavar="TIME", help="List only crops up to this time."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def references(images: tuple[str, ...], boxes: Boxes) -> list[Reference]:
    from faim_core.case.search.query import Still

    if boxes and len(boxes) != len(images):
        raise click.UsageError("Give one --box for each image.")
    return [Still.open(image, box) if box else image for image, box in zip_longest(images, boxes)]


@click.command()
@case_argument
@click.argument("images", metavar="IMAGE...", nargs=-1, type=KEY_OR_PATH)
@subject_option
@click.option("--top", type=click.IntRange(1), default=20, show_default=True, help="How many candidates to list.")
@method_option
@clothes_option
@box_option
@verdicts_option(default=True, show_default=True)
@limit_options
@json_option
def search(
    folder: Path,
    images: tuple[str, ...],
    subject: str | None,
    top: int,
    method: str,
    clothes: str,
    boxes: Boxes,
    use_verdicts: bool,
    as_json: bool,
    **limits: str | None,
) -> None:
    """Rank the gallery's sightings. Several images are one person, and a crop's key serves as an image.

    A subject is made if it is new. Without images, it is searched for with those of its latest search.
    """
    from faim_core.case.records.settings import Filter

    if not images and subject is None:
        raise click.UsageError("Give an IMAGE, or a --subject that has been searched for.")
    case = open_case(folder)
    pictures = references(images, boxes)
    found = case.search(
        pictures, subject, top=top, method=method, clothes=clothes, only=Filter(**limits), use_verdicts=use_verdicts
    )
    report_search(case, found, as_json)


@click.command()
@case_argument
@subject_option
@search_option
@click.option("--add", multiple=True, type=KEY_OR_PATH, help="Another picture of the same person.")
@box_option
@click.option("--remove", multiple=True, type=KEY_OR_PATH, help="A picture to take out of the query.")
@click.option("--reject", multiple=True, type=KEY_OR_PATH, help="A link that shows someone else.")
@click.option("--restore-links", is_flag=True, help="Let the rejected links take part again.")
@click.option("--top", type=click.IntRange(1))
@click.option("--method", type=click.Choice(METHODS))
@click.option("--clothes", type=click.Choice(CLOTHES))
@verdicts_option(default=None)
@limit_options
@json_option
def refine(
    folder: Path,
    subject: str | None,
    number: int | None,
    add: tuple[str, ...],
    boxes: Boxes,
    as_json: bool,
    **given: Any,
) -> None:
    """Search again for the same subject, with what is given changed. An empty limit lifts it."""
    from msgspec.structs import replace

    from faim_core.case.records.settings import Filter

    case = open_case(folder)
    if number is None:
        number = case.latest_search(subject)
    elif (
        subject is not None
        and case.open_search(number).subject != case.open_search(case.latest_search(subject)).subject
    ):
        raise FaimError(f"Search {number} was not made for {subject}. Leave out --search or --subject.")
    limits = {name: given.pop(name) for name in Filter.__struct_fields__}
    changed = {name: limit or None for name, limit in limits.items() if limit is not None}
    only = replace(case.open_search(number).settings.only, **changed) if changed else None
    report_search(case, case.refine(number, add=references(add, boxes), only=only, **given), as_json)


@click.command()
@case_argument
@click.argument("number", metavar="[ID]", type=int, required=False)
@json_option
def results(folder: Path, number: int | None, as_json: bool) -> None:
    """Show a logged search, or the latest, with paths and times as they are now."""
    case = open_case(folder)
    report_search(case, case.open_search(number), as_json)


@click.command()
@case_argument
@click.argument("crop", metavar="PATH", type=KEY_OR_PATH)
@click.argument("verdict", type=click.Choice(["possible", "excluded", "unsure", WITHDRAWN]))
@click.option("--note", help="Why. [default: the note that it has]")
@search_option
@click.option("--reviewer", metavar="NAME", help="Whose verdict it is. [default: this account's]")
@json_option
def mark(
    folder: Path, crop: str, verdict: str, note: str | None, number: int | None, reviewer: str | None, as_json: bool
) -> None:
    """Record a verdict on the sighting that a search listed with this crop. A key serves as a path."""
    given = open_case(folder).mark(crop, None if verdict == WITHDRAWN else verdict, note, number, reviewer)
    line = (
        f"Marked {given.path} as {verdict} in search {given.search}. That covers {counted(len(given.crops), 'crop')}."
    )
    report(given, [line], as_json)


@click.command()
@case_argument
@subject_option
@json_option
def undo(folder: Path, subject: str | None, as_json: bool) -> None:
    """Take back your last verdict, split or further search for a subject. The log keeps both."""
    undone = open_case(folder).undo(subject)
    report(undone, [f"Undid the {undone.action} of log entry {undone.entry}."], as_json)


@click.command()
@case_argument
@subject_option
@json_option
def redo(folder: Path, subject: str | None, as_json: bool) -> None:
    """Take again the step that you undid last for a subject."""
    redone = open_case(folder).redo(subject)
    report(redone, [f"Redid the {redone.action} of log entry {redone.entry}."], as_json)


@click.command()
@case_argument
@click.argument("frames", metavar="PATH...", nargs=-1, required=True, type=KEY_OR_PATH)
@search_option
@json_option
def split(folder: Path, frames: tuple[str, ...], number: int | None, as_json: bool) -> None:
    """Split frames that show someone else off a sighting. They become a candidate of their own for that subject."""
    done = open_case(folder).split_off(frames, number)
    report(done, [f"Split off {counted(len(done.crops), 'frame')} for subject {done.subject}."], as_json)


@click.command()
@case_argument
@json_option
def subjects(folder: Path, as_json: bool) -> None:
    """List the subjects, with their verdicts."""
    from msgspec.structs import asdict

    listed = open_case(folder).subjects()
    documents = [asdict(each) | {"verdicts": list(map(verdict_document, each.verdicts))} for each in listed]
    lines = [line for each in listed for line in subject_lines(each)]
    report({"subjects": documents}, lines or ["No subject has been searched for."], as_json)


@click.command("rename-subject")
@case_argument
@click.argument("subject")
@click.argument("name")
@json_option
def rename_subject(folder: Path, subject: str, name: str, as_json: bool) -> None:
    """Give a subject a name. One without a name is called "Subject" and its number."""
    open_case(folder).rename_subject(subject, name)
    report({"name": name}, [f"{subject} is now {name}."], as_json)


@click.command()
@case_argument
@subject_option
@json_option
def timeline(folder: Path, subject: str | None, as_json: bool) -> None:
    """List the possible and unsure sightings of a subject, or of all, by corrected time."""
    case = open_case(folder)
    kept = case.timeline(subject)
    labels = {each.id: each.label for each in case.subjects()}
    lines = [f"{labels[verdict.subject]}: {verdict_line(verdict)}" for verdict in kept]
    report({"timeline": list(map(verdict_document, kept))}, lines or ["Nothing is marked possible or unsure."], as_json)
