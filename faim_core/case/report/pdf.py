"""A report's blocks as a PDF for archiving (PDF/A). They go to the typesetter through a pipe, and never to a disk."""

from __future__ import annotations

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import msgspec

from faim_core.case.report.blocks import Document
from faim_core.errors import FaimError
from faim_core.jobs import Job

# -P keeps this folder's html.py from hiding Python's own.
TYPESETTER = [sys.executable, "-P", str(Path(__file__).with_name("typesetter.py"))]
PATIENCE = 0.1  # seconds between looks at whether the job was cancelled


def write_pdf(document: Document, job: Job) -> tuple[bytes, list[str]]:
    """Also return any warning that it had to be given."""
    pipe = subprocess.PIPE
    with subprocess.Popen(TYPESETTER, stdin=pipe, stdout=pipe, stderr=pipe) as process, ThreadPoolExecutor(1) as thread:
        exchange = thread.submit(process.communicate, msgspec.json.encode(document))
        try:
            while wait([exchange], PATIENCE).not_done:
                job.step("Laying out pages")
        finally:
            process.kill()
    output, errors = exchange.result()
    if process.returncode:
        cause = errors.decode(errors="replace").strip().rpartition("\n")[2] or "it may have run out of memory"
        raise FaimError(f"The PDF could not be laid out ({cause}). Report on one subject at a time, or as HTML.")
    warning, _, pdf = output.partition(b"\n")
    return pdf, [warning.decode()] if warning else []
