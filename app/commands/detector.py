"""The command that trains the person detector."""

from __future__ import annotations

import os
from pathlib import Path

import click

from app.commands.shared import PATH, json_option, report
from faim_core.parallel import CORES


@click.command("train-detector")
@click.option("--out", required=True, type=PATH, help="The ONNX file to write.")
@click.option("--preset", type=click.Choice(["cpu", "gpu"]), default="cpu", show_default=True, help="The recipe.")
@click.option("--set", "changes", multiple=True, metavar="NAME=VALUE", help="Change a setting.")
@click.option("--jobs", type=click.IntRange(1), default=CORES, help="Processes that render. [default: one a core]")
@json_option
def train_detector(out: Path, preset: str, changes: tuple[str, ...], jobs: int, as_json: bool) -> None:
    """Train the person detector on scenes that it renders. Run again after a stop, it resumes."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from trainer.detection.recipe import make_recipe
    from trainer.settings import parse_changes

    recipe = make_recipe(preset, parse_changes(changes))
    from trainer.detection import loop

    steps = loop.train_detector(recipe, out, jobs)
    report({"detector": str(out.resolve()), "steps": steps}, [f"Wrote {out} after {steps:,} steps."], as_json)
