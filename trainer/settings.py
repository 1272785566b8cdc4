"""A training recipe: a preset, changed by a TOML file and by flags."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from faim_core.errors import FaimError
from faim_core.model.architecture import Architecture

PRESETS = tomllib.loads(Path(__file__).with_name("presets.toml").read_text("utf-8"))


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
    compile: bool = True  # on a GPU
    seed: int = 0

    @property
    def batch(self) -> int:
        return self.people_per_batch * max(self.outfits_per_person, 1) * self.crops_per_outfit


def weights_source(setting: str) -> bool | Path:
    return setting != "none" and (Path(setting) if setting else True)


def make_settings(preset: str, changes: Mapping[str, Any]) -> Settings:
    values = PRESETS[preset] | dict(changes)
    shape = {field.name for field in fields(Architecture)}
    if unknown := values.keys() - shape - {field.name for field in fields(Settings)}:
        raise FaimError(f"There is no setting named {min(unknown)}. docs/training.md lists them.")
    architecture = Architecture(**{name: value for name, value in values.items() if name in shape})
    return Settings(architecture, **{name: value for name, value in values.items() if name not in shape})
