"""Outfits: garments, bags, caps and shoes on a body."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from trainer.synthetic.body import Person, make_shoes
from trainer.synthetic.fabric import cloth, cloth_colour, creased
from trainer.synthetic.mesh import CHEST, HEAD, PELVIS, Mesh, blob, fit, merge, pack, texels
from trainer.synthetic.paint import (
    BOTTOMS,
    LEATHER,
    SIZE,
    TOPS,
    colour,
    noise,
    pick,
    ramp,
    rgba,
)
from trainer.synthetic.pose import rest_to_hanging
from trainer.synthetic.raster import Array, floats
from trainer.synthetic.wardrobe import Wardrobe

COATS = {"sweater": 4.0, "jacket": 3.0, "blazer": 1.3}


def add_bag(rng: Generator, person: Person, rgb: Array, place: Array) -> list[Mesh]:
    """Perhaps give a bag, painting its straps on the top's texture."""
    kind = pick(rng, {"none": 5, "backpack": 2.3, "shoulder": 2.6 if person.female else 1.2, "hand": 0.8})
    if kind == "none":
        return []
    (x, y, _, arm, _), side = place, rng.choice([-1, 1])
    tint, body, joints = colour(rng, LEATHER if rng.random() < 0.7 else TOPS), person.verts[:13380], person.joints
    cover = tint * (1 + 0.09 * noise(rng, 12, 14))[..., None]
    cover[(start := rng.integers(70, 150)) : start + 8] = colour(rng, LEATHER)
    if kind == "backpack":
        rgb[(abs(abs(x) - np.interp(y, [2.8, 4.2, 5.6], [1.5, 1.1, 1.0])) < 0.2) & (y > 2.8) & (arm < 0.1)] = tint
        radii = np.array([1.35, 1.95, 0.8]) * rng.uniform(0.85, 1.12, 3)
        level = joints[4, 1] - radii[1] - rng.uniform(0.6, 1.2)
        back = body[abs(body[:, 1] - level) < 1, 2].min() - 0.75 * radii[2]
        pocket = cover * 0.85 if rng.random() < 0.7 else colour(rng, TOPS)
        return [
            blob(np.array([0, level, back]), radii, CHEST, cover, 0.65),
            blob(np.array([0, level - 0.6, back - 0.6]), radii * [0.75, 0.5, 0.6], CHEST, pocket),
        ]
    radii = np.array([0.45, 1.15, 1.4]) * rng.uniform(0.7, 1.2, 3)
    if kind == "hand":
        hand = 9 if side > 0 else 17
        bag = blob(np.array([0, -1.2 - radii[1], 0]), radii, hand, cover, 0.4)
        hang = rest_to_hanging(joints, hand - 2, 8.0)[1]
        return [replace(bag, verts=floats(bag.verts @ hang + joints[hand]), normals=floats(bag.normals @ hang))]
    line = np.interp(y, [0.8, 5.6], [1.7, -1.0 if rng.random() < 0.55 else 1.1])
    rgb[(abs(side * x - line) < 0.16) & (arm < 0.05)] = tint
    hip = body[abs(body[:, 1] - joints[0, 1] + 0.6) < 0.2, 0]
    centre = [side * (hip[hip < 2.6].max() + 0.35), joints[0, 1] + rng.uniform(-0.5, 0.8), rng.uniform(-0.8, 0.1)]
    return [blob(np.array(centre), radii, PELVIS, cover, 0.45)]


def add_cap(rng: Generator, person: Person) -> list[Mesh]:
    """A cap, with the person's hair pressed under it."""
    skull = person.verts[:13380][pack()["base"][:13380, 1] > 7.6]
    low, high, tint = skull.min(0), skull.max(0), colour(rng, TOPS)
    centre = np.array([0, low[1] - 0.03, (low[2] + high[2]) / 2])
    radii = high - centre + [0.13, 0.06, 0.1]
    crown = blob(centre, radii, HEAD, tint, 0.85)
    crown.verts[:, 1] = np.maximum(crown.verts[:, 1], centre[1])
    parts = [crown]
    if rng.random() < 0.75:
        parts.append(blob(centre + [0, 0.03, radii[2]], (0.68, 0.05, 0.65), HEAD, tint, 0.8))
    if person.hair:
        away = person.hair.verts - centre
        reach = np.maximum(np.linalg.norm(away / radii, axis=1) / 0.96, 1)
        squeeze = 1 + (reach - 1) * ramp(away[:, 1], -0.35, 0)
        parts.append(replace(person.hair, verts=floats(centre + away / squeeze[:, None])))
    return parts


def add_hood(person: Person, tint: Array) -> Mesh:
    """A hood that is up. It sits behind the face, and hides the hair."""
    skull = person.verts[:13380][pack()["base"][:13380, 1] > 7.6]
    low = skull.min(0)
    high = skull.max(0)
    centre = np.array([0, high[1] - 1.15, (low[2] + high[2]) / 2 - 0.35])
    return blob(centre, (high[0] + 0.3, 1.45, (high[2] - low[2]) / 2 + 0.25), HEAD, tint, 0.85)


def dress(rng: Generator, person: Person, varied: bool) -> Mesh:
    return dress_from(Wardrobe.of(rng), person, varied)


def dress_from(wardrobe: Wardrobe, person: Person, varied: bool) -> Mesh:
    """One outfit. Torso, hips and thighs are always covered: no hem is above the knee."""
    body, normals, female = person.verts, person.normals, person.female
    rng = wardrobe.top
    everyday = wardrobe.wears_coat is not None
    tops = {"fitted_tee": 2 * female, "blouse": 1.5 * female, "sweater": 4, "shirt": 1.5, "tee": 1, "loose_tee": 2}
    if not everyday:
        tops |= {"jacket": 2.5, "blazer": 1.3}
    top = "top_" + pick(rng, COATS if wardrobe.wears_coat else tops)
    legs = pick(
        wardrobe.legs,
        {
            "legs_skinny": 5 if female else 1.5,
            "legs_jeans": 2.5 if female else 5,
            "legs_slacks": 1 if female else 2.5,
            "skirt": 2.2 * female,
        },
    )
    if everyday:
        outer = bool(wardrobe.wears_coat)
    else:
        outer = top in ("top_jacket", "top_blazer") or (top == "top_sweater" and rng.random() < 0.5)
    coat = outer and legs != "skirt" and rng.random() < (0.3 if everyday else 0.2)
    sleeve = rng.uniform(0.3, 0.8) if not outer and rng.random() < 0.3 else 2.0
    short = legs == "skirt" or ((everyday or not coat) and wardrobe.hem.random() < 0.14)
    hem = wardrobe.hem.uniform(-6.2, -3.7) if short else -9.0
    coat_hem = rng.uniform(-3.4, -1.3)
    if outer:
        top_tint = cloth_colour(rng, TOPS | {(22, 22, 25): 40, (232, 231, 228): 4}, person, varied)
    else:
        top_tint = cloth_colour(wardrobe.shirt, TOPS, person, varied)
    legs_palette = TOPS if legs == "skirt" and wardrobe.legs.random() < 0.5 else BOTTOMS
    legs_tint = cloth_colour(wardrobe.legs, legs_palette, person, varied)

    pattern = pick(
        rng,
        {"plain": 8, "panels": 1, "checks": 0.3, "logo": 0.6}
        if outer
        else {"plain": 4.5, "logo": 2.8, "stripes": 1.3, "checks": 0.9, "print": 0.6, "panels": 0.7},
    )
    if varied and rng.random() < (0.25 if everyday else 0.15):
        pattern = pick(rng, {"pinstripes": 1, "shapes": 1.5, "picture": 2, "quilted": 4 * outer})
    rgb = cloth(rng, top, top_tint, pattern)
    x, y, z, arm, inner = place = texels(top)
    if outer:
        gap = rng.uniform(0.25, 0.65) + rng.uniform(-0.04, 0.08) * (4 - y) if rng.random() < 0.55 else 0.3 * (y - 4.3)
        shown = inner > 0.5 if top == "top_jacket" else (abs(x) < gap) & (z > 0.6)
        rgb[(abs(x) < np.maximum(gap, 0) + 0.06) & (z > 0.6) & (top != "top_jacket")] *= 0.6
        if top != "top_jacket" or rng.random() < 0.75:
            shirts = TOPS if everyday else TOPS | {(232, 231, 228): 35}
            shirt_tint = cloth_colour(wardrobe.shirt, shirts, person, varied)
            shirt = cloth(rng, top, shirt_tint, pick(rng, {"plain": 4, "logo": 2, "stripes": 1}))
            rgb[shown] = shirt[shown]
    parts = add_bag(wardrobe.bag, person, rgb, place)
    top_place = pack()[f"{top}/place"]
    loose = rng.uniform(0.02, 0.22 if outer else 0.12) * ramp(top_place[:, 1], 6, 5) * ramp(top_place[:, 3], 1.2, 0.6)
    loose += (0.16 if legs == "skirt" else 0.07) * ramp(top_place[:, 1], 2.6, 1.2) * (top_place[:, 3] == 0)
    parts.append(fit(top, body, normals, rgba(creased(rng, top, rgb, 0.4), 255 * (arm < sleeve)), loose))
    top_hem = top_place[:, 1].min()
    if outer and top != "top_blazer" and rng.random() < 0.4:
        hood = top_tint * (0.9 + 0.1 * noise(rng, 8, 12))[..., None]
        parts.append(blob(person.joints[4] + [0, -0.35, -0.85], (1.05, 0.7, 0.62), CHEST, hood, 0.9))

    rng = wardrobe.legs_cloth
    rgb = cloth(
        rng,
        legs,
        legs_tint,
        pick(rng, {"plain": 4, "print": 1, "checks": 0.5} if legs == "skirt" else {"plain": 18, "side_stripe": 1}),
    )
    y = pack()[f"{legs}/place"][:, 1]
    ease = rng.uniform(0.02, 0.14) * ramp(y, 0.5, -1.5) - 0.12 * ramp(y, top_hem, top_hem + 0.9)
    image = rgba(creased(rng, legs, rgb, rng.uniform(0.25, 0.9)), 255 * (texels(legs)[1] > hem))
    parts.append(fit(legs, body, normals, image, ease, y < (coat_hem + 0.8 if coat else 9)))
    if coat:
        y = pack()["skirt/place"][:, 1]
        rgb = creased(wardrobe.top, "skirt", np.tile(top_tint, (SIZE, SIZE, 1)))
        parts.append(
            fit("skirt", body, normals, rgba(rgb, 255 * (texels("skirt")[1] > coat_hem)), 0.27 * ramp(y, 1.8, 0))
        )

    # The body is removed under the clothes. What stays near a seam is shrunk and painted like them.
    sleeve = min(sleeve, top_place[:, 3].max() - 0.07)
    x, y, z, arm, _ = texels("body")
    rgb = person.skin.copy()
    rgb[(arm < sleeve - 0.1) & (y > top_hem) & (y < np.interp(abs(x), [0.6, 1.1], [4.9, 5.9]))] = 0.8 * top_tint
    rgb[(arm == 0) & (y < top_hem + 0.3) & (y > max(hem, -7.1) + 0.1)] = 0.8 * legs_tint
    if legs == "skirt" and rng.random() < 0.35:
        rgb[y < hem + 0.1] = 30
    x, y, z, arm, _ = pack()["body/place"].T
    under_top = np.isin(np.arange(len(y)), pack()[f"{top}/hides"]) & (y > 1.9)
    bare_leg = (y < hem + 0.7) | (y < -6.6)
    keep = np.where(arm > 0, arm > sleeve - 0.12, np.where(y > 0, (y < 1.9) | (y > 4.6) & ~under_top, bare_leg))
    keep &= y > -7.4
    shrink = np.where(
        arm > 0, 0.08 * ramp(arm, sleeve, sleeve - 0.15), 0.25 * (abs(y) < 2.6) + 0.06 * (y < 0) * (y > hem)
    )
    parts.append(fit("body", body, normals, rgba(rgb), -shrink, keep))
    usual_shoes = wardrobe.shoes.random() < (0.5 if varied else 0.7)
    parts.append(person.shoes if usual_shoes else make_shoes(wardrobe.shoes, body, normals))
    if wardrobe.wears_coat and wardrobe.hat.random() < 0.1:
        parts.append(add_hood(person, top_tint))
    elif wardrobe.hat.random() < (0.12 if varied else 0.08):
        parts += add_cap(wardrobe.hat, person)
    elif person.hair:
        parts.append(person.hair)
    return merge(parts + person.face)
