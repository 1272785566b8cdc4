"""Poses of walking and standing, and of what else people do in view of a camera."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.random import Generator

from trainer.synthetic.body import Person
from trainer.synthetic.mesh import CHEST, pack
from trainer.synthetic.paint import pick
from trainer.synthetic.raster import Array

ACTIVITIES = {"walking": 14.0, "gesturing": 2.5, "running": 1.0, "bending": 0.8, "sitting": 1.2, "crouching": 0.5}
UPPER_ARMS = (7, 15)  # each is followed by its forearm, hand, fingers, and that side's thigh, shin and foot


def turn(x: float = 0, y: float = 0, z: float = 0) -> Array:
    """Rotate about z, then x, then y, in degrees."""
    angles = np.radians([x, y, z])
    (cx, cy, cz), (sx, sy, sz) = np.cos(angles), np.sin(angles)
    return (
        np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
        @ np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
        @ np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])
    )


def align(a: Array, b: Array) -> Array:
    """The shortest rotation from direction a to direction b."""
    a, b = a / np.linalg.norm(a), b / np.linalg.norm(b)
    cross = np.outer(b, a) - np.outer(a, b)
    return np.eye(3) + cross + cross @ cross / (1 + a @ b)


def rest_to_hanging(joints: Array, upper: int, gap: float) -> tuple[Array, Array]:
    """Rotations that let an upper arm and its forearm hang `gap` degrees from the body."""
    out = np.sign(joints[upper, 0]) * np.tan(np.radians(gap))
    first = align(joints[upper + 1] - joints[upper], np.array([out, -1, 0]))
    return first, align(first @ (joints[upper + 2] - joints[upper + 1]), np.array([0.6 * out, -1, 0])) @ first


def pose(rng: Generator, person: Person, yaw: float) -> Array:
    """Bone matrices (3x4) for a moment of walking or standing; yaw 0 faces the camera."""
    joints, gait, phase = person.joints, person.gait, rng.random()
    stride = gait["stride"] * rng.uniform(0.85, 1.1) if rng.random() < 0.85 else rng.uniform(0, 0.2)
    twist, stoop = 5 * stride * np.cos(2 * np.pi * phase), gait["stoop"] + rng.normal(0, 1.5)
    nod, look = rng.normal(6, 8), rng.normal(0, 16)
    spin = [
        turn(0, -twist, rng.normal(0, 1.5)),
        turn(0.3 * stoop),
        turn(0.6 * stoop, 0.5 * twist),
        turn(stoop, twist, rng.normal(0, 1.5)),
        turn(stoop + 0.4 * nod, 0.4 * look),
        turn(nod, look, rng.normal(0, 3)),
    ]
    for side, first, t in ((1, 6, phase), (-1, 14, (phase + 0.5) % 1)):
        swing = 4 + 15 * stride * gait["swing"] * np.cos(2 * np.pi * t) + rng.normal(0, 3)
        bend, inward = 13 + 0.5 * max(-swing, 0) + rng.uniform(-4, 12), 0.0
        if rng.random() < 0.13:  # holding something
            swing, bend, inward = rng.uniform(-8, 10), rng.uniform(60, 115), rng.uniform(15, 50)
        upper, lower = rest_to_hanging(joints, first + 1, gait["arm_gap"] + rng.normal(0, 1.5))
        forearm = turn(swing - bend, twist - side * inward) @ lower
        curl = cv2.Rodrigues(np.array([0, 0, -side * rng.uniform(0.6, 1.2)]))[0] @ np.diag([1, 1, 0.7])
        spin += [
            spin[CHEST] @ turn(z=-side * 5),
            turn(swing, twist) @ upper,
            forearm,
            forearm,
            forearm @ lower.T @ curl @ lower,
        ]
        hip = stride * np.interp(t, [0, 0.15, 0.3, 0.5, 0.6, 0.75, 0.87, 1], [22, 17, 2, -16, -9, 16, 25, 22])
        knee = stride * np.interp(t, [0, 0.15, 0.4, 0.55, 0.72, 0.87, 0.97, 1], [4, 16, 5, 20, 58, 30, 3, 4])
        toe = stride * np.interp(t, [0, 0.1, 0.35, 0.5, 0.62, 0.75, 0.9, 1], [-17, 0, 0, 14, 48, 30, -5, -17])
        down = np.array([side * np.tan(np.radians(gait["stance"] + 2.5 * max(1 - stride, 0))), -1, -0.02])
        leg, toe_out = align(joints[first + 7] - joints[first + 5], down), side * gait["toe_out"]
        spin += [turn(3 - hip) @ leg, turn(knee - hip - 3) @ leg, turn(toe, toe_out)]
    return join_bones(joints, turn(y=yaw) @ np.array(spin))


def join_bones(joints: Array, rotation: Array) -> Array:
    """Bone matrices (3x4) that turn each bone by its own rotation, and keep it attached to its parent."""
    moved = np.zeros((len(rotation), 3))
    for bone, parent in enumerate(pack()["parents"][1:], 1):
        moved[bone] = moved[parent] + rotation[parent] @ (joints[bone] - joints[parent])
    return np.dstack([rotation, moved - np.einsum("bij,bj->bi", rotation, joints)]).astype(np.float32)


def any_pose(rng: Generator, person: Person, yaw: float) -> Array:
    """Like `pose`, but some people gesture, run, bend, sit or crouch."""
    rotation = pose(rng, person, 0)[:, :, :3].astype(float)
    activity = pick(rng, ACTIVITIES)
    lean = {"bending": rng.uniform(20, 65), "crouching": rng.uniform(15, 45), "running": 10}.get(activity, 0)
    rotation[1:7] = turn(lean) @ rotation[1:7]
    rotation[14] = turn(lean) @ rotation[14]
    for side, arm in zip((1, -1), UPPER_ARMS):
        raised = 0.0
        spread = rng.uniform(0, 6)
        elbow = 0.0
        hip = 0.0
        knee = 0.0
        if activity == "gesturing" and rng.random() < 0.7:
            raised = rng.triangular(-20, 20, 140)
            spread = rng.triangular(0, 10, 70)
            elbow = rng.uniform(0, 120)
        elif activity == "running":
            raised = -side * rng.uniform(0, 35)
            elbow = rng.uniform(50, 90)
            hip = 10 + side * rng.uniform(5, 30)
            knee = rng.uniform(10, 60)
        elif activity in ("sitting", "crouching"):
            elbow = rng.uniform(20, 80)
            hip = rng.uniform(55, 90)
            knee = hip + (rng.uniform(-25, 10) if activity == "sitting" else rng.uniform(30, 50))
        rotation[arm] = turn(-raised, z=side * spread) @ rotation[arm]
        rotation[arm + 1 : arm + 4] = turn(-raised - elbow, z=side * spread) @ rotation[arm + 1 : arm + 4]
        rotation[arm + 4] = turn(-hip) @ rotation[arm + 4]
        rotation[arm + 5] = turn(knee - hip) @ rotation[arm + 5]
    return join_bones(person.joints, turn(y=yaw) @ rotation)
