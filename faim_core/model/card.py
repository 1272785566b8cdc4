"""The model card in plain words."""

from __future__ import annotations

from typing import Any

PROTOCOLS = {"general": "any clothes", "cc": "changed clothes", "sc": "same clothes"}


def score_line(name: str, scores: dict[str, float]) -> str:
    return f"{name}: top-1 {scores['top1']:.1f}, mAP {scores['mAP']:.1f} ({scores['queries']:,} queries)"


def score_lines(scores: dict[str, dict[str, float]]) -> list[str]:
    return [score_line(PROTOCOLS[protocol].capitalize(), found) for protocol, found in scores.items()]


def card_lines(card: dict[str, Any]) -> list[str]:
    data = card["trained_on"]
    lines = [card["name"], "", *(line for note in card.get("notes", []) for line in (note, ""))]
    lines += ["Trained on {name}: {images:,} crops of {people:,} people in {outfits:,} outfits.".format(**data), ""]
    lines += ["Top-1 is how often in 100 the first candidate is right."]
    lines += ["mAP, also out of 100, is how near the top all the right ones come."]
    lines += [] if card.get("measured") else ["", "It has not been measured on any test set, of real people or others."]
    held_out = {"title": "People held out of the training data, by direct search", "scores": card["validation"]}
    for measured in [*card.get("measured", []), held_out]:
        lines += ["", measured["title"], *(f"    {line}" for line in score_lines(measured.get("scores", {})))]
        lines += [f"    {score_line(name, scores)}" for name, scores in measured.get("groups", {}).items()]
    return lines


def with_scores(card: dict[str, Any], title: str, scores: dict[str, dict[str, float]]) -> dict[str, Any]:
    others = [measured for measured in card.get("measured", []) if measured["title"] != title]
    return card | {"measured": [*others, {"title": title, "scores": scores}]}
