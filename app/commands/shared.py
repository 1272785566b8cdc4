"""Options and output that several commands have in common."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from faim_core.errors import FaimError
from faim_core.jobs import Job, Progress
from faim_core.matching.options import CLOTHES, METHODS
from faim_core.model.embedder import RUNTIMES
from faim_core.text import printable
from resources import STARTER_MODEL

if TYPE_CHECKING:
    from faim_core.case.case import Case


class NonEmptyPath(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        """An unset variable in a script leaves an empty path, which Python would read as the current folder."""
        if not str(value).strip():
            raise FaimError(f"{param.human_readable_name if param else 'A path'} is empty. Name a file or folder.")
        return super().convert(value, param, ctx)


PATH = NonEmptyPath(path_type=Path, readable=False)
KEY_OR_PATH = NonEmptyPath(path_type=str, readable=False)

case_argument = click.argument("folder", metavar="CASE", type=PATH)
subject_option = click.option("--subject", metavar="NAME", help="The person sought.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
model_option = click.option("--model", type=PATH, default=STARTER_MODEL, help="A model file. [default: the starter]")
method_option = click.option(
    "--method", type=click.Choice(METHODS), default="kr", show_default=True, help="How the gallery is ranked."
)
clothes_option = click.option(
    "--clothes", type=click.Choice(CLOTHES), default="any", show_default=True, help="The clothes that are sought."
)
runtime_option = click.option(
    "--runtime",
    type=click.Choice(RUNTIMES),
    default="auto",
    show_default=True,
    help="onnx keeps to the CPU. torch takes a GPU if there is one, and is exact on a CPU.",
)


def open_case(folder: Path) -> Case:
    from faim_core.case.case import Case

    return Case.open(folder)


@contextmanager
def progress_bar() -> Iterator[Job]:
    """A job whose progress goes to standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield Job()
        return
    from tqdm import tqdm

    def show(progress: Progress) -> None:
        if progress.stage != bar.desc:
            bar.set_description_str(progress.stage)
            bar.reset(progress.total)
        bar.update(progress.done - bar.n)

    with tqdm(unit=" files", leave=False) as bar:
        yield Job(show)


def report(document: object, lines: Iterable[str], as_json: bool) -> None:
    """`document` is a record of the core, or a dictionary that may hold some."""
    from faim_core.case.records.base import plain

    click.echo(json.dumps(plain(document)) if as_json else "\n".join(map(printable, lines)))
