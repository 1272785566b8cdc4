"""How well a detector's boxes agree with the true ones, at an IoU of 0.5."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from faim_core.model.detector import Detections, box_iou

MATCHING_IOU = 0.5


class Truth(NamedTuple):
    boxes: np.ndarray
    counted: np.ndarray  # finding one of the others is neither right nor wrong


class DetectionScores(NamedTuple):
    """In percent, but for the threshold."""

    average_precision: float
    recall: float  # the highest at a precision of 90% or more
    threshold: float  # the lowest score that is kept for that recall


def judge(found: Detections, truth: Truth) -> list[tuple[float, bool]]:
    """Each detection's score and whether it is right. Higher scores choose first, and a person is found once."""
    overlaps = box_iou(found.boxes, truth.boxes)
    unclaimed = truth.counted.copy()
    verdicts = []
    for index in np.argsort(-found.scores, kind="stable"):
        matches = overlaps[index] >= MATCHING_IOU
        if (matches & unclaimed).any():
            unclaimed[(overlaps[index] * unclaimed).argmax()] = False
            verdicts.append((float(found.scores[index]), True))
        elif not (matches & ~truth.counted).any():
            verdicts.append((float(found.scores[index]), False))
    return verdicts


def score_detections(frames: Iterable[tuple[Detections, Truth]]) -> DetectionScores:
    verdicts = []
    people = 0
    for found, truth in frames:
        verdicts += judge(found, truth)
        people += int(truth.counted.sum())
    if not (verdicts and people):
        return DetectionScores(0, 0, 1)
    verdicts.sort(key=lambda verdict: (-verdict[0], verdict[1]))
    scores, right = np.array(verdicts).T
    recall = right.cumsum() / people
    precision = right.cumsum() / np.arange(1, len(right) + 1)
    envelope = np.maximum.accumulate(precision[::-1])[::-1]
    average_precision = float(100 * (envelope * right).sum() / people)
    precise = np.flatnonzero(precision >= 0.9)
    if not len(precise):
        return DetectionScores(average_precision, 0, 1)
    return DetectionScores(average_precision, float(100 * recall[precise[-1]]), float(scores[precise[-1]]))
