"""Kill indexing, marking and erasing at random moments, and check after each that the case is whole."""

import argparse
import itertools
import multiprocessing
import random
import shutil
import tempfile
import time
from collections import Counter
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from faim_core import Case, Job
from resources import SAMPLE_GALLERY, STARTER_MODEL

LONGEST_WAIT = {"index": 0.5, "mark": 0.15, "erase": 0.3}  # before a kill, in seconds
NEW_CROPS = 140  # for each indexing, which makes five batches
PRELOADED = ["faim_core.case.case", "faim_core.case.ingest.indexing", "faim_core.case.search.searcher"]


def work(kind: str, folder: Path, crops: Path, seed: int, parent: Connection) -> None:
    """Say what is about to be done, and confirm it once it has been. Marking and erasing go on until killed."""
    case = Case.open(folder)
    rng = random.Random(seed)
    case.warm_up()
    parent.send(("ready", None))
    if kind == "index":
        case.index(crops, job=Job(lambda progress: parent.send(("indexed", len(case.gallery())))))
        return
    while True:
        (crop,) = case.crops([rng.choice(case.gallery())])
        search = case.search(crop, top=3)
        given = case.mark(search.results[0], "possible", f"note {search.id}", search)
        parent.send(("marked", {(search.subject, key) for key in given.crops}))
        if kind == "erase":
            parent.send(("erasing", crop.key))
            if not case.erase(crop, "A test").unfinished:
                parent.send(("erased", crop.path.name))


class Promises:
    """All that the killed programs confirmed."""

    def __init__(self) -> None:
        self.counts = Counter[str]()
        self.marked: set[tuple[int, str]] = set()  # subjects and keys
        self.doomed: set[str] = set()  # keys whose erasure was begun
        self.erased: set[str] = set()  # names
        self.least_crops = 0

    def note(self, event: str, value: Any) -> None:
        if event == "indexed":
            self.least_crops = value
        elif event == "marked":
            self.marked |= value
            self.counts[event] += 1
        elif event == "erasing":
            self.doomed.add(value)
            self.least_crops -= 1
        elif event == "erased":
            self.erased.add(value)
            self.counts[event] += 1

    def check(self, case: Case) -> None:
        found = case.verify()
        assert found.ok, found.problems
        assert len(case.gallery()) >= self.least_crops, "indexed crops were lost"
        standing = {(verdict.subject, key) for verdict in case.verdicts() for key in verdict.crops}
        assert {key for _, key in self.marked - standing} <= self.doomed, "a verdict was lost"
        held = b"".join(path.read_bytes() for path in case.folder.rglob("*") if path.is_file())
        assert not [name for name in self.erased if f"/{name}".encode() in held], "an erased name was left"


def add_crops(crops: Path, batch: int, count: int, rng: random.Random) -> None:
    """Bytes after a JPEG's end make it another file with the same picture."""
    for number, path in enumerate(rng.sample(sorted(SAMPLE_GALLERY.rglob("*.jpg")), count)):
        (crops / f"crop-{batch}-{number}.jpg").write_bytes(path.read_bytes() + rng.randbytes(8))


def kill_one(kind: str, case: Case, crops: Path, rng: random.Random, promises: Promises) -> None:
    """Work that ended before its kill does not count as killed."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(PRELOADED)
    ours, theirs = context.Pipe(duplex=False)
    worker = context.Process(target=work, args=(kind, case.folder, crops, rng.getrandbits(32), theirs))
    worker.start()
    theirs.close()
    ours.recv()
    time.sleep(rng.uniform(0, LONGEST_WAIT[kind]))
    worker.kill()
    worker.join()
    assert worker.exitcode is not None and worker.exitcode <= 0, f"{kind} failed by itself"
    if worker.exitcode < 0:
        promises.counts[f"kills during {kind}"] += 1
    with ours, suppress(EOFError, OSError):
        while True:
            promises.note(*ours.recv())


def run(root: Path, kills: int, seed: int, new_crops: int = NEW_CROPS) -> Counter[str]:
    """Raises AssertionError at the first loss. Returns how many things of each kind were confirmed."""
    rng = random.Random(seed)
    promises = Promises()
    crops = root / "crops"
    crops.mkdir()
    add_crops(crops, 0, new_crops, rng)
    case = Case.create(root / "case", "A test", STARTER_MODEL)
    case.index(crops)
    for batch, kind in enumerate(itertools.cycle(["mark", "erase", "index"]), 1):
        if sum(promises.counts[f"kills during {each}"] for each in LONGEST_WAIT) == kills:
            break
        if kind == "index":
            add_crops(crops, batch, new_crops, rng)
        kill_one(kind, case, crops, rng, promises)
        promises.check(Case.open(case.folder))
    status = case.index(crops)
    assert status.indexed + status.erased == len(list(crops.iterdir())), "indexing did not resume"
    return promises.counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    root = Path(tempfile.mkdtemp())
    confirmed = run(root, arguments.kills, arguments.seed)
    print("The case verified every time, and nothing confirmed was lost:", dict(confirmed))
    shutil.rmtree(root)


if __name__ == "__main__":
    main()
