"""The matcher on large simulated galleries: building, adding, searching, memory, and what approximation costs."""

import argparse
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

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


def measure(crops: int, seed: int) -> float:
    extra = crops // 100
    features, labels = simulate(crops + QUERIES + extra, seed)
    gallery, queries, more = features[:crops], features[crops : crops + QUERIES], features[crops + QUERIES :]
    build, matcher = timed(lambda: Matcher(gallery))
    print(f"{crops:,} crops\n  build: {build:.1f} s")

    scans, searches = [], []
    for first in range(0, QUERIES, 40):
        block = [queries[row] for row in range(first, first + 40)]
        scans += [timed(lambda q=q: [getattr(gallery, s) @ getattr(q, s)[0] for s in SPACES])[0] for q in block]
        time.sleep(0.3)  # BLAS threads spin for a while after a call
        searches += [timed(partial(matcher.search, query, 50))[0] for query in block]
    scan, search = statistics.median(scans), statistics.median(searches)
    print(f"  search, top 50: {1000 * search:.1f} ms, {search / scan:.2f} of a float32 scan ({1000 * scan:.1f} ms)")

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
