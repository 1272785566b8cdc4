"""What all records share: they are frozen, and turn into plain JSON and back."""

from __future__ import annotations

from pathlib import Path
from typing import Any, TypeVar

import msgspec

Kind = TypeVar("Kind")


class Record(msgspec.Struct, frozen=True):
    """Change one with `msgspec.structs.replace`."""


def plain(record: object) -> Any:
    """Dictionaries, lists, text and numbers. Paths become text."""
    return msgspec.to_builtins(record, enc_hook=str)


def typed(data: object, kind: type[Kind]) -> Kind:
    """Raises ValueError if the data does not fit."""
    return msgspec.convert(data, kind, dec_hook=lambda _, text: Path(text))
