"""493 queries on 7,050 simulated crops, graphs included: FAIM with all routes against torchreid on one feature.

Each contender runs in a new process, in turn. Memory is that whole process's peak, libraries included (Linux only).
"""

import statistics
import time
from functools import partial

from benchmarks.measuring import in_new_process, peak_megabytes
from benchmarks.peer import dense_rerank
from benchmarks.simulated import simulate
from faim_core import Features
from trainer.metrics import score

QUERIES, GALLERY, ROUNDS = 493, 7050, 5


def faim(queries: Features, gallery: Features) -> object:
    from faim_core import Matcher

    return Matcher(gallery).distances(queries)


def torchreid(queries: Features, gallery: Features) -> object:
    return dense_rerank(queries.original, gallery.original)


def run(contender: str) -> tuple[float, float, float]:
    rank = {"FAIM": faim, "torchreid": torchreid}[contender]
    features, labels = simulate(QUERIES + GALLERY, seed=11)
    rank(features[:2], features[2:200])  # loads the libraries
    start = time.perf_counter()
    distances = rank(features[:QUERIES], features[QUERIES:])
    seconds, memory = time.perf_counter() - start, peak_megabytes()
    return (
        seconds,
        memory,
        score(distances, labels.take(slice(QUERIES)), labels.take(slice(QUERIES, None)))["general"]["mAP"],
    )


def main() -> None:
    names = ("torchreid", "FAIM")
    rounds = [[in_new_process(partial(run, name)) for name in names] for _ in range(ROUNDS)]
    theirs, ours = ([statistics.median(values) for values in zip(*runs)] for runs in zip(*rounds))
    for name, (seconds, memory, accuracy) in zip(names, (theirs, ours)):
        print(f"{name}: {seconds:.2f} s, {memory:.0f} MB, general mAP {accuracy:.1f}")
    print(f"{theirs[0] / ours[0]:.1f}x as fast, in {ours[1] / theirs[1]:.2f} of the memory")


if __name__ == "__main__":
    main()
