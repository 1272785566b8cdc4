"""Commands that make and score models."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

import click

from app.commands.shared import PATH, clothes_option, json_option, method_option, model_option, report, runtime_option
from faim_core.errors import FaimError
from faim_core.files import check_new
from resources import STARTER_MODEL

dataset_argument = click.argument("folder", metavar="DATASET", type=PATH)


@click.command()
@dataset_argument
@json_option
def dataset(folder: Path, as_json: bool) -> None:
    """Name a data set's layout and count each split, from names alone."""
    from trainer.datasets import open_dataset

    found = open_dataset(folder)
    splits = found.counts()
    lines = [
        "{}: {images:,} images, {people:,} people, {outfits:,} outfits".format(name, **each)
        for name, each in splits.items()
    ]
    report({"layout": found.layout, "splits": splits}, [f"Layout: {found.layout}", *lines], as_json)


@click.command()
@dataset_argument
@click.option("--out", required=True, type=PATH, help="The model file to write.")
@click.option(
    "--preset",
    type=click.Choice(["compact", "transformer", "starter", "paper"]),
    help="The recipe. [default: compact, or transformer to fine-tune one]",
)
@click.option("--config", type=PATH, help="A TOML file of settings, which may name the preset.")
@click.option("--epochs", type=click.IntRange(1), help="Short for --set epochs=N.")
@click.option("--set", "changes", multiple=True, metavar="NAME=VALUE", help="Change a setting. It outranks the file.")
@click.option("--init", type=PATH, help="A model to fine-tune.")
@json_option
def train(
    folder: Path,
    out: Path,
    preset: str | None,
    config: Path | None,
    epochs: int | None,
    changes: tuple[str, ...],
    init: Path | None,
    as_json: bool,
) -> None:
    """Train a model on a data set's train split. Run again after a stop, it resumes."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from faim_core.model.card import card_lines
    from faim_core.model.file import ModelFile
    from trainer.datasets import open_dataset
    from trainer.settings import make_settings, parse_changes, read_settings

    values = (read_settings(config) if config else {}) | parse_changes(changes) | ({"epochs": epochs} if epochs else {})
    start = ModelFile.open(init) if init else None
    named = values.pop("preset", "transformer" if start and start.architecture.blocks else "compact")
    found = open_dataset(folder)
    settings = make_settings(preset or str(named), values, start.architecture if start else None)
    from trainer import loop

    model = loop.train(found, out, settings, start)
    if model:
        report({"model": str(out.resolve()), "card": model.card}, card_lines(model.card), as_json)


@click.command("compile")
@click.argument("model", type=PATH)
@click.argument("folder", type=PATH)
@click.option("--out", required=True, type=PATH, help="The model file to write.")
@json_option
def compile_for_cpu(model: Path, folder: Path, out: Path, as_json: bool) -> None:
    """Make a model fast on CPUs, calibrating on a folder of crops. `faim train` does this itself."""
    from faim_core.model.file import ModelFile
    from trainer.pixels import sample_folder

    check_new(out)
    opened = ModelFile.open(model)
    pixels = sample_folder(folder, opened.architecture)
    from trainer.compiling import compile_model

    precision = compile_model(opened, pixels, out).compiled
    report({"model": str(out.resolve()), "compiled": precision}, [f"Wrote {out}, compiled in {precision}."], as_json)


@click.command("eval")
@dataset_argument
@model_option
@method_option
@clothes_option
@runtime_option
@click.option("--in-case", is_flag=True, help="Index the queries too, as when a crop is picked in the gallery.")
@click.option("--ablation", is_flag=True, help="Add the rows of the paper's Tables II to V and VIII.")
@click.option("--figures", type=PATH, help="A folder in which to draw ranked examples and reliable crops.")
@click.option("--record", is_flag=True, help="Write the scores into the card of the given model.")
@json_option
def evaluate(
    folder: Path,
    model: Path,
    method: str,
    clothes: str,
    runtime: str,
    in_case: bool,
    ablation: bool,
    figures: Path | None,
    record: bool,
    as_json: bool,
) -> None:
    """Score a model on a data set's queries and gallery, with the matcher that a search uses."""
    from faim_core.model.card import score_lines, with_scores
    from faim_core.model.file import ModelFile
    from trainer.datasets import open_dataset

    found, opened = open_dataset(folder), ModelFile.open(model)
    if record and (model.samefile(STARTER_MODEL) or model.with_name("case.db").exists()):
        raise FaimError("The starter and a case's own model are never changed. Copy the file, and record in the copy.")
    if figures and figures.resolve().is_relative_to(folder.resolve()):
        raise FaimError(f"{figures} lies inside the data set, which is only read. Choose another folder.")
    from trainer import ablation as tables
    from trainer.evaluate import Trial, evaluate
    from trainer.figures import draw_figures

    trial = replace(Trial.of(found, opened, runtime), in_case=in_case)
    matcher = trial.matcher(method)
    scores = evaluate(found, trial, matcher, clothes)
    if record:
        title = f"{folder.resolve().name} ({found.layout}), method {method}, {clothes} clothes sought"
        card = with_scores(opened.card, f"{title}, in-case queries" if in_case else title, scores)
        opened.rewrite_card(card)
    if figures:
        draw_figures(trial, matcher, folder, figures, clothes)
    rows = list(tables.ablation(trial, found.layout, "cc" if "cc" in scores else "general")) if ablation else []
    report(
        {**scores, "ablation": rows} if ablation else scores,
        [*score_lines(scores), *map(tables.ablation_line, rows)],
        as_json,
    )


@click.command()
@click.argument("out", type=PATH)
@click.option("--people", type=click.IntRange(1), required=True)
@click.option("--first-id", type=click.IntRange(0), default=1, show_default=True, help="The first person's number.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="Sets cameras and people.")
@click.option(
    "--split",
    type=click.Choice(["train", "test", "sample"]),
    default="train",
    show_default=True,
    help="test writes queries and a gallery; sample writes tracks to index.",
)
@click.option(
    "--style",
    type=click.Choice(["varied", "everyday", "plain"]),
    help="varied has 8 outfits a person and 400 cameras; everyday also changes a coat or a top alone; "
    "plain has 2 to 5 outfits and 8 cameras. [default: varied for train, else plain]",
)
@click.option("--per-outfit", type=click.IntRange(2, 99), default=5, show_default=True, help="Crops of each outfit.")
@click.option("--jobs", type=click.IntRange(1), default=os.cpu_count(), help="Processes. [default: one a core]")
@json_option
def render(
    out: Path,
    people: int,
    first_id: int,
    seed: int,
    split: str,
    style: str | None,
    per_outfit: int,
    jobs: int,
    as_json: bool,
) -> None:
    """Render synthetic people who change clothes."""
    from trainer.synthetic.render import Crowd
    from trainer.synthetic.sample import write_sample

    numbers = range(first_id, first_id + people)
    style = style or ("varied" if split == "train" else "plain")
    if split == "sample":
        images = write_sample(out, numbers, seed)
    else:
        images = Crowd(out, seed, split, per_outfit, style).write(numbers, jobs)
    report({"images": images, "people": people}, [f"Wrote {images:,} crops of {people:,} people to {out}."], as_json)
