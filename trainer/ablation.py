"""The rows of the paper's Tables II to V and VIII that need no second model, beside the published figures."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from faim_core.matching.hits import HOPS
from faim_core.matching.matcher import Matcher
from trainer.evaluate import Trial
from trainer.metrics import score

FIXED = {"weights": (0.3, 0.6, 0.1)}
BENCHMARKS = ("ltcc", "prcc", "deepchange")
Row = dict[str, Any]

# Table, row, the matcher's options, what is withheld, and the published top-1 and mAP on each benchmark.
ROWS: list[tuple[str, str, dict[str, Any], str, list[tuple[float, float]]]] = [
    ("II", "Direct", {"method": "direct"}, "", [(39.8, 17.2), (54.7, 55.1), (55.0, 18.9)]),
    ("II", "Plain re-ranking", {"routes": ""}, "", [(43.6, 23.1), (55.3, 57.5), (57.1, 24.5)]),
    ("II", "Fixed weights", FIXED, "", [(44.9, 23.9), (57.3, 57.9), (60.1, 25.9)]),
    ("II", "FAIM", {}, "", [(48.2, 27.5), (60.9, 62.0), (61.5, 28.7)]),
    ("II", "Plain re-ranking, GNN", {"routes": "", "method": "gnn"}, "", [(42.1, 20.9), (55.0, 58.6), (55.9, 23.7)]),
    ("II", "Fixed weights, GNN", FIXED | {"method": "gnn"}, "", [(45.2, 24.2), (56.0, 59.7), (56.9, 24.0)]),
    ("II", "FAIM, GNN", {"method": "gnn"}, "", [(46.2, 26.0), (59.8, 62.5), (58.9, 26.6)]),
    ("III", "Route A", {"routes": "A"}, "", [(45.7, 26.1), (57.6, 61.1)]),
    ("III", "Route B", {"routes": "B"}, "", [(47.2, 26.0), (58.8, 60.8)]),
    ("III", "Route C", {"routes": "C"}, "", [(44.6, 23.2), (59.4, 60.1)]),
    ("III", "Routes A and B", {"routes": "AB"}, "", [(47.0, 27.2), (58.3, 61.7)]),
    ("III", "Routes A and C", {"routes": "AC"}, "", [(46.2, 26.1), (59.6, 61.7)]),
    ("III", "Routes B and C", {"routes": "BC"}, "", [(48.2, 25.6), (58.8, 61.1)]),
    ("IV", "Fixed weights, without the query's outfit", FIXED, "outfit", [(43.1, 22.0), (57.1, 60.6)]),
    ("IV", "Fixed weights, without the reliable half", FIXED, "half", [(37.8, 20.7), (56.6, 60.2)]),
    ("IV", "FAIM, without the query's outfit", {}, "outfit", [(45.4, 25.1), (57.3, 61.2)]),
    ("IV", "FAIM, without the reliable half", {}, "half", [(44.1, 22.5), (57.3, 60.1)]),
    ("V", "Constant reliability", {}, "reliability", [(45.7, 24.0), (57.6, 61.5)]),
]
# Table VIII: the share of intermediaries that are the query's person, and the feasibility when they are and are not.
INTERMEDIARIES = {
    "A": [(82.6, 0.50, 0.09), (61.6, 0.48, 0.26)],
    "B": [(79.2, 0.47, 0.12), (61.8, 0.48, 0.28)],
    "C": [(78.2, 0.24, 0.07), (58.4, 0.22, 0.15)],
}


def row(table: str, name: str, ours: dict[str, Any], published: list[Any], layout: str) -> Row:
    theirs = dict(zip(BENCHMARKS, published)).get(layout)
    return {"table": table, "row": name, "ours": ours, "published": theirs and dict(zip(ours, theirs))}


def intermediary_rows(trial: Trial, matcher: Matcher, clothes: str, layout: str) -> Iterator[Row]:
    """Over the strongest chain of each route, for each query's first ten candidates."""
    queries, _ = trial.labels()
    gallery = trial.indexed_labels()
    hits = [
        (person, trial.search(matcher, query, 10, chains=1, clothes=clothes))
        for query, person in enumerate(queries.person)
    ]
    for name in HOPS:
        routes = [(person, hit.routes[name]) for person, found in hits for hit in found if hit.routes[name].chains]
        own = np.array(
            [(gallery.person[list(route.chains[0].intermediaries)] == person).all() for person, route in routes], bool
        )
        feasibility = np.array([route.feasibility for _, route in routes])
        values = {
            "same_person": 100 * own,
            "feasibility_if_same": feasibility[own],
            "feasibility_if_not": feasibility[~own],
        }
        ours = {key: round(float(each.mean()), 2) if len(each) else None for key, each in values.items()}
        yield row("VIII", f"Route {name}", ours, INTERMEDIARIES[name], layout)


def ablation(trial: Trial, layout: str, protocol: str) -> Iterator[Row]:
    """Under the changed-clothes protocol, changed clothes are what is sought."""
    clothes = "changed" if protocol == "cc" else "any"
    reliability = trial.gallery.reliability
    queries, gallery = (
        replace(side, reliability=np.full(len(side), reliability.mean())) for side in (trial.queries, trial.gallery)
    )
    trials = {"": trial, "half": trial.keeping(reliability <= np.median(reliability))}
    trials["reliability"] = replace(trial, queries=queries, gallery=gallery)
    matchers = {name: each.matcher() for name, each in trials.items()}
    asked, listed = trial.labels()
    outfits = trial.indexed_labels().outfit
    for table, name, options, withheld, published in ROWS:
        if withheld != "outfit":
            scores = trials[withheld].score(matchers[withheld], clothes=clothes, **options)
        elif protocol == "cc":
            own = (np.flatnonzero(outfits == outfit) for outfit in asked.outfit)
            rows = (
                trial.distances(matchers[""], query, clothes=clothes, exclude=same, **options)
                for query, same in enumerate(own)
            )
            scores = score(rows, asked, listed)
        else:
            continue
        if found := scores.get(protocol):
            yield row(table, name, {"top1": found["top1"], "mAP": found["mAP"]}, published, layout)
    yield from intermediary_rows(trial, matchers[""], clothes, layout)


def ablation_line(found: Row) -> str:
    def numbers(values: dict[str, Any]) -> str:
        return ", ".join(
            f"{name.replace('_', ' ')} {'none' if v is None else f'{v:.{1 + (v < 1)}f}'}" for name, v in values.items()
        )

    published = f"  (published: {numbers(found['published'])})" if found["published"] else ""
    return f"{found['table']:5}{found['row']:44}{numbers(found['ours'])}{published}"
