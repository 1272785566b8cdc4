"""A CSV file that gives crops their camera, time and track."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePath

from faim_core.errors import FaimError
from faim_core.intake.instants import has_zone
from faim_core.intake.labels import LONGEST_LABEL, folded, is_given, label
from faim_core.intake.listed_paths import Finder
from faim_core.intake.origin import Origin, Site, track_in
from faim_core.intake.table import CAMERA_HEADINGS, PATH_HEADINGS, Table, plain
from faim_core.intake.times import in_zone, read_times

HEADINGS = {
    "path": PATH_HEADINGS,
    "camera": CAMERA_HEADINGS,
    "time": """time datetime timestamp time_utc datetime_utc timestamp_utc utc_time utc_timestamp utc time_gmt
        local_time time_local capture_time captured_at captured taken_at taken date_taken datetime_original
        recorded_at event_time epoch epoch_time epoch_seconds epoch_ms unix_time unix_timestamp unix
        timestamp_ms timestamp_s time_ms ts""",
    "date": "date day",
    "half": "am_pm meridiem",
    "site": "site recorder nvr dvr",
    "zone": "time_zone zone tz utc_offset",
    "track": "track track_id tracker_id tracking_id track_no track_number tracklet tracklet_id tid object_id",
}
NO_DATE = ("0001-01-01", "1753-01-01", "9999-12-31", "1899-12-3", "1900-01-0", "1970-01-01T00:00:00")  # stand for none
DAY_ZERO = re.compile(r"^(?:1899-12-3[01]|1900-01-0[01]|1970-01-01)[ T]")  # spreadsheets put it before a time of day
NO_TIME = re.compile(r"(?:0|-1)(?:\.0+)?|0000-00-00.*")
# A time of day, or a place in a video. Neither says on which day.
UNDATED = re.compile(r"\d{1,8}(?:[.,]\d+)?|\d\d?(?::\d\d){1,3}(?:[.,]\d+)?\s?(?:[ap]m)?\s?(?:z|utc|[-+][\d:]+)?", re.I)
DAY_ALONE = re.compile(r"[^:]{6,10}|[^:]*[a-z]{3}[^:]*|.*[ T]00:00:00", re.IGNORECASE)


class Metadata:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.table = Table(path, HEADINGS, required=["path"])
        rows = dict(self.table.rows())
        times = self.times(rows)
        if not self.table.places.keys() & {"camera", "time", "date", "track"}:
            ignored = f" It has {', '.join(self.table.ignored[:20])}." if self.table.ignored else ""
            raise FaimError(f"{path} gives no camera, time or track.{ignored} Name a column so, and fill it in.")
        self.rows = [(line, row["path"], self.origin(line, row, times.get(line))) for line, row in rows.items()]

    def origin(self, line: int, row: dict[str, str], time: str | None) -> Origin:
        site = self.label(line, row, "site")
        camera = self.label(line, row, "camera")
        return Origin(camera, time, self.label(line, row, "track"), Site((), False, site) if site else None)

    def label(self, line: int, row: dict[str, str], column: str) -> str | None:
        if len(row[column]) > LONGEST_LABEL:
            raise FaimError(
                f"{self.path}, line {line}: the {column} has more than {LONGEST_LABEL} characters. Shorten it."
            )
        is_untracked = column == "track" and re.fullmatch(r"-1(?:[.,]0+)?", row[column])  # trackers' word for none
        return None if is_untracked else label(row[column]) or None

    def heading(self, column: str) -> str:
        return plain(self.table.header[self.table.places[column]]) if column in self.table.places else ""

    def dated_cells(self, rows: dict[int, dict[str, str]]) -> dict[int, str]:
        """The date may have a column of its own. A column that cannot say when is ignored, unless it is `time`."""
        dates, times = (
            {
                line: row[column]
                for line, row in rows.items()
                if is_given(row[column]) and not NO_TIME.fullmatch(row[column])
            }
            for column in ("date", "time")
        )
        if dates:
            times = {line: DAY_ZERO.sub("", time) for line, time in times.items()}
        times = {line: f"{time} {rows[line]['half']}".strip() for line, time in times.items()}
        is_undated = all(map(UNDATED.fullmatch, times.values()))
        if times and is_undated and dates and all(":" in time for time in times.values()):
            days = {line: re.sub("[ T]00:00:00$", "", date) for line, date in dates.items()}
            return {line: f"{days.get(line, '')} {time}".strip() for line, time in times.items()}
        if times and (self.heading("time") == "time" or not is_undated):
            self.table.places.pop("date", None)
            return times
        if times:
            del self.table.places["time"]
        if dates and all(DAY_ALONE.fullmatch(date) and not re.fullmatch(r"\d{10}", date) for date in dates.values()):
            del self.table.places["date"]
            return {}
        return dates

    def times(self, rows: dict[int, dict[str, str]]) -> dict[int, str]:
        """A time without a zone takes that of its row, or UTC if its heading says so."""
        read = read_times(self.path, self.dated_cells(rows))
        times = {line: time for line, time in read.items() if not time.startswith(NO_DATE)}
        usual = "UTC" if re.search("utc|gmt", self.heading("time")) else ""
        for line, time in times.items():
            zone = usual or label(rows[line]["zone"])
            if zone and not has_zone(time):
                times[line] = in_zone(time, zone, f"{self.path}, line {line}")
        return times

    def match(self, files: Iterable[str], roots: Sequence[str]) -> tuple[dict[str, Origin], list[str]]:
        """Each file's origin, and the rows' paths that name no file. `roots` are the folders that hold the files."""
        found = Finder(files, roots, self.path.parent).find(given for _, given, _ in self.rows)
        origins: dict[str, Origin] = {}
        unmatched = []
        for line, given, origin in self.rows:
            fitting = found[given]
            if len(fitting) > 1:
                raise FaimError(f"{self.path}, line {line}: {given} fits {len(fitting)} files. Give its folders too.")
            if not fitting:
                unmatched.append(given)
                continue
            origin = origin._replace(track=track_in(PurePath(fitting[0]), origin.track))
            before = origins.setdefault(fitting[0], origin)
            if (folded(before.camera or ""), before[1:]) != (folded(origin.camera or ""), origin[1:]):
                raise FaimError(f"{self.path}, line {line}: {given} is listed before with other values. Keep one line.")
        if not origins:
            raise FaimError(f"No path in {self.path} names a file in these folders. Check its path column.")
        return origins, unmatched
