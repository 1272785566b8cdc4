"""A user's own description of how files are named, such as "{camera}/{time:%Y%m%d_%H%M%S}_{track}_*.jpg"."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import datetime
from pathlib import PurePath

from faim_core.errors import FaimError
from faim_core.intake.naming import Origin, track_in

PART = re.compile(r"(\{[^{}]*\}|\*+)")
# Between two stars, the first place where some text fits is as good as any. Trying the others would take for ever.
BETWEEN_STARS = re.compile(r"\[\^/\]\*((?:\\.|[^\\\[(])+)(?=\[\^/\]\*)")
LONGEST = 500
DIRECTIVES = {"Y": r"\d{4}", "f": r"\d{1,6}", "z": r"(?:Z|[+-]\d\d:?\d\d)"} | dict.fromkeys("ymdHMS", r"\d\d")


class Pattern:
    """It is matched against the end of a path, from the start of a folder's or file's name."""

    def __init__(self, text: str) -> None:
        if len(text) > LONGEST:
            raise FaimError(f"The pattern has more than {LONGEST} characters. Shorten it.")
        self.text = text
        self.time_format = ""
        expression = BETWEEN_STARS.sub(r"(?>[^/]*?\1)", "".join(map(self.translate, PART.split(text))))
        try:
            self.expression = re.compile(rf"(?:^|/){expression}\Z", re.IGNORECASE)
        except re.error as error:
            raise FaimError(f"The pattern {text} names a field twice. Name each once.") from error
        if not self.expression.groupindex:
            raise FaimError(f"The pattern {text} has no field. Use {{camera}}, {{track}} or {{time:%Y%m%d_%H%M%S}}.")

    def translate(self, part: str) -> str:
        if part.startswith("*"):
            return "[^/]*"
        if part in ("{camera}", "{track}"):
            return f"(?P<{part[1:-1]}>[^/]+?)"
        if part.startswith("{time:"):
            self.time_format = part[6:-1]
            directives = re.findall("%(.?)", self.time_format)
            used = set(directives)
            if len(used) < len(directives):
                raise FaimError(f"{part} names a part of the time twice. Name each once.")
            if not (used <= DIRECTIVES.keys() and used >= set("mdHM") and used & set("Yy")):
                raise FaimError(f"{part} cannot give a time. Use %Y, %m, %d, %H and %M, and perhaps %S, %f and %z.")
            return "(?P<time>" + re.sub("%(.)", lambda found: DIRECTIVES[found[1]], re.escape(self.time_format)) + ")"
        if "{" in part or "}" in part:
            raise FaimError(f"A pattern has no field {part}. Use {{camera}}, {{track}} or {{time:%Y%m%d_%H%M%S}}.")
        return re.escape(part.replace("\\", "/"))

    def read(self, path: PurePath) -> Origin:
        fields = match.groupdict() if (match := self.expression.search(path.as_posix())) else {}
        time = None
        with suppress(KeyError, ValueError):
            time = datetime.strptime(fields["time"], self.time_format).isoformat(timespec="seconds")
        return Origin(fields.get("camera"), time, track_in(path, fields.get("track")))
