"""A report's blocks as one self-contained HTML file."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from faim_core.case.report import blocks
from faim_core.case.report.blocks import Document, Part

EMPTY = ("col", "img", "meta")
LINES = ("p", "h1", "h2", "h3")  # a line break follows, so that the source can be read and searched
NO_FETCHING = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def element(tag: str, inside: str | Iterable[str] = "", kind: str = "", /, **attributes: str) -> str:
    """`inside` is either text, which is escaped, or elements. `kind` is its class."""
    if kind:
        attributes = {"class": kind} | attributes
    start = tag + "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    if tag in EMPTY:
        return f"<{start}>"
    content = escape(inside, quote=False) if isinstance(inside, str) else "".join(inside)
    return f"<{start}>{content}</{tag}>" + ("\n" if tag in LINES else "")


def size(width: float, height: float) -> str:
    return f"width:{width:.1f}mm;height:{height:.1f}mm"


def row(tag: str, cells: Sequence[Part]) -> str:
    return element("tr", (element(tag, [render(cell)]) for cell in cells))


def table(block: blocks.Table) -> str:
    columns = element("colgroup", (element("col", style=f"width:{share:.1%}") for share in block.widths))
    head = element("thead", [row("th", block.titles)] if block.titles else [])
    body = element("tbody", (row("td", cells) for cells in block.rows))
    kinds = ["ruled" if block.ruled else "facts", "centred" if block.centred else "topped"]
    return element("table", [columns, head, body], " ".join(kinds))


def render(part: Part) -> str:
    match part:
        case blocks.Text():
            return element("p", part.text, part.style, dir="rtl" if part.right_to_left else "ltr")
        case blocks.Heading():
            return element(f"h{part.level}", [element("bdi", part.title.text)], "new-page" if part.new_page else "")
        case blocks.Image():
            return element("img", alt=part.alt, src=part.source, style=size(part.width, part.height))
        case blocks.Drawing():
            frame = {"viewBox": f"0 0 {part.width} {part.height}", "role": "img", "aria-label": part.alt}
            return element("svg", [part.shapes], style=size(part.width, part.height), **frame)
        case blocks.Figure():
            inside = [element("div", map(render, part.images)), element("figcaption", [render(part.caption)])]
            return element("figure", inside, style=f"width:{part.width:.1f}mm")
        case blocks.Hop():
            lines = (element("p", line) for line in (part.above, "→", part.below))
            return element("div", lines, "hop", style=f"width:{part.width:.1f}mm")
        case blocks.Strip():
            spacing = f"column-gap:{part.gap}mm;--height:{part.height}mm;--overhang:-{part.overhang}mm"
            return element("div", map(render, part.items), "strip", style=spacing)
        case blocks.Table():
            return table(part)
        case blocks.Columns():
            shares = " ".join(f"minmax(0,{share:.3f}fr)" for share in part.widths)
            kinds = "columns divided" if part.divided else "columns"
            return element("div", map(render, part.cells), kinds, style=f"grid-template-columns:{shares}")
        case blocks.Group():
            return element("section", map(render, part.blocks))
        case blocks.Stack():
            return element("div", map(render, part.blocks), "stack")
        case blocks.Line():
            return element("p", part.caption.text, "line")
    raise TypeError(f"{type(part).__name__} has no HTML.")


def write_html(document: Document) -> str:
    policy = element("meta", **{"http-equiv": "Content-Security-Policy", "content": NO_FETCHING})
    head = [
        element("meta", charset="utf-8"),
        policy,
        element("meta", name="viewport", content="width=720"),
        element("title", document.title.text),
        element("style", [Path(__file__).with_name("style.css").read_text("utf-8")]),
    ]
    body = [
        element("header", map(render, document.header)),
        element("main", map(render, document.blocks)),
        element("footer", [render(document.footer)]),
    ]
    return "<!DOCTYPE html>\n" + element("html", [element("head", head), element("body", body)], lang="en")
