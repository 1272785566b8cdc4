"""Camera, time and track, read from a file's name and its folders' names. A video's time is its start."""

from __future__ import annotations

import re
from functools import lru_cache
from pathlib import PurePath
from urllib.parse import unquote

from faim_core.intake import camera_names
from faim_core.intake.camera_names import CAMERA, CHANNEL, numbered, says_where, undated
from faim_core.intake.instants import has_zone, instant
from faim_core.intake.layouts import ADDED_BY_COPYING, VIDEO_ENDINGS, Layout, Timing, find_layout
from faim_core.intake.origin import Origin, Site, track_in
from faim_core.intake.stamps import find_stamps, read_time

TRACK = re.compile(r"track[-_ ]?\d+", re.IGNORECASE)
ENDING = re.compile(r"(?:\.[a-z][a-z\d]{1,3}|\.26[45])$", re.IGNORECASE)
VIDEO = re.compile(rf"\.(?:{VIDEO_ENDINGS})", re.IGNORECASE)
FRAME_NUMBER = re.compile(r"_(\d+)(?:-\d+)?$")  # and after it Ultralytics counts the people in one frame
LONGEST_FRAME_NUMBER = 6
UNKNOWN_LAYOUT = Layout("", "")


@lru_cache(1024)
def numbered_folder(expression: re.Pattern[str], folders: tuple[str, ...]) -> Origin:
    for depth in reversed(range(len(folders))):
        if found := numbered(expression, folders[depth], is_file=False):
            return Origin(
                found[0].lower(), site=Site(folders[:depth], True, camera_names.qualifier(found, folders[depth], False))
            )
    return Origin()


def numbered_camera(expression: re.Pattern[str], folders: tuple[str, ...], name: str) -> Origin:
    """The innermost one. A file's name that only repeats its folder's camera, or counts files, adds nothing."""
    by_folder = numbered_folder(expression, folders)
    found = numbered(expression, name, is_file=True)
    if not found or (by_folder.camera and (by_folder.camera == found[0].lower() or found[0] == name)):
        return by_folder
    return Origin(found[0].lower(), site=Site(folders, False, camera_names.qualifier(found, name, True)))


def layout_camera(layout: Layout, groups: dict[str, str], folders: tuple[str, ...]) -> Origin:
    camera = camera_names.ADDED_IN_FRONT.sub("", layout.camera.format_map(groups))
    if "video" in groups:
        return video_camera(groups["video"], folders[:-3])
    if "name" in groups and not says_where(undated(camera)):
        return Origin()
    above = folders[:-1] if folders[-1:] == (camera,) else folders
    return Origin(camera, site=None if layout.is_one_site else Site(above, False)) if camera else Origin()


def video_camera(video: str, folders: tuple[str, ...]) -> Origin:
    """A video's name, without its date, stands for the camera."""
    layout, groups = find_layout((video,)) or (UNKNOWN_LAYOUT, {})
    name = undated(video)
    plain = Origin(name, site=Site(folders, False)) if says_where(name) else Origin()
    return layout_camera(layout, groups, folders).over(numbered_camera(CHANNEL, folders, video)).over(plain)


def names_a_batch(by_number: Origin) -> bool:
    """A folder such as "Cam 1-16" or "Cam 2 export" can hold several cameras, which its files then name."""
    site = by_number.site
    return bool(site and site.is_folder and (site.words or re.search(r"\d-\d", by_number.camera or "")))


def read_camera(layout: Layout, groups: dict[str, str], folders: tuple[str, ...], stem: str) -> Origin:
    name = stem.rstrip("0123456789") if layout.has_counter else stem
    by_number = numbered_camera(CAMERA, folders, name)
    if by_number.camera and not names_a_batch(by_number):
        return by_number
    by_channel = numbered_camera(CHANNEL, folders, name)
    by_word = Origin(camera_names.named_before_stamp(stem), site=Site(folders, False))
    return layout_camera(layout, groups, folders).over(by_channel).over(by_number).over(by_word)


def read_cut_from(folders: tuple[str, ...], stem: str) -> Origin:
    """A detector names a crop after its video and frame, or after its still, and counts further people after that."""
    frame = FRAME_NUMBER.search(stem)
    as_still = read_still(folders, stem)
    if not frame or any(stamp.start <= frame.start(1) < stamp.end for stamp in find_stamps(stem)):
        return as_still
    video = stem[: frame.start()]
    if as_still.time and len(frame[1]) > LONGEST_FRAME_NUMBER and not read_time(video):
        return as_still
    return numbered_camera(CAMERA, folders, video).over(video_camera(video, folders))


def read_still(folders: tuple[str, ...], stem: str) -> Origin:
    """Its name may end in a counter, so the fullest reading of it with and without one counts."""
    names = [stem, re.sub(r"-\d\d?$", "", stem), re.sub(r"\d$", "", stem), re.sub(r"\d\d$", "", stem)]
    readings = [read_names(folders, name) for name in dict.fromkeys(names)]
    is_refused = not readings[0].time and any(stamp.has_clock for stamp in find_stamps(stem))
    times = [reading.time for reading in readings if reading.time]
    if is_refused or not times:
        layout, groups = find_layout((stem,)) or (UNKNOWN_LAYOUT, {})
        return read_camera(layout._replace(has_counter=True), groups, folders, stem)
    agreeing = [reading for reading in readings if reading.time and reading.time.startswith(times[0])]
    return max(agreeing, key=lambda reading: (len(reading.time or ""), bool(reading.camera)))


def read_names(folders: tuple[str, ...], stem: str, is_video: bool = False) -> Origin:
    """Its track is the bare label."""
    layout, groups = find_layout((*folders, stem)) or (UNKNOWN_LAYOUT, {})
    if layout.timing is Timing.INNER:
        return read_cut_from(folders[:-2], stem)
    time = None
    if layout.timing is Timing.GROUPS:
        time = instant(groups) or read_time(stem, is_video)
    elif layout.timing is Timing.STAMP:
        time = read_time(stem, is_video)
    if time and layout.is_utc and not has_zone(time):
        time += "+00:00"
    track = groups.get("track") or (folders[-1] if folders and TRACK.fullmatch(folders[-1]) else None)
    return read_camera(layout, groups, folders, stem)._replace(time=time, track=track)


def read_origin(path: PurePath) -> Origin:
    stem = ADDED_BY_COPYING.sub("", ENDING.sub("", unquote(path.name) if "%3A" in path.name else path.name))
    origin = read_names(path.parts[:-1], stem, bool(VIDEO.fullmatch(path.suffix)))
    return origin._replace(track=track_in(path, origin.track))
