"""Kill indexing, marking and erasing at random moments, and check after each that the case is whole."""

import argparse
import itertools
import multiprocessing
import random
import shutil
import tempfile
import time
from collections import Counter
from multiprocessing.connection import Connection
from pathlib import Path

from faim_core.case import erasure, indexing, verdicts
from faim_core.case.case import Case
from faim_core.case.query import Settings, open_crop
from faim_core.case.searching import Searcher
from faim_core.case.verification import verify
from resources import SAMPLE_GALLERY, STARTER_MODEL

WORK = {"index": 0.5, "mark": 0.15, "erase": 0.3}  # the longest wait before a kill, in seconds
FOLDER = 140  # new crops for each indexing, which makes five batches


def work(kind: str, folder: Path, crops: Path, seed: int, parent: Connection) -> None:
    """Say what is about to be done, and confirm it once it has been. Marking and erasing go on until killed."""
    case, rng = Case(folder), random.Random(seed)
    searcher = Searcher(case)
    searcher.warm_up()
    parent.send(("ready", None))
    if kind == "index":
        indexing.index(case, [crops], lambda progress: parent.send(("indexed", len(case.crop_ids()))))
    while kind != "index":
        (crop,) = case.crops([rng.choice(case.crop_ids())]).values()
        found = searcher.search([open_crop(case, crop)], Settings(top=3))
        candidate = found.crops[found.results[0]["path"]]
        verdicts.mark(case, candidate.path, "possible", f"note {found.id}")
        parent.send(("marked", (found.id, candidate.sha256)))
        if kind == "erase":
            parent.send(("erasing", crop.sha256))
            erasure.erase(case, [crop.path], "A test")
            parent.send(("erased", crop.path.name))


def add_crops(crops: Path, batch: int, rng: random.Random) -> None:
    """Bytes after a JPEG's end make it another file with the same picture."""
    for number, path in enumerate(rng.sample(sorted(SAMPLE_GALLERY.rglob("*.jpg")), FOLDER)):
        (crops / f"crop-{batch}-{number}.jpg").write_bytes(path.read_bytes() + rng.randbytes(8))


def run(root: Path, kills: int, seed: int) -> Counter[str]:
    """Raises AssertionError at the first loss. Returns how many things of each kind were confirmed."""
    rng, crops, confirmed = random.Random(seed), root / "crops", Counter[str]()
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["faim_core.case.indexing", "faim_core.case.searching"])
    crops.mkdir()
    add_crops(crops, 0, rng)
    indexing.index(Case.create(root / "case", "A test", STARTER_MODEL), [crops])
    marked, doomed, erased = set(), set(), set()
    for number in itertools.count(1):  # work that ended before its kill does not count
        if sum(confirmed[f"kills during {kind}"] for kind in WORK) == kills:
            break
        kind, least = list(WORK)[number % 3], 0
        if kind == "index":
            add_crops(crops, number, rng)
        ours, theirs = context.Pipe(duplex=False)
        worker = context.Process(target=work, args=(kind, root / "case", crops, rng.getrandbits(32), theirs))
        worker.start()
        theirs.close()
        ours.recv()
        time.sleep(rng.uniform(0, WORK[kind]))
        worker.kill()
        worker.join()
        assert worker.exitcode is not None and worker.exitcode <= 0, f"{kind} failed by itself"
        confirmed[f"kills during {kind}"] += worker.exitcode < 0
        try:
            while True:
                event, value = ours.recv()
                confirmed[event] += event in ("marked", "erased")
                least = value if event == "indexed" else least
                {"marked": marked, "erasing": doomed, "erased": erased}.get(event, set()).add(value)
        except (EOFError, OSError):
            pass
        case = Case(root / "case")
        assert (found := verify(case))["ok"], found["problems"]
        assert len(case.crop_ids()) >= least, "indexed crops were lost"
        with case.connect() as db:
            assert {mark for mark in marked if mark[1] not in doomed} <= verdicts.current_verdicts(db).keys()
        if kind == "erase":
            held = b"".join(path.read_bytes() for path in case.folder.rglob("*") if path.is_file())
            assert not [name for name in erased if f"/{name}".encode() in held]
    status = indexing.index(Case(root / "case"), [crops])
    assert status["indexed"] + status["erased"] == len(list(crops.iterdir())), "indexing did not resume"
    return +confirmed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments, root = parser.parse_args(), Path(tempfile.mkdtemp())
    print(
        "The case verified every time, and nothing confirmed was lost:",
        dict(run(root, arguments.kills, arguments.seed)),
    )
    shutil.rmtree(root)


if __name__ == "__main__":
    main()
