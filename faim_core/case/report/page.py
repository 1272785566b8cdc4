"""The report as one HTML file. It keeps to tables, so that Qt can also lay it out as a PDF."""

from __future__ import annotations

import base64
from functools import cache
from pathlib import Path

import numpy as np
from jinja2 import Environment, StrictUndefined

from faim_core.case.case import Case
from faim_core.case.reading import thumbnail
from faim_core.case.report.contents import Contents
from faim_core.matching.hits import HOP_NAMES, HOPS
from faim_core.model.card import card_lines

SHOWN, KEPT = (100, 125), (256, 256)  # a picture's largest size on the page, and in the file
BLANK = np.full((100, 40, 3), 205, np.uint8)


def image(pixels: np.ndarray | None) -> dict[str, object]:
    """The attributes of an img tag. No pixels give a grey block."""
    pixels = BLANK if pixels is None else pixels
    height, width = pixels.shape[:2]
    zoom = min(SHOWN[0] / width, SHOWN[1] / height)
    source = "data:image/jpeg;base64," + base64.b64encode(thumbnail(pixels, KEPT)).decode()
    return {"src": source, "width": max(round(width * zoom), 1), "height": max(round(height * zoom), 1)}


def write_html(case: Case, contents: Contents) -> bytes:
    @cache
    def crop(path: str, sha256: str) -> dict[str, object]:
        return image(case.picture(Path(path), sha256) if contents.shows(sha256) else None)

    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters["moment"] = lambda time: time.replace("T", " ").replace("+00:00", " UTC") if time else "unknown"
    template = environment.from_string(Path(__file__).with_name("page.html").read_text("utf-8"))
    hops = {name: [HOP_NAMES[space] for space in spaces] for name, spaces in HOPS.items()}
    card = card_lines(contents.status["model"]["card"])
    return template.render(report=contents, card=card, crop=crop, image=image, hops=hops).encode(errors="replace")
