"""Textured meshes, fitted from the baked asset pack.

Lengths are decimetres; x is the figure's left, y up, z forward. A "place" is where a vertex or
texel lies on the neutral body: x, y, z, the way down the arm (0 shoulder, 1 wrist) and an
inner-shirt flag. Clothes are cut and painted by place, so one rule suits every body.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from trainer.synthetic.paint import (
    rgba,
)
from trainer.synthetic.raster import Array, floats, vertex_normals

PELVIS, CHEST, HEAD = 0, 3, 5


@dataclass
class Mesh:
    verts: Array
    normals: Array
    bones: Array
    weights: Array
    tris: Array
    uv: Array
    textures: Array  # (layers, SIZE, SIZE, RGBA)
    layer: Array  # per triangle


@cache
def pack() -> dict[str, Array]:
    with np.load(Path(__file__).parent / "assets" / "people.npz") as data:
        return dict(data)


@cache
def texels(name: str) -> Array:
    return pack()[f"{name}/texels"] * np.float32(0.01)


def texture(name: str) -> Array:
    return pack()[f"{name}/texture"].astype(np.float32)


def fit(
    name: str, body: Array, normals: Array, image: Array, ease: Array | float = 0.0, keep: Array | None = None
) -> Mesh:
    """Fit a baked mesh to a body, `ease` further out, with the triangles that touch `keep`."""
    refs, mix, offset, scale, tris, uv, bones, weights = (
        pack()[f"{name}/{key}"] for key in ("refs", "mix", "offset", "scale", "tris", "uv", "bones", "weights")
    )
    size = [abs(body[int(a), k] - body[int(b), k]) / d if d else 1 for k, (a, b, d) in enumerate(scale)]
    outward = np.einsum("nkc,nk->nc", normals[refs], mix)
    outward /= np.linalg.norm(outward, axis=1, keepdims=True) + 1e-6
    verts = np.einsum("nkc,nk->nc", body[refs], mix) + offset * size + outward * np.reshape(ease, (-1, 1))
    verts = verts.astype(np.float32)
    own = vertex_normals(verts, tris)
    if name != "body":  # linings and hair cards can face inward
        own[(own * outward).sum(1) < -0.2] *= -1
    if keep is not None:
        wanted = keep[tris].any(1)
        tris, uv = tris[wanted], uv[wanted]
    return Mesh(verts, own, bones, weights, tris, uv, image[None], np.zeros(len(tris), np.int32))


def blob(centre: Array, radii: tuple[float, ...] | Array, bone: int, rgb: Array, roundness: float = 0.5) -> Mesh:
    """A rounded box (an ellipsoid at roundness 1) carried by one bone."""
    n = 15
    v, u = np.mgrid[0 : 1 : n * 1j, 0 : 1 : n * 1j].reshape(2, -1)
    ring = np.sin(np.pi * v)
    sphere = np.c_[ring * np.sin(2 * np.pi * u), np.cos(np.pi * v), ring * np.cos(2 * np.pi * u)]
    verts = (np.sign(sphere) * abs(sphere) ** roundness * radii + centre).astype(np.float32)
    a = np.arange(n * n).reshape(n, n)[:-1, :-1].ravel()
    tris = np.r_[np.c_[a, a + n, a + 1], np.c_[a + 1, a + n, a + n + 1]].astype(np.int32)
    bones, weights = np.full((n * n, 4), bone, np.uint8), np.tile(floats([1, 0, 0, 0]), (n * n, 1))
    return Mesh(
        verts,
        vertex_normals(verts, tris),
        bones,
        weights,
        tris,
        np.c_[u, v][tris].astype(np.float32),
        rgba(rgb)[None],
        np.zeros(len(tris), np.int32),
    )


def merge(parts: list[Mesh]) -> Mesh:
    starts = np.cumsum([0] + [len(part.verts) for part in parts])
    parts = [replace(p, tris=p.tris + int(starts[i]), layer=p.layer + i) for i, p in enumerate(parts)]
    mesh = Mesh(**{key: np.concatenate([vars(p)[key] for p in parts]) for key in vars(parts[0])})
    used = np.bincount(mesh.tris.ravel(), minlength=len(mesh.verts)) > 0
    return replace(
        mesh,
        tris=(np.cumsum(used, dtype=np.int32) - 1)[mesh.tris],
        verts=mesh.verts[used],
        normals=mesh.normals[used],
        bones=mesh.bones[used],
        weights=mesh.weights[used],
    )
