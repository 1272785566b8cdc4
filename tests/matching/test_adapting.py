"""What the matcher learns about a gallery's cameras, and that it is safe where there is little to learn."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.simulated import simulate, through_cameras
from faim_core import FaimError, Features, Matcher
from faim_core.arrays import load_arrays, save_arrays
from faim_core.matching.vectors import unit
from trainer.metrics import score

QUERIES = 120


def mean_precision(distances, labels, queries, gallery):
    return score(distances, labels.take(queries), labels.take(gallery))["sc"]["mAP"]


def in_case(matcher, features, labels, **options):
    """Each of the first rows is a query, and left out of its own search."""
    rows = [matcher.distances(features[row], exclude=[row], **options)[0][: len(features)] for row in range(QUERIES)]
    return mean_precision(rows, labels, slice(QUERIES), slice(None))


def raw(features, labels):
    return mean_precision(-features.clothes[:QUERIES] @ features.clothes.T, labels, slice(QUERIES), slice(None))


def still_frames(features, row, count):
    """What a camera makes of someone who stands."""
    rng = np.random.default_rng(0)
    copies = features[[row] * count]
    noise = {name: rng.normal(0, 0.01, getattr(copies, name).shape) for name in ("identity", "clothes")}
    return replace(copies, identity=copies.identity + noise["identity"], clothes=copies.clothes + noise["clothes"])


@pytest.fixture(scope="module")
def filmed():
    features, labels = simulate(900, seed=31, per_outfit=4, size=64)
    return through_cameras(features, labels), labels


def test_whitening_gains_beyond_camera_means(filmed):
    features, labels = filmed
    means = np.array([features.clothes[labels.camera == camera].mean(0) for camera in range(8)])
    centred = replace(features, clothes=unit(features.clothes - means[labels.camera]))
    adapted = in_case(Matcher(features), features, labels, method="direct", clothes="same")
    assert adapted > raw(centred, labels) + 5 > raw(features, labels) + 7


@pytest.mark.parametrize("told", [True, False], ids=["as one sighting", "untold"])
def test_a_standing_bystander_counts_once(filmed, told):
    features, labels = filmed
    crowded = Features.concatenate([features, still_frames(features, 500, 2000)])
    sightings = np.minimum(np.arange(2900), 900) if told else None
    calm = Matcher(features)
    matcher = Matcher(crowded, sightings=sightings)
    assert in_case(matcher, features, labels) > in_case(calm, features, labels) - 1
    standings = [
        [each.search(features[row], 1, exclude=[row])[0].standing for row in range(40)] for each in (calm, matcher)
    ]
    assert np.median(standings[1]) == pytest.approx(np.median(standings[0]), rel=0.05)


def test_a_long_sighting_counts_once_even_if_its_frames_differ(filmed):
    features, _ = filmed
    walker = still_frames(features, 500, 2000)
    walker = replace(walker, clothes=walker.clothes + np.random.default_rng(1).normal(0, 0.08, walker.clothes.shape))
    matcher = Matcher(Features.concatenate([features, walker]), sightings=np.minimum(np.arange(2900), 900))
    ours, calm = (each.index.adaptation.centring.means["clothes"] for each in (matcher, Matcher(features)))
    assert np.abs(ours - calm).max() < 0.01


def test_a_query_from_an_unknown_camera_ranks_one_cameras_crops_as_plain_cosines_do(filmed):
    features, labels = filmed
    gallery = features[labels.camera == 0]
    queries = features[labels.camera == 1]
    matcher = Matcher(gallery, sightings=labels.outfit[labels.camera == 0])
    distances = matcher.distances(queries, method="direct", clothes="same")
    cosines = queries.clothes @ gallery.clothes.T
    assert min(np.corrcoef(ours, theirs)[0, 1] for ours, theirs in zip(-distances, cosines)) > 0.99


def test_cameras_that_each_saw_one_person_teach_nothing(filmed):
    features, labels = filmed
    whitening = Matcher(replace(features, camera=labels.outfit)).index.adaptation.whitening
    assert np.abs(whitening.forward - np.eye(64)).max() < 0.05


def test_it_is_safe_when_most_people_pass_one_camera_only():
    features, labels = simulate(3000, seed=32, per_outfit=4, size=64)
    features = through_cameras(features, labels)
    crossing = np.flatnonzero(labels.outfit < 40)
    _, lone = np.unique(labels.outfit, return_index=True)
    rows = np.r_[crossing, np.setdiff1d(lone, crossing)]
    features = features[rows]
    labels = labels.take(rows)
    assert in_case(Matcher(features), features, labels) > raw(features, labels)


@pytest.mark.parametrize("method", ["kr", "gnn"])
def test_reranking_stands_back_where_each_person_has_one_crop(method):
    features, labels = simulate(3000, seed=33, per_outfit=4, size=64)
    features = replace(through_cameras(features, labels), camera=None)
    _, firsts = np.unique(labels.person[QUERIES:], return_index=True)
    matcher = Matcher(features[QUERIES + firsts])
    direct, final = (matcher.distances(features[:QUERIES], method=each) for each in ("direct", method))
    assert np.median(np.abs(final - 1 - direct).max(1)) < 0.02


def test_what_was_learned_is_stored_and_takes_in_a_new_camera(filmed, tmp_path):
    features, labels = filmed
    old = labels.camera < 7
    matcher = Matcher(features[old], sightings=labels.outfit[old] * 8 + labels.camera[old])
    save_arrays(tmp_path, matcher.state())
    restored = Matcher.restore(load_arrays(tmp_path))
    for each in (matcher, restored):
        each.add(features[~old], sightings=labels.outfit[~old] * 8 + 7)
        each.remove([5, 6])
    for query in (features[old][0], features[~old][0], replace(features[0], camera=None)):
        assert restored.search(query) == matcher.search(query)
    (probe,) = restored.index.adaptation.probes("clothes", features[~old][0], pooled=False)
    assert probe.is_adapted


@pytest.mark.parametrize("sightings", [np.arange(3), np.zeros(900), list(range(900))])
def test_sightings_are_one_whole_number_a_row(filmed, sightings):
    with pytest.raises(FaimError, match="900 whole numbers"):
        Matcher(filmed[0], sightings=sightings)


def test_reranking_works_in_full_where_true_matches_are_far_from_strangers_but_also_from_one():
    features, _ = simulate(1500, seed=34, clarity=(0.1, 0.5))
    noise = np.random.default_rng(0).normal(0, 0.05, features.clothes.shape)
    features = replace(features, clothes=features.clothes + noise)
    matcher = Matcher(features)
    nearest = [matcher.search(features[row], 1, clothes="same", exclude=[row])[0] for row in range(20)]
    assert np.median([hit.neighbour_distance for hit in nearest]) < 0.5
