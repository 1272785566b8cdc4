"""Options and output that several commands have in common."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from app.wording import printable
from faim_core.matching.options import CLOTHES, METHODS
from faim_core.model.embedder import RUNTIMES
from resources import STARTER_MODEL

if TYPE_CHECKING:
    from faim_core.case.case import Case

PATH = click.Path(path_type=Path, readable=False)

case_argument = click.argument("folder", metavar="CASE", type=PATH)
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

    return Case(folder)


def report(document: dict[str, Any], lines: Iterable[str], as_json: bool) -> None:
    click.echo(json.dumps(document) if as_json else "\n".join(map(printable, lines)))
