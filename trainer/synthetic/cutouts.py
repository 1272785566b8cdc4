"""People and props rendered once on nothing, to be pasted into many scenes."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numba import njit
from numpy.random import Generator

from trainer.synthetic.body import make_person
from trainer.synthetic.clothes import dress_from
from trainer.synthetic.mesh import Mesh
from trainer.synthetic.paint import noise
from trainer.synthetic.photograph import draw, place, project
from trainer.synthetic.pose import any_pose, turn
from trainer.synthetic.props import make_prop
from trainer.synthetic.raster import Array, floats
from trainer.synthetic.wardrobe import everyday_wardrobes

ADULT = 17  # decimetres
OUTFITS = 3
VIEWS = 3  # of each outfit or prop
STEEPEST = 80


@dataclass(frozen=True)
class Cutout:
    pixels: Array  # premultiplied 8-bit RGBA, cut tight
    stature: float  # the pixels that an upright adult would span at this scale, seen from the side
    elevation: float  # of the camera, in degrees


@njit(cache=True, fastmath=True)
def paste(image: Array, owners: Array, piece: Array, left: int, top: int, tone: Array, owner: int) -> int:
    """Blend in premultiplied RGBA, times tone[0] plus tone[1]. Mark its pixels in `owners`, and return their count."""
    covered = 0
    for y in range(max(-top, 0), min(piece.shape[0], image.shape[0] - top)):
        for x in range(max(-left, 0), min(piece.shape[1], image.shape[1] - left)):
            if piece[y, x, 3] == 0:
                continue
            alpha = piece[y, x, 3] / 255
            for channel in range(3):
                own = piece[y, x, channel] * tone[0, channel] + alpha * tone[1, channel]
                image[top + y, left + x, channel] = min(own + (1 - alpha) * image[top + y, left + x, channel], 255)
            if alpha > 0.5:
                owners[top + y, left + x] = owner
                covered += 1
    return covered


def any_elevation(rng: Generator) -> float:
    return rng.uniform(35, STEEPEST) if rng.random() < 0.17 else rng.triangular(-5, 5, 42)


def cut_out(rng: Generator, mesh: Mesh, bones: Array, stature: float) -> Cutout:
    elevation = any_elevation(rng)
    roll = rng.normal(0, 2 + max(elevation - 35, 0) * 0.6)  # from above, people lean away from the picture's centre
    axes = turn(x=-elevation, z=roll).T * np.array([[1], [-1], [-1]])
    distance = rng.uniform(45, 150)
    matrix = np.c_[axes, [0, 0, distance] - axes @ [0, 9, 0]]
    sun = turn(-rng.uniform(10, 80), rng.uniform(-180, 180))
    figure = place(mesh, bones, np.zeros(2), sun, -axes[2], rng.uniform(0, 1))
    zoom = stature * distance / ADULT
    points = project(matrix, figure.verts)[:, :2] * zoom
    left, top = points.min(0)
    width, height = np.ceil(np.ptp(points, axis=0)).astype(int).tolist()
    image = draw(figure, np.array([[zoom, 0, -left], [0, zoom, -top], [0, 0, 1]]) @ matrix, (width, height))
    # Real cloth has deeper folds, and real light is more uneven, than the renderer's.
    folds = rng.uniform(0, 0.16) * noise(rng, 7, 4, 64) + rng.uniform(0, 0.12) * noise(rng, 26, 14, 64)
    image[..., :3] *= 1 + cv2.resize(folds, (width, height))[..., None]
    image[..., 3] *= 255
    pixels = np.clip(image, 0, image[..., 3:]).astype(np.uint8)
    x, y, width, height = cv2.boundingRect(pixels[..., 3].copy())
    return Cutout(pixels[y : y + height, x : x + width].copy(), stature, elevation)


def padded(rng: Generator, outfit: Mesh) -> Mesh:
    """The outfit, bulky and rumpled like winter clothes. The head keeps its shape."""
    below_head = (outfit.bones[:, :1] != 5) & (outfit.bones[:, :1] != 4)
    rumples = np.sin(outfit.verts @ rng.normal(0, 1.5, (3, 3))).mean(1, keepdims=True)
    padding = rng.uniform(0.05, 0.3) * (1 + rumples) * below_head
    return replace(outfit, verts=floats(outfit.verts + outfit.normals * padding))


def person_cutouts(rng: Generator) -> list[Cutout]:
    """One person in several outfits and poses. A few are large enough for close-ups."""
    person = make_person(rng, varied=True)
    cutouts = []
    for _ in range(OUTFITS):
        outfit = dress_from(next(everyday_wardrobes(rng)), person, varied=True)
        if rng.random() < 0.4:
            outfit = padded(rng, outfit)
        for _ in range(VIEWS):
            bones = any_pose(rng, person, rng.uniform(0, 360))
            cutouts.append(cut_out(rng, outfit, bones, 400 if rng.random() < 0.1 else 160))
    return cutouts


def prop_cutouts(rng: Generator) -> list[Cutout]:
    prop = make_prop(rng)
    turns = [floats([np.c_[turn(y=yaw), np.zeros(3)]]) for yaw in rng.uniform(0, 360, VIEWS)]
    return [cut_out(rng, prop, bones, 110) for bones in turns]
