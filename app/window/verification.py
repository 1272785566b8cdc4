"""What verifying a case found."""

from __future__ import annotations

from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from app.window.dialogs import Form, TextDialog, choose_file, present
from app.window.icons import icon
from app.window.remedies import for_window
from app.window.widgets import Emblem, Notice, button, fill
from app.wording import verification_lines, verification_verdict
from faim_core import __version__
from faim_core.case.case import Case

if TYPE_CHECKING:
    from faim_core.case.records.verification import Verification

HEAD = "The head is a fingerprint of the whole log. Each report prints it as it was then."
NEXT_STEP = "Put a missing or changed original back from your master copy, or relink a folder that has moved."
ASK_HEAD = "Each report prints the log's head. Paste it here, to check that the log up to that report is unchanged."


def findings(case: Case, found: Verification, head: str | None) -> list[str]:
    """Verifying changes nothing, not even the log, so this says by itself who checked what and when."""
    when = f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"
    lines = [f"{case.name}, verified on {when} by {case.reviewer} with FAIM {__version__}."]
    if head and found.ok:
        lines.append(f"The log holds the head {head}.")
    for line in verification_lines(found):
        lines += ["", for_window(line)]
    if found.problems or found.warnings:
        return [*lines, "", NEXT_STEP]
    return [*lines, "", HEAD]


class VerificationDialog(TextDialog):
    """Green only if everything was checked and nothing is wrong."""

    def __init__(
        self,
        parent: QWidget,
        found: Verification,
        lines: list[str],
        check_head: Callable[[str], object],
        save: Callable[[Path], object],
    ) -> None:
        super().__init__(parent, "Verification", lines)
        self.check_head = check_head
        if found.problems:
            role, glyph = "banner", icon("mdi6.alert-octagon", "excluded")
        elif found.warnings or not found.originals:
            role, glyph = "notice", icon("mdi6.alert", "unsure")
        else:
            role, glyph = "success", icon("mdi6.check-decagram", "good")
        self.verdict = Notice(role=role)
        self.verdict.message.setObjectName("heading")
        row = self.verdict.layout()
        assert isinstance(row, QHBoxLayout)
        row.insertWidget(0, Emblem(glyph))
        self.body.insertWidget(0, self.verdict)
        self.verdict.say(verification_verdict(found))

        def save_and_close(path: Path) -> None:
            self.accept()
            save(path)

        def choose_place() -> None:
            chooser = choose_file(self, "Save the findings", "Text (*.txt)", save_and_close, new=True)
            chooser.setDefaultSuffix("txt")
            chooser.setOption(chooser.Option.DontConfirmOverwrite)  # it is refused instead

        self.save = button("Save…", choose_place, icon="content-save-outline")
        self.against_report = button("Check against a report…", self.ask_head, icon="file-check-outline")
        fill(self.foot, self.save, self.against_report)
        self.resize(820, 520 if found.problems or found.warnings else 300)

    def ask_head(self) -> None:
        field = QLineEdit()
        page = self.parentWidget()
        check_head = self.check_head
        assert page

        def start() -> None:
            if head := "".join(field.text().split()):  # a report may break it over lines
                check_head(head)
            else:
                form.refuse("Paste the head from the report.")

        self.accept()
        form = Form(page, "Check against a report", ASK_HEAD, {"&Head": field}, "Verify", start, "file-check-outline")
        present(form)
