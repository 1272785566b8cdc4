"""The names of cameras, tracks and people, which are spelled in more ways than one."""

from __future__ import annotations

import unicodedata

from faim_core.errors import FaimError
from faim_core.text import printable

LONGEST_LABEL = 255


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
