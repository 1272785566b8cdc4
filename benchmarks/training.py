"""Training speed against a plain float32 loop over the same network and losses, on random pixels.

The plain loop gets its batches ready-made on the device and does no augmentation, which favours it.
"""

import argparse
import time
from collections.abc import Callable

import torch

from faim_core.model.torch_embedder import best_device
from trainer.learner import Batch, Learner, LossModule
from trainer.loop import first_network
from trainer.losses import Objective
from trainer.processes import ProcessGroup
from trainer.settings import PRESETS, make_settings


def crops_a_second(step: Callable[[], object], batch: int, steps: int) -> float:
    def seconds(count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            step()
        if torch.cuda.is_available():
            torch.cuda.synchronize()
        return time.perf_counter() - start

    seconds(5)  # compiles and warms up
    return steps * batch / seconds(steps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preset", choices=[name for name in PRESETS if name != "starter"], default="compact")
    parser.add_argument("--steps", type=int, default=50)
    arguments = parser.parse_args()
    settings, device = make_settings(arguments.preset, {"backbone_weights": "none", "distillation": 0}), best_device()
    shape, rows = settings.architecture, torch.arange(settings.batch, device=device)
    pixels = torch.randint(256, (len(rows), shape.height, shape.width, 3), dtype=torch.uint8, device=device)
    person, outfit, crops = rows // 8, rows // 2, (pixels.permute(0, 3, 1, 2) / 255).contiguous()

    network, objective = first_network(settings).to(device), Objective(settings, 1000, 8000).to(device)
    optimiser = torch.optim.Adam([*network.parameters(), *objective.parameters()])

    def plain_step() -> None:
        optimiser.zero_grad()
        sum(objective(network(crops), person, outfit).values()).backward()
        optimiser.step()

    plain = crops_a_second(plain_step, len(rows), arguments.steps)
    module = LossModule(first_network(settings), Objective(settings, 1000, 8000), {}, settings, ProcessGroup(device))
    learner = Learner(module)
    ours = crops_a_second(lambda: learner.step(Batch(pixels, person, outfit, rows), 0.5), len(rows), arguments.steps)
    name = torch.cuda.get_device_name() if device.type == "cuda" else "CPU"
    print(f"{arguments.preset} on {name}: plain {plain:.0f} crops/s, FAIM {ours:.0f} crops/s, {ours / plain:.2f}x")


if __name__ == "__main__":
    main()
