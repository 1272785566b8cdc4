"""Commands that bring in other people's models, and choose the model of new cases."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Literal

import click

from app.commands.shared import PATH, json_option, report
from faim_core.errors import FaimError
from faim_core.model.default import default_model, set_default_model
from resources import STARTER_MODEL


@click.command("import-model")
@click.argument("source", metavar="ONNX", type=PATH)
@click.option("--out", required=True, type=PATH, help="The model file to write.")
@click.option("--name", help="The model's name in its card. [default: the ONNX file's]")
@click.option("--origin", default="", help="Who made the network, and where it came from.")
@click.option("--licence", "--license", "licence", default="", help="The network's licence.")
@click.option("--channels", type=click.Choice(["rgb", "bgr"]), default="rgb", show_default=True, help="Their order.")
@click.option(
    "--scale",
    type=click.Choice(["imagenet", "0-1", "0-255", "signed"]),
    default="imagenet",
    show_default=True,
    help="The values that it takes: by ImageNet's mean and deviation, in a range, or from -1 to 1.",
)
@click.option("--mean", type=float, nargs=3, metavar="R G B", help="Another mean, for values from 0 to 1.")
@click.option("--std", type=float, nargs=3, metavar="R G B", help="Another deviation, for values from 0 to 1.")
@click.option(
    "--size",
    type=click.IntRange(16, 2048),
    nargs=2,
    metavar="HEIGHT WIDTH",
    help="For a network that takes any size. [default: 256 128]",
)
@click.option("--output", default="", metavar="NAME", help="The output that holds the feature. [default: the first]")
@click.option("--default", "make_default", is_flag=True, help="Give it to new cases from now on.")
@click.option("--force", is_flag=True, help="Accept it whatever it scores on the sample gallery.")
@json_option
def import_network(
    source: Path,
    out: Path,
    name: str | None,
    origin: str,
    licence: str,
    channels: Literal["rgb", "bgr"],
    scale: str,
    mean: tuple[float, float, float] | None,
    std: tuple[float, float, float] | None,
    size: tuple[int, int] | None,
    output: str,
    make_default: bool,
    force: bool,
    as_json: bool,
) -> None:
    """Make a model whose clothes feature is someone else's ONNX re-identification network."""
    from faim_core.model.architecture import Preprocessing
    from faim_core.model.card import card_lines
    from faim_core.model.file import ModelFile
    from faim_core.model.foreign import ForeignNetwork
    from trainer.importing import SCALES, Credits, import_model

    usual_mean, usual_std = SCALES[scale]
    mean = mean or usual_mean
    std = std or usual_std
    if not all(0 <= value <= 1 for value in mean) or not all(1e-6 < value < math.inf for value in std):
        raise FaimError("--mean must lie from 0 to 1, and --std above 0. Divide figures for 0 to 255 by 255.")
    network = ForeignNetwork.open(source)
    preprocessing = Preprocessing(*network.size(size), channels, mean, std, output)
    credits = Credits(name or source.stem, origin, licence)
    model = import_model(network, preprocessing, ModelFile.open(STARTER_MODEL), out, credits, force)
    lines = [*card_lines(model.card), "", f"Wrote {out}."]
    if make_default:
        set_default_model(out)
        lines.append("New cases will use it. `faim default-model --starter` undoes that.")
    report({"model": str(out.resolve()), "card": model.card, "default": make_default}, lines, as_json)


@click.command("default-model")
@click.argument("model", type=PATH, required=False)
@click.option("--starter", is_flag=True, help="Go back to the starter.")
@json_option
def choose_default(model: Path | None, starter: bool, as_json: bool) -> None:
    """Show the model that new cases get, or choose another. Existing cases keep theirs."""
    from faim_core.case.ingest.models import try_model
    from faim_core.model.file import ModelFile

    if model and starter:
        raise click.UsageError("Give a model or --starter, not both.")
    if model:
        try_model(model)
    if model or starter:
        set_default_model(model or STARTER_MODEL)
    path = default_model()
    name = ModelFile.open(path).card["name"]
    report({"model": str(path), "name": name}, [f"New cases get {name} ({path})."], as_json)
