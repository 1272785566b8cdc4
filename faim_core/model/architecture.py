"""The shape of a network and the preprocessing that it expects. Both travel in the model file."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

DIMENSIONS = 256


@dataclass(frozen=True)
class Architecture:
    backbone: str  # a ResNet in timm
    height: int
    width: int
    stages: int  # the backbone is cut after this stage, 3 or 4
    last_stride: int
    stripes: int  # horizontal bands that are pooled apart
    original_branch: bool  # the original feature has its own last two stages; otherwise it mixes the other two
    close_up: bool  # a second network looks at the head and shoulders, for identity
    instance_norm: bool  # on half the channels of the early stages (IBN-a), against differences between cameras
    add_mirror: bool  # the mirrored crop's feature is added, at twice the cost
    mean: tuple[float, ...] = (0.485, 0.456, 0.406)
    std: tuple[float, ...] = (0.229, 0.224, 0.225)

    def resize(self, image: np.ndarray) -> np.ndarray:
        """Stretch a crop to the network's input size."""
        shrinking = image.shape[0] > self.height and image.shape[1] > self.width
        method = cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR
        return cv2.resize(image, (self.width, self.height), interpolation=method)
