"""How well crops without tracks are joined into sightings, on a data set with a manifest.csv."""

import argparse
import csv
import tempfile
from pathlib import Path
from typing import NamedTuple

from faim_core import Case


class Quality(NamedTuple):
    sightings: int
    per_passing: float  # the sightings that one person's crops from one camera form, on average
    mixed: float  # the share of sightings that hold more than one person


def sightings_in(case: Case, still: Path) -> list[list[Path]]:
    """All of them, as a search lists them. The still is not in the gallery."""
    results = case.search([still], top=case.status().crops, method="direct").results
    return [[crop.path for crop in case.crops(result.sighting)] for result in results]


def measure(dataset: Path, scratch: Path, model: Path | None = None) -> Quality:
    with (dataset / "manifest.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {(dataset / row["path"]).resolve(): row for row in csv.DictReader(file)}
    case = Case.create(scratch / "case", "Measure sightings", model)
    case.index([dataset])
    still = scratch / "still"
    still.write_bytes(min(rows).read_bytes() + b"other bytes")
    passings = [{(rows[path]["person"], rows[path]["camera"]) for path in paths} for paths in sightings_in(case, still)]
    return Quality(
        sightings=len(passings),
        per_passing=sum(map(len, passings)) / len(set().union(*passings)),
        mixed=sum(len(own) > 1 for own in passings) / len(passings),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--model", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        quality = measure(arguments.dataset, Path(scratch), arguments.model)
    print(f"{quality.sightings} sightings, {quality.per_passing:.2f} a person and camera, {quality.mixed:.1%} mixed")


if __name__ == "__main__":
    main()
