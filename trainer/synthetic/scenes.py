"""Whole frames, composed in a few milliseconds from a stock of rendered pieces, with a box for each person."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from trainer.synthetic.cutouts import Cutout, paste
from trainer.synthetic.paint import pick
from trainer.synthetic.raster import Array, floats
from trainer.synthetic.recorder import record
from trainer.synthetic.stock import Stock

LIGHTS = {"visible": 0.8, "grey": 0.1, "infrared": 0.08, "thermal": 0.02}
SHORTEST = 26  # statures, in pixels
TALLEST = 300
SHORTEST_BOX = 22
LEAST_VISIBLE = 0.25


class Scene(NamedTuple):
    pixels: Array  # 8-bit RGB
    boxes: Array  # left, top, right and bottom of each whole person, hidden parts included, cut at the frame's edge
    clear: Array  # whether enough of each shows that a detector should find them


class View(NamedTuple):
    """What all the pieces in a scene have in common."""

    steepness: float  # from 0, the stock's lowest elevation, to 1, its highest
    light: str
    shadow: Array  # where a thing's top casts its shadow, across and down, in heights of the thing
    shadow_depth: float


@dataclass
class Placement:
    cutout: Cutout
    x: float  # of its foot
    y: float
    stature: float
    is_person: bool


def choose(rng: Generator, cutouts: list[Cutout], steepness: float) -> Cutout:
    place = abs(steepness + rng.uniform(-0.1, 0.1))
    return cutouts[int((1 - abs(1 - place)) * (len(cutouts) - 1))]


def arrange(rng: Generator, stock: Stock, view: View, size: tuple[int, int], usual: float) -> list[Placement]:
    """People alone and in groups, among props, from the farthest to the nearest."""
    width, height = size
    perspective = rng.uniform(0.2, 1.3) * (1 - 0.7 * view.steepness)
    # From eye level all heads are near the horizon, however far away people stand.
    horizon = rng.uniform(0.1, 0.6) * height if view.steepness < 0.45 and rng.random() < 0.6 else None

    def anywhere(cutouts: list[Cutout], is_person: bool) -> Placement:
        depth = rng.uniform(-1, 1)
        stature = max(usual * np.exp(0.7 * perspective * depth + rng.normal(0, 0.08)), SHORTEST)
        y = (0.5 + 0.55 * depth) * height + stature / 2
        if horizon is not None:
            y = horizon + stature * rng.normal(0.85, 0.08)
        if is_person and stature > 230:
            cutouts = stock.close_ups
        return Placement(choose(rng, cutouts, view.steepness), rng.uniform(-0.03, 1.03) * width, y, stature, is_person)

    room = np.sqrt(width * height) / usual
    placements = [anywhere(stock.props, False) for _ in range(rng.poisson(1.5 + room * rng.uniform(0.3, 1.9)))]
    for _ in range(rng.poisson((0.7 + room) * rng.choice([0, 0.6, 1, 1.7], p=[0.06, 0.4, 0.36, 0.18]))):
        last = anywhere(stock.people, True)
        placements.append(last)
        if rng.random() < 0.15:  # behind something
            x = last.x + last.stature * rng.normal(0, 0.15)
            y = last.y + last.stature * rng.uniform(0.02, 0.45)
            placements.append(Placement(choose(rng, stock.props, view.steepness), x, y, last.stature, False))
        while rng.random() < 0.35:
            x = last.x + last.stature * rng.choice([-1, 1]) * rng.uniform(0.1, 0.38)
            y = last.y + last.stature * rng.normal(0, 0.05 + 0.17 * view.steepness)
            cutout = choose(rng, stock.close_ups if last.stature > 230 else stock.people, view.steepness)
            last = Placement(cutout, x, y, last.stature * rng.uniform(0.88, 1.12), True)
            placements.append(last)
    placements.sort(key=lambda placement: placement.y)
    if rng.random() < 0.1:  # someone right in front of the camera
        stature = height * rng.uniform(1.1, 3.5)
        y = stature + rng.uniform(-0.15, 0.55) * height
        placements.append(Placement(choose(rng, stock.close_ups, 0.3), rng.uniform(0, width), y, stature, True))
    return placements


def any_backdrop(rng: Generator, stock: Stock, size: tuple[int, int]) -> Array:
    source = stock.backdrops[rng.integers(len(stock.backdrops))]
    zoom = np.exp(rng.uniform(-0.6, 0.9)) * max(max(size) / len(source), 1)
    matrix = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 4), zoom)
    matrix[:, 0] *= rng.choice([-1, 1])
    matrix[:, 2] = np.array(size) / 2 - matrix[:, :2] @ (len(source) * rng.uniform(0.3, 0.7, 2))
    image = cv2.warpAffine(source, matrix, size, borderMode=cv2.BORDER_REFLECT)
    if rng.random() < 0.4:
        image = cv2.transform(image, np.eye(3) * rng.uniform(0.6, 1.2) + rng.normal(0, 0.09, (3, 3)))
    return image


def scaled(rng: Generator, placement: Placement) -> Array:
    pixels = placement.cutout.pixels
    zoom = placement.stature / placement.cutout.stature
    widening = np.exp(rng.normal(0.04, 0.09 if placement.is_person else 0.2))
    size = (max(round(pixels.shape[1] * zoom * widening), 1), max(round(pixels.shape[0] * zoom), 1))
    while len(pixels) > 2 * size[1]:
        pixels = cv2.pyrDown(pixels)
    pixels = cv2.resize(pixels, size)
    return cv2.flip(pixels, 1) if rng.random() < 0.5 else pixels


def cast_shadow(shade: Array, piece: Array, foot: Array, view: View) -> None:
    """Add a thing's outline, laid along the ground, to a mask of half the frame's size."""
    height, width = piece.shape[:2]
    across, down = view.shadow
    axes = np.array([[1, -across], [0.25 * np.sign(-across * down), -down]]) / 2
    shift = foot / 2 - axes @ [width / 2, 0.97 * height]
    cv2.max(shade, cv2.warpAffine(piece[..., 3], np.c_[axes, shift], shade.shape[::-1]), shade)


def any_tone(rng: Generator, light: str, is_person: bool) -> Array:
    """A gain and an offset for each channel."""
    gain = np.exp(rng.normal(-0.08, 0.25)) * rng.normal(1, 0.04, 3)
    offset = rng.exponential(6)
    if light == "infrared" and rng.random() < 0.7:  # most dyes are pale in near infrared
        gain *= rng.uniform(0.3, 0.7)
        offset = rng.uniform(50, 160)
    elif light == "thermal" and (is_person or rng.random() < 0.3):
        gain *= rng.uniform(0.1, 0.35)
        offset = rng.uniform(140, 210)
    elif rng.random() < 0.12:  # against the light
        gain *= rng.uniform(0.2, 0.6)
    return floats([gain, np.full(3, offset)])


def compose(rng: Generator, stock: Stock, size: tuple[int, int], stature: float = 0, view: View | None = None) -> Scene:
    """`size` is width and height, both even. The usual `stature` of people and the view are random unless given."""
    shadow = np.array([rng.normal(0, 0.6), rng.choice([-1, 1]) * rng.uniform(0.08, 0.6)])
    view = view or View(rng.random(), pick(rng, LIGHTS), shadow, rng.choice([0, rng.uniform(0.15, 0.7)]))
    stature = stature or SHORTEST * (TALLEST / SHORTEST) ** rng.beta(2.1, 2.2)
    placements = arrange(rng, stock, view, size, stature)
    pieces = [scaled(rng, placement) for placement in placements]
    image = any_backdrop(rng, stock, size)
    if view.light in ("infrared", "thermal"):
        image = cv2.convertScaleAbs(image, alpha=rng.uniform(0.3, 0.9))
    shade = np.zeros((size[1] // 2, size[0] // 2), np.uint8)
    for placement, piece in zip(placements, pieces):
        foot = np.array([placement.x, placement.y])
        if view.shadow_depth:
            cast_shadow(shade, piece, foot, view)
        radii = (0.3 * piece.shape[1] * rng.uniform(1, 2), 0.04 * placement.stature)
        cv2.ellipse(shade, ((foot[0] / 2, foot[1] / 2 - 0.3 * radii[1]), radii, 0), int(rng.integers(256)), -1)
    lit = 255 - cv2.convertScaleAbs(cv2.blur(shade, (3, 3)), alpha=view.shadow_depth or 0.35)
    image = cv2.multiply(image, cv2.cvtColor(cv2.resize(lit, size), cv2.COLOR_GRAY2RGB), scale=1 / 255)

    owners = np.zeros(size[::-1], np.uint16)  # the number of the piece that shows in each pixel
    corners = np.zeros((len(pieces), 4), np.float32)
    covered = np.zeros(len(pieces))
    for index, (placement, piece) in enumerate(zip(placements, pieces)):
        left = round(placement.x - piece.shape[1] / 2)
        top = round(placement.y - piece.shape[0])
        tone = any_tone(rng, view.light, placement.is_person)
        covered[index] = paste(image, owners, piece, left, top, tone, index + 1)
        corners[index] = (left, top, left + piece.shape[1], top + piece.shape[0])
    people = np.array([placement.is_person for placement in placements], bool) & (covered > 0)
    showing = np.bincount(owners.ravel(), minlength=len(pieces) + 1)[1:][people] / covered[people]
    whole = corners[people]
    boxes = whole.clip(0, floats([*size, *size]))
    in_frame = (boxes[:, 2:] - boxes[:, :2]) / (whole[:, 2:] - whole[:, :2])
    clear = (showing > LEAST_VISIBLE) & (in_frame[:, 0] > 0.4) & (showing * in_frame.prod(1) > 0.15)
    # Feet alone, or a few pixels of a head, would teach the detector to guess at the frame's edge.
    clear &= (boxes[:, 3] - boxes[:, 1] >= SHORTEST_BOX) & ((whole[:, 1] >= 0) | (in_frame[:, 1] > 0.45))
    return Scene(record(rng, image, grey=view.light != "visible"), boxes, clear)
