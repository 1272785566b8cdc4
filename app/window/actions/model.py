"""The case's model: reading its card, and changing it for another."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtWidgets import QWidget

from app.indexing_process import ChangeModel
from app.window import dialogs
from app.window.actions.running import Actions
from app.window.dialogs import Form
from app.window.widgets import button
from faim_core.model.card import BETTER_MODEL, card_lines

CHANGE = "Every crop is read again. The case keeps its model until that is done. Searches and verdicts stay."
INSTALLER = "For whoever installs FAIM for you"


def for_analysts(card: list[str]) -> list[str]:
    """Without the notes that are about commands."""
    return [line for line in card if "`faim" not in line]


class CardDialog(dialogs.TextDialog):
    def __init__(self, parent: QWidget, card: list[str]) -> None:
        super().__init__(parent, "About the model", for_analysts(card))
        notes = [*(line for line in card if line not in for_analysts(card)), "", *BETTER_MODEL.splitlines()]
        self.better = button("How to get a better model…", lambda: dialogs.show_text(self, INSTALLER, notes))
        self.foot.addWidget(self.better)


def read_card(path: Path) -> list[str]:
    from faim_core.model.file import ModelFile

    return card_lines(ModelFile.open(path).card)


class ModelActions(Actions):
    def show_card(self) -> None:
        """The model card dialog. The card is the case's own record, so it shows even if the model's file is damaged."""
        self.run(
            "Reading the model card",
            lambda _: (self.state.status or self.case.status()).model.card_lines(),
            lambda lines: dialogs.present(CardDialog(self.page, lines)),
            writes=False,
        )

    def change(self) -> None:
        def read(path: Path) -> None:
            self.run("Reading the model", lambda _: read_card(path), lambda card: confirm(path, card), writes=False)

        def confirm(path: Path, card: list[str]) -> None:
            def start() -> None:
                self.state.start_indexing(ChangeModel(path))

            fields = {"&Card": dialogs.TextBox("Model card", for_analysts(card))}
            dialogs.present(Form(self.page, "Change the model", CHANGE, fields, "Change", start, "swap-horizontal"))

        dialogs.choose_file(self.page, "Choose a model", dialogs.MODELS, read)
