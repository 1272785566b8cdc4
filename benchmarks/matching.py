"""What the matcher gains on data sets with one model: ranking, strength, verdicts and routes.

Each figure is given for queries from outside, and for in-case ones. `benchmarks.scale` times large galleries.
"""

import argparse
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from faim_core import Matcher
from faim_core.matching.adaptation import Adaptation
from faim_core.matching.index import SAMPLE, make_sampler
from faim_core.matching.options import STRENGTH_THRESHOLD
from faim_core.matching.vectors import unit
from faim_core.model.file import ModelFile
from resources import STARTER_MODEL
from trainer.datasets import open_dataset
from trainer.evaluate import Trial
from trainer.metrics import average_precision, score, true_ranks

MARKED = 5  # results that get a verdict
FALSE_ALARMS = 0.1  # the share of searches for an absent person whose first result may be strong


def both(found: dict[str, float]) -> str:
    return f"{found['top1']:.1f} / {found['mAP']:.1f}"


def share(happened: np.ndarray | list[bool]) -> str:
    return f"{100 * np.mean(happened):.1f}%"


def has_outfits(trial: Trial) -> bool:
    return any(crop.outfit for crop in trial.gallery_crops)


def answerable(trial: Trial) -> list[int]:
    """The queries whose person another camera of the gallery saw."""
    queries, gallery = trial.labels()
    asked = zip(queries.person, queries.camera)
    found = [((gallery.person == person) & (gallery.camera != camera)).any() for person, camera in asked]
    return np.flatnonzero(found).tolist()


def ranking(trial: Trial, matcher: Matcher) -> None:
    raw = score(-unit(trial.queries.clothes) @ unit(trial.gallery.clothes).T, *trial.labels())["general"]
    direct = trial.score(matcher, method="direct")["general"]
    default = trial.score(matcher)["general"]
    gnn = trial.score(matcher, method="gnn")["general"]
    lead = {name: default[name] - max(raw[name], direct[name]) for name in default}
    print(f"  top-1 / mAP: raw {both(raw)}, direct {both(direct)}, default {both(default)}, gnn {both(gnn)}")
    print(f"  the default's lead over the better of raw and direct: {both(lead)}")


def strength(trial: Trial, matcher: Matcher, threshold: float) -> float:
    """Gives the lowest threshold that would do here.

    An absent person has all their crops excluded. A present one has those of the query's camera excluded.
    """
    queries, _ = trial.labels()
    indexed = trial.indexed_labels()
    absent = []
    right_and_strong = []
    for query in answerable(trial):
        own = indexed.person == queries.person[query]
        too_easy = own & (indexed.camera == queries.camera[query])
        absent.append(trial.search(matcher, query, 1, chains=0, exclude=np.flatnonzero(own))[0].standing)
        first = trial.search(matcher, query, 1, chains=0, exclude=np.flatnonzero(too_easy))[0]
        right_and_strong.append(own[first.index] and first.standing >= threshold)
    lowest = float(np.quantile(absent, 1 - FALSE_ALARMS, method="higher"))
    print(
        f"  first result strong if absent: {share(np.array(absent) >= threshold)} (a tenth pass {lowest:.3f}); "
        f"right and strong if present: {share(right_and_strong)}"
    )
    return lowest


def other_clothes(trial: Trial, matcher: Matcher, threshold: float) -> None:
    queries, _ = trial.labels()
    indexed = trial.indexed_labels()
    own_outfit = []
    own_outfit_directly = []
    stranger_first = []
    stranger_listed = []
    for query in answerable(trial):
        hits = trial.search(matcher, query, 50, chains=0, clothes="changed", strength_threshold=threshold)
        strangers = [hit.strength == "strong" and indexed.person[hit.index] != queries.person[query] for hit in hits]
        own_outfit.append(indexed.outfit[hits[0].index] == queries.outfit[query])
        (direct,) = trial.search(matcher, query, 1, chains=0, clothes="changed", method="direct")
        own_outfit_directly.append(indexed.outfit[direct.index] == queries.outfit[query])
        stranger_first.append(strangers[0])
        stranger_listed.append(any(strangers))
    print(
        f"  changed: own outfit first {share(own_outfit)} ({share(own_outfit_directly)} by direct search), "
        f"a strong stranger first {share(stranger_first)}, or among 50 {share(stranger_listed)}"
    )


def strength_in_other_clothes(trial: Trial, matcher: Matcher, threshold: float) -> None:
    """An absent person keeps the query's outfit, but is in the gallery in no other."""
    queries, _ = trial.labels()
    indexed = trial.indexed_labels()
    search = partial(trial.search, matcher, top=1, chains=0, clothes="changed", strength_threshold=threshold)
    absent = []
    present = []
    for query in answerable(trial):
        sought = (indexed.person == queries.person[query]) & (indexed.outfit != queries.outfit[query])
        absent.append(search(query, exclude=np.flatnonzero(sought))[0].strength == "strong")
        first = search(query)[0]
        present.append(first.strength if sought[first.index] else "wrong")
    shares = ", ".join(f"{name} {share(np.array(present) == name)}" for name in ("strong", "fair", "weak", "wrong"))
    print(f"  changed: first result strong if absent: {share(absent)}; if present: {shares}")


def verdicts(trial: Trial, matcher: Matcher, clothes: str, protocol: str) -> None:
    """Mark the first results truthfully, search again, and score the crops that have no verdict."""
    queries, gallery = trial.labels()
    people = trial.indexed_labels().person
    precisions = []
    for query in answerable(trial):
        shown = np.array([hit.index for hit in trial.search(matcher, query, MARKED, chains=0, clothes=clothes)])
        right = people[shown] == queries.person[query]
        ruled_out = np.flatnonzero(np.isin(trial.sightings, trial.sightings[shown[~right]]))
        remaining = ~np.isin(trial.sightings, trial.sightings[shown])[: len(trial.gallery)]
        before = trial.distances(matcher, query, clothes=clothes)
        after = trial.distances(matcher, query, clothes=clothes, possible=shown[right], ruled_out=ruled_out)
        ranks = [true_ranks(each[remaining], queries.take(query), gallery.take(remaining)) for each in (before, after)]
        if len(ranks[0][protocol]):
            precisions.append([average_precision(each[protocol]) for each in ranks])
    if precisions:
        before, after = 100 * np.mean(precisions, 0)
        print(f"  verdicts, {clothes} clothes: mAP {before:.1f} to {after:.1f} ({len(precisions)} queries)")


def routes(trial: Trial, matcher: Matcher) -> None:
    ways = {"direct": {"method": "direct"}, "plain re-ranking": {"routes": ""}, "routes": {}}
    found = {name: trial.score(matcher, clothes="changed", **options)["cc"] for name, options in ways.items()}
    print("  changed-clothes protocol:", ", ".join(f"{name} {both(each)}" for name, each in found.items()))


def measure(name: str, trial: Trial, threshold: float) -> float:
    print(f"{name}, {'in-case' if trial.in_case else 'outside'} queries", flush=True)
    matcher = trial.matcher()
    ranking(trial, matcher)
    lowest = strength(trial, matcher, threshold)
    other_clothes(trial, matcher, threshold)
    verdicts(trial, matcher, "any", "general")
    if has_outfits(trial):
        strength_in_other_clothes(trial, matcher, threshold)
        verdicts(trial, matcher, "changed", "cc")
        routes(trial, matcher)
    return lowest


def seconds_to_adapt(trial: Trial) -> float:
    """The processor time to learn the cameras and to apply that to every crop."""
    features = trial.indexed_features()
    sampler, _ = make_sampler(features, trial.sightings)
    Matcher(features[:: max(len(features) // 200, 1)])  # loads the compiled code
    start = time.process_time()
    sample = sampler.draw(np.arange(len(features)), SAMPLE, ["identity", "clothes"])
    Adaptation.fit(sampler, sample).encode(sampler)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path, nargs="+")
    parser.add_argument("--model", type=Path, default=STARTER_MODEL)
    parser.add_argument("--threshold", type=float, help="of strength; by default that of the model's card")
    arguments = parser.parse_args()
    model = ModelFile.open(arguments.model)
    threshold = arguments.threshold or model.card.get("strength_threshold", STRENGTH_THRESHOLD)
    lowest = 0.0
    for folder in arguments.datasets:
        start = time.process_time()
        trial = Trial.of(open_dataset(folder), model)
        embedding = time.process_time() - start
        adapting = seconds_to_adapt(replace(trial, in_case=True))
        print(f"{folder.name}: adapting takes {adapting:.2f} s, {adapting / embedding:.1%} of reading and embedding")
        for in_case in (False, True):
            lowest = max(lowest, measure(folder.name, replace(trial, in_case=in_case), threshold))
    print(f"Measured at a strength threshold of {threshold}. Any above {lowest:.3f} would do for all of these sets.")


if __name__ == "__main__":
    main()
