"""Work that embeds crops runs in a process of its own, where neither the model nor decoding can hold up the window."""

from __future__ import annotations

import multiprocessing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from app.wording import explain
from faim_core.case.case import Case
from faim_core.errors import FaimError
from faim_core.jobs import Cancelled, Job, Progress

if TYPE_CHECKING:
    from multiprocessing.synchronize import Event

CONTEXT = multiprocessing.get_context("spawn")
PATIENCE = 0.05  # seconds between two looks at a flag
DIED = "The work stopped unexpectedly. What was done is kept; resume to go on."

Message = Progress | FaimError


class Pipe(Protocol):
    """One end of a pipe. Windows has another class for it than other systems."""

    def send(self, message: Message, /) -> None: ...
    def recv(self) -> Message: ...
    def poll(self, timeout: float, /) -> bool: ...


@dataclass(frozen=True)
class IndexFolders:
    folders: tuple[Path, ...]
    pattern: str | None = None
    metadata: Path | None = None
    camera: str | None = None
    exclude: tuple[str, ...] | None = None

    def run(self, case: Case, job: Job) -> None:
        case.index(self.folders, self.pattern, self.metadata, job=job, camera=self.camera, exclude=self.exclude)
        if job.cancelled:  # `index` returns as usual then, but the window must offer to resume
            raise Cancelled("It was cancelled.")


@dataclass(frozen=True)
class ChangeModel:
    model: Path

    def run(self, case: Case, job: Job) -> None:
        case.change_model(self.model, job=job)


Order = IndexFolders | ChangeModel


def work(folder: Path, order: Order, pipe: Pipe, paused: Event, cancelled: Event) -> None:
    """The second process. It sends its job's progress through the pipe, and then its error if it has one."""

    def report(progress: Progress) -> None:
        pipe.send(progress)
        parent = multiprocessing.parent_process()
        while paused.is_set() and not cancelled.is_set() and parent and parent.is_alive():
            cancelled.wait(PATIENCE)

    multiprocessing.current_process().daemon = False  # or it could start no processes to feed a GPU
    try:
        order.run(Case.open(folder), Job(report, cancelled))
    except BrokenPipeError:  # the window is gone
        return
    except Cancelled as error:
        pipe.send(error)
    except Exception as error:
        pipe.send(FaimError(explain(error)))


class IndexingProcess:
    """To its caller, `run` is like a slow method of `Case`: it reports to a job, obeys it, and raises what failed."""

    def __init__(self, folder: Path, order: Order) -> None:
        self.folder = folder
        self.order = order
        self.paused = CONTEXT.Event()
        self.cancelled = CONTEXT.Event()
        self.abandoned = False

    def run(self, job: Job) -> None:
        pipe, far_end = CONTEXT.Pipe(duplex=False)
        arguments = (self.folder, self.order, far_end, self.paused, self.cancelled)
        process = CONTEXT.Process(target=work, args=arguments, daemon=True)
        with pipe:
            with far_end:
                process.start()
            error = self.relay(pipe, job)
            if self.abandoned:
                process.kill()
            process.join()
        if error:
            raise error
        if process.exitcode:
            raise FaimError(DIED)

    def relay(self, pipe: Pipe, job: Job) -> FaimError | None:
        """Pass progress to the job and its cancelling to the process, until that ends. Return its error."""
        while not self.abandoned:
            if job.cancelled:
                self.cancelled.set()
            try:
                if not pipe.poll(PATIENCE):
                    continue
                message = pipe.recv()
            except (EOFError, BrokenPipeError):
                return None
            if isinstance(message, FaimError):
                return message
            job.report(message.stage, message.done, message.total)
        return Cancelled("It was cancelled.")

    def abandon(self) -> None:
        """End the process without waiting for its batch. A case survives this at any moment."""
        self.abandoned = True
