"""The manual covers the product, and its examples run."""

import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

from app.cli import main
from faim_core import Case
from resources import SAMPLE_GALLERY
from tests.conftest import posix
from trainer.settings import PRESETS

ROOT = Path(__file__).parents[1]


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def test_every_command_and_setting_is_documented():
    assert [name for name in main.commands if f"`faim {name} " not in page("commands.md")] == []
    assert [name for name in PRESETS["compact"] if f"`{name}`" not in page("training.md")] == []


def run_example(name):
    names = {}
    exec(re.search(r"```python\n(.*?)```", page(name), re.DOTALL)[1], names)
    return names


def test_every_method_of_a_case_is_documented():
    methods = [name for name in dir(Case) if callable(getattr(Case, name)) and not name.startswith("_")]
    assert [name for name in methods if f"{name}(" not in page("python.md")] == []


def test_the_case_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = run_example("python.md")
    assert "person23" in names["best"].path.name
    assert {result.camera for result in names["search"].results} == {"cam2"}
    assert "Beard and build agree" in (tmp_path / "harbour.html").read_text("utf-8")


def test_the_matcher_example_runs():
    names = run_example("matching.md")
    assert len(names["hits"]) == 50 and names["distances"].shape == (10, 1000)


@posix
def test_the_commands_on_a_case_run_as_written(tmp_path):
    shutil.copytree(SAMPLE_GALLERY, tmp_path / "resources" / "sample")
    text = "".join(map(page, ["commands.md", "files.md", "records.md"]))
    script = "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL))
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    printed = subprocess.check_output(["sh", "-ec", script], cwd=tmp_path, env=os.environ | {"PATH": path}, text=True)
    assert "All is as recorded" in printed and "Erased" in printed


def test_links_lead_somewhere():
    for source in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"]\((?!https:)([^)#]+)", source.read_text("utf-8")):
            assert (source.parent / target).exists(), (source, target)
