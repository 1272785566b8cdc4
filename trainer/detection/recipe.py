"""The settings of a run. docs/detector.md explains each."""

from __future__ import annotations

from typing import Annotated

import msgspec

from faim_core.errors import FaimError
from faim_core.model.detector import MULTIPLE

Count = Annotated[int, msgspec.Meta(ge=1)]
Amount = Annotated[float, msgspec.Meta(ge=0)]


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    people: Count = 450
    props: Count = 800
    backdrops: Count = 480
    side: Annotated[int, msgspec.Meta(ge=2 * MULTIPLE, multiple_of=MULTIPLE)] = 320
    batch: Count = 8
    steps: Count = 12_000
    minutes: Amount = 0
    learning_rate: Amount = 2e-3
    backbone_rate: Amount = 0.03
    freeze_depthwise: bool = True
    calibration_scenes: Annotated[int, msgspec.Meta(ge=2)] = 128
    backbone_weights: str = ""
    seed: Annotated[int, msgspec.Meta(ge=0)] = 0


PRESETS = {
    "cpu": Recipe(),
    "gpu": Recipe(
        people=4000, props=6000, backdrops=4000, side=384, batch=64, steps=40_000, minutes=20, freeze_depthwise=False
    ),
}


def make_recipe(preset: str, changes: dict[str, object]) -> Recipe:
    try:
        return msgspec.convert(msgspec.structs.asdict(PRESETS[preset]) | changes, Recipe)
    except msgspec.ValidationError as error:
        raise FaimError(
            f"A setting is wrong: {error}. The settings are {', '.join(Recipe.__struct_fields__)}."
        ) from error
