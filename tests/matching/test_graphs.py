"""Growing, shrinking, storing and approximating the neighbour graphs."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.simulated import simulate
from faim_core import Features, Matcher
from faim_core.arrays import load_arrays, save_arrays
from faim_core.matching.linking import NEIGHBOURS, TICKS, Table, link_on_gpu
from faim_core.matching.selection import smallest


def true_ticks(space):
    vectors = space.vectors.floats(np.arange(len(space.floor)))
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, -1)
    return cosines * TICKS


def assert_exact(space, table):
    ticks = true_ticks(space)
    nearest = -np.sort(-ticks)[:, :NEIGHBOURS]
    clear = nearest > space.chance * TICKS + 2
    assert table.ticks[:, : nearest.shape[1]][clear] == pytest.approx(nearest[clear], abs=2)
    listed = table.neighbours >= 0
    assert np.take_along_axis(ticks, table.neighbours, 1)[listed] == pytest.approx(table.ticks[listed], abs=2)


@settings(max_examples=10)
@given(seed=st.integers(0, 1000), first=st.integers(0, 1500), more=st.integers(1, 900))
def test_a_grown_graph_is_exact_and_old_crops_do_not_move(seed, first, more):
    features, labels = simulate(first + more, seed, per_outfit=40, size=64)
    features = replace(features, camera=labels.camera)
    matcher = Matcher(features[:first])
    before = matcher.index.spaces["identity"].vectors.codes.copy()
    matcher.add(features[first:])
    assert (matcher.index.spaces["identity"].vectors.codes[:first] == before).all()
    for space in matcher.index.spaces.values():
        assert_exact(space, space.table)


def test_the_faiss_builder_for_gpus_gives_the_exact_graph():
    space = Matcher(simulate(900, per_outfit=40)[0]).index.spaces["clothes"]
    link_on_gpu(space.vectors, table := Table.empty(900, space.chance), np.arange(900))  # on the CPU if there is none
    assert_exact(space, table)


def test_removed_crops_are_gone_and_later_rows_move_up():
    features, labels = simulate(900, seed=2, clarity=(0.6, 1.6))
    matcher, removed = Matcher(features), np.arange(1, 900, 9)
    matcher.remove(removed)
    people = np.delete(labels.person, removed)
    assert len(matcher) == 800 and not matcher.outgrown_by(0) and matcher.outgrown_by(200)
    rows = [row for hit in matcher.search(features[0], 5) for row in hit.rows()]
    assert np.mean(people[rows] == labels.person[0]) > 0.95
    for space in matcher.index.spaces.values():
        listed = space.table.neighbours >= 0
        found = np.take_along_axis(true_ticks(space), space.table.neighbours, 1)
        assert found[listed] == pytest.approx(space.table.ticks[listed], abs=2)
    matcher.remove(np.arange(800))
    assert matcher.search(features[0]) == []


def test_a_run_outlives_its_anchor():
    features, _ = simulate(300, seed=3, clarity=(0.6, 1.6))
    gallery = replace(Features.concatenate([features[[0] * 5], features[1:]]), track=np.r_[[1] * 5, [-1] * 299])
    matcher = Matcher(gallery)
    matcher.remove([matcher.search(features[0], 1, method="direct")[0].index])
    (hit,) = [hit for hit in matcher.search(features[0]) if hit.index < 4]
    assert hit.routes["A"].feasibility > 0.2


def test_a_stored_matcher_gives_the_same_hits_with_ties(tmp_path):
    features, labels = simulate(400, seed=4)
    rows = np.r_[:400, :400]
    gallery = replace(features, camera=labels.camera.astype(str))[rows]
    matcher = Matcher(gallery, "gnn", basis="original")
    save_arrays(tmp_path, matcher.state())
    restored = Matcher.restore(load_arrays(tmp_path))
    for each in (matcher, restored):
        each.add(gallery[:10])
    assert restored.search(gallery[3], 100) == matcher.search(gallery[3], 100)


def test_approximate_graphs_find_the_nearest_and_take_in_new_crops():
    features, _ = simulate(15_100, seed=5)
    matcher, exact = (Matcher(features[:15_000], exact=choice) for choice in (False, True))
    for each in (matcher, exact):
        each.add(features[15_000:])
    ours, best = (each.index.spaces["clothes"] for each in (matcher, exact))
    assert len(ours.centres) > 24
    agreed = ours.table.neighbours[:, 0] == best.table.neighbours[:, 0]
    assert agreed.mean() > 0.98 and agreed[15_000:].mean() > 0.95


@given(st.lists(st.sampled_from([-2.5, -1.0, 0.0, 0.5, 3.0, np.inf]), max_size=300), st.integers(0, 320))
def test_selection_is_a_stable_sort_cut_short(values, count):
    values = np.array(values, np.float32)
    order = np.argsort(values, kind="stable")
    assert smallest(values, count).tolist() == order[np.isfinite(values[order])][:count].tolist()
