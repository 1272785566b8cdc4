"""Every feature on a case of some size, through the command, Python and the window. It needs a screen for the last.

The first crops of the folder make the case, spread over 12 cameras.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.measuring import copy_crops, first_crops, run_faim, run_process, timed
from faim_core import Case
from resources import SAMPLE_GALLERY, STARTER_MODEL

MORE, REPEATS = 200, 5  # crops that each interface adds; runs of what takes under a few seconds
STILL = min(SAMPLE_GALLERY.rglob("*.jpg"))


def show(name: str, job: Callable[[], object], repeats: int = 1) -> None:
    print(f"{name}: {statistics.median(timed(job)[0] for _ in range(repeats)):.3f} s", flush=True)


def by_command(case: Case, crops: Path, paths: list[Path], more: Path) -> None:
    def command(name: str, repeats: int, verb: str, *arguments: object) -> None:
        show(f"command, {name}", lambda: run_faim(verb, case.folder, *arguments), repeats)

    command("refresh", REPEATS, "index", crops)
    command(f"add {MORE} crops", 1, "index", more)
    command("status", REPEATS, "status")
    command("search with a gallery crop", REPEATS, "search", paths[0])
    command("search with another image", REPEATS, "search", STILL)
    show("a bare import torch", lambda: run_process("-c", "import torch"), REPEATS)
    command("mark", REPEATS, "mark", case.search([STILL]).results[0].path, "unsure")
    command("replay", REPEATS, "replay", 1)
    command("report", 1, "report", crops.with_name("command.pdf"))
    command("verify", 1, "verify")
    command("relink", 1, "relink", crops, crops)
    command("erase one crop", 1, "erase", paths[1], "--reason", "A benchmark", "--yes")
    paths[1].unlink()  # or each refresh would read it again


def by_python(case: Case, crops: Path, paths: list[Path], more: Path) -> None:
    show("Python, refresh", lambda: case.index([crops]), REPEATS)
    show(f"Python, add {MORE} crops", lambda: case.index([more]))
    show("Python, status", case.status, REPEATS)
    show("Python, search with a gallery crop", lambda: case.search([paths[0]]), REPEATS)
    show("Python, search with another image", lambda: case.search([STILL]), REPEATS)
    best = case.search([STILL]).results[0].path
    show("Python, mark", lambda: case.mark(best, "unsure"), REPEATS)
    show("Python, replay", lambda: case.replay(1), REPEATS)
    show("Python, report as HTML", lambda: case.report(crops.with_name("python.html")))
    show("Python, report as PDF", lambda: case.report(crops.with_name("python.pdf")))
    show("Python, export originals", lambda: case.export_originals(crops.with_name("originals")))
    show("Python, verify", case.verify)
    show("Python, relink", lambda: case.relink(crops, crops))
    show("Python, erase one crop", lambda: case.erase([paths[2]], "A benchmark"))
    paths[2].unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("crops", type=int)
    parser.add_argument("--model", type=Path, default=STARTER_MODEL)
    arguments = parser.parse_args()
    count = arguments.crops
    originals = first_crops(arguments.folder, count)
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        crops = root / "crops"
        paths = copy_crops(originals, crops)
        case = Case.create(root / "case", "A test", arguments.model)
        for interface in ("command", "python", "window"):
            copy_crops(originals[-MORE:], root / interface, interface.encode())
        case.warm_up()  # a new installation compiles the matcher once
        seconds, megabytes = run_faim("index", case.folder, crops)
        print(
            f"first indexing: {seconds:.1f} s, {1000 * seconds / count:.2f} ms a crop, {megabytes:.0f} MB at the peak"
        )
        whole = sum(path.stat().st_size for path in case.folder.rglob("*"))
        model = arguments.model.stat().st_size
        print(f"size: {whole / count / 1000:.2f} KB a crop, {(whole - model) / count / 1000:.2f} without the model")
        by_command(case, crops, paths, root / "command")
        by_python(case, crops, paths, root / "python")
        home = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), temporary)
        line = [sys.executable, "-m", "benchmarks.window", case.folder, root / "window", paths[3], str(time.time())]
        subprocess.run(line, check=True, env=os.environ | home)


if __name__ == "__main__":
    main()
