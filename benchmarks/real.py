"""A model's accuracy on data sets of real people, and whether its reliability holds there.

An ONNX file in place of a model is scored by itself: by the cosines of stretched crops, without FAIM's matcher.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from faim_core import Matcher
from faim_core.features import Features
from faim_core.intake.decode import read_image
from faim_core.model.architecture import Preprocessing
from faim_core.model.file import ModelFile
from faim_core.model.foreign import ForeignNetwork
from faim_core.model.quality import POOR
from faim_core.parallel import ahead
from resources import STARTER_MODEL
from trainer.datasets import Dataset, open_dataset
from trainer.evaluate import Trial
from trainer.metrics import average_precision, true_ranks

RESAMPLES = 2000
SHUFFLES = 20


def foreign_trial(dataset: Dataset, path: Path) -> Trial:
    network = ForeignNetwork.open(path)
    preprocessing = Preprocessing(*network.size())

    def embed(split: str) -> Features:
        pictures = (read_image(dataset.root / crop.path)[None] for crop in dataset.split(split))
        found = np.concatenate(list(ahead(lambda picture: network.embed(picture, preprocessing), pictures)))
        return Features(found, found, found, np.ones(len(found)))

    return Trial(embed("query"), embed("gallery"), dataset.split("query"), dataset.split("gallery"))


def query_scores(trial: Trial, distances: np.ndarray) -> np.ndarray:
    """Each query's top-1 and average precision, in percent. NaN for a query without a match."""
    queries, gallery = trial.labels()
    ranks = [true_ranks(line, queries.take(row), gallery)["general"] for row, line in enumerate(distances)]
    return 100 * np.array([(r[0] == 1, average_precision(r)) if len(r) else (np.nan, np.nan) for r in ranks])


def matched(trial: Trial, matcher: Matcher, **options: str) -> np.ndarray:
    distances = [trial.distances(matcher, query, **options) for query in range(len(trial.queries))]
    return query_scores(trial, np.array(distances))


def show(name: str, trial: Trial, scores: np.ndarray) -> None:
    """The intervals come from resampling people, since one person's queries are alike."""
    counted = ~np.isnan(scores[:, 0])
    _, person = np.unique(trial.labels()[0].person[counted], return_inverse=True)
    scores = scores[counted]
    people = person.max() + 1
    times = np.random.default_rng(0).multinomial(people, np.full(people, 1 / people), RESAMPLES)[:, person]
    low, high = np.percentile(times @ scores / times.sum(1, keepdims=True), [2.5, 97.5], axis=0)
    top1, mean_ap = scores.mean(0)
    intervals = f"95%: {low[0]:.0f} to {high[0]:.0f} / {low[1]:.0f} to {high[1]:.0f}"
    print(f"  {name:38}{top1:6.1f} /{mean_ap:5.1f}  ({intervals}; {len(scores)} queries)", flush=True)


def report(trial: Trial, with_matcher: bool) -> None:
    rng = np.random.default_rng(0)
    shape = (len(trial.queries), len(trial.gallery))
    show("Chance", trial, np.mean([query_scores(trial, rng.random(shape)) for _ in range(SHUFFLES)], 0))
    show("clothes, raw cosines", trial, query_scores(trial, -trial.queries.clothes @ trial.gallery.clothes.T))
    if not with_matcher:
        return
    identity = query_scores(trial, -trial.queries.identity @ trial.gallery.identity.T)
    show("identity, raw cosines", trial, identity)
    matcher = trial.matcher()
    for method, clothes in [("direct", "same"), ("kr", "any"), ("kr", "changed")]:
        scores = matched(trial, matcher, method=method, clothes=clothes)
        show(f"--method {method} --clothes {clothes}", trial, scores)
    direct = matched(trial, trial.matcher(basis="identity"), method="direct")
    show("identity, direct", trial, direct)
    for name, scores in (("raw cosines", identity), ("direct search", direct)):
        correlation = spearmanr(trial.queries.reliability, scores[:, 1], nan_policy="omit")[0]
        print(f"  Rank correlation of reliability with identity's average precision by {name}: {correlation:.2f}")
    poor = np.concatenate([trial.queries.reliability, trial.gallery.reliability]) < POOR
    print(f"  Crops called poor: {100 * poor.mean():.1f}%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path, nargs="+")
    parser.add_argument("--model", type=Path, default=STARTER_MODEL)
    arguments = parser.parse_args()
    for folder in arguments.datasets:
        print(f"{folder.name}, top-1 / mAP")
        dataset = open_dataset(folder)
        if arguments.model.suffix == ".onnx":
            report(foreign_trial(dataset, arguments.model), with_matcher=False)
        else:
            report(Trial.of(dataset, ModelFile.open(arguments.model)), with_matcher=True)


if __name__ == "__main__":
    main()
