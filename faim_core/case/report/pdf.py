"""A report's blocks as a PDF for archiving (PDF/A), laid out by Typst. Nothing passes through a file."""

from __future__ import annotations

import json
from pathlib import Path

import msgspec
import typst

from faim_core.case.report.blocks import Document, Text

NO_FONT = (
    "The computer that wrote this PDF has no font for some characters, so each is given by its Unicode number, "
    "such as [U+{:04X}]. A report in HTML keeps them as they are."
)


def typeset(source: bytes, report: str, fonts: typst.Fonts) -> bytes:
    """PDF/A forbids a character that no font has, so Typst raises an error where it would print an empty box."""
    return typst.compile(source, font_paths=fonts, sys_inputs={"report": report}, pdf_standards=["a-2b"])


def is_printable(text: str, fonts: typst.Fonts) -> bool:
    try:
        typeset(b"#sys.inputs.report", text, fonts)
    except typst.TypstError:
        return False
    return True


def spelled_out(report: str, characters: list[str]) -> str:
    """The JSON with those characters as their numbers, and a warning under its title."""
    document = json.loads(report.translate({ord(each): f"[U+{ord(each):04X}]" for each in characters}))
    document["blocks"].insert(1, msgspec.to_builtins(Text(NO_FONT.format(ord(characters[0])), "warning")))
    return json.dumps(document)


def write_pdf(document: Document) -> tuple[bytes, list[str]]:
    """Also return any warning that it had to add. Scripts that Typst's own fonts lack take the system's."""
    layout = Path(__file__).with_name("pages.typ").read_bytes()
    report = msgspec.json.encode(document).decode()
    fonts = typst.Fonts()
    try:
        return typeset(layout, report, fonts), []
    except typst.TypstError:
        missing = [each for each in sorted(set(report)) if not each.isascii() and not is_printable(each, fonts)]
        if not missing:
            raise
    return typeset(layout, spelled_out(report, missing), fonts), [NO_FONT.format(ord(missing[0]))]
