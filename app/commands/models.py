"""Commands that make and score models."""

from __future__ import annotations

import os
from pathlib import Path

import click

from app.commands.shared import PATH, clothes_option, json_option, method_option, model_option, report
from faim_core.errors import FaimError

dataset_argument = click.argument("folder", metavar="DATASET", type=PATH)


@click.command()
@dataset_argument
@click.option("--out", required=True, type=PATH, help="The model file to write.")
@click.option("--preset", type=click.Choice(["compact", "paper"]), default="compact", show_default=True)
@click.option("--set", "changes", multiple=True, metavar="NAME=VALUE", help="Change a setting, such as epochs=4.")
@json_option
def train(folder: Path, out: Path, preset: str, changes: tuple[str, ...], as_json: bool) -> None:
    """Train a model on a data set's train split. Run again after a stop, it resumes."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from faim_core.model.card import card_lines
    from trainer.datasets import open_dataset
    from trainer.settings import make_settings, parse_changes

    dataset, settings = open_dataset(folder), make_settings(preset, parse_changes(changes))
    from trainer import loop

    model = loop.train(dataset, out, settings)
    report({"model": str(out.resolve()), "card": model.card}, card_lines(model.card), as_json)


@click.command("eval")
@dataset_argument
@model_option
@method_option
@clothes_option
@json_option
def evaluate(folder: Path, model: Path, method: str, clothes: str, as_json: bool) -> None:
    """Score a model on a data set's queries and gallery, with the matcher that a search uses."""
    from faim_core.model.card import score_lines
    from faim_core.model.file import ModelFile
    from trainer.datasets import open_dataset

    dataset, opened = open_dataset(folder), ModelFile.open(model)
    from faim_core.matching.matcher import Matcher
    from trainer.evaluate import Trial

    trial = Trial.of(dataset, opened)
    if not (scores := trial.score(Matcher(trial.gallery, method), clothes=clothes)):
        raise FaimError(f"No query in {folder} has a match in another camera's gallery images. Check the labels.")
    report(scores, score_lines(scores), as_json)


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
    type=click.Choice(["varied", "plain"]),
    help="varied has 8 outfits a person and 400 cameras; plain 2 to 5 and 8. [default: varied for train, else plain]",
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

    numbers, varied = range(first_id, first_id + people), style == "varied" if style else split == "train"
    if split == "sample":
        images = write_sample(out, numbers, seed)
    else:
        images = Crowd(out, seed, split, per_outfit, varied).write(numbers, jobs)
    report({"images": images, "people": people}, [f"Wrote {images:,} crops of {people:,} people to {out}."], as_json)
