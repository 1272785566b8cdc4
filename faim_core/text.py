"""Showing text that users or their files gave, so that it cannot steer a terminal or reorder a page."""

from __future__ import annotations

import os
import re

CONTROLS = "\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u206f\ufff9-\ufffb"
DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f]")  # Windows puts these into copied dates
UNSAFE_IN_LINE = re.compile(f"[{CONTROLS}\t\n]")
UNSAFE_IN_PARAGRAPH = re.compile(f"[{CONTROLS}]")


def printable(text: object) -> str:
    """One line, with control characters and undecodable bytes replaced."""
    return UNSAFE_IN_LINE.sub("\ufffd", DIRECTION_MARKS.sub("", str(text)))


def printable_paragraph(text: object) -> str:
    """The same, but line breaks and tabs stay."""
    return UNSAFE_IN_PARAGRAPH.sub("\ufffd", DIRECTION_MARKS.sub("", str(text).replace("\r\n", "\n")))


def storable(text: str) -> str:
    """Text from a command line or a file's name can hold bytes that are no UTF-8, which SQLite refuses."""
    return os.fsencode(text).decode(errors="replace")


def counted(number: int, noun: str) -> str:
    ending = "" if number == 1 else "es" if noun.endswith("ch") else "s"
    return f"{number:,} {noun}{ending}"
