"""`faim import-model`: a FAIM model around someone else's ONNX network. It needs no torch."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from faim_core.errors import FaimError
from faim_core.files import check_new
from faim_core.intake.decode import read_image
from faim_core.model.architecture import IMAGENET_MEAN, IMAGENET_STD, Preprocessing, stretch
from faim_core.model.file import ModelFile
from faim_core.model.foreign import ForeignNetwork
from faim_core.parallel import ahead, chunks
from resources import SAMPLE_GALLERY
from trainer.datasets import Crop, Labels
from trainer.metrics import average_precision, summarise, true_ranks

# The mean and deviation of each usual range of input values.
SCALES = {
    "imagenet": (IMAGENET_MEAN, IMAGENET_STD),
    "0-1": ((0.0, 0.0, 0.0), (1.0, 1.0, 1.0)),
    "0-255": ((0.0, 0.0, 0.0), (1 / 255, 1 / 255, 1 / 255)),
    "signed": ((0.5, 0.5, 0.5), (0.5, 0.5, 0.5)),
}
STRENGTH_THRESHOLD = 1.33  # for the matcher, as measured with Intel's model
LEAST_MAP = 50.0  # on the sample gallery, in the same clothes
LEAST_GAIN = 1.0  # points of mAP by which other preprocessing must win
STANDARD_ERRORS = 2.5  # the same, against the spread over outfits


@dataclass(frozen=True)
class Credits:
    name: str
    origin: str
    licence: str


class SampleResult(NamedTuple):
    scores: dict[str, float]
    precision: np.ndarray  # the mean average precision of each outfit's crops, in percent


class SampleTrial:
    """Seeks the first crop of each track of the sample gallery among the others, in the same clothes."""

    def __init__(self, network: ForeignNetwork, height: int, width: int) -> None:
        self.network = network
        paths = [min(track.glob("*.jpg")) for track in sorted(SAMPLE_GALLERY.glob("cam*/track*"))]
        crops = []
        for path in paths:
            day, _, person = path.stem.split("-")
            crops.append(Crop(path.name, person, camera=path.parent.parent.name, outfit=day))
        self.labels = Labels.of(crops)
        self.pixels = [stretch(read_image(path), height, width) for path in paths]

    def run(self, preprocessing: Preprocessing) -> SampleResult:
        parts = ahead(lambda crops: self.network.embed(np.stack(crops), preprocessing), chunks(self.pixels, 16))
        features = np.concatenate(list(parts))
        distances = -features @ features.T
        ranks = [true_ranks(line, self.labels.take(row), self.labels)["sc"] for row, line in enumerate(distances)]
        totals = np.bincount(self.labels.outfit, [100 * average_precision(found) for found in ranks])
        return SampleResult(summarise(ranks), totals / np.bincount(self.labels.outfit))


def alternatives(given: Preprocessing, network: ForeignNetwork) -> Iterator[tuple[str, Preprocessing]]:
    """What the user may have meant, each with the option that asks for it."""
    swapped = replace(given, channels="bgr" if given.channels == "rgb" else "rgb")
    yield f"--channels {swapped.channels}", swapped
    for name, (mean, std) in SCALES.items():
        if not network.takes_bytes and (mean, std) != (given.mean, given.std):
            yield f"--scale {name}", replace(given, mean=mean, std=std)


def clearly_better(other: SampleResult, given: SampleResult) -> bool:
    gains = other.precision - given.precision
    return bool(gains.mean() > max(LEAST_GAIN, STANDARD_ERRORS * gains.std() / len(gains) ** 0.5))


def check_trial(trial: SampleTrial, given: Preprocessing, result: SampleResult) -> None:
    """Refuse a network that works clearly better with other preprocessing, or hardly at all."""
    better = {}
    for option, preprocessing in alternatives(given, trial.network):
        try:
            other = trial.run(preprocessing)
        except FaimError:  # values in the wrong range can overflow
            continue
        if clearly_better(other, result) and other.scores["mAP"] >= LEAST_MAP:
            better[option] = other.scores["mAP"]
    scored = f"{trial.network.name} scores mAP {result.scores['mAP']:.1f} on the sample gallery"
    if better:
        best = max(better, key=better.__getitem__)
        raise FaimError(f"{scored}, but {better[best]:.1f} with {best}. Use that, or --force if you are sure.")
    if result.scores["mAP"] < LEAST_MAP:
        raise FaimError(
            f"{scored}, where a re-identification network passes {LEAST_MAP:.0f}. "
            "Check --channels, --scale and --output, or use --force if you are sure."
        )


def import_model(
    network: ForeignNetwork, preprocessing: Preprocessing, base: ModelFile, out: Path, credits: Credits, force: bool
) -> ModelFile:
    """`base` supplies identity and reliability. With `force`, a poor score does not stop the import."""
    check_new(out)
    trial = SampleTrial(network, preprocessing.height, preprocessing.width)
    result = trial.run(preprocessing)
    if not force:
        check_trial(trial, preprocessing, result)
    card = {
        "name": credits.name,
        "strength_threshold": STRENGTH_THRESHOLD,
        "imported": {
            "file": Path(network.name).name,
            "sha256": hashlib.sha256(network.graph).hexdigest(),
            "origin": credits.origin,
            "licence": credits.licence,
            "base": base.card.get("imported", {}).get("base", base.card["name"]),
        },
        "notes": ["FAIM does not know what the imported network was trained on. `faim eval` scores it on your data."],
        "trained_on": base.card["trained_on"],
        "measured": [
            {
                "title": "The imported network alone, on the rendered sample gallery. This says little of real people",
                "scores": {"sc": result.scores},
            }
        ],
    }
    model = ModelFile(out, replace(base.architecture, imported=preprocessing), card, base.compiled)
    return model.write(base.stored_weights(), base.graph(), network.graph)
