"""What a search is for: accuracy on simulated people, the clothes sought, cameras, tracks, filters and bad input."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.simulated import simulate
from faim_core import FaimError, Features, Matcher
from trainer.metrics import score

QUERIES, CLEAR = 100, (0.6, 1.6)


def accuracy(features, labels, protocol, **options):
    rows = Matcher(features[QUERIES:]).distances(features[:QUERIES], **options)
    return score(rows, labels.take(slice(QUERIES)), labels.take(slice(QUERIES, None)))[protocol]["mAP"]


def each_space(features, change):
    return replace(features, **{name: change(getattr(features, name)) for name in ("original", "identity", "clothes")})


@pytest.fixture(scope="module")
def crowd():
    features, labels = simulate(1500, seed=21)
    return features, labels, Matcher(features)


@pytest.mark.parametrize("method", ["kr", "gnn"])
def test_routes_beat_plain_reranking_which_beats_direct_search(crowd, method):
    features, labels, _ = crowd
    direct, plain, routes = (
        accuracy(features, labels, "cc", clothes="changed", **options)
        for options in ({"method": "direct"}, {"method": method, "routes": ""}, {"method": method})
    )
    assert routes > plain + 4 > direct + 8


def test_reliability_helps_when_clarity_varies(crowd):
    features, labels, _ = crowd
    constant = replace(features, reliability=np.full(len(features), 0.6))
    assert accuracy(features, labels, "cc", clothes="changed") > accuracy(constant, labels, "cc", clothes="changed")


def test_most_intermediaries_of_a_right_match_are_that_person(crowd):
    features, labels, matcher = crowd
    right = [
        labels.person[row] == labels.person[query]
        for query in range(30)
        for hit in matcher.search(features[query], 10, clothes="changed", exclude=[query])
        if labels.person[hit.index] == labels.person[query]
        for row in hit.rows() - {hit.index}
    ]
    assert len(right) > 500 and np.mean(right) > 0.9


def test_the_clothes_sought_decide_what_comes_first(crowd):
    features, labels, matcher = crowd
    own_outfit = {}
    for clothes in ("same", "changed"):
        tops = np.argsort(matcher.distances(features[:40], clothes=clothes))[:, :5]
        own_outfit[clothes] = (labels.outfit[tops] == labels.outfit[:40, None]).mean()
    assert own_outfit["same"] > 0.95 and own_outfit["changed"] == 0
    assert min(accuracy(features, labels, protocol) for protocol in ("sc", "cc")) > 90


def test_one_crop_a_person_is_no_worse_than_direct_search():
    features, labels = simulate(6000, seed=22, clarity=(0.3, 0.9))
    _, firsts = np.unique(labels.person[QUERIES:], return_index=True)
    rows = np.r_[:QUERIES, QUERIES + firsts]
    features, labels = features[rows], labels.take(rows)
    assert accuracy(features, labels, "general") > accuracy(features, labels, "general", method="direct") - 2


def test_two_images_bring_both_outfits(crowd):
    features, labels, matcher = crowd
    query = np.flatnonzero(labels.person == np.bincount(labels.person).argmax())
    query = query[np.unique(labels.outfit[query], return_index=True)[1][:2]]
    wanted = set(np.flatnonzero(np.isin(labels.outfit, labels.outfit[query]))) - set(query)
    found = {
        hit.index for hit in matcher.search(features[query], len(wanted), clothes="same", exclude=query, routes="")
    }
    assert len(found & wanted) >= 0.9 * len(wanted)


def test_a_rejected_intermediary_takes_no_part(crowd):
    features, _, matcher = crowd
    before = matcher.search(features[0], exclude=[0])
    rejected = before[0].routes["A"].chains[0].intermediaries[0]
    after = matcher.search(features[0], len(features), exclude=[0, rejected], chains=None)
    assert not any(rejected in hit.rows() for hit in after)
    assert next(hit for hit in after if hit.index == before[0].index).distance != before[0].distance
    assert matcher.search(features[0], exclude=[0]) == before


def test_a_filter_hides_results_but_keeps_them_as_links(crowd):
    features, labels, matcher = crowd
    allowed = labels.camera < 2
    hits = matcher.search(features[0], 20, allowed=allowed)
    assert len(hits) == 20 and allowed[[hit.index for hit in hits]].all()
    assert not allowed[list(hits[0].rows())].all()
    unfiltered = [hit for hit in matcher.search(features[0], 30) if allowed[hit.index]]
    assert [hit.distance for hit in hits[: len(unfiltered)]] == pytest.approx([hit.distance for hit in unfiltered])


def test_a_long_track_floods_neither_results_nor_neighbourhoods():
    features, labels = simulate(800, seed=23, clarity=CLEAR)
    own = np.flatnonzero(labels.outfit == labels.outfit[0])[1]
    rng = np.random.default_rng(0)
    frames = each_space(features[[own] * 150], lambda x: x + rng.normal(0, 0.01, x.shape))
    gallery = replace(Features.concatenate([features, frames]), track=np.r_[np.full(800, -1), np.full(150, 7)])
    matcher = Matcher(gallery)
    hits = matcher.search(features[0], 20, exclude=[0])
    assert sum(hit.index >= 800 for hit in hits) == 1
    assert len({row for hit in hits for row in hit.rows() if row >= 800}) == 1
    direct = [hit.index for hit in matcher.search(features[0], 900, exclude=[0], method="direct")]
    assert [hit.direct_rank for hit in hits] == [direct.index(hit.index) + 1 for hit in hits]
    assert len(set(matcher.distances(features[0])[0, 800:])) == 1
    late = np.arange(950) >= 940
    assert [hit.index >= 940 for hit in matcher.search(features[0], allowed=late)] == [True]


def test_a_track_that_slips_to_another_person_hides_neither():
    features, labels = simulate(300, seed=24, clarity=CLEAR)
    stranger = np.flatnonzero(labels.person != labels.person[0])[0]
    matcher = Matcher(replace(features, track=np.where(np.isin(np.arange(300), [0, stranger]), "t", "")))
    assert [matcher.search(features[row], 1, method="direct")[0].index for row in (0, stranger)] == [0, stranger]


def test_camera_means_are_removed():
    features, labels = simulate(2500, seed=25)
    bias = np.random.default_rng(0).normal(0, 0.035, (8, 256))[labels.camera]
    biased = each_space(features, lambda x: x + bias)
    blind = accuracy(biased, labels, "general")
    assert accuracy(replace(biased, camera=labels.camera), labels, "general") > max(blind + 10, 90)


@pytest.mark.parametrize("folder_per", ["person", "outfit"])
def test_a_camera_that_saw_one_person_keeps_that_person(folder_per):
    features, labels = simulate(2500, seed=26, clarity=CLEAR)
    assert accuracy(replace(features, camera=getattr(labels, folder_per)), labels, "general") > 97


def test_a_query_from_an_unknown_camera_is_still_matched():
    features, labels = simulate(2500, seed=27, clarity=CLEAR)
    camera = np.array([None] * (QUERIES // 2) + ["new"] * (QUERIES // 2) + [f"cam{c}" for c in labels.camera[QUERIES:]])
    assert accuracy(replace(features, camera=camera), labels, "general") > 97


@pytest.mark.parametrize("method", ["kr", "gnn", "direct"])
@pytest.mark.parametrize(
    "rows", [[], [1], [1, 2, 3], [1] * 100, [0] * 700], ids=["none", "one", "few", "copies", "own"]
)
def test_small_and_repetitive_galleries_work(method, rows):
    features, _ = simulate(10)
    matcher = Matcher(features[rows], method)
    assert len(matcher.search(features[0], top=5)) == min(len(rows), 5)
    distances = matcher.distances(features[:2])
    assert distances.shape == (2, len(rows)) and np.isfinite(distances).all()


@pytest.mark.parametrize("scale", [1e-25, 1e25])
def test_the_length_of_features_does_not_matter(crowd, scale):
    features, _, matcher = crowd
    scaled = each_space(features, lambda x: x * scale)
    assert Matcher(scaled).search(scaled[0], 1, method="direct")[0].index == 0


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda f, m: replace(f, identity=f.identity * np.nan), "identity holds NaN"),
        (lambda f, m: replace(f, clothes=f.clothes[:3]), "clothes has 3 rows"),
        (lambda f, m: replace(f, original=f.original[0]), "original must have shape"),
        (lambda f, m: replace(f, reliability=f.reliability + 1), "between 0 and 1"),
        (lambda f, m: m.search(simulate(5, size=32)[0]), "32 dimensions"),
        (lambda f, m: m.add(simulate(5, size=32)[0]), "32 dimensions"),
        (lambda f, m: m.search(f[:0]), "query is empty"),
        (lambda f, m: m.search(f[0], clothes="red"), "any, same, changed"),
        (lambda f, m: m.search(f[0], routes="AD"), "A, B, C"),
        (lambda f, m: m.search(f[0], weights=(1, 2)), "three numbers"),
        (lambda f, m: m.search(f[0], exclude=[10**6]), "Rows must be"),
        (lambda f, m: m.search(f[0], allowed=[1, 2]), "mask"),
        (lambda f, m: Matcher(f, method="knn"), "kr, gnn, direct"),
    ],
)
def test_bad_input_names_its_cause(crowd, misuse, cause):
    with pytest.raises(FaimError, match=cause):
        misuse(crowd[0], crowd[2])


def test_matching_needs_neither_torch_nor_qt():
    program = """import sys; from benchmarks.simulated import simulate; from faim_core import Matcher
f = simulate(50)[0]; Matcher(f).search(f[0]); print({"torch", "PySide6", "sqlite_utils", "faiss"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
