"""How known tools name their files. The first row that fits the end of a path counts."""

from __future__ import annotations

import re
from enum import Enum, auto
from typing import NamedTuple


class Timing(Enum):
    STAMP = auto()  # the time is wherever `stamps.py` finds one in the file's name
    GROUPS = auto()  # it is in the expression's groups, which have `strftime`'s letters for names
    NONE = auto()  # any time in the name is not when this picture was taken
    INNER = auto()  # the group `inner` is the name of the still that the crop was cut from


class Layout(NamedTuple):
    tool: str
    expression: str  # for the end of a path, without the file's ending; the group `track` names a track
    camera: str = ""  # filled in from the expression's groups
    timing: Timing = Timing.STAMP
    is_utc: bool = False
    is_one_site: bool = False  # its folders never tell two cameras apart
    has_counter: bool = False  # one is run on to the name, so that cam12 may be the second crop of cam1
    optional_slashes: int = 0  # in the expression


ANY = "[^/]*"
NAME = "(?P<name>[^/]+?)"
DAY = r"(?P<Y>\d{4})-(?P<m>\d\d)-(?P<d>\d\d)"
HOUR = r"(?P<H>\d\d)"
MINUTE = r"(?P<M>\d\d)"
SECOND = r"(?P<S>\d\d)"
MORE = "(?:[-_ ~(][^/]*)?"  # that a copy or a crop adds to the name of its still
NOT_THAT_DAY = "(?!(?P=d).(?P=m).(?P=y)|(?P=m).(?P=d).(?P=y)|(?P=y).(?P=m).(?P=d))"  # as 02-03-26 is, in 2026-03-02
CLOCK = r"\d\d[-_.:h]?\d\d[-_.:m]?\d\d"
IN_VIDEO = r"(?:frame|frm|scene|still|exported)[-_ ]?(?:at[-_ ])?\d|f\d+(?![a-z\d])|moment|t=\d|\d+-\d\d screenshot"
PERSON = "(?:person|people|pedestrian)"
DAHUA = rf"{DAY}/(?:pic_|video_)?(?P<channel>\d{{1,3}})"
ZONEMINDER_FRAME = r"(?:\d+-(?:capture|analyse)|snapshot|alarm)"
VIDEO_ENDINGS = "mp4|mkv|avi|mov|dav|m4v|wmv|asf|webm|mts|ts|flv|mpe?g|h?26[45]|bvr"

# What copying adds to a name. Its times are those of the copy.
ADDED_BY_COPYING = re.compile(
    r"\.sync-conflict-\d{8}-\d{6}(?:-\w{7})?$|~\d{8}-\d{6}$"  # Syncthing
    r"| \([^()]*conflicted copy[^()]*\)|_conflict-\d{8}-\d{6}"  # Dropbox and Nextcloud
    r"| \(\d{4}(?:_\d\d){2} \d\d(?:_\d\d){2} UTC\)$"  # Windows File History
    r"|^\.(?:pending|trashed)-\d+-|^Copy of ",  # Android and Google Drive
    re.IGNORECASE,
)

LAYOUTS = (
    # Trackers and detectors. A time in a video's name is when the video began, not when the crop was seen.
    Layout("BoxMOT", rf"crops/(?:{PERSON}|0)/(?P<track>\d+)/{ANY}", "", Timing.NONE, has_counter=True),
    Layout(
        "BoxMOT, several videos",
        rf"crops/(?P<video>[^/]+)/(?:{PERSON}|0)/(?P<track>\d+)/{ANY}",
        "{video}",
        Timing.NONE,
        has_counter=True,
    ),
    Layout("Trackers, by frame", rf"(?P<video>[^/]+)/(?:{PERSON}|0)/(?P<track>\d+)/\d+", "{video}", Timing.NONE),
    Layout("BoxMOT, moved", rf"{PERSON}/(?P<track>\d+)/[^/\d]+\d*", "", Timing.NONE, has_counter=True),
    Layout("Ultralytics", rf"crops/{PERSON}/(?P<inner>[^/]+)", "", Timing.INNER, has_counter=True),
    # Frames that were saved from a video, at the time of saving or under the video's name.
    Layout("VLC", rf"{ANY}vlcsnap{ANY}", "", Timing.NONE),
    Layout("MPC-HC and ffmpeg", rf"{ANY}[._](?:{VIDEO_ENDINGS})[-_. ]{ANY}\d{ANY}", "", Timing.NONE),
    Layout(
        "ffmpeg and video editors",
        rf"{ANY}{CLOCK}[a-z]{{0,4}}[-_. ](?:{ANY}[-_. ])?(?:{IN_VIDEO}){ANY}",
        "",
        Timing.NONE,
    ),
    # These give the time of a download, or one whose zone is in doubt. EXIF has the picture's own.
    Layout("Facebook", rf"(?:FB_IMG|received)_\d+{MORE}", "", Timing.NONE),
    Layout("OneDrive", rf"\d{{8}}_\d{{9}}_iOS{MORE}", "", Timing.NONE),
    # Recorders
    Layout("Hikvision", rf"(?P<name>[^/]+?_\d\d\d?)_\d{{17}}{MORE}", "{name}"),
    Layout("Hikvision recorder", rf"(?P<channel>(?-i:[AD])\d\d)_\d{{14}}{MORE}", "{channel}"),
    Layout("Reolink", rf"(?P<name>[^/]+?_\d\d)_\d{{14}}{MORE}", "{name}"),
    Layout("Dahua", rf"{DAHUA}/jpg/{HOUR}/{MINUTE}/{SECOND}\[{ANY}", "ch{channel}", Timing.GROUPS),
    Layout("Dahua, by the hour", rf"{DAHUA}/jpg/{HOUR}/{MINUTE}\.{SECOND}\[{ANY}", "ch{channel}", Timing.GROUPS),
    Layout(
        "Dahua, by the day",
        rf"{DAHUA}/(?:(?:jpg|dav)/)?(?:\d\d/)?{HOUR}\.{MINUTE}\.{SECOND}(?:-[\d.]{{8}})?\[{ANY}",
        "ch{channel}",
        Timing.GROUPS,
        optional_slashes=2,
    ),
    # The time is its clip's start, and the next number the alert's place in that clip.
    Layout("Blue Iris, alerts", rf"{NAME}\.\d{{8}}_\d{{6}}Z?\.\d+\.\d+-\d+{ANY}", "{name}", Timing.NONE),
    Layout("Blue Iris", rf"{NAME}\.\d{{8}}_\d{{6}}(?:\d{{3}})?Z?{MORE}", "{name}"),
    Layout("Frigate", rf"{NAME}-(?P<s>\d{{10}})\.\d+-[a-z\d]{{6}}{MORE}", "{name}", Timing.GROUPS),
    Layout(
        "Frigate, recordings",
        rf"{DAY}/{HOUR}/(?P<name>[^/]+)/{MINUTE}\.{SECOND}",
        "{name}",
        Timing.GROUPS,
        is_utc=True,
    ),
    Layout("Synology", rf"{NAME}-\d{{8}}-\d{{6}}-\d{{10}}(?:\d{{3}})?{MORE}", "{name}"),
    Layout("Motion", rf"(?P<Y>20\d\d)(?P<m>\d\d)(?P<d>\d\d)/{HOUR}{MINUTE}{SECOND}-\d\d", "", Timing.GROUPS),
    Layout("motionEye, with frames", rf"{DAY}/{HOUR}-{MINUTE}-{SECOND}-\d\d", "", Timing.GROUPS),
    Layout(
        "motionEye",
        r"(?P<Y>20(?P<y>\d\d))[-_/]?(?P<m>\d\d)[-_/]?(?P<d>\d\d)/(?:(?![ap]m/)[^/]+/)?(?:[^/\d]{3,}\d{0,2}[_ ])?"
        rf"{NOT_THAT_DAY}{HOUR}[-.:]{MINUTE}[-.:]{SECOND}(?:_(?:person|crop|track|id)_?\d+)*",
        "",
        Timing.GROUPS,
        optional_slashes=4,
    ),
    Layout(
        "Axis",
        rf"image(?P<y>\d\d)-(?P<m>\d\d)-(?P<d>\d\d)_{HOUR}-{MINUTE}-{SECOND}(?:-\d+)?(?:_\d+)?",
        "",
        Timing.GROUPS,
    ),
    Layout(
        "UniFi Protect",
        rf"{NAME} - (?P<m>[1-9]\d?)-(?P<d>[1-9]\d?)-(?P<Y>\d{{4}}), (?P<I>\d\d?)\.{MINUTE}\.{SECOND}(?P<p>(?-i:[ap]m))",
        "{name}",
        Timing.GROUPS,
    ),
    Layout("UniFi Protect, archiver", rf"{NAME} - \d{{4}}-\d\d-\d\d - \d\d\.\d\d\.\d\d[-+]\d{{4}}{ANY}", "{name}"),
    # Its folders give when an event began, which can be minutes before a frame.
    Layout("ZoneMinder", rf"(?P<monitor>\d+)/{DAY}/\d+/{ZONEMINDER_FRAME}", "monitor{monitor}", Timing.NONE),
    Layout(
        "ZoneMinder, deep",
        rf"(?P<monitor>\d+)/\d\d/\d\d/\d\d/\d\d/\d\d/\d\d/{ZONEMINDER_FRAME}",
        "monitor{monitor}",
        Timing.NONE,
    ),
    Layout("Google Pixel", rf"{ANY}PXL_\d{{8}}_\d{{9}}{ANY}", is_utc=True),
    # Benchmarks
    Layout("LTCC, Market-1501, DeepChange", rf"p?-?\d+_(?:\d+_)?c0*(?P<n>\d+)[s_]\d{ANY}", "cam{n}", is_one_site=True),
    Layout("VC-Clothes", r"(?!(?:19|20)\d\d-)\d{4,5}-0?(?P<n>\d{1,3})-\d\d-\d\d", "cam{n}", is_one_site=True),
    Layout(
        "PRCC", r"(?P<letter>(?-i:[ABC]))(?:_|/\d+/)cropped_rgb\d+", "{letter}", is_one_site=True, optional_slashes=2
    ),
)

# Each row is tried on as many names as it has slashes for, which is quicker than searching the whole path.
TRIALS = [
    (layout, re.compile(layout.expression, re.IGNORECASE), layout.expression.replace("[^/", "").count("/") - fewer)
    for layout in LAYOUTS
    for fewer in range(layout.optional_slashes + 1)
]
MOST_FOLDERS = max(folders for *_, folders in TRIALS)


def find_layout(names: tuple[str, ...]) -> tuple[Layout, dict[str, str]] | None:
    """`names` are a path's folders, and its file's name without the ending."""
    endings = ["/".join(names[-length:]) for length in range(1, MOST_FOLDERS + 2)]
    for layout, expression, folders in TRIALS:
        if match := expression.fullmatch(endings[folders]):
            return layout, match.groupdict("")
    return None
