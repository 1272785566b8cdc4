"""A program that reads a report's blocks as JSON, and writes any warning on one line and then the PDF.

It is a process of its own because Typst keeps all that it has laid out, pictures too, for as long as it is loaded.
It imports nothing of FAIM's, so that it starts at once.
"""

import sys
from pathlib import Path

import typst

NO_FONT = (
    "The computer that wrote this PDF has no font for some characters, so each is given by its Unicode number, "
    "such as {}. A report in HTML keeps them as they are."
)


def typeset(source: bytes, fonts: typst.Fonts, report: str, warning: str = "") -> bytes:
    """PDF/A forbids a character that no font has, so Typst raises an error where it would print an empty box."""
    inputs = {"report": report, "warning": warning}
    return typst.compile(source, font_paths=fonts, sys_inputs=inputs, pdf_standards=["a-2b"])


def is_printable(text: str, fonts: typst.Fonts) -> bool:
    try:
        typeset(b"#sys.inputs.report", fonts, text)
    except typst.TypstError:
        return False
    return True


def lay_out(report: str, fonts: typst.Fonts) -> tuple[bytes, str]:
    """The PDF, and the warning that it had to be given, if any."""
    layout = Path(__file__).with_name("pages.typ").read_bytes()
    try:
        return typeset(layout, fonts, report), ""
    except typst.TypstError:
        missing = [each for each in sorted(set(report)) if not each.isascii() and not is_printable(each, fonts)]
        if not missing:
            raise
    numbers = {ord(each): f"[U+{ord(each):04X}]" for each in missing}
    warning = NO_FONT.format(numbers[ord(missing[0])])
    return typeset(layout, fonts, report.translate(numbers), warning), warning


if __name__ == "__main__":
    pdf, warning = lay_out(sys.stdin.buffer.read().decode(), typst.Fonts())
    sys.stdout.buffer.write(warning.encode() + b"\n" + pdf)
