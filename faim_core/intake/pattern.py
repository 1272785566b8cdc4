"""A user's own description of how files are named, such as "{camera}/{time:%Y%m%d_%H%M%S}_{track}_*.jpg"."""

from __future__ import annotations

import re
import unicodedata
from pathlib import PurePath

from faim_core.errors import FaimError
from faim_core.intake.instants import HALF_OF_DAY, MONTH, ZONE_NAME, instant
from faim_core.intake.origin import Origin, Site, track_in
from faim_core.intake.stamps import DIGITS_OF_OFFSET

PART = re.compile(r"(\{[^{}]*\}|\*+)")
PART_OF_TIME = re.compile(r"(%.?|\*+)")
# Between two stars, the first place where some text fits is as good as any. Trying the others would take for ever.
BETWEEN_STARS = re.compile(r"\[\^/\]\*((?:\\.|[^\\\[(])+)(?=\[\^/\]\*)")
LONGEST = 500
DIRECTIVES = dict.fromkeys("ymdHMS", r"\d\d") | {
    "Y": r"\d{4}",
    "b": MONTH,
    "I": r"\d\d?",
    "p": HALF_OF_DAY,
    "f": r"\d{1,9}",
    "z": rf"{ZONE_NAME}(?:[-+]{DIGITS_OF_OFFSET})?|[-+]{DIGITS_OF_OFFSET}",
    "s": r"(?<!\d)\d{10}(?:\d{3}){0,3}(?!\d)",
}
SAME_AS = {"B": "b", "Z": "z"}
# A time needs %s, or all the letters of one choice in each of these.
NEEDED = (("Y", "y"), ("m", "b"), ("d",), ("H", "Ip"), ("M",))
MOST_OPEN_PARTS = 6  # stars and fields in one name, where a time has a star; more would take for ever to match
FIELDS = "Use {camera}, {track} or {time:%Y%m%d_%H%M%S}."


class Pattern:
    """It is matched against the end of a path, from the start of a folder's or file's name."""

    def __init__(self, text: str) -> None:
        if len(text) > LONGEST:
            raise FaimError(f"The pattern has more than {LONGEST} characters. Shorten it.")
        self.text = text
        self.letters: set[str] = set()  # of the time's parts
        parts = PART.split(unicodedata.normalize("NFC", text))
        expression = BETWEEN_STARS.sub(r"(?>[^/]*?\1)", "".join(map(self.translate, parts)))
        try:
            self.expression = re.compile(rf"(?:^|/){expression}\Z", re.IGNORECASE)
        except re.error as error:
            raise FaimError(f"The pattern {text} names a field twice. Name each once.") from error
        gives_time = "s" in self.letters or all(any(set(each) <= self.letters for each in part) for part in NEEDED)
        if "{time:" in text and not gives_time:
            raise FaimError(f"{text} cannot give a time. Use %Y, %m, %d, %M, and %H or both %I and %p; or else %s.")
        if not self.expression.groupindex:
            raise FaimError(f"The pattern {text} has no field. {FIELDS}")
        open_parts = max(name.count("[^/]") for name in re.split(r"(?<!\^)/", expression))
        if open_parts > MOST_OPEN_PARTS and re.search(r"\{time:[^}]*\*", text):
            raise FaimError(f"The pattern {text} has too many stars between its fields. Spell some of them out.")

    def translate(self, part: str) -> str:
        if part in ("{camera}", "{track}"):
            return f"(?P<{part[1:-1]}>[^/]+?)"
        if part.startswith("{time:") and part.endswith("}"):
            return "".join(map(self.translate_time, PART_OF_TIME.split(part[6:-1])))
        if "{" in part or "}" in part:
            raise FaimError(f"A pattern has no field {part}. {FIELDS}")
        return "[^/]*" if part.startswith("*") else re.escape(part.replace("\\", "/"))

    def translate_time(self, part: str) -> str:
        if not part.startswith("%"):
            return self.translate(part)
        letter = SAME_AS.get(part[1:], part[1:])
        if letter not in DIRECTIVES:
            raise FaimError(f"{part} cannot give a time. Use {' '.join('%' + each for each in DIRECTIVES)}.")
        if letter in self.letters:
            raise FaimError(f"{self.text} names a part of the time twice. Name each once.")
        self.letters.add(letter)
        return f"(?P<{letter}>{DIRECTIVES[letter]})"

    def read(self, path: PurePath) -> Origin:
        text = unicodedata.normalize("NFC", path.as_posix())
        match = self.expression.search(text)
        if not match:
            return Origin()
        fields = match.groupdict()
        site = None
        if "camera" in fields:
            depth = len(path.parts) - 1 - text.count("/", match.start("camera"))
            site = Site(path.parts[:depth], is_folder=depth < len(path.parts) - 1)
        return Origin(fields.get("camera"), instant(fields), track_in(path, fields.get("track")), site)
