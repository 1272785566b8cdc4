"""The core words its remedies for the command. The window names its own controls instead."""

from __future__ import annotations

import re

IN_THE_WINDOW = {
    r"Run `faim repair`": "Choose Repair in the menus",
    r"`faim repair` mends": "Repair, in the menus, mends",
    r"Run `faim model` to": "Choose “Change the model” in the menus to",
    r"a file that `faim train` or `faim import-model` wrote": "a model file that was made for FAIM",
    r"Run `faim compile`, or use torch": "Ask whoever made it for a compiled copy",
    r", or use --runtime onnx": ", and try again",
    r"another --out": "another place",
}


def for_window(message: str) -> str:
    for command, control in IN_THE_WINDOW.items():
        message = re.sub(command, control, message)
    return message
