"""Strength in small cases, which are drawn from a data set. Queries are crops in the case.

In one kind nobody passes two cameras, so every candidate is a stranger. The other holds only a handful of people.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.matching import share
from faim_core.matching.hits import Hit
from faim_core.matching.options import STRENGTH_THRESHOLD
from faim_core.model.file import ModelFile
from resources import STARTER_MODEL
from trainer.datasets import open_dataset
from trainer.evaluate import Trial

SEARCHES = 200  # at least, for each size
PER_CASE = 20
STRANGERS = [(30, 30), (100, 100), (30, 300), (300, 300)]  # people at the queries' camera, and at the others
HANDFULS = [2, 4, 8, 16]


def first_hits(case: Trial, rng: np.random.Generator, **options: object) -> Iterator[tuple[Hit, bool]]:
    """Each with whether it shows the person, whose crops from the query's camera are left out."""
    matcher = case.matcher()
    queries, _ = case.labels()
    indexed = case.indexed_labels()
    for query in rng.permutation(len(case.queries))[:PER_CASE].tolist():
        own = indexed.person == queries.person[query]
        too_easy = np.flatnonzero(own & (indexed.camera == queries.camera[query]))
        (hit,) = case.search(matcher, query, 1, chains=0, exclude=too_easy, **options)
        yield hit, bool(own[hit.index])


def searches(trial: Trial, here: int, elsewhere: int | None, **options: object) -> list[tuple[Hit, bool]]:
    """Without `elsewhere`, the other cameras saw the same people."""
    queries, gallery = trial.labels()
    rng = np.random.default_rng(0)
    found: list[tuple[Hit, bool]] = []
    while len(found) < SEARCHES:
        asking = rng.permutation(np.unique(queries.person))[:here]
        passing = asking if elsewhere is None else rng.permutation(np.setdiff1d(gallery.person, asking))[:elsewhere]
        case = trial.keeping(np.isin(gallery.person, passing), np.isin(queries.person, asking))
        found += first_hits(case, rng, **options)
    return found


def measure(trial: Trial, threshold: float) -> None:
    people = len(np.unique(trial.labels()[1].person))
    for here, elsewhere in STRANGERS:
        if here + elsewhere <= people:
            found = searches(trial, here, elsewhere, strength_threshold=threshold)
            print(f"  {here} and {elsewhere} strangers: strong {share([hit.strength == 'strong' for hit, _ in found])}")
    for count in HANDFULS:
        found = searches(trial, count, None, strength_threshold=threshold)
        shares = [
            f"{name} {share([is_right and hit.strength == name for hit, is_right in found])}"
            for name in ("strong", "fair", "weak")
        ]
        changed = searches(trial, count, None, clothes="changed")
        own_outfit = share([is_right for _, is_right in changed])
        print(f"  {count} people: right and {', '.join(shares)}; first when other clothes are sought {own_outfit}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path, nargs="+", help="in which nobody changes clothes")
    parser.add_argument("--model", type=Path, default=STARTER_MODEL)
    arguments = parser.parse_args()
    model = ModelFile.open(arguments.model)
    for folder in arguments.datasets:
        print(folder.name, flush=True)
        trial = replace(Trial.of(open_dataset(folder), model), in_case=True)
        measure(trial, model.card.get("strength_threshold", STRENGTH_THRESHOLD))


if __name__ == "__main__":
    main()
