"""`faim eval` ranks as a case does, and the matcher keeps its promises on real people."""

import csv
import shutil
from dataclasses import replace

import numpy as np
import pytest

from benchmarks import matching
from benchmarks.simulated import simulate, through_cameras
from faim_core.matching.vectors import unit
from faim_core.model.file import ModelFile
from resources import SAMPLE_GALLERY, STARTER_MODEL
from trainer.datasets import Crop, open_dataset
from trainer.evaluate import Trial
from trainer.metrics import score

QUERIES = 40


@pytest.fixture(scope="module")
def simulated():
    features, labels = simulate(500, seed=51, per_outfit=6, size=64)
    features = through_cameras(features, labels)
    crops = [Crop(f"{row:03}.jpg", *map(str, labels.take(row))) for row in range(500)]
    return Trial(features[:QUERIES], features[QUERIES:], crops[:QUERIES], crops[QUERIES:])


@pytest.fixture(scope="module")
def sample_set(tmp_path_factory):
    """Some of the sample's people, a folder for each camera, with no tracks or times."""
    root = tmp_path_factory.mktemp("set")
    rows = [("path", "person", "camera", "split")]
    for number, path in enumerate(sorted(SAMPLE_GALLERY.rglob("*person0[1-8].jpg"))):
        camera = path.relative_to(SAMPLE_GALLERY).parts[0]
        (root / camera).mkdir(exist_ok=True)
        shutil.copyfile(path, root / camera / f"{number:03}.jpg")
        rows.append((f"{camera}/{number:03}.jpg", path.stem[-2:], camera, "gallery" if number % 6 else "query"))
    with (root / "manifest.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return root


def test_an_in_case_query_is_indexed_but_left_out_of_its_own_search(simulated):
    trial = replace(simulated, in_case=True)
    matcher = trial.matcher()
    listed = {row for hit in trial.search(matcher, 0, 500) for row in hit.rows()}
    assert len(matcher) == 500 and 460 not in listed and max(listed) > 460
    assert trial.distances(matcher, 0).shape == (460,)


def test_an_outside_querys_camera_is_not_told(simulated):
    matcher = simulated.matcher()
    mislabelled = replace(simulated, queries=replace(simulated.queries, camera=np.zeros(QUERIES, int)))
    assert mislabelled.score(matcher) == simulated.score(matcher)


def test_the_benchmark_prints_every_figure(simulated, capsys):
    assert matching.measure("simulated", replace(simulated, in_case=True), 1.0) > 0
    printed = capsys.readouterr().out
    assert all(word in printed for word in ("raw", "if absent", "own outfit first", "verdicts", "plain re-ranking"))


def test_in_case_scores_come_from_the_ranking_that_a_case_gives(faim, case, sample_set):
    trial = replace(Trial.of(open_dataset(sample_set), ModelFile.open(STARTER_MODEL)), in_case=True)
    matcher = trial.matcher()
    scores = faim("eval", sample_set, "--in-case", "--clothes", "changed")
    assert scores == trial.score(matcher, clothes="changed") != faim("eval", sample_set, "--clothes", "changed")
    faim("index", case, sample_set)
    results = faim("search", case, sample_set / trial.query_crops[0].path)["results"][:3]
    for result, hit in zip(results, trial.search(matcher, 0, 3), strict=True):
        assert result["path"] == str(sample_set / trial.indexed_crops[hit.index].path)
        assert result["direct_distance"] == pytest.approx(hit.direct_distance, abs=0.02)


def test_the_default_keeps_up_with_direct_search_and_plain_cosines_on_real_people(shared):
    outside = Trial.of(open_dataset(shared / "data" / "prid"), ModelFile.open(STARTER_MODEL))
    raw = score(-unit(outside.queries.clothes) @ unit(outside.gallery.clothes).T, *outside.labels())["general"]
    for trial in (outside, replace(outside, in_case=True)):
        matcher = trial.matcher()
        default = trial.score(matcher)["general"]
        for rival in (raw, trial.score(matcher, method="direct")["general"]):
            assert default["mAP"] >= rival["mAP"] - 1 and default["top1"] >= rival["top1"] - 2
