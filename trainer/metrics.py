"""CMC and mean average precision under the three protocols, one query at a time."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from trainer.datasets import Labels

PROTOCOLS = ("general", "cc", "sc")  # any, changed and same clothes
Scores = dict[str, dict[str, float]]


def true_ranks(distances: np.ndarray, query: Labels, gallery: Labels) -> dict[str, np.ndarray]:
    """For each protocol, the ranks (from 1) of one query's true matches among the crops that count."""
    order = np.argsort(distances, kind="stable")
    places = np.flatnonzero(gallery.person[order] == query.person)
    strangers_ahead = places - np.arange(len(places))
    other_camera = gallery.camera[order[places]] != query.camera
    same_outfit = gallery.outfit[order[places]] == query.outfit
    counted = (other_camera, other_camera & ~same_outfit, other_camera & same_outfit)
    return {name: strangers_ahead[kept] + np.arange(1, kept.sum() + 1) for name, kept in zip(PROTOCOLS, counted)}


def average_precision(ranks: np.ndarray) -> float:
    return float(np.mean(np.arange(1, len(ranks) + 1) / ranks))


def summarise(ranks: list[np.ndarray]) -> dict[str, float]:
    summary = {f"top{k}": 100 * float(np.mean([r[0] <= k for r in ranks])) for k in (1, 5, 10)}
    summary["mAP"] = 100 * float(np.mean([average_precision(r) for r in ranks]))
    return {name: round(value, 3) for name, value in summary.items()} | {"queries": len(ranks)}


def score(rows: Iterable[np.ndarray], queries: Labels, gallery: Labels) -> Scores:
    """Score each query's distances to the gallery, in percent. A protocol that no query supports is left out."""
    ranked = [true_ranks(row, queries.take(index), gallery) for index, row in enumerate(rows)]
    counted = {name: [ranks[name] for ranks in ranked if len(ranks[name])] for name in PROTOCOLS}
    return {name: summarise(ranks) for name, ranks in counted.items() if ranks}
