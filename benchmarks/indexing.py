"""`faim index`, as a whole process, against plain torch loops over the same crops. It uses a GPU if there is one.

The loops are timed without Python's start, imports or loading the model, and they store nothing. All that favours them.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

import torch
import torchvision
from torch.utils.data import DataLoader
from torchvision import transforms

from benchmarks.measuring import copy_crops, first_crops, run_faim, timed
from faim_core.model.building import load_network
from faim_core.model.file import ModelFile
from faim_core.model.torch_embedder import best_device
from faim_core.parallel import CORES
from resources import STARTER_MODEL

LOOP_CROPS = 192  # on a CPU, where the loops are slow and have no start to pay off


@torch.inference_mode()
def plain_loop(network: torch.nn.Module, folder: Path, size: tuple[int, int], count: int) -> float:
    """Crops a second in eager float32, with the best of these batch sizes and numbers of workers."""
    device = best_device()
    network = network.to(device).eval()
    crops = torchvision.datasets.ImageFolder(
        folder, transforms.Compose([transforms.Resize(size), transforms.ToTensor()])
    )

    def loop(batch: int, workers: int) -> None:
        for pixels, _ in DataLoader(torch.utils.data.Subset(crops, range(count)), batch, num_workers=workers):
            network(pixels.to(device))[0].cpu()

    network(torch.zeros(2, 3, *size, device=device))
    choices = [(256, CORES)] if device.type == "cuda" else [(8, 0), (32, 0), (32, CORES)]
    return count / min(timed(lambda choice=choice: loop(*choice))[0] for choice in choices)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("crops", type=int)
    parser.add_argument("--model", type=Path, default=STARTER_MODEL)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    count = arguments.crops
    model = ModelFile.open(arguments.model)
    size = (model.architecture.height, model.architecture.width)
    few = count if torch.cuda.is_available() else min(count, LOOP_CROPS)
    rounds = []
    with tempfile.TemporaryDirectory() as temporary:
        crops = Path(temporary, "crops")
        copy_crops(first_crops(arguments.folder, count), crops)
        for number in range(arguments.rounds):
            case = Path(temporary, str(number))
            run_faim("new", case, "--purpose", "A benchmark", "--model", model.path)
            ours = count / run_faim("index", case, crops)[0]
            same = plain_loop(load_network(model), crops, size, few)
            rounds.append((ours, same, plain_loop(torchvision.models.resnet50(), crops, (384, 192), few)))
    ours, same, resnet = map(statistics.median, zip(*rounds))
    print(f"faim index: {ours:.0f} crops/s")
    print(f"A plain loop over the same model: {same:.0f} crops/s; FAIM is {ours / same:.2f}x")
    print(f"A plain loop over ResNet-50 at 384x192: {resnet:.1f} crops/s; FAIM is {ours / resnet:.1f}x")


if __name__ == "__main__":
    main()
