"""One crop of one person, as a camera and a detector would give it."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from trainer.synthetic.body import Person
from trainer.synthetic.cameras import Camera, develop
from trainer.synthetic.mesh import HEAD, Mesh
from trainer.synthetic.pose import pose, turn
from trainer.synthetic.raster import Array, floats, light_vertices, rasterise, shade, skin
from trainer.synthetic.scenery import TILE, TILE_SCALE

SHADOW_SIZE, SHADOW_SCALE = 128, 5.5  # shadow map: pixels, pixels per decimetre


@dataclass
class Shot:
    jpeg: bytes
    height: int
    face_visible: bool
    occluded: bool


@dataclass
class Placed:
    """A posed figure standing on the ground, lit, with its shadow map."""

    mesh: Mesh
    verts: Array
    light: Array
    shadow: Array
    ground_to_shadow: Array


def transform(matrix: Array, verts: Array) -> Array:
    return cv2.transform(verts[None], matrix.astype(np.float32))[0]


def place(mesh: Mesh, bones: Array, at: Array, sun: Array, view: Array, direct: float) -> Placed:
    """`sun` is a rotation whose last column points at the light."""
    verts, normals = skin(mesh.verts, mesh.normals, mesh.bones, mesh.weights, bones)
    verts += floats([at[0], -verts[:, 1].min(), at[1]])
    axes = sun.T * np.array([[SHADOW_SCALE], [SHADOW_SCALE], [-1]])
    to_light = np.c_[axes, [SHADOW_SIZE / 2, SHADOW_SIZE / 2, 0] - axes @ [at[0], 9, at[1]]]
    lit = transform(to_light, verts)
    depth, face, _ = rasterise(lit, mesh.tris, mesh.uv, mesh.layer, mesh.textures, SHADOW_SIZE, SHADOW_SIZE)
    light = light_vertices(normals, lit, depth, sun[:, 2].copy(), view, direct)
    soft = cv2.GaussianBlur((face >= 0).astype(np.float32), (0, 0), 0.6 + 4 * (1 - direct) ** 2)
    return Placed(mesh, verts, light, soft, np.r_[to_light[:2, [0, 2, 3]], [[0, 0, 1]]])


def project(matrix: Array, verts: Array) -> Array:
    points = transform(matrix, verts)
    points[:, 0] /= points[:, 2]
    points[:, 1] /= points[:, 2]
    return points


def draw(figure: Placed, matrix: Array, size: tuple[int, int]) -> Array:
    """Render at twice the size and shrink; returns premultiplied RGBA."""
    mesh = figure.mesh
    points = project(np.array([[2, 0, 0.5], [0, 2, 0.5], [0, 0, 1]]) @ matrix, figure.verts)
    _, face, bary = rasterise(points, mesh.tris, mesh.uv, mesh.layer, mesh.textures, 2 * size[1], 2 * size[0])
    image = shade(face, bary, mesh.tris, mesh.uv, mesh.layer, mesh.textures, figure.light)
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def background(rng: Generator, camera: Camera, matrix: Array, size: tuple[int, int], figures: list[Placed]) -> Array:
    def plane(tile: Array, u: Array, v: Array, origin: Array, shift: Array) -> Array:
        to_image = matrix @ np.r_[np.c_[u, v, origin], [[0, 0, 1]]]
        to_tile = np.c_[np.eye(3, 2) * TILE_SCALE, [*shift, 1]] @ np.linalg.inv(to_image)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(tile, to_tile, size, flags=flags, borderMode=cv2.BORDER_REFLECT).astype(np.float32)

    heading, spot = turn(y=rng.uniform(0, 360)), rng.integers(len(camera.grounds))
    image = plane(camera.grounds[spot], heading[0], heading[2], np.zeros(3), rng.uniform(0, TILE, 2))
    for figure in figures:
        to_image = matrix[:, [0, 2, 3]] @ np.linalg.inv(figure.ground_to_shadow)
        image *= 1 - (0.15 + 0.5 * camera.direct) * cv2.warpPerspective(figure.shadow, to_image, size)[..., None]
    along, foot = turn(y=rng.uniform(-35, 35))[0], np.array([0, 0, -rng.uniform(14, 100)])
    (x0, y0, _), (x1, y1, _) = project(matrix, floats([foot - 5 * along, foot + 5 * along]))
    above = np.arange(size[1])[:, None] < y0 + (np.arange(size[0]) - x0) * (y1 - y0) / (x1 - x0)
    if above.any():
        wall = plane(camera.walls[spot], along, np.array([0, 1, 0]), foot, np.array([rng.uniform(0, TILE), 0]))
        image[above] = wall[above]
    return image * np.float32(rng.uniform(0.85, 1.15))


def obstacle(rng: Generator, camera: Camera, size: tuple[int, int]) -> Array:
    """A post, railing or low barrier in front of the person, as premultiplied RGBA."""
    y, x = np.mgrid[0 : 1 : size[1] * 1j, 0 : 1 : size[0] * 1j]
    below = y + rng.uniform(-0.1, 0.1) * x - rng.uniform(0.6, 0.85)
    post = abs(x - rng.uniform(0.1, 0.9)) < rng.uniform(0.05, 0.15)
    railing = (below > 0) & ((below < 0.025) | ((x * 4 + rng.random()) % 1 < 0.16))
    mask = [post, railing, below > 0][rng.integers(3)]
    left, top = rng.integers(0, TILE - 128, 2)
    paint = cv2.resize(camera.walls[rng.integers(len(camera.walls))][top : top + 128, left : left + 48], size)
    return floats(np.dstack([paint * rng.uniform(0.5, 1), np.ones_like(x)]) * mask[..., None])


def photograph(
    rng: Generator, camera: Camera, person: Person, outfit: Mesh, yaw: float, stranger: tuple[Person, Mesh]
) -> Shot:
    elevation, distance = float(np.clip(camera.elevation + rng.normal(0, 3), 0, camera.steepest)), rng.uniform(60, 150)
    axes = turn(x=-elevation, z=rng.normal(0, 1.5)).T * np.array([[1], [-1], [-1]])
    view, matrix = -axes[2], np.c_[axes, [0, 0, distance] - axes @ [0, 9, 0]]
    sun = turn(-camera.sun[0] + rng.normal(0, 5), camera.sun[1] + rng.normal(0, 20))
    direct = camera.direct * (rng.uniform(0.8, 1.1) if rng.random() < 0.8 else 0.3)
    bones = pose(rng, person, yaw)
    figures = [place(outfit, bones, np.zeros(2), sun, view, direct)]

    x, y, _ = project(matrix, figures[0].verts).T
    tall, loose = np.ptp(y), rng.random() < 0.2
    top, bottom, left, right = tall * (rng.normal(camera.margin, 0.018, 4) + loose * rng.uniform(0, 0.09, 4))
    cut = rng.choice(3, p=[0.93, 0.03, 0.04])  # whole, head cut off, legs cut off
    top = y.min() - (-tall * rng.uniform(0.08, 0.17) if cut == 1 else top)
    bottom = y.max() + (-tall * rng.uniform(0.12, 0.3) if cut == 2 else bottom)
    left, right = x.min() - left, x.max() + right
    widen = max(rng.uniform(0.31, 0.42) * (bottom - top) - (right - left), 0) / 2
    height = int(np.clip(camera.height * np.exp(rng.normal(0, 0.15)), camera.smallest, 256))
    zoom = height / (bottom - top)
    size = (round(zoom * (right - left + 2 * widen)), height)
    matrix = np.array([[zoom, 0, -zoom * (left - widen)], [0, zoom, -zoom * top], [0, 0, 1]]) @ matrix

    layers = [subject := draw(figures[0], matrix, size)]
    subject_index = 0
    if rng.random() < 0.1:
        in_front = rng.random() < 0.3
        at = np.array([rng.choice([-1, 1]) * rng.uniform(3.6, 5.2), rng.uniform(4, 8) * (1 if in_front else -1.5)])
        figures.append(place(stranger[1], pose(rng, stranger[0], rng.uniform(0, 360)), at, sun, view, direct))
        layers.insert(int(in_front), draw(figures[1], matrix, size))
        subject_index = int(not in_front)
    if rng.random() < 0.07:
        layers.append(obstacle(rng, camera, size))
    image, visible = background(rng, camera, matrix, size, figures), subject[..., 3].copy()
    for index, layer in enumerate(layers):
        image = image * (1 - layer[..., 3:]) + layer[..., :3]
        if index > subject_index:
            visible *= 1 - layer[..., 3]
    rows = slice(0, max(int(zoom * (y.min() + 0.13 * tall - top)), 1))
    head_clear = cut != 1 and visible[rows].sum() > 0.7 * subject[rows, :, 3].sum()
    occluded = cut != 0 or visible.sum() < 0.95 * subject[..., 3].sum()
    jpeg = cv2.imencode(".jpg", develop(rng, camera, image), [cv2.IMWRITE_JPEG_QUALITY, camera.quality])[1]
    return Shot(jpeg.tobytes(), height, bool(head_clear and bones[HEAD, :, 2] @ view > 0.3), bool(occluded))
