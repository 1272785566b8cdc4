"""A program that reads a report's blocks as JSON, and writes any warning on one line and then the PDF.

It is a process of its own because Typst keeps all that it has laid out, pictures too, for as long as it is loaded.
It imports nothing of FAIM's, so that it starts at once.
"""

import re
import sys
from functools import cache
from pathlib import Path

import typst

BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
NO_FONT = (
    "The computer that wrote this PDF has no font for some characters, so each is given by its Unicode number, "
    "such as [U+4E2D]. A report in HTML keeps them as they are."
)


def typeset(source: bytes, fonts: typst.Fonts, report: str, warning: str = "") -> bytes:
    """PDF/A forbids a character that no font has, so Typst raises an error where it would print an empty box."""
    inputs = {"report": report, "warning": warning}
    return typst.compile(source, font_paths=fonts, sys_inputs=inputs, pdf_standards=["a-2b"])


@cache
def is_printable(text: str, fonts: typst.Fonts) -> bool:
    try:
        typeset(b"#sys.inputs.report", fonts, f"a{text}")  # it may begin with an accent
    except typst.TypstError:
        return False
    return True


def spelled_out(text: str, fonts: typst.Fonts) -> str:
    """With a number for each character that no font has. A letter and its accents need one font that has them all."""
    if is_printable(text, fonts):
        return text
    numbers = [f"[U+{ord(character):04X}]" for character in text]
    partly = "".join(each if is_printable(each, fonts) else number for each, number in zip(text, numbers))
    return partly if is_printable(partly, fonts) else "".join(numbers)


def lay_out(report: str, fonts: typst.Fonts) -> tuple[bytes, str]:
    """The PDF, and the warning that it had to be given, if any."""
    layout = Path(__file__).with_name("pages.typ").read_bytes()
    try:
        return typeset(layout, fonts, report), ""
    except typst.TypstError:
        printable = BEYOND_ASCII.sub(lambda run: spelled_out(run[0], fonts), report)
        if printable == report:
            raise
    return typeset(layout, fonts, printable, NO_FONT), NO_FONT


if __name__ == "__main__":
    pdf, warning = lay_out(sys.stdin.buffer.read().decode(), typst.Fonts())
    sys.stdout.buffer.write(warning.encode() + b"\n" + pdf)
