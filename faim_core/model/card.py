"""The model card in plain words."""

from __future__ import annotations

from typing import Any

PROTOCOLS = {"general": "any clothes", "cc": "changed clothes", "sc": "same clothes"}
INTEL_MODEL_URL = (
    "https://storage.openvinotoolkit.org/repositories/open_model_zoo/2023.0/models_bin/1/"
    "person-reidentification-retail-0277/person-reidentification-retail-0265.onnx"
)
BETTER_MODEL = f"""\
Intel publishes a free model (Apache-2.0) that finds real people in the same clothes better than the starter does:
on one test set its first candidate is right 66 times in 100, against the starter's 48.
It makes indexing about half as fast. FAIM downloads nothing, so fetch it from

{INTEL_MODEL_URL}

and run

faim import-model FILE.onnx --out intel.safetensors --licence Apache-2.0 --default"""


def score_line(name: str, scores: dict[str, Any]) -> str:
    """A score's 95% interval, if it has one, is under its name followed by "_interval"."""

    def shown(key: str) -> str:
        interval = scores.get(f"{key}_interval")
        return f"{scores[key]:.1f}" + (" (95% interval {:.0f} to {:.0f})".format(*interval) if interval else "")

    return f"{name}: top-1 {shown('top1')}, mAP {shown('mAP')} ({scores['queries']:,} queries)"


def score_lines(scores: dict[str, dict[str, float]]) -> list[str]:
    return [score_line(PROTOCOLS[protocol].capitalize(), found) for protocol, found in scores.items()]


def source_lines(card: dict[str, Any]) -> list[str]:
    data = "{name}: {images:,} crops of {people:,} people in {outfits:,} outfits".format(**card["trained_on"])
    if "imported" not in card:
        return [f"Trained on {data}."]
    imported = card["imported"]
    return [
        f"The clothes feature is an imported network: {imported['file']} (SHA-256 {imported['sha256']}).",
        f"Origin: {imported['origin'] or 'not stated'}",
        f"Licence: {imported['licence'] or 'not stated'}",
        "",
        f"Identity and reliability come from {imported['base']}, trained on {data}.",
    ]


def card_lines(card: dict[str, Any]) -> list[str]:
    lines = [card["name"], "", *(line for note in card.get("notes", []) for line in (note, ""))]
    lines += [*source_lines(card), ""]
    lines += ["Top-1 is how often in 100 the first candidate is right."]
    lines += ["mAP, also out of 100, is how near the top all the right ones come."]
    sections = list(card.get("measured", []))
    if not sections:
        lines += ["", "It has not been measured on any test set, of real people or others."]
    if "validation" in card:
        title = "People held out of the training data, by direct search"
        sections.append({"title": title, "scores": card["validation"]})
    for measured in sections:
        lines += ["", measured["title"], *(f"    {line}" for line in score_lines(measured.get("scores", {})))]
        lines += [f"    {score_line(name, scores)}" for name, scores in measured.get("groups", {}).items()]
    return lines


def with_scores(card: dict[str, Any], title: str, scores: dict[str, dict[str, float]]) -> dict[str, Any]:
    others = [measured for measured in card.get("measured", []) if measured["title"] != title]
    return card | {"measured": [*others, {"title": title, "scores": scores}]}
