"""Reading a CSV file as spreadsheets save it."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from faim_core.errors import FaimError
from faim_core.intake.discovery import UnreadableImageError, read_bytes

DELIMITERS = ",;\t|"
MAX_BYTES = 1_000_000_000
MAX_COLUMNS = 1000


def label(cell: str) -> str:
    """Spreadsheets turn 007 into 7 or 7.0, and all three name one thing."""
    number = re.fullmatch(r"(\d{1,100})(?:[.,]0+)?", re.sub("[\xa0\u202f]", "", cell))
    return str(int(number[1])) if number else cell


def rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    for row in reader:
        if any(cells := [cell.strip("\0").strip() for cell in row]):
            yield reader.line_num, cells


def read_table(path: Path, required: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row with its line number. The header is the first line that names the required columns."""
    try:
        text = read_bytes(path, MAX_BYTES).decode("utf-8-sig")
        for delimiter in DELIMITERS:
            remaining = rows(text, delimiter)
            for _, cells in remaining:
                if set(required) <= set(header := [cell.lower() for cell in cells]):
                    yield from records(path, header, remaining, required)
                    return
    except UnreadableImageError as error:
        raise FaimError(f"Cannot use {path}: {error}. Choose a CSV file.") from error
    except (UnicodeDecodeError, csv.Error) as error:
        raise FaimError(f'{path} is not UTF-8 text in rows. Save it as "CSV UTF-8".') from error
    raise FaimError(f"{path} has no header with the columns {', '.join(required)}. Add one.")


def records(
    path: Path, header: list[str], remaining: Iterator[tuple[int, list[str]]], required: Sequence[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    while not header[-1]:  # a spreadsheet can save thousands of empty columns
        header = header[:-1]
    if len(header) > MAX_COLUMNS:
        raise FaimError(f"{path} has more than {MAX_COLUMNS:,} columns. Remove those that FAIM does not read.")
    if twice := [name for name, count in Counter(header).items() if name and count > 1]:
        raise FaimError(f"{path} has two columns named {twice[0]}. Remove one.")
    for line, cells in remaining:
        if [cell.lower() for cell in cells[: len(header)]] == header:  # two files pasted together
            continue
        record = dict.fromkeys(header, "") | dict(zip(header, cells))
        if any(cells[len(header) :]):
            raise FaimError(
                f"{path}, line {line}: there are more cells than columns. Quote cells that hold a separator."
            )
        if empty := [name for name in required if not record[name]]:
            raise FaimError(f"{path}, line {line}: the {empty[0]} is missing. Fill it in, or remove the line.")
        yield line, record
