"""The shape of a network and the preprocessing that it expects. Both travel in the model file."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Annotated, Literal

import cv2
import numpy as np
from msgspec import Meta

from faim_core.model.framing import reframe

DIMENSIONS = 256
LONGEST_SIDE = 2048
Side = Annotated[int, Meta(ge=1, le=LONGEST_SIDE)]
Colour = tuple[float, float, float]
IMAGENET_MEAN = (0.485, 0.456, 0.406)
IMAGENET_STD = (0.229, 0.224, 0.225)


def stretch(image: np.ndarray, height: int, width: int) -> np.ndarray:
    shrinking = image.shape[0] > height and image.shape[1] > width
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR)


@dataclass(frozen=True)
class Preprocessing:
    """What someone else's network expects. `mean` and `std` are in RGB order, for values from 0 to 1."""

    height: Side
    width: Side
    channels: Literal["rgb", "bgr"] = "rgb"
    mean: Colour = IMAGENET_MEAN
    std: Colour = IMAGENET_STD
    output: str = ""  # the name of the output that holds the feature; empty for the first


@dataclass(frozen=True)
class Architecture:
    backbone: str  # a ResNet or a vision transformer in timm
    height: Side
    width: Side
    stages: int  # a ResNet is cut after this stage, 3 or 4
    last_stride: int
    stripes: int  # horizontal bands that are pooled apart
    original_branch: bool  # the original feature has its own last two stages; otherwise it mixes the other two
    close_up: bool  # a second network looks at the head and shoulders, for identity
    instance_norm: bool  # on half the channels of a ResNet's early stages (IBN-a), against differences between cameras
    add_mirror: bool  # the mirrored crop's feature is added, at twice the cost
    mean: Colour = IMAGENET_MEAN
    std: Colour = IMAGENET_STD
    blocks: int = 0  # a transformer is cut after so many blocks; 0 for a ResNet
    patch: int = 16  # the side of a transformer's patches, in pixels
    companion: Architecture | None = None  # a finished network beside a transformer, whose features join its own
    imported: Preprocessing | None = None  # someone else's network gives the clothes feature
    framer: bytes = field(default=b"", repr=False)  # weights for `framing`; without them a crop is only stretched

    @property
    def crop_shape(self) -> tuple[int, int, int]:
        """The shape that `resize` gives, which is large enough for an imported network too."""
        other = self.imported or self
        return max(self.height, other.height), max(self.width, other.width), 3

    def resize(self, image: np.ndarray) -> np.ndarray:
        """From an RGB crop of any size to the model's input."""
        if self.framer:
            image = reframe(image, self.framer)
        return stretch(image, *self.crop_shape[:2])
