"""The report as one HTML file. It keeps to tables, so that Qt can also lay it out as a PDF."""

from __future__ import annotations

import base64
from functools import cache
from pathlib import Path

import numpy as np
from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from faim_core.case.pictures import picture_of, thumbnail
from faim_core.case.records.crops import Crop
from faim_core.case.records.results import QueryRecord, query_caption
from faim_core.case.report.contents import Contents
from faim_core.case.search.query import open_record
from faim_core.case.store.sql import Connection
from faim_core.jobs import Job
from faim_core.matching.hits import HOP_NAMES, HOPS
from faim_core.text import printable_paragraph

SHOWN = (100, 125)  # a picture's largest size on the page
KEPT = (256, 256)  # and in the file
BLANK = np.full((100, 40, 3), 205, np.uint8)
MOST_FRAMES = 8  # that are pictured for one verdict
Attributes = dict[str, object]


def image(pixels: np.ndarray | None) -> Attributes:
    """The attributes of an img tag. No pixels give a grey block."""
    pixels = BLANK if pixels is None else pixels
    height, width = pixels.shape[:2]
    zoom = min(SHOWN[0] / width, SHOWN[1] / height)
    source = "data:image/jpeg;base64," + base64.b64encode(thumbnail(pixels, KEPT)).decode()
    return {"src": source, "width": max(round(width * zoom), 1), "height": max(round(height * zoom), 1)}


def moment(time: str | None) -> str:
    return time.replace("T", " ").replace("+00:00", " UTC") if time else "unknown"


def shown_text(value: object) -> object:
    return value if isinstance(value, Markup) else printable_paragraph(value)


def write_html(db: Connection, contents: Contents, job: Job) -> bytes:
    """Each picture is decoded once, and only its small copy is kept."""

    @cache
    def crop(shown: Crop) -> tuple[Attributes, bool]:
        """Also whether a thumbnail stands for the original."""
        job.step("Reading pictures")
        if not contents.shows(shown.key):
            return image(None), False
        picture = picture_of(db, shown)
        return image(picture.pixels), picture.original != "intact"

    @cache
    def query(record: QueryRecord | None) -> Attributes:
        job.step("Reading pictures")
        still = open_record(db, record)
        return image(still.pixels if still else None)

    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=shown_text
    )
    environment.filters["moment"] = moment
    template = environment.from_string(Path(__file__).with_name("page.html").read_text("utf-8"))
    hops = {name: [HOP_NAMES[space] for space in spaces] for name, spaces in HOPS.items()}
    helpers = {"crop": crop, "query": query, "query_caption": query_caption, "hops": hops, "most_frames": MOST_FRAMES}
    return template.render(report=contents, **helpers).encode(errors="replace")
