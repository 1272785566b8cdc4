"""How strong a case calls its candidates, on the rendered people of the sample."""

import pytest

from faim_core import Case
from tests.case.helpers import copy_people, put, samples_of

FIRST_DAY = "20260302"


def queries():
    """A crop of each person on the first day, with their crops on the other days, when they wear other clothes."""
    for person in range(1, 26):
        crops = samples_of(person)
        later = [crop for crop in crops if not crop.name.startswith(FIRST_DAY)]
        yield next(crop for crop in crops if crop not in later), later


def test_other_clothes_are_seldom_weak_when_right_and_seldom_strong_when_absent(sample_case):
    sample = Case.open(sample_case)
    present = []
    absent = []
    for query, later in queries():
        search = sample.search(query, clothes="changed", top=1)
        if search.results[0].path in later:
            present.append(search.results[0].strength)
        absent.append(sample.refine(search, reject=later).results[0].strength)
    assert len(present) >= 20 and present.count("weak") <= 5 and present.count("strong") >= 7
    assert absent.count("strong") <= 2


def test_the_querys_own_sighting_is_named_and_does_not_hide_that_the_person_is_nowhere_else(sample_case, tmp_path):
    case = Case.open(sample_case)
    frames = [put(samples_of(23)[0], tmp_path / "gate" / "cam9" / f"{name}.jpg", name.encode()) for name in "ab"]
    case.index(tmp_path / "gate")
    search = case.search(frames[0])
    assert [result.path for result in search.results if result.of_query] == [frames[1]]
    assert not search.warnings
    alone = case.refine(search, reject=samples_of(23))
    assert alone.results[0].of_query and "own sighting" in " ".join(alone.warnings)


def test_a_small_case_ranks_alike_whether_a_few_crops_came_late_or_not(tmp_path):
    early = copy_people(range(1, 6), tmp_path / "early")
    late = copy_people([6], tmp_path / "late")
    together = Case.create(tmp_path / "together", "A test")
    together.index([early, late])
    apart = Case.create(tmp_path / "apart", "A test")
    apart.index(early)
    apart.index(late)
    first, second = (case.search(samples_of(1)[0]).results for case in (together, apart))
    assert [result.crop for result in first] == [result.crop for result in second]
    assert [result.distance for result in first] == pytest.approx([result.distance for result in second], abs=1e-4)
