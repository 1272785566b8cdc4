"""How strong a candidate is, what verdicts teach, and what counts when other clothes are sought."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.simulated import simulate
from faim_core import FaimError, Features, Matcher
from faim_core.matching.hits import HOPS
from faim_core.matching.vectors import unit
from trainer.metrics import average_precision, true_ranks

CLEAR = (0.6, 1.6)


@pytest.fixture(scope="module")
def crowd():
    features, labels = simulate(1500, seed=41, clarity=CLEAR)
    features = replace(features, camera=labels.camera)
    return features, labels, Matcher(features)


def recomputed(hit):
    through = sum(route.feasibility * route.distance for route in hit.routes.values()) / 3
    rest = 1 - sum(route.feasibility for route in hit.routes.values()) / 3
    return through + rest * (hit.direct_distance + hit.neighbour_distance) + hit.outfit_penalty


@pytest.mark.parametrize("method", ["kr", "gnn", "direct"])
def test_a_present_person_is_strong_and_an_absent_one_is_not(crowd, method):
    features, labels, matcher = crowd
    present = []
    absent = []
    for row in range(40):
        own = np.flatnonzero(labels.person == labels.person[row])
        present.append(matcher.search(features[row], 1, method=method, exclude=[row])[0].strength)
        absent.append(matcher.search(features[row], 1, method=method, exclude=own)[0].strength)
    assert present.count("strong") >= 38 and absent.count("strong") <= 4


def test_the_same_likeness_stands_lower_among_more_strangers():
    features, labels = simulate(4000, seed=42, per_outfit=1, size=64)
    query = replace(features[0], clothes=features.clothes[:1] + 0.8 * features.clothes[1:2])
    small, large = (Matcher(features[:size]).search(query, 1, clothes="same")[0] for size in (150, 4000))
    assert small.index == large.index == 0 and small.standing > 1.15 * large.standing


def test_the_threshold_divides_strong_from_fair_from_weak(crowd):
    features, _, matcher = crowd
    standing = matcher.search(features[0], 1, exclude=[0])[0].standing
    found = [
        matcher.search(features[0], 1, exclude=[0], strength_threshold=standing * factor)[0].strength
        for factor in (0.99, 1.1, 1.3)
    ]
    assert found == ["strong", "fair", "weak"]


@pytest.mark.parametrize("threshold", [0, -1, float("nan"), float("inf"), "high", None])
def test_a_threshold_is_a_positive_number(crowd, threshold):
    with pytest.raises(FaimError, match="strength_threshold must be a positive number"):
        crowd[2].search(crowd[0][0], strength_threshold=threshold)


def test_other_outfits_are_strong_and_the_querys_own_is_not_when_other_clothes_are_sought(crowd):
    features, labels, matcher = crowd
    row = int(np.argmax(features.reliability * (np.bincount(labels.person)[labels.person] > 40)))
    hits = matcher.search(features[row], len(features), chains=0, clothes="changed", exclude=[row])
    assert labels.person[hits[0].index] == labels.person[row] and hits[0].strength == "strong"
    assert {hit.strength for hit in hits if labels.outfit[hit.index] == labels.outfit[row]} == {"weak"}


def test_a_garment_that_stayed_counts_when_other_clothes_are_sought():
    features, _ = simulate(600, seed=43, per_outfit=1)
    features = replace(features, reliability=np.full(600, 0.3))
    query = features[0]
    twins = replace(features[[1, 1]], identity=query.identity[[0, 0]] + 3 * features.identity[[1, 1]])
    twins.clothes[1] = unit(0.3 * query.clothes[0] + twins.clothes[1])
    matcher = Matcher(Features.concatenate([twins, features[2:]]))
    all_new, same_trousers = matcher.distances(query, clothes="changed", method="direct")[0, :2]
    assert same_trousers < all_new / 2


def test_a_ruled_out_row_is_no_intermediary_and_comes_last(crowd):
    features, _, matcher = crowd
    before = matcher.search(features[0], exclude=[0])
    wrong = [before[0].index, before[0].routes["A"].chains[0].intermediaries[0]]
    for method in ("kr", "gnn", "direct"):
        hits = matcher.search(features[0], len(features), method=method, chains=None, exclude=[0], ruled_out=wrong)
        assert {hit.index for hit in hits[-2:]} == set(wrong) and {hit.strength for hit in hits[-2:]} == {"weak"}
        assert not any(set(wrong) & hit.rows() for hit in hits[:-2])
        assert [hit.distance for hit in hits] == pytest.approx([recomputed(hit) for hit in hits], abs=1e-5)


def test_ruling_out_a_frame_rules_out_its_run():
    features, _ = simulate(300, seed=44, clarity=CLEAR)
    gallery = replace(Features.concatenate([features[[0] * 5], features[1:]]), track=np.r_[[1] * 5, [-1] * 299])
    matcher = Matcher(gallery)
    allowed = np.arange(304) != matcher.index.anchor[3]  # so that the other frames are results themselves
    distances = matcher.distances(features[0], ruled_out=[3], allowed=allowed)[0]
    assert distances[:5].min() > distances[5:].max()


def test_a_possible_row_brings_its_outfit_and_chains_name_it(crowd):
    features, labels, matcher = crowd
    row = int(np.argmax(np.bincount(labels.person)[labels.person]))
    other = np.flatnonzero((labels.person == labels.person[row]) & (labels.outfit != labels.outfit[row]))[0]
    possible = [row, other]  # the first is excluded, and so is passed over
    hits = matcher.search(features[row], 60, chains=None, exclude=[row], possible=possible)
    assert [hit.distance for hit in hits] == pytest.approx([recomputed(hit) for hit in hits], abs=1e-5)
    starts = set()
    for hit in hits:
        for name, route in hit.routes.items():
            for chain in route.chains[:2]:
                start = [row, *possible][chain.query]
                first = np.array(chain.intermediaries[:1])
                hop = matcher.index.spaces[HOPS[name][0]].between(np.array([start]), first)
                assert start != first[0] and chain.similarities[0] == pytest.approx(hop[0], abs=0.01)
                starts.add(chain.query)
    assert starts == {0, 2}
    outfit = np.setdiff1d(np.flatnonzero(labels.outfit == labels.outfit[other]), [other])
    for clothes in ("any", "changed"):
        distances = matcher.distances(features[row], clothes=clothes, exclude=[row], possible=[other])[0]
        assert distances[outfit].max() < distances[labels.person != labels.person[row]].min()


def test_only_possible_rows_in_the_querys_outfit_count_when_the_same_clothes_are_sought(crowd):
    features, labels, matcher = crowd
    alike = np.flatnonzero(labels.outfit == labels.outfit[0])[1]
    other = np.argmin(features.clothes @ features.clothes[0])
    unguided, by_alike, by_other = (
        matcher.distances(features[0], clothes="same", exclude=[0], possible=rows) for rows in ([], [alike], [other])
    )
    assert np.array_equal(by_other, unguided) and not np.array_equal(by_alike, unguided)


def test_a_possible_row_does_not_vouch_for_its_own_sighting(crowd):
    features, labels, matcher = crowd
    stranger = np.flatnonzero(labels.person != labels.person[0])[0]
    hits = matcher.search(features[0], exclude=[0], possible=[stranger], sightings=labels.outfit)
    (marked,) = [hit for hit in hits if labels.outfit[hit.index] == labels.outfit[stranger]]
    assert marked.strength == "weak"


def test_a_possible_row_makes_its_other_sightings_fair_but_never_strong(crowd):
    features, labels, matcher = crowd
    stranger = np.flatnonzero(labels.person != labels.person[0])[0]
    theirs = labels.outfit == labels.outfit[stranger]
    theirs[stranger] = False
    hits = matcher.search(features[0], exclude=[0], possible=[stranger], allowed=theirs)
    assert {hit.strength for hit in hits} == {"fair"}


def test_truthful_verdicts_improve_the_next_search():
    features, labels = simulate(1500, seed=45, clarity=(0.1, 0.6))
    matcher = Matcher(features)
    precisions = []
    for row in range(60):
        options = {"clothes": "changed", "exclude": [row]}
        before = matcher.distances(features[row], **options)[0]
        shown = np.argsort(before)[:5]
        right = labels.person[shown] == labels.person[row]
        after = matcher.distances(features[row], possible=shown[right], ruled_out=shown[~right], **options)[0]
        rest = np.setdiff1d(np.arange(1500), shown)
        ranks = [true_ranks(each[rest], labels.take(row), labels.take(rest))["cc"] for each in (before, after)]
        if len(ranks[0]):
            precisions.append([average_precision(each) for each in ranks])
    before, after = np.mean(precisions, 0)
    assert after > before + 0.01


def blurred_outfits(seed):
    """Each crop shows its body faintly, and each outfit has many crops."""
    features, labels = simulate(1500, seed, per_outfit=12, clarity=(0.4, 0.5))
    return features, labels, Matcher(features)


def test_many_faint_crops_of_two_outfits_make_a_strong_candidate_unless_they_are_rejected():
    features, labels, matcher = blurred_outfits(46)
    row = int(np.argmax(np.bincount(labels.person)[labels.person]))
    first = matcher.search(features[row], 1, clothes="changed", exclude=[row])[0]
    assert labels.person[first.index] == labels.person[row] and first.strength == "strong"
    wearers = np.flatnonzero(labels.outfit == labels.outfit[row])
    candidate = np.arange(1500) == first.index
    theirs = np.flatnonzero((labels.outfit == labels.outfit[first.index]) & ~candidate)
    for rejected in (wearers, [row, *theirs]):
        (hit,) = matcher.search(features[row], 1, clothes="changed", exclude=rejected, allowed=candidate)
        assert hit.standing < 0.75 * first.standing


def test_a_stranger_in_the_outfit_of_a_possible_row_borrows_no_body_from_it():
    features, labels, _ = blurred_outfits(47)
    marked = np.flatnonzero(labels.person != labels.person[0])[0]
    stranger = np.flatnonzero(~np.isin(labels.person, labels.person[[0, marked]]))[0]
    features.clothes[stranger] = features.clothes[marked]
    options = {"exclude": [0], "possible": [marked], "allowed": np.arange(1500) == stranger}
    (hit,) = Matcher(features).search(features[0], 1, clothes="changed", **options)
    assert hit.strength == "weak"


def test_direct_search_knows_the_querys_outfit_by_its_neighbours():
    features, labels = simulate(900, seed=48, clarity=CLEAR)
    rng = np.random.default_rng(48)
    matcher = Matcher(features)
    own_outfit = 0
    for row in range(30):
        from_behind = replace(features[row], clothes=unit(features.clothes[[row]] + rng.normal(0, 0.075, (1, 256))))
        (first,) = matcher.search(from_behind, 1, clothes="changed", method="direct", exclude=[row])
        own_outfit += labels.outfit[first.index] == labels.outfit[row]
    assert own_outfit <= 1


def test_strangers_whom_the_whitening_paired_are_not_strong():
    strong = 0
    for seed in range(3):
        features, _ = simulate(330, seed, per_outfit=1)
        features = replace(features, camera=np.arange(330) < 30)  # nobody's outfit passes both cameras
        matcher = Matcher.restore(Matcher(features).state())
        strong += sum(
            matcher.search(features[row], 1, clothes="same", exclude=[row])[0].strength == "strong" for row in range(30)
        )
    assert strong <= 9


def test_a_person_among_a_handful_is_not_weak():
    features, labels = simulate(48, seed=49, per_outfit=12)
    rng = np.random.default_rng(49)
    features = replace(features, clothes=unit(features.clothes + rng.normal(0, 0.025, features.clothes.shape)))
    matcher = Matcher(features)
    hits = [matcher.search(features[row], 1, clothes="same", exclude=[row])[0] for row in range(48)]
    assert [labels.outfit[hit.index] for hit in hits] == labels.outfit.tolist()
    assert sum(hit.strength == "weak" for hit in hits) <= 4


def test_neither_a_verdict_nor_a_second_frame_of_the_query_weakens_a_candidate(crowd):
    features, labels, matcher = crowd
    options = {"clothes": "same", "exclude": [0], "allowed": labels.outfit == labels.outfit[0]}
    before = {hit.index: hit.standing for hit in matcher.search(features[0], **options)}
    marked = matcher.search(features[0], possible=list(before)[:3], **options)
    twice = matcher.search(features[[0, 0]], **options)
    assert all(hit.standing >= before[hit.index] - 1e-3 for hit in marked + twice)


def test_one_mistaken_possible_seldom_puts_its_lookalikes_above_the_match():
    features, _ = simulate(800, seed=50, per_outfit=1)
    rng = np.random.default_rng(50)
    matcher = Matcher(features)
    outranked = []
    for row in range(60):
        query = replace(features[row], clothes=unit(features.clothes[[row]] + rng.normal(0, 0.21, (1, 256))))
        first, stranger = matcher.search(query, 2, clothes="same")
        if first.index == row:
            hits = matcher.search(query, 2, clothes="same", possible=[stranger.index])
            outranked.append(row not in [hit.index for hit in hits])
    assert len(outranked) > 40 and np.mean(outranked) < 0.1
