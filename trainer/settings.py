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
from faim_core.model.architecture import LONGEST_SIDE, Architecture

TABLES = tomllib.loads(Path(__file__).with_name("presets.toml").read_text("utf-8"))
PRESETS = TABLES | {"transformer": TABLES["starter"] | TABLES["transformer"]}
LEAST = {"outfits_per_person": 0, "seed": 0, "blocks": 0, "frozen_blocks": 0, "people_per_batch": 2}  # else 1
CHOICES: dict[str, tuple[object, ...]] = {
    "reliability": ("supervised", "variance"),
    "framer": ("starter", "train", "none"),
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
    distillation: float  # the weight of predicting DINOv2's patches
    mishaps: float = 0.0  # the share of crops that are cut short, loose, tilted, seen from above or infrared
    frozen_blocks: int = 0  # a transformer's first blocks, which are not trained
    averaging: float = 0.0  # the share of its starting weights that the trained backbone is mixed with at the end
    framer: str = "starter"  # for bars, upper bodies and wide crops: the starter's, "train" for a new one, or "none"
    teacher: str = ""  # an ONNX network or a FAIM model, whose clothes feature is imitated
    companion: str = ""  # a FAIM model whose identity feature is imitated, and which stays beside a transformer
    teacher_weights: str = ""  # DINOv2's, as for the backbone
    backbone_weights: str = ""  # a local file; "none" for random weights; empty to download them
    reliability: str = "supervised"  # or "variance", the paper's Eq. 4-6
    freeze_norm: bool = False  # batch norm keeps its statistics, as suits a small data set
    bfloat16: bool = True  # on a GPU or a CPU that has it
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


def usual_values() -> dict[str, Any]:
    """Every setting, with a value of its type."""
    defaults = {field.name: field.default for field in fields(Settings) if field.default is not MISSING}
    return PRESETS["starter"] | defaults


def check(name: str, value: Any) -> None:
    usual = usual_values().get(name)
    if usual is None:
        raise FaimError(f"There is no setting named {name}. docs/training.md lists them.")
    if name in CHOICES:
        fits = value in CHOICES[name]
        wanted = " or ".join(map(str, CHOICES[name]))
    elif isinstance(usual, bool | str):
        fits = type(value) is type(usual)
        wanted = "true or false" if isinstance(usual, bool) else "text"
    elif isinstance(usual, int):
        least = LEAST.get(name, 1)
        most = LONGEST_SIDE if name in ("height", "width") else 2**31 - 1
        fits = type(value) is int and least <= value <= most
        wanted = f"a whole number from {least} to {most:,}"
    else:
        fits = type(value) in (int, float) and 0 <= value < math.inf
        wanted = "a number that is not negative"
    if not fits:
        raise FaimError(f"The setting {name} cannot be {value!r}. It must be {wanted}.")


def check_shape(shape: Architecture) -> None:
    cell = shape.patch if shape.blocks else 2**shape.stages * shape.last_stride  # pixels under a row of the last map
    if shape.height % (cell * shape.stripes):
        raise FaimError(
            f"The height does not divide into {shape.stripes} stripes. Make it a multiple of {cell * shape.stripes}."
        )
    if shape.blocks and shape.width % shape.patch:
        raise FaimError(f"The width does not divide into patches. Make it a multiple of {shape.patch}.")
    if not shape.blocks and shape.close_up and shape.height % (3 * 2 ** (shape.stages + 1)):
        raise FaimError(
            f"With close_up, the height must be a multiple of {3 * 2 ** (shape.stages + 1)}. Change one of them."
        )


def make_settings(preset: str, changes: Mapping[str, Any], given: Architecture | None = None) -> Settings:
    """A model that is fine-tuned has its own architecture, `given`."""
    check_choice("The preset", preset, list(PRESETS))
    for name, value in changes.items():
        check(name, value)
    values = PRESETS[preset] | dict(changes)
    names = {field.name for field in fields(Architecture)} - {field.name for field in fields(Settings)}
    fixed = (names | {"companion"}) & changes.keys()
    if given and fixed:
        raise FaimError(f"A model that is fine-tuned keeps its {min(fixed)}. Leave that setting out.")
    if given and given.imported:
        raise FaimError(
            "An imported network cannot be fine-tuned. Fine-tune the starter, with this model as `teacher`."
        )
    if values.get("reliability") == "variance" and not values["classification"]:
        raise FaimError("The variance head learns through the classifier. Set classification above 0.")
    if values.get("averaging", 0) >= 1:
        raise FaimError("The setting averaging is a share. Make it less than 1.")
    shape = given or Architecture(**{name: value for name, value in values.items() if name in names})
    check_shape(shape)
    settings = Settings(shape, **{name: value for name, value in values.items() if name not in names})
    if settings.companion and not shape.blocks:
        raise FaimError("Only a transformer takes a companion. Use --preset starter, or leave that setting out.")
    if preset == "starter" and not settings.teacher:
        raise FaimError("The starter's recipe needs a teacher. Set `teacher`, or use --preset transformer.")
    return settings
