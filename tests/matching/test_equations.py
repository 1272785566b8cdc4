"""The sparse matcher against the dense reference, and its explanations against its scores."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.simulated import simulate
from faim_core import Matcher
from tests.matching.reference import dense_search

CLEAR = (0.5, 1.5)
seeds = st.integers(0, 10_000)
methods, sought = st.sampled_from(["kr", "gnn"]), st.sampled_from(["any", "same", "changed"])


@settings(max_examples=80)
@given(
    seed=seeds,
    size=st.integers(1, 64),  # every crop of such a gallery is on the shortlist
    per_outfit=st.sampled_from([1, 3, 8]),
    method=st.sampled_from(["kr", "gnn", "direct"]),
    clothes=sought,
    routes=st.sampled_from(["ABC", "ABC", "A", "BC", "C", ""]),
    weights=st.sampled_from([None, None, (0.3, 0.6, 0.1)]),
    basis=st.sampled_from([None, None, "original"]),
    excluded=st.integers(0, 3),
    cameras=st.sampled_from([None, 1, 2]),
)
def test_distances_equal_the_dense_reference(seed, size, per_outfit, basis, excluded, cameras, **options):
    features, _ = simulate(size + 1, seed, per_outfit, CLEAR, size=64)
    features = replace(features, camera=cameras and np.arange(size + 1) % cameras)
    query, gallery = features[0], features[1:]
    matcher, exclude = Matcher(gallery, basis=basis), list(range(min(excluded, size)))
    expected, _ = dense_search(matcher, gallery.reliability, query, exclude=exclude, **options)
    assert matcher.distances(query, exclude=exclude, **options)[0] == pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize("method", ["kr", "gnn"])
@pytest.mark.parametrize("per_outfit", [8, 40])
def test_the_shortlist_keeps_the_top_of_a_larger_gallery(method, per_outfit):
    features, _ = simulate(701, 5, per_outfit, CLEAR)
    query, gallery = features[0], features[1:]
    matcher = Matcher(gallery, method)
    expected, terms = dense_search(matcher, gallery.reliability, query, method, "any")
    hits = matcher.search(query, top=15)
    assert [hit.distance for hit in hits] == pytest.approx(np.sort(expected)[:15], abs=5e-3)
    for name, (feasibility, distance) in terms.items():
        assert [hit.routes[name].feasibility for hit in hits] == pytest.approx(
            [feasibility[h.index] for h in hits], abs=5e-3
        )
        assert [hit.routes[name].distance for hit in hits] == pytest.approx([distance[h.index] for h in hits], abs=5e-3)


@settings(max_examples=25)
@given(seed=seeds, size=st.integers(20, 900), method=methods, clothes=sought)
def test_hits_explain_themselves(seed, size, method, clothes):
    gallery, _ = simulate(size, seed, 6, CLEAR, size=64)
    matcher, options = Matcher(gallery, method), {"clothes": clothes, "exclude": [0]}
    hits = matcher.search(gallery[0], top=size, chains=None, **options)
    distances = matcher.distances(gallery[0], **options)[0]
    direct = [hit.index for hit in matcher.search(gallery[0], top=size, method="direct", **options)]
    assert [hit.index for hit in hits] == np.argsort(distances, kind="stable")[:-1].tolist()
    assert [hit.direct_rank for hit in hits] == [direct.index(hit.index) + 1 for hit in hits]
    assert matcher.search(gallery[0], top=7, chains=None, **options) == hits[:7]
    for hit in hits:
        through = sum(route.feasibility * route.distance for route in hit.routes.values()) / 3
        rest = 1 - sum(route.feasibility for route in hit.routes.values()) / 3
        total = through + rest * (hit.direct_distance + hit.neighbour_distance) + hit.outfit_penalty
        assert hit.distance == pytest.approx(total, abs=1e-5)
        for name, route in hit.routes.items():
            weights = [chain.weight for chain in route.chains]
            assert weights == sorted(weights, reverse=True)
            assert sum(weights) == pytest.approx(1 if route.feasibility else 0, abs=1e-4)
            assert route.feasibility or route.distance == 1
            for chain in route.chains:
                assert (
                    len(set(chain.intermediaries) - {0, hit.index}) == len(chain.similarities) - 1 == 1 + (name == "C")
                )


def test_a_chain_gives_the_similarities_of_its_own_pictures():
    gallery, _ = simulate(600, 3, 8, CLEAR)
    gallery = replace(gallery, camera=np.ones(600))
    matcher = Matcher(gallery)
    hops = {"A": ["clothes", "identity"], "B": ["identity", "clothes"], "C": ["clothes", "identity", "clothes"]}
    checked = set()
    for hit in matcher.search(gallery[0], exclude=[0]):
        for name, route in hit.routes.items():
            for chain in route.chains:
                rows = [0, *chain.intermediaries, hit.index]
                for space, a, b, reported in zip(hops[name], rows, rows[1:], chain.similarities):
                    x, y = matcher.index.adaptation.adapt(space, getattr(gallery, space)[[a, b]], np.ones(2, int))
                    cosine = x @ y / np.linalg.norm(x) / np.linalg.norm(y)
                    assert reported == pytest.approx(min(cosine / matcher.index.spaces[space].scale, 1), abs=0.01)
                checked.add(name)
    assert checked == set("ABC")
