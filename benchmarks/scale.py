"""The matcher on large simulated galleries: building, adding, searching, memory, and what approximation costs."""

import argparse
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.measuring import in_new_process, peak_megabytes, timed
from benchmarks.simulated import simulate
from faim_core import Features, Matcher
from faim_core.arrays import load_arrays, save_arrays
from faim_core.features import SPACES
from trainer.metrics import score

QUERIES = 200
EXACT_UP_TO = 100_000


def search_stored(folder: Path, queries: Features) -> float:
    matcher = Matcher.restore(load_arrays(folder))
    for row in range(len(queries)):
        matcher.search(queries[row], 50)
    return peak_megabytes()


def clocked(job: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the wall, and seconds of processor time in all threads. Other programs disturb the latter less."""
    start = time.process_time()
    wall, _ = timed(job)
    return wall, time.process_time() - start


def plain_scan(gallery: Features, query: Features) -> list[np.ndarray]:
    return [getattr(gallery, space) @ getattr(query, space)[0] for space in SPACES]


def time_searches(matcher: Matcher, gallery: Features, queries: Features) -> None:
    scans = []
    searches = []
    for first in range(0, QUERIES, 40):
        block = [queries[row] for row in range(first, first + 40)]
        scans += [clocked(partial(plain_scan, gallery, query)) for query in block]
        time.sleep(0.3)  # BLAS threads spin for a while after a call
        searches += [clocked(partial(matcher.search, query, 50)) for query in block]
    for clock, scan, search in zip(("wall", "processor"), 1000 * np.median(scans, 0), 1000 * np.median(searches, 0)):
        print(f"  search, top 50, {clock} time: {search:.1f} ms, {search / scan:.2f} of a float32 scan ({scan:.1f} ms)")


def measure(crops: int, seed: int) -> float:
    extra = crops // 100
    features, labels = simulate(crops + QUERIES + extra, seed)
    features = replace(features, camera=labels.camera)
    gallery = features[:crops]
    queries = features[crops : crops + QUERIES]
    more = features[crops + QUERIES :]
    start = time.process_time()
    build, matcher = timed(lambda: Matcher(gallery))
    print(f"{crops:,} crops\n  build: {build:.1f} s, {time.process_time() - start:.1f} s of processor time", flush=True)
    time_searches(matcher, gallery, queries)

    with tempfile.TemporaryDirectory() as folder:
        save_arrays(Path(folder), matcher.state())
        print(f"  searching the stored index: {in_new_process(partial(search_stored, Path(folder), queries)):.0f} MB")

    if crops <= EXACT_UP_TO:
        truth = labels.take(slice(crops, crops + QUERIES)), labels.take(slice(crops))
        for name, rival in (("default", matcher), ("exact", Matcher(gallery, exact=True))):
            general = score(rival.distances(queries), *truth)["general"]["mAP"]
            changed = score(rival.distances(queries, clothes="changed"), *truth)["cc"]["mAP"]
            print(f"  {name} graphs: general mAP {general:.1f}, changed clothes {changed:.1f}")

    adding, _ = timed(lambda: matcher.add(more))
    print(f"  adding 1%: {adding:.2f} s, {100 * adding / build:.1f}% of the build", flush=True)
    return build


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("crops", type=int, nargs="*", default=[100_000, 1_000_000])
    parser.add_argument("--seed", type=int, default=12)
    arguments = parser.parse_args()
    small = simulate(2000)[0]
    Matcher(small, exact=False).search(small[0])  # loads the libraries
    builds = [measure(crops, arguments.seed) for crops in arguments.crops]
    print(f"The largest build took {builds[-1] / builds[0]:.1f} times as long as the smallest")


if __name__ == "__main__":
    main()
