"""Crops as people cut them, and the warnings about a query."""

import pickle

import numpy as np
import pytest
from PIL import Image

from benchmarks import cuts
from faim_core.intake.decode import read_image
from faim_core.model.embedder import make_embedder
from faim_core.model.file import ModelFile
from faim_core.model.framing import PADDING
from faim_core.model.quality import POOR, query_warnings
from resources import SAMPLE_GALLERY, STARTER_MODEL

STARTER = ModelFile.open(STARTER_MODEL)
PICTURES = [Image.fromarray(read_image(path)) for path in sorted(SAMPLE_GALLERY.rglob("*.jpg"))[::20]]
TALL = max(PICTURES, key=lambda picture: picture.height)


@pytest.fixture(scope="module")
def embed():
    embedder = make_embedder(STARTER, 1)
    architecture = pickle.loads(pickle.dumps(STARTER.architecture))  # as a decoding process gets it
    return lambda pictures: embedder(np.stack([architecture.resize(cuts.as_jpeg(each)) for each in pictures]))


@pytest.fixture(scope="module")
def whole(embed):
    return embed(PICTURES)


@pytest.mark.parametrize(
    ("cut", "least"),
    [("Black bars", 0.9), ("Green bars", 0.9), ("Square with background", 0.85), ("Upper half", 0.6)],
)
def test_a_badly_cut_crop_is_still_like_the_whole_one(embed, whole, cut, least):
    found = embed(map(cuts.CUTS[cut], PICTURES))
    assert (found.clothes * whole.clothes).sum(1).mean() > least


def test_an_upper_body_is_padded_and_a_square_scene_is_not():
    def padded(cut):
        return np.mean([(STARTER.architecture.resize(np.asarray(cut(p)))[-20:] == PADDING).all() for p in PICTURES])

    assert padded(cuts.upper_half) > 0.85
    assert padded(cuts.squared) < 0.1


@pytest.mark.parametrize("size", [(1, 1), (1, 900), (900, 1), (2, 3), (5, 40), (1080, 1920)])
def test_any_picture_gives_the_models_size_and_a_warning(size):
    noise = np.random.default_rng(0).integers(0, 256, (*size, 3), np.uint8)
    two_bars = np.zeros_like(noise)
    two_bars[len(noise) // 2 :] = 200
    for pixels in (noise, two_bars, np.zeros_like(noise)):
        assert STARTER.architecture.resize(pixels).shape == (192, 96, 3)
        assert query_warnings(pixels, 0.6)


@pytest.mark.parametrize(
    ("picture", "reliability", "names"),
    [
        (TALL, 0.6, []),
        (cuts.barred(TALL, "black"), 0.6, []),
        (TALL, 0.1, ["Poor"]),
        (TALL.resize((20, 50)), 0.1, ["Tiny"]),
        (cuts.upper_half(TALL), 0.6, ["Part of a body"]),
        (cuts.squared(TALL), 0.6, ["Loose"]),
        (TALL.resize((640, 360)), 0.6, ["Wide"]),
        (TALL.point(lambda value: value // 8), 0.6, ["Dark"]),
        (cuts.infrared(TALL), 0.6, ["No colour"]),
    ],
)
def test_a_warning_names_what_is_wrong(picture, reliability, names):
    assert [warning.split(":")[0] for warning in query_warnings(cuts.as_jpeg(picture), reliability)] == names


def test_clear_people_are_more_reliable_than_smears_and_noise(embed, whole):
    smears = embed(picture.resize((5, 12)) for picture in PICTURES)
    noise = embed(map(Image.fromarray, np.random.default_rng(0).integers(0, 256, (4, 128, 56, 3), np.uint8)))
    assert whole.reliability.min() > POOR
    assert (smears.reliability < whole.reliability).mean() > 0.9
    assert noise.reliability.max() < whole.reliability.min()
