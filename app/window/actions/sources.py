"""Adding sources, and keeping them in step with their files."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

from PySide6.QtWidgets import QCheckBox

from app.window import dialogs
from app.window.actions.running import Actions
from app.window.dialogs import Form, PathField
from app.window.forms import announce, quiet_worker
from app.window.jobs import Worker
from app.window.preview import PreviewForm
from app.window.widgets import Choice
from faim_core.text import counted

RELINK = "Say where a source is now. Its files are recognised by their hashes."
DROP = (
    "A source's offline files leave the gallery and are no longer searched, and what a CSV file said of them is "
    "forgotten. Searches and verdicts stay. If the files have only moved, relink the source instead."
)


class SourceActions(Actions):
    @cached_property
    def previewer(self) -> Worker:
        return quiet_worker(self.state)

    def choose_folder(self) -> None:
        dialogs.choose_file(self.page, "Add a folder of crops", None, lambda path: self.add_folders([path]))

    def add_folders(self, folders: list[Path]) -> None:
        if self.state.may_write():
            dialogs.present(PreviewForm(self.page, self.state, self.previewer, folders))

    def list_skipped(self) -> None:
        status = self.state.status
        skipped = status.partly_read + status.skipped if status else ()
        lines = (
            line for file in skipped for line in (f"{file.path.name}: {file.reason}", f"    in {file.path.parent}")
        )
        dialogs.show_text(self.page, "Skipped files", lines if skipped else ["No file was skipped."])

    def source_choice(self, chosen: str | None) -> Choice:
        """Those with most offline files come first."""
        options = {}
        for source in sorted(self.state.sources, key=lambda source: -source.offline):
            options[source.path] = f"{source.path} ({source.offline:,} offline)" if source.offline else source.path
        choice = Choice("Source", options)
        choice.select(chosen)
        return choice

    def relink(self, chosen: str | None = None) -> None:
        source = self.source_choice(chosen)
        place = PathField("Its new place", None)
        partly = QCheckBox("Go on if some files are missing or altered")

        def start() -> None:
            old = source.value
            new = place.path
            allow_missing = partly.isChecked()
            if not (old and new):
                form.refuse("Choose a source and its new place.")
                return
            self.run(
                "Relinking",
                lambda job: self.case.relink(old, new, allow_missing, job),
                lambda found: report(found.matched, len(found.missing)),
            )

        def report(matched: int, missing: int) -> None:
            lacking = [f"Not found: {counted(missing, 'file')}."] if missing else []
            announce(self.state, f"Relinked {counted(matched, 'file')}.", lacking)

        fields = {"&Source": source, "&New place": place, "": partly}
        form = Form(self.page, "Relink", RELINK, fields, "Relink", start, "folder-move-outline")
        dialogs.present(form)

    def drop_offline(self, chosen: str | None = None) -> None:
        source = self.source_choice(chosen)

        def start() -> None:
            folder = source.value
            if not folder:
                form.refuse("This case has no source.")
                return
            self.run(
                "Dropping",
                lambda job: self.case.drop_offline(folder, job),
                lambda files: self.say(f"Dropped {counted(files, 'file')}."),
            )

        form = Form(self.page, "Drop offline files", DROP, {"&Source": source}, "Drop", start, "folder-remove-outline")
        dialogs.present(form)

    def repair(self) -> None:
        def report(crops: int) -> None:
            if crops:
                self.state.failed.emit(
                    f"Found damage in {counted(crops, 'crop')}. Verify the case, to see if all is mended."
                )
            else:
                self.say("No crop's records were damaged.")

        self.run("Repairing", self.case.repair, report)
