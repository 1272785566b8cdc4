"""Random adults: build, skin, face, hair and gait."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from trainer.synthetic.mesh import Mesh, fit, pack, texels, texture
from trainer.synthetic.paint import (
    LEATHER,
    Palette,
    blend,
    colour,
    noise,
    pick,
    ramp,
    rgba,
)
from trainer.synthetic.raster import Array, floats, vertex_normals

HAIR: Palette = {
    (20, 18, 18): 8,
    (42, 31, 25): 7,
    (78, 55, 38): 4,
    (126, 96, 62): 2,
    (164, 136, 96): 1.5,
    (116, 56, 32): 0.7,
}


SKIN_TONES = np.array([(212, 168, 148), (196, 150, 122), (168, 120, 92), (120, 82, 60), (74, 51, 41)])


@dataclass
class Person:
    female: bool
    verts: Array
    normals: Array
    joints: Array
    skin: Array
    hair: Mesh | None
    face: list[Mesh]
    shoes: Mesh
    gait: dict[str, float]
    tone: float  # position in SKIN_TONES
    hair_tint: Array
    bare_skin: Array  # without beard or glasses


def body_shape(rng: Generator, female: bool, old: float, ancestry: Array, spread: float) -> Array:
    """Blend shape targets. The youngest is 25 years old; the pack holds no child targets."""

    def levels(x: float) -> dict[str, float]:
        x = float(np.clip(x, -1, 1))
        return {"min": max(-x, 0), "average": 1 - abs(x), "max": max(x, 0)}

    sex = "female" if female else "male"
    muscle, weight, amounts = levels(rng.normal(0, 0.4)), levels(rng.normal(0, 0.45)), {}
    for age, share in (("young", 1 - old), ("old", old)):
        for group, part in zip(("african", "asian", "caucasian"), ancestry):
            amounts[f"{group}-{sex}-{age}"] = share * part
        for m in muscle:
            for w in weight:
                amounts[f"universal-{sex}-{age}-{m}muscle-{w}weight"] = share * muscle[m] * weight[w]
    for x, ends in (
        (abs(rng.normal(0.1 if female else 0.04, 0.06)) - 0.02, ("minheight", "maxheight")),
        (rng.normal(0, 0.4), ("uncommonproportions", "idealproportions")),
    ):
        amounts[f"{sex}-young-averagemuscle-averageweight-{ends[int(x > 0)]}"] = abs(x)
    names = pack()["target_names"].tolist()
    for slider in (name[:-5] for name in names if name.endswith("-incr")):
        x = spread * rng.normal(0, 0.22 if any(k in slider for k in ("length", "-height", "scale", "dist")) else 0.35)
        if any(k in slider for k in ("waist-circ", "stomach", "head-fat", "neck-double", "thigh", "hips")):
            x = 0.5 * x + 0.45 * weight["max"] - 0.15 * weight["min"]
        amounts[f"{slider}-{'incr' if x > 0 else 'decr'}"] = min(abs(x), 1)
    amounts[rng.choice([n for n in names if n.startswith("head-") and n.count("-") == 1])] = rng.uniform(0.2, 0.9)
    verts = pack()["base"].copy()
    for name, amount in amounts.items():
        if amount:
            verts += pack()["targets"][names.index(name)] * np.float32(amount / 1000)
    return verts


def make_skin(rng: Generator, female: bool, tone: float, hair: Array, scalp: float) -> Array:
    names = [k.split("/")[0] for k in pack() if k.startswith("skin_") and ("female" in k) == female]
    rgb = texture(rng.choice([n for n in names if female or ("dark" in n) == (tone > 2.5)]))[..., :3]
    target = floats([np.interp(tone, range(5), channel) for channel in SKIN_TONES.T])
    rgb *= target * rng.normal(1, 0.012, 3) / np.median(rgb[::4, ::4], axis=(0, 1))
    x, y, z = texels("body")[:3]
    x = abs(x)
    hairline = np.interp(z, [0.1, 0.3, 0.75, 1.0, 1.3], [6.65, 7.45, 7.4, 7.8, rng.uniform(7.9, 8.15)])
    crown = ramp(y, 7.95, 7.7) if scalp < 0.6 else 1
    rgb = blend(rgb, hair, ramp(y - hairline, -0.06, 0.1) * scalp * crown)
    rgb *= 1 - 0.3 * np.exp(-(((x - 0.3) / 0.2) ** 2) - ((y - 7.3) / 0.12) ** 2)[..., None] * (z > 1)[..., None]
    return rgb


def add_beard(rng: Generator, rgb: Array, hair: Array) -> Array:
    x, y, z = texels("body")[:3]
    x = abs(x)
    beard = ramp(y - np.interp(x, [0.25, 0.5, 0.7], [6.78, 6.82, 7.2]), 0.05, -0.05)
    beard *= ramp(y, 5.95, 6.15) * ramp(z, 0.55, 0.75) * ramp(np.hypot(x / 0.25, (y - 6.61) / 0.07), 0.8, 1.2)
    beard *= ramp(x, 0.4, 0.3) if rng.random() < 0.25 else 1
    return blend(rgb, hair, beard * rng.uniform(0.3, 0.9))


def add_glasses(rng: Generator, rgb: Array) -> Array:
    x, y, z = texels("body")[:3]
    x, rgb = abs(x), rgb.copy()
    lens = (abs((x - 0.33) / 0.28) ** 3 + abs((y - 7.26) / 0.18) ** 3) ** (1 / 3)
    frame = (z > 1) & (lens < 1.08) & (lens > (0 if rng.random() < 0.2 else 0.76))
    rgb[frame | ((abs(y - 7.34) < 0.035) & (z > 0.5) & (lens > 1))] = rng.uniform(15, 70)
    return rgb


def make_hair(rng: Generator, style: str, body: Array, normals: Array, tint: Array) -> Mesh:
    name = f"hair_{style}"
    image, y = texture(name), texels(name)[1]
    end = rng.uniform(2.8, 5.8) if style in ("long01", "braid01") else 0
    alpha = image[..., 3] * (y > end + 0.15 * noise(rng, 60, 60))
    ease = rng.uniform(0.01, 0.11) * ramp(pack()[f"{name}/place"][:, 2], 1.7, 0.8)
    ease = ease + 0.2 * ramp(pack()[f"{name}/place"][:, 1], 6.2, 5.4)
    return fit(name, body, normals, rgba((image[..., :3] / 102) ** (0.75 - tint.mean() / 380) * tint, alpha), ease)


def hair_style(rng: Generator, female: bool, old: float) -> str:
    return pick(
        rng,
        {"long01": 5, "ponytail01": 3.5, "bob02": 2.5, "braid01": 1, "short03": 1, "short02": 0.3}
        if female
        else {
            "short01": 3,
            "short02": 3,
            "short04": 3,
            "short03": 0.6,
            "ponytail01": 0.2,
            "cropped": 1.5,
            "bald": 0.3 + 2 * old,
        },
    )


def make_shoes(rng: Generator, body: Array, normals: Array) -> Mesh:
    name, tint = f"shoes0{rng.integers(1, 7)}", colour(rng, LEATHER)
    grey, y = texture(name)[..., :3].mean(2) + 20, texels(name)[1]
    rgb = np.clip(grey / np.median(grey), 0.6, 1.6)[..., None] ** 0.6 * tint
    rgb[y < y.min() + 0.25] = 215 if rng.random() < 0.35 else 30
    return fit(name, body, normals, rgba(rgb, 255 * (y < rng.uniform(-7.2, -6.7))))


def make_person(rng: Generator, varied: bool) -> Person:
    female, old, ancestry = rng.random() < 0.48, 0.8 * rng.beta(0.8, 2.5), rng.dirichlet([0.15, 0.35, 0.45])
    if varied and rng.random() < 0.35:
        ancestry = rng.dirichlet([0.6, 0.25, 0.2])
    verts = body_shape(rng, female, old, ancestry, rng.uniform(0.9, 1.5) if varied else 1.0)
    normals = vertex_normals(verts, pack()["base_tris"])
    tone = float(np.clip(ancestry @ [3.3, 1.1, 0.6] + rng.normal(0, 0.45), 0, 4))
    tint = colour(rng, HAIR if ancestry[2] > 0.4 or rng.random() < 0.2 else dict(list(HAIR.items())[:2]))
    if old > 0.35 and rng.random() < 0.65:
        tint += (155 - tint) * rng.uniform(0.3, 1)
    style = hair_style(rng, female, old)
    hair = None if style in ("cropped", "bald") else make_hair(rng, style, verts, normals, tint)
    brow = f"eyebrow{rng.integers(1, 13):03d}"
    brow_alpha = np.clip(cv2.blur(texture(brow)[..., 3], (7, 7)) * rng.uniform(1.5, 3), 0, 255)
    x, y = texels("eyes")[:2]
    eye = blend(floats([150, 138, 130]), floats([35, 28, 24]), np.hypot(abs(x) - 0.3, y - 7.28) < 0.07)
    face = [fit(brow, verts, normals, rgba(0.6 * tint + 12, brow_alpha), 0.01), fit("eyes", verts, normals, rgba(eye))]
    gait = {
        "stride": rng.uniform(0.68, 1.0),
        "swing": rng.uniform(0.4, 1.2),
        "stoop": rng.normal(1.5, 2.5) + 7 * old,
        "toe_out": rng.uniform(0, 13),
        "stance": rng.uniform(-2.5, 1),
        "arm_gap": rng.uniform(6, 11),
    }
    skin = bare = make_skin(rng, female, tone, tint, 0.55 if style == "bald" else 0.92)
    if not female and rng.random() < 0.35:
        skin = add_beard(rng, skin, tint)
    if rng.random() < 0.22:
        skin = add_glasses(rng, skin)
    return Person(
        female,
        verts,
        normals,
        verts[pack()["joints"]].mean(1),
        skin,
        hair,
        face,
        make_shoes(rng, verts, normals),
        gait,
        tone,
        tint,
        bare,
    )


def another_day(rng: Generator, person: Person) -> Person:
    """The same person, who may have changed hair style, shaved, or put on glasses."""
    if rng.random() < 0.1:
        style = hair_style(rng, person.female, old=0)
        short = style in ("cropped", "bald")
        hair = None if short else make_hair(rng, style, person.verts, person.normals, person.hair_tint)
        person = replace(person, hair=hair)
    if rng.random() < 0.15:
        skin = person.bare_skin
        if not person.female and rng.random() < 0.3:
            skin = add_beard(rng, skin, person.hair_tint)
        person = replace(person, skin=add_glasses(rng, skin) if rng.random() < 0.4 else skin)
    return person
