"""Reading a CSV file as spreadsheets save it."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import islice
from pathlib import Path

from faim_core.errors import FaimError
from faim_core.intake.discovery import UnreadableImageError, read_bytes
from faim_core.intake.labels import is_given

DELIMITERS = ",;\t|"
MAX_BYTES = 1_000_000_000
MAX_COLUMNS = 1000
MOST_TITLE_LINES = 1000
NOT_DATA = re.compile(r"```\w*|(?:grand )?totals?:?|sum", re.IGNORECASE)  # in a row's first cell
WITH_EXPONENT = re.compile(r"\d(?:[.,]\d{1,30}[eE]\+?|[eE]\+)\d\d?")
SHORTEST_ROUNDED = 8  # digits after the first; spreadsheets show smaller numbers whole
CLOSE_QUOTE = "Close it, or write a quote inside a quoted cell twice."

# The usual headings of each column, the likeliest first. Case, spaces and punctuation do not count.
PATH_HEADINGS = """path file_path image_path img_path crop_path full_path relative_path file file_name image_file
    image_name img_name crop_file crop_name image img crop picture photo"""
CAMERA_HEADINGS = "camera camera_name cam_name camera_id cam_id cam camera_no camera_number channel channel_id"


def plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


class Table:
    """`headings` has the usual headings of each column that is wanted. The header is the first line that names those
    which are `required`.
    """

    def __init__(self, path: Path, headings: Mapping[str, str], required: Sequence[str]) -> None:
        self.path = path
        self.headings = {column: list(map(plain, usual.split())) for column, usual in headings.items()}
        self.required = required
        try:
            self.text = read_bytes(path, MAX_BYTES).decode("utf-8-sig")
        except UnreadableImageError as error:
            raise FaimError(f"Cannot use {path}: {error}. Choose a CSV file.") from error
        except UnicodeDecodeError as error:
            raise FaimError(f'{path} is not UTF-8 text in rows. Save it as "CSV UTF-8".') from error
        self.header_line, self.delimiter, self.header = self.find_header()
        while not self.header[-1]:  # a spreadsheet can save thousands of empty columns
            self.header.pop()
        if len(self.header) > MAX_COLUMNS:
            raise FaimError(f"{path} has more than {MAX_COLUMNS:,} columns. Remove those that FAIM does not read.")
        self.places = self.find_columns(self.header)
        uses = Counter(map(plain, self.header))
        if twice := [self.header[place] for place in self.places.values() if uses[plain(self.header[place])] > 1]:
            raise FaimError(f"{path} has two columns named {twice[0]}. Remove one.")

    @property
    def ignored(self) -> tuple[str, ...]:
        """The headings of the columns that are not read."""
        return tuple(name for place, name in enumerate(self.header) if name and place not in self.places.values())

    def lines(self) -> Iterator[str]:
        return io.StringIO(self.text, newline=None)

    def find_columns(self, cells: list[str]) -> dict[str, int]:
        places = {plain(cell): place for place, cell in enumerate(cells)}
        found = {column: [places[name] for name in usual if name in places] for column, usual in self.headings.items()}
        return {column: fitting[0] for column, fitting in found.items() if fitting}

    def find_header(self) -> tuple[int, str, list[str]]:
        """A title such as "File: March" can hold a column's name, so a line that names more columns counts first."""
        candidates = []
        for number, line in enumerate(islice(self.lines(), MOST_TITLE_LINES), 1):
            for delimiter in DELIMITERS:
                try:
                    cells = cleaned(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
                except csv.Error:
                    continue
                columns = self.find_columns(cells)
                if columns.keys() >= set(self.required):
                    candidates.append((number, delimiter, cells))
                    if len(columns) > 1:
                        return candidates[-1]
        if not candidates:
            raise FaimError(f"{self.path} has no header with the columns {', '.join(self.required)}. Add one.")
        return candidates[0]

    def cells_by_line(self) -> Iterator[tuple[int, list[str]]]:
        """Each row goes by the line where it starts."""
        spaces_after_quote = re.compile(rf'(?<=")[ \0]+(?={re.escape(self.delimiter)}|$)')
        lines = (spaces_after_quote.sub("", line) for line in islice(self.lines(), self.header_line, None))
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=True)
        line = self.header_line + 1
        try:
            for row in reader:
                cells = cleaned(row)
                self.check_line_breaks(line, cells)
                yield line, cells
                line = self.header_line + reader.line_num + 1
        except csv.Error as error:
            cause = "a quote is left open, or a cell is too long" if "limit" in str(error) else "a quote is broken"
            raise FaimError(f"{self.path}, line {line}: {cause}. {CLOSE_QUOTE}") from error

    def check_line_breaks(self, line: int, cells: list[str]) -> None:
        """Two stray quotes make one cell of all the rows between them. A note may still have several lines."""
        for place, cell in enumerate(cells):
            if "\n" in cell:
                holds_rows = cell.count(self.delimiter) >= cell.count("\n") * (len(self.header) - 1)
                if holds_rows or place in self.places.values():
                    raise FaimError(f"{self.path}, line {line}: a quote runs on into the next line. {CLOSE_QUOTE}")

    def in_digits(self, line: int, cell: str) -> str:
        """A number with an exponent is written out, unless a spreadsheet has rounded it to fit its column."""
        if not WITH_EXPONENT.fullmatch(cell):
            return cell
        number = Decimal(cell.replace(",", "."))
        if number.adjusted() >= max(len(number.as_tuple().digits), SHORTEST_ROUNDED):
            raise FaimError(f"{self.path}, line {line}: {cell} has lost its last digits. Save that column as text.")
        return f"{number:f}"

    def rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row's line, and its cell in every wanted column."""
        width = len(self.header)
        first_heading = self.header[0].lower()
        for line, cells in self.cells_by_line():
            if not any(cells):
                continue
            cells[0] = cells[0].removeprefix("\ufeff")
            if cells[0].lower() == first_heading and self.find_columns(cells) == self.places:
                continue  # two files pasted together
            if NOT_DATA.fullmatch(cells[0]) and (self.places.get("path") == 0 or not all(cells)):
                continue
            if any(cells[width:]):
                raise FaimError(
                    f"{self.path}, line {line}: there are more cells than columns. Quote cells that hold a separator."
                )
            cells += [""] * (width - len(cells))
            row = dict.fromkeys(self.headings, "")
            row |= {column: self.in_digits(line, cells[place]) for column, place in self.places.items()}
            if empty := [column for column in self.required if not is_given(row[column])]:
                raise FaimError(f"{self.path}, line {line}: the {empty[0]} is missing. Fill it in, or remove the line.")
            yield line, row


def cleaned(row: list[str]) -> list[str]:
    """Exports write ="007" so that a spreadsheet keeps it as text."""
    cells = (cell.strip("\0").strip() for cell in row)
    return [cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell for cell in cells]
