"""The names of cameras, tracks and people, which are spelled in more ways than one."""

from __future__ import annotations

import re
import unicodedata

from faim_core.errors import FaimError
from faim_core.text import printable

LONGEST_LABEL = 255
# What spreadsheets, databases and data frames write where there is no value.
NO_VALUE = re.compile(
    r"[-–—?]*|#?n/?a|<na>|-?nan|nat|\(?null\)?|\\n|nil|none|unknown|undefined|\(blank\)"
    r"|#(?:value!|ref!|name\?|div/0!|num!|null!|nv|wert!|#+)",
    re.IGNORECASE,
)
WHOLE_NUMBER = re.compile(r"([1-9]\d{0,2}(?:[,.'\xa0\u202f]\d{3}){1,2}|\d{1,100})(?:[.,]0+)?")


def is_given(cell: str) -> bool:
    return not NO_VALUE.fullmatch(cell)


def label(cell: str) -> str:
    """Spreadsheets turn 007 into 7 or 7.0, and all three name one thing. It is empty if the cell has no value."""
    if re.fullmatch(r"[1-9]\d{0,2}[.,]000", cell):  # one or a thousand, so it is joined with neither
        return cell
    number = WHOLE_NUMBER.fullmatch(cell)
    if number:
        return str(int(re.sub(r"\D", "", number[1])))
    return unicodedata.normalize("NFC", cell) if is_given(cell) else ""


def folded(name: str) -> str:
    """The same for spellings that differ only in case, or in how their accents are encoded."""
    return (
        name.lower() if name.isascii() else unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold())
    )


def checked_camera_name(typed: str) -> str:
    name = unicodedata.normalize("NFC", typed.strip())
    if not name:
        raise FaimError("The camera's name is empty. Give it one.")
    if len(name) > LONGEST_LABEL:
        raise FaimError(f"The camera's name has more than {LONGEST_LABEL} characters. Shorten it.")
    if printable(name) != name:
        raise FaimError(f"The camera's name {name!a} holds a control character. Type it again.")
    return name
