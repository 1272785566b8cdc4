"""The state from which a stopped run goes on."""

from __future__ import annotations

import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from faim_core.errors import FaimError
from faim_core.files import replacing
from trainer.learner import Learner


@dataclass
class Checkpoint:
    """`run` names the settings and the data. Only the same run resumes."""

    path: Path
    run: str
    learner: Learner

    def parts(self) -> dict[str, Any]:
        return {"loss module": self.learner.module, "optimiser": self.learner.optimiser}

    def save(self, epochs: int, best: float) -> None:
        state = {name: part.state_dict() for name, part in self.parts().items()}
        with replacing(self.path) as file:
            torch.save(state | {"run": self.run, "epochs": epochs, "best": best}, file)

    def resume(self) -> tuple[int, float]:
        """Return the epochs done, and the best validation score so far."""
        if not (self.path.exists() and self.path.stat().st_size):
            return 0, -1.0
        try:
            state = torch.load(self.path, self.learner.module.group.device, weights_only=True)
        except (pickle.UnpicklingError, RuntimeError, EOFError) as error:
            raise FaimError(f"{self.path} is damaged. Delete it to start again.") from error
        if state["run"] != self.run:
            raise FaimError(
                f"{self.path} is from a run with other settings or data. Delete it, or choose another --out."
            )
        for name, part in self.parts().items():
            part.load_state_dict(state[name])
        return state["epochs"], state["best"]
