"""Which crops are joined into one sighting, and which never are."""

import csv
import shutil
from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.sightings import measure, sightings_in
from faim_core import Case
from faim_core.matching.sightings import average_linkage
from resources import SAMPLE_GALLERY

STRANGERS = [min(SAMPLE_GALLERY.glob(f"cam1/*/*person{number:02d}.jpg")) for number in (4, 5, 6, 8, 9, 11, 12, 13, 14)]
GUARD = min(SAMPLE_GALLERY.glob("cam1/*/*person01.jpg"))
NOON = datetime(2026, 3, 2, 12)


class Footage:
    """Crops of the guard, who looks exactly the same in each, and of a few strangers."""

    def __init__(self, root):
        self.root = root
        self.source = root / "source"
        self.rows = []
        self.case = Case.create(root / "case", "A test")
        for number, stranger in enumerate(STRANGERS):
            self.add(f"stranger{number}", "gate", seconds=-1000 * (number + 1), picture=stranger)

    def add(self, name, camera="gate", seconds=None, track="", picture=GUARD):
        path = self.source / f"{name}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(picture.read_bytes() + name.encode())  # another file with the same picture
        self.rows.append([path, camera, "" if seconds is None else NOON + timedelta(seconds=seconds), track])

    def sightings(self):
        """Without the strangers'."""
        with (self.root / "crops.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([["path", "camera", "time", "track"], *self.rows])
        self.case.index([self.source], metadata=self.root / "crops.csv")
        groups = ["".join(sorted(path.stem for path in paths)) for paths in sightings_in(self.case, GUARD)]
        return sorted(group for group in groups if "stranger" not in group)


@pytest.fixture
def footage(tmp_path):
    return Footage(tmp_path)


@pytest.mark.parametrize("track", ["", "7"])
def test_crops_far_apart_in_time_are_never_one_sighting_however_alike(footage, track):
    for name, seconds in {"a": 0, "b": 2, "c": 600, "d": 603, "e": 86400}.items():
        footage.add(name, seconds=seconds, track=track)
    assert footage.sightings() == ["ab", "cd", "e"]


def test_a_procession_in_one_uniform_is_not_one_endless_sighting(footage):
    for place, name in enumerate("abcdefghijklmnopqrstuvwxyz"):
        footage.add(name, seconds=15 * place)
    assert footage.sightings() == ["abcdefghijklmnopqrstu", "vwxyz"]


def test_crops_are_never_joined_across_cameras_or_tracks_or_to_an_unknown_time(footage):
    footage.add("a", "gate", seconds=0)
    footage.add("b", "yard", seconds=1)
    footage.add("c", "gate")
    footage.add("d", "gate", seconds=1, track="1")
    footage.add("e", "gate", seconds=1, track="2")
    footage.add("f", "gate", seconds=2)
    assert footage.sightings() == ["af", "b", "c", "d", "e"]


def test_crops_of_an_unknown_camera_are_joined_only_within_a_folder(footage):
    for name in ("one/a", "one/b", "two/c"):
        footage.add(name, camera="")
    assert footage.sightings() == ["ab", "c"]


def test_a_track_is_split_where_the_person_changes(footage):
    for seconds, (name, picture) in enumerate({"a": GUARD, "b": GUARD, "c": STRANGERS[0], "d": STRANGERS[0]}.items()):
        footage.add(name, seconds=seconds, track="7", picture=picture)
    assert footage.sightings() == ["ab", "cd"]


def test_a_later_crop_joins_its_sighting_but_not_its_verdict(footage):
    footage.add("a", seconds=0)
    footage.add("b", seconds=1)
    assert footage.sightings() == ["ab"]
    marked = footage.case.mark(footage.source / "a.jpg", "possible")
    footage.add("c", seconds=2)
    assert footage.sightings() == ["abc"]
    (verdict,) = footage.case.verdicts()
    assert verdict.crops == marked.crops
    assert [crop.path.stem for crop in footage.case.crops(verdict.crops)] == ["a", "b"]


def slow_average_linkage(vectors, threshold):
    directions = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = directions @ directions.T
    groups = [[row] for row in range(len(vectors))]
    while len(groups) > 1:
        pairs = [(cosines[np.ix_(a, b)].mean(), a, b) for place, a in enumerate(groups) for b in groups[:place]]
        cosine, first, second = max(pairs)
        if cosine < threshold:
            break
        groups = [group for group in groups if group not in (first, second)] + [sorted(first + second)]
    return groups


@given(seed=st.integers(0, 2**32), count=st.integers(1, 14), threshold=st.floats(0.1, 0.95))
def test_chains_of_nearest_neighbours_merge_what_the_plain_rule_does(seed, count, threshold):
    vectors = np.random.default_rng(seed).normal(size=(count, 3))
    assert sorted(average_linkage(vectors, threshold)) == sorted(slow_average_linkage(vectors, threshold))


def test_real_people_form_few_sightings_and_are_seldom_mixed(shared, tmp_path):
    quality = measure(shared / "data" / "ward", tmp_path)
    assert quality.per_passing <= 2 and quality.mixed < 0.02


def test_everyone_in_a_folder_that_only_looks_like_a_track_can_be_listed(shared, tmp_path):
    folder = tmp_path / "station" / "Track 1"
    folder.mkdir(parents=True)
    for path in (shared / "data" / "ward" / "cam2").glob("00[01]*.jpg"):
        shutil.copyfile(path, folder / path.name)
    case = Case.create(tmp_path / "case", "A test")
    case.index([folder.parent])
    listed = {paths[0].name[:4] for paths in sightings_in(case, GUARD)}
    assert listed == {path.name[:4] for path in folder.iterdir()} and len(listed) == 19
