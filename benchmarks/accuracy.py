"""A model's accuracy on a data set by each way of matching, beside torchreid's re-ranking of each feature.

With outfit labels it also gives the changed-clothes ablation and tests reliability.
With the truth.csv of `faim render` it also gives the spread over skin tone, sex and crop height.
"""

import argparse
import csv
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from benchmarks.peer import dense_rerank
from faim_core.features import SPACES
from faim_core.model.file import ModelFile
from resources import STARTER_MODEL
from trainer.ablation import ablation, ablation_line
from trainer.datasets import open_dataset
from trainer.evaluate import Trial
from trainer.metrics import average_precision, score, summarise, true_ranks

GROUPS = {
    "Light skin": lambda row: float(row["skin_tone"]) < 1,
    "Medium skin": lambda row: 1 <= float(row["skin_tone"]) < 2,
    "Dark skin": lambda row: float(row["skin_tone"]) >= 2,
    "Women": lambda row: row["sex"] == "female",
    "Men": lambda row: row["sex"] == "male",
    "Under 110 pixels tall": lambda row: int(row["pixel_height"]) < 110,
    "110 to 169 pixels": lambda row: 110 <= int(row["pixel_height"]) < 170,
    "170 pixels or more": lambda row: int(row["pixel_height"]) >= 170,
}


def show(name: str, found: dict[str, float]) -> None:
    print(f"  {name:52}{found['top1']:6.1f} /{found['mAP']:5.1f}  ({found['queries']} queries)", flush=True)


def thinned(trial: Trial) -> Trial:
    """The first crop of each person in each camera."""
    firsts = {(crop.person, crop.camera): row for row, crop in reversed(list(enumerate(trial.gallery_crops)))}
    return trial.keeping(np.isin(np.arange(len(trial.gallery)), list(firsts.values())))


def general(trial: Trial) -> None:
    matcher = trial.matcher()
    for method in ("kr", "gnn"):
        show(f"--method {method}", trial.score(matcher, method=method)["general"])
    for space in SPACES:
        single = trial.matcher(basis=space)
        show(f"{space}: direct", trial.score(single, method="direct")["general"])
        show(f"{space}: plain re-ranking", trial.score(single, routes="")["general"])
        distances = dense_rerank(getattr(trial.queries, space), getattr(trial.gallery, space))
        show(f"{space}: torchreid", score(distances, *trial.labels())["general"])


def changed(trial: Trial, truth: Path) -> None:
    matcher = trial.matcher()
    queries, gallery = trial.labels()
    print(*(f"  {ablation_line(row)}" for row in ablation(trial, "", "cc")), sep="\n")
    show("--clothes any", trial.score(matcher)["cc"])
    show("d and d_o from the original feature", trial.score(trial.matcher(basis="original"))["cc"])
    show(
        "identity: torchreid",
        score(dense_rerank(trial.queries.identity, trial.gallery.identity), queries, gallery)["cc"],
    )

    def ranks(**options: str) -> dict[int, np.ndarray]:
        distances = (trial.distances(matcher, row, clothes="changed", **options) for row in range(len(trial.queries)))
        found = {row: true_ranks(line, queries.take(row), gallery)["cc"] for row, line in enumerate(distances)}
        return {row: places for row, places in found.items() if len(places)}

    final = ranks()
    for name, found in (
        ("direct", ranks(method="direct")),
        ("final", final),
    ):
        rho = spearmanr(trial.queries.reliability[list(found)], [average_precision(r) for r in found.values()])[0]
        print(f"  Rank correlation of a query's reliability with its {name} average precision: {rho:.2f}")
    tops = [(row, trial.search(matcher, row, 1, clothes="changed")[0]) for row in final]
    right = [hit for row, hit in tops if gallery.person[hit.index] == queries.person[row]]
    medians = ", ".join(f"{name} {np.median([hit.routes[name].feasibility for hit in right]):.2f}" for name in "ABC")
    print(f"  Median feasibility of a right first candidate: {medians}")
    if truth.exists():
        facts = {row["path"]: row for row in csv.DictReader(truth.read_text("utf-8").splitlines())}
        for name, belongs in GROUPS.items():
            show(
                name, summarise([found for row, found in final.items() if belongs(facts[trial.query_crops[row].path])])
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--model", type=Path, default=STARTER_MODEL)
    arguments = parser.parse_args()
    trial = Trial.of(open_dataset(arguments.dataset), ModelFile.open(arguments.model))
    print("General protocol, top-1 / mAP")
    general(trial)
    print("The same with one gallery crop for each person and camera")
    general(thinned(trial))
    if trial.gallery_crops[0].outfit:
        print("Changed clothes, with --clothes changed")
        changed(trial, arguments.dataset / "truth.csv")


if __name__ == "__main__":
    main()
