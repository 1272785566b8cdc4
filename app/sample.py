"""The sample case: the bundled gallery of rendered people, indexed on first use."""

from __future__ import annotations

import hashlib
import os
import shutil
from pathlib import Path

from platformdirs import user_data_path

from faim_core.case.case import Case
from resources import SAMPLE_GALLERY, STARTER_MODEL

PURPOSE = "Try FAIM on rendered people. Nobody in this case is real."


def open_sample() -> Case:
    """Each installation and each starter model gets a case of its own."""
    model_hash = hashlib.sha256(STARTER_MODEL.read_bytes()).hexdigest()
    key = hashlib.sha256(os.fsencode(SAMPLE_GALLERY) + model_hash.encode()).hexdigest()
    home: Path = user_data_path("faim", appauthor=False) / f"sample-{key[:12]}"
    folder = home / "Sample case"
    if not folder.exists():
        shutil.rmtree(home / "partial", ignore_errors=True)
        Case.create(home / "partial", PURPOSE, STARTER_MODEL).folder.rename(folder)
    return Case.open(folder)


def is_sample(case: Case) -> bool:
    return case.purpose == PURPOSE
