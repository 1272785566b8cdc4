"""Finding a camera's name in a path, and the site that tells it from others of that name."""

from __future__ import annotations

import re
from functools import lru_cache

from faim_core.intake.instants import MONTH
from faim_core.intake.labels import folded
from faim_core.intake.origin import Site
from faim_core.intake.stamps import YEAR, blanked, find_stamps

CAMERA_WORD = r"(?:cam(?:era|éra)?|kamera|cámara)"
# A number that goes on with a dot or in hexadecimal is an address, and one with an x or a unit a size or a rate.
NUMBER = r"[-_ ]?#?(?P<number>\d{1,5})(?![a-f]*\d|\.\d+\.\d|x\d|[pk]\b|[pk]_|fps|mp)"
SUBNUMBER = r"(?:[-.]\d\d?(?=$|[_ ]))?"  # as in Camera 1.2, the second on the first floor
CAMERA = re.compile(rf"(?<![a-z]){CAMERA_WORD}{NUMBER}{SUBNUMBER}", re.IGNORECASE)
CHANNEL = re.compile(rf"(?<![a-z\d])ch(?:annel)?{NUMBER}(?![a-z])", re.IGNORECASE)
NAMED_CAMERA = re.compile(rf"[^\W\d_][^\d]*?[-_ ]{CAMERA_WORD}(?=[-_. ]*$)", re.IGNORECASE)
ADDRESS = re.compile(
    r"(?<!\d)(?:\d{1,3}(?:\.\d{1,3}){3}|(?:192[-_]168|10[-_]\d|172[-_]\d\d)(?:[-_]\d{1,3}){2}"
    r"|(?=[-:\d]*[a-f])[\da-f]{2}(?:[-:][\da-f]{2}){5})(?!\d)",
    re.IGNORECASE,
)
# Times and dates that `stamps.py` does not take for one, since they lack a day or a century.
PARTIAL_STAMP = re.compile(rf"(?<!\d)(?:{YEAR}(?:[-_.]?[01]\d)?|\d\d(?P<mark>[-.])\d\d(?P=mark)\d\d(?:\d\d)?)(?!\d)")

# Words that say what files hold, or when or how they were made, but not where. A number may follow each.
COMMON_WORDS = """
    img image images pic pics picture pictures photo photos jpg jpeg png frame frames still stills snap snaps snapshot
    snapshots screenshot capture captures crop crops cropped bbox box det detection detections
    vid video videos clip clips mov mvi dsc dscn dji gopr pxl dav
    record recording recordings rec event events alert alerts alarm motion main sub new stored
    person persons people pedestrian p pid id obj object track tracks tracklet subject subjects suspect suspects
    run runs exp predict detect out output outputs result results train val test query gallery batch part copy of
    day days week month hour d w t h am pm morning afternoon evening night today yesterday
    mon tue wed thu fri sat sun monday tuesday wednesday thursday friday saturday sunday
"""
COMMON = re.compile(rf"(?:{'|'.join(COMMON_WORDS.split())}|{MONTH})?\d*|\d+(?:st|nd|rd|th|am|pm|h)")
WORD_BREAK = re.compile(r"[\W_]+")
ADDED_IN_FRONT = re.compile(
    r"^(?:(?:\d{4,}|(?:crop|person|track|id|det|thumb|suspect)(?:[-_ ]?\d+)?)[-_ ]+(?=\D))+", re.I
)
RANDOM_ID = re.compile(r"(?<![\da-z])(?=[a-f]*\d)[\da-f]{6,}(?![\da-z])", re.IGNORECASE)
EDGES = "-_.,@ ()[]"


def without_stamps(name: str) -> str:
    """Of the same length, with a filler that no number or word runs across."""
    blank = blanked(name, find_stamps(name))
    marked = "".join("\0" if kept != own else own for kept, own in zip(blank, name)) if blank != name else name
    return PARTIAL_STAMP.sub(lambda found: "\0" * len(found[0]), marked)


def undated(name: str) -> str:
    pieces = (piece.strip(EDGES) for piece in without_stamps(name).split("\0"))
    return "_".join(filter(None, pieces))


@lru_cache(4096)
def says_where(name: str) -> bool:
    """Whether it could be the name of a camera or a place, unlike IMG, 0001 or day 2."""
    return bool(ADDRESS.search(name)) or not all(map(COMMON.fullmatch, WORD_BREAK.split(folded(name))))


def numbered(expression: re.Pattern[str], name: str, is_file: bool) -> re.Match[str] | None:
    """A word and a number that is no date, address or counter."""
    if not expression.search(name):
        return None
    for found in expression.finditer(ADDRESS.sub(lambda address: "\0" * len(address[0]), without_stamps(name))):
        digits = len(found["number"])
        is_set_apart = not name[found.start("number") - 1].isalpha()
        is_only_number = not re.search(r"\d", name[: found.start()]) and not name[found.end() :].strip(EDGES)
        is_counter = (is_only_number and (is_set_apart or digits >= 3)) or (digits >= 4 and is_set_apart)
        if not (is_file and is_counter):
            return found
    return None


def named_before_stamp(name: str) -> str | None:
    """As in porch_cam_20260302."""
    stamps = find_stamps(name) if "am" in name.lower() else []
    found = NAMED_CAMERA.match(name[: stamps[0].start]) if stamps else None
    return found[0] if found else None


def qualifier(found: re.Match[str], name: str, is_file: bool) -> str:
    """The words beside a camera's number, as in north_cam1. In a file's name, those after it are the file's own."""
    addresses = ADDRESS.findall(name)
    beside = RANDOM_ID.sub("", found.string[: found.start()]) if is_file else found.re.sub(" ", found.string)
    return " ".join([*addresses, *filter(says_where, WORD_BREAK.split(beside))])


@lru_cache(4096)
def site_name(site: Site, depth: int) -> str:
    """Those of the folders between a source, which lies at `depth`, and a camera that can name a place.

    A day's folders name none. A plain number can be a branch's if it holds the camera's folder, and is a track's if it
    holds the files.
    """
    if site.folders and len(site.folders) < depth:
        return ""
    places = []
    is_dated = False
    for folder in site.folders[depth:]:
        place = undated(folder)
        is_dated = is_dated or place != folder
        if says_where(place) or (site.is_folder and place.isdecimal() and not is_dated):
            places.append(place)
    return "/".join(filter(None, [*places, site.words]))
