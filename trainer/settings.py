"""A training recipe: a preset, changed by a TOML file and by flags."""

from __future__ import annotations

import json
import math
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import MISSING, dataclass, fields
from pathlib import Path
from typing import Any

from faim_core.errors import FaimError
from faim_core.matching.options import check_choice
from faim_core.model.architecture import Architecture

PRESETS = tomllib.loads(Path(__file__).with_name("presets.toml").read_text("utf-8"))
CHOICES: dict[str, tuple[object, ...]] = {
    "reliability": ("supervised", "variance"),
    "stages": (3, 4),
    "last_stride": (1, 2),
    "optimiser": ("adam", "adamw"),
    "schedule": ("cosine", "steps"),
}


@dataclass(frozen=True)
class Settings:
    architecture: Architecture
    epochs: int
    people_per_batch: int
    outfits_per_person: int  # 0 draws `crops_per_outfit` of a person's crops whatever they wear
    crops_per_outfit: int
    optimiser: str  # "adam" or "adamw"
    schedule: str  # "cosine" after a warm-up, or "steps": a tenth after each third of the run
    learning_rate: float
    backbone_rate: float  # the share of the learning rate that pretrained layers get
    identity_rate: float  # the same for those that serve the identity feature alone
    weight_decay: float
    classification: float  # the weights of the three kinds of loss
    triplet: float
    contrastive: float
    temperature: float  # of the contrastive loss
    clothes_temperature: float  # the same for the clothes feature
    identity_weight: float  # the two alphas of Eq. 7
    clothes_weight: float
    warp: float  # how much crops are stretched, shifted and tilted; 0 is the paper's enlarge-and-crop
    recolour: float  # how much colour and sharpness vary
    erasing: float  # the share of crops that are partly blanked
    distillation: float  # the weight of the teacher's loss
    teacher_weights: str = ""  # as for the backbone
    backbone_weights: str = ""  # a local file; "none" for random weights; empty to download them
    reliability: str = "supervised"  # or "variance", the paper's Eq. 4-6
    freeze_norm: bool = False  # batch norm keeps its statistics, as suits a small data set
    compile: bool = True  # on a GPU
    seed: int = 0

    @property
    def batch(self) -> int:
        return self.people_per_batch * max(self.outfits_per_person, 1) * self.crops_per_outfit


def weights_source(setting: str) -> bool | Path:
    return setting != "none" and (Path(setting) if setting else True)


def parse_changes(changes: Iterable[str]) -> dict[str, Any]:
    """Read NAME=VALUE pairs. A value that is no number and not true or false is text."""
    parsed = {}
    for name, _, value in (change.partition("=") for change in changes):
        try:
            parsed[name.strip()] = json.loads(value)
        except ValueError:
            parsed[name.strip()] = value
    return parsed


def read_settings(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise FaimError(f"{path} is not TOML: {error}. Write one `name = value` on each line.") from error


def check(name: str, value: Any) -> None:
    usual = (PRESETS["compact"] | {f.name: f.default for f in fields(Settings) if f.default is not MISSING}).get(name)
    if usual is None:
        raise FaimError(f"There is no setting named {name}. docs/training.md lists them.")
    if name in CHOICES:
        fits, wanted = value in CHOICES[name], " or ".join(map(str, CHOICES[name]))
    elif isinstance(usual, bool | str):
        fits, wanted = type(value) is type(usual), "true or false" if isinstance(usual, bool) else "text"
    elif isinstance(usual, int):
        least = 0 if name in ("outfits_per_person", "seed") else 2 if name == "people_per_batch" else 1
        fits, wanted = type(value) is int and least <= value < 2**31, f"a whole number, at least {least}"
    else:
        fits, wanted = type(value) in (int, float) and 0 <= value < math.inf, "a number that is not negative"
    if not fits:
        raise FaimError(f"The setting {name} cannot be {value!r}. It must be {wanted}.")


def make_settings(preset: str, changes: Mapping[str, Any], given: Architecture | None = None) -> Settings:
    """A model that is fine-tuned has its own architecture, `given`."""
    check_choice("The preset", preset, list(PRESETS))
    for name, value in changes.items():
        check(name, value)
    values = PRESETS[preset] | dict(changes)
    names = {field.name for field in fields(Architecture)}
    if given and (fixed := names & changes.keys()):
        raise FaimError(f"A model that is fine-tuned keeps its {min(fixed)}. Leave that setting out.")
    if values.get("reliability") == "variance" and not values["classification"]:
        raise FaimError("The variance head learns through the classifier. Set classification above 0.")
    shape = given or Architecture(**{name: value for name, value in values.items() if name in names})
    cell = 2**shape.stages * shape.last_stride  # pixels under one row of the last map
    if shape.height % (cell * shape.stripes):
        raise FaimError(
            f"The height does not divide into {shape.stripes} stripes. Make it a multiple of {cell * shape.stripes}."
        )
    if shape.close_up and shape.height % (3 * 2 ** (shape.stages + 1)):
        raise FaimError(
            f"With close_up, the height must be a multiple of {3 * 2 ** (shape.stages + 1)}. Change one of them."
        )
    return Settings(shape, **{name: value for name, value in values.items() if name not in names})
