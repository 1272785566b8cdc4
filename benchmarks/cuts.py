"""A model's mAP when a data set's queries are cut or seen otherwise. The gallery stays as it is."""

import argparse
import io
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from faim_core.features import Features
from faim_core.intake.decode import decode, read_image
from faim_core.model.embedder import make_embedder
from faim_core.model.file import ModelFile
from faim_core.parallel import ahead, chunks
from resources import STARTER_MODEL
from trainer.datasets import open_dataset
from trainer.evaluate import Trial

Picture = Image.Image


def upper_half(picture: Picture) -> Picture:
    return picture.crop((0, 0, picture.width, picture.height // 2))


def hidden_legs(picture: Picture) -> Picture:
    covered = picture.copy()
    ImageDraw.Draw(covered).rectangle((0, 0.6 * picture.height, *picture.size), (96, 84, 70))
    return covered


def barred(picture: Picture, colour: str) -> Picture:
    return ImageOps.pad(picture, (picture.height, picture.height), color=colour)


def squared(picture: Picture) -> Picture:
    """The crops hold no more background, so their margins are stretched to stand for it."""
    side = max(picture.size)
    margin = max(2, picture.width // 10)
    square = picture.crop((picture.width - margin, 0, *picture.size)).resize((side, picture.height))
    square.paste(picture.crop((0, 0, margin, picture.height)).resize((side // 2, picture.height)))
    square.paste(picture, ((side - picture.width) // 2, 0))
    return square


def loose(picture: Picture) -> Picture:
    margins = [(picture.height // 4,) * 2, (picture.width // 4,) * 2, (0, 0)]
    return Image.fromarray(np.pad(np.asarray(picture), margins, "edge"))


def tilted(picture: Picture) -> Picture:
    turned = loose(picture).rotate(30, Image.Resampling.BILINEAR, fillcolor=picture.getpixel((0, 0)))
    return ImageOps.crop(turned, (picture.width // 4, picture.height // 4))


def overhead(picture: Picture) -> Picture:
    width, height = picture.size
    corners = (0, 0, -0.25 * width, height, 1.25 * width, height, width, 0)
    shortened = (width, round(0.7 * height))
    return picture.transform(shortened, Image.Transform.QUAD, corners, fillcolor=picture.getpixel((0, height - 1)))


def infrared(picture: Picture) -> Picture:
    """A stand-in: the red channel, with dark cloth made lighter."""
    return picture.getchannel("R").point(lambda value: 255 * (value / 255) ** 0.7)


CUTS: dict[str, Callable[[Picture], Picture]] = {
    "Whole": lambda picture: picture,
    "Upper half": upper_half,
    "Black bars": lambda picture: barred(picture, "black"),
    "Green bars": lambda picture: barred(picture, "green"),
    "Square with background": squared,
    "Legs hidden": hidden_legs,
    "Loose by half": loose,
    "Tilted 30 degrees": tilted,
    "Overhead": overhead,
    "Grey": ImageOps.grayscale,
    "Infrared": infrared,
}


def as_jpeg(picture: Picture) -> np.ndarray:
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=90)
    return decode(file.getvalue())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--model", type=Path, default=STARTER_MODEL)
    arguments = parser.parse_args()
    model = ModelFile.open(arguments.model)
    trial = Trial.of(open_dataset(arguments.dataset), model)
    matcher = trial.matcher()
    embedder = make_embedder(model, len(trial.queries))
    pictures = [Image.fromarray(read_image(arguments.dataset / crop.path)) for crop in trial.query_crops]
    print(f"{'mAP':26}default  direct, same clothes")
    for name, cut in CUTS.items():
        pixels = [model.architecture.resize(as_jpeg(cut(picture))) for picture in pictures]
        parts = ahead(embedder, map(np.stack, chunks(pixels, embedder.batch)), embedder.lanes)
        changed = replace(trial, queries=Features.concatenate(list(parts)))
        default = changed.score(matcher)["general"]["mAP"]
        direct = changed.score(matcher, method="direct", clothes="same")["general"]["mAP"]
        print(f"{name:26}{default:7.1f}{direct:8.1f}", flush=True)


if __name__ == "__main__":
    main()
