"""Reading a CSV file as spreadsheets save it."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from faim_core.errors import FaimError

DELIMITERS = ",;\t|"


def label(cell: str) -> str:
    """Spreadsheets turn 007 into 7 or 7.0, and all three name one thing."""
    return (
        str(int(match[1])) if (match := re.fullmatch(r"(\d+)(?:[.,]0+)?", re.sub("[\xa0\u202f]", "", cell))) else cell
    )


def rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    for row in reader:
        if any(cells := [cell.strip("\0").strip() for cell in row]):
            yield reader.line_num, cells


def read_table(path: Path, required: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row with its line number. The header is the first line that names the required columns."""
    try:
        text = path.read_text("utf-8-sig")
        for delimiter in DELIMITERS:
            remaining = rows(text, delimiter)
            for _, cells in remaining:
                if set(required) <= set(header := [cell.lower() for cell in cells]):
                    yield from records(path, header, remaining, required)
                    return
    except (UnicodeDecodeError, csv.Error) as error:
        raise FaimError(f'{path} is not UTF-8 text in rows. Save it as "CSV UTF-8".') from error
    raise FaimError(f"{path} has no header with the columns {', '.join(required)}. Add one.")


def records(
    path: Path, header: list[str], remaining: Iterator[tuple[int, list[str]]], required: Sequence[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    if twice := [name for name in header if name and header.count(name) > 1]:
        raise FaimError(f"{path} has two columns named {twice[0]}. Remove one.")
    for line, cells in remaining:
        if [cell.lower() for cell in cells] == header:  # two files pasted together
            continue
        record = dict.fromkeys(header, "") | dict(zip(header, cells))
        if any(cells[len(header) :]):
            raise FaimError(
                f"{path}, line {line}: there are more cells than columns. Quote cells that hold a separator."
            )
        if empty := [name for name in required if not record[name]]:
            raise FaimError(f"{path}, line {line}: the {empty[0]} is missing. Fill it in, or remove the line.")
        yield line, record
