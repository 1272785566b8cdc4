"""The `faim` command."""

from __future__ import annotations

import atexit
import gc
import io
import logging
import sys
from pathlib import Path
from typing import Any

import click

from app.commands import detector, gallery, importing, models, records, searches
from app.commands.shared import PATH
from app.wording import explain
from faim_core import __version__
from faim_core.errors import FaimError
from faim_core.text import printable


class Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        """On Windows, click would expand the *, ~ and %NAME% in a note or a pattern."""
        return super().main(*arguments, windows_expand_args=False, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly
        except (FaimError, OSError) as error:
            raise click.ClickException(printable(explain(error))) from error


def show_window(case: Path | None) -> None:
    from app.window.launch import launch

    launch(case)


@click.group(cls=Commands, invoke_without_command=True)
@click.version_option(__version__)
@click.pass_context
def main(context: click.Context) -> None:
    """Find candidates for a person among folders of crops, even across a change of clothes.

    Without a command, this opens the window.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows takes only the letters of one code page
        sys.stdout.reconfigure(errors="backslashreplace")
    # The libraries make many objects as they load, and collecting among them would slow each start and exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("trainer").setLevel(logging.INFO)
    if context.invoked_subcommand is None:
        show_window(None)


@main.command("open")
@click.argument("case", type=PATH)
def open_case(case: Path) -> None:
    """Open the window on a case."""
    show_window(case)


for module in (gallery, searches, records, models, importing, detector):
    for command in vars(module).values():
        if isinstance(command, click.Command):
            main.add_command(command)
