"""What a report is made of. Its words and their order are decided once, as these, and HTML and PDF only lay them out.

Lengths are in millimetres, on a page whose text is `WIDTH` wide.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias

import msgspec

from faim_core.text import printable_paragraph

WIDTH = 178
Style = Literal["plain", "strong", "quiet", "small", "hash", "warning", "possible", "unsure", "excluded", "disputed"]
LETTER = re.compile(r"[^\W\d_]")


class Part(msgspec.Struct, tag_field="kind", tag=str.lower):
    """Its kind is its class's name in small letters."""


class Text(Part):
    """It may hold what users wrote, so it is never read as markup."""

    text: str
    style: Style = "plain"
    right_to_left: bool = False

    def __post_init__(self) -> None:
        self.text = printable_paragraph(self.text).expandtabs(4)
        letter = LETTER.search(self.text)
        self.right_to_left = bool(letter and unicodedata.bidirectional(letter[0]) in ("R", "AL"))


class Heading(Part):
    title: Text
    level: int  # from 1
    new_page: bool = False


class Image(Part):
    source: str  # a data URI
    alt: str
    width: float
    height: float


class Figure(Part):
    """One picture, or several that stand for one."""

    images: list[Image]
    caption: Text
    width: float


class Hop(Part):
    """An arrow between two figures, with words above and below it."""

    above: str
    below: str
    width: float


class Strip(Part):
    """A row that wraps."""

    items: Sequence[Figure | Hop]
    height: float  # of its pictures
    gap: float = 2
    overhang: float = 0  # how far a caption may reach beyond each side of its figure


class Drawing(Part):
    shapes: str  # SVG elements, in millimetres
    alt: str
    width: float
    height: float


class Table(Part):
    """It can go on over pages, between its rows. Its titles are then repeated."""

    widths: Sequence[float]  # shares of the room
    rows: Sequence[Sequence[Block]]
    titles: Sequence[Block] = ()
    ruled: bool = True
    centred: bool = False  # from top to bottom, for rows with pictures


class Columns(Part):
    widths: Sequence[float]  # shares of the room, gaps included
    cells: Sequence[Block]
    divided: bool = False  # by lines


class Group(Part):
    """Blocks that stay on one page, unless no page could hold them all."""

    blocks: Sequence[Block]


class Stack(Part):
    """Blocks one below another, as in a table's cell."""

    blocks: Sequence[Block]


class Line(Part):
    """A line to write on."""

    caption: Text


Block: TypeAlias = Text | Heading | Image | Strip | Drawing | Table | Columns | Group | Stack | Line


class Document(Part):
    title: Text
    header: tuple[Text, Text]  # at the left and the right of each page
    footer: Text
    blocks: list[Block]


def heading(title: str, level: int, new_page: bool = False) -> Heading:
    return Heading(Text(title), level, new_page)


def strip(figures: Sequence[Figure], gap: float = 2) -> Strip:
    return Strip(figures, max(image.height for figure in figures for image in figure.images), gap)


def paragraphs(text: str, style: Style = "plain") -> Stack:
    """Each line has its own direction of writing."""
    return Stack([Text(line, style) for line in text.split("\n") if line.strip()])


def facts(named: Mapping[str, str | Block], name_share: float = 0.17, ruled: bool = False) -> Table:
    """A table of names and values, without those whose value is empty."""
    rows = [
        [Text(name, "quiet"), paragraphs(value) if isinstance(value, str) else value]
        for name, value in named.items()
        if value
    ]
    return Table([name_share, 1 - name_share], rows, ruled=ruled)


def warnings(texts: Sequence[str]) -> list[Block]:
    return [Text(text, "warning") for text in dict.fromkeys(texts)]
