"""The paper's reliability head (Eq. 4-6) against the supervised one.

Each is trained afresh on the starter's frozen ResNet with TRAIN's people, and judged on TEST's queries.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import torch
from scipy.stats import spearmanr

from faim_core import Matcher
from faim_core.model.building import load_network
from faim_core.model.file import ModelFile
from faim_core.model.network import Outputs, make_reliability_head
from resources import STARTER_MODEL
from trainer.datasets import Crop, Labels, open_dataset
from trainer.evaluate import Trial
from trainer.losses import Objective
from trainer.metrics import average_precision, true_ranks
from trainer.pixels import read_chunks
from trainer.sampler import Sampler
from trainer.settings import make_settings

STEPS = 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path)
    arguments = parser.parse_args()
    model = ModelFile.open(STARTER_MODEL)
    network = load_network(model).companion.to(memory_format=torch.channels_last).eval()

    @torch.no_grad()
    def embed(root: Path, crops: list[Crop]) -> Outputs:
        chunks = read_chunks(root, crops, model.architecture)
        batches = (batch for pixels, _ in chunks for batch in torch.from_numpy(pixels).split(16))
        return Outputs(*map(torch.cat, zip(*(network(batch.permute(0, 3, 1, 2) / 255) for batch in batches))))

    crops, trial = open_dataset(arguments.train).split("train"), Trial.of(open_dataset(arguments.test), model)
    seen, asked = embed(arguments.train, crops), embed(arguments.test, trial.query_crops)
    labels, (queries, gallery) = Labels.of(crops), trial.labels()
    distances = Matcher(trial.gallery, "direct").distances(trial.queries, clothes="changed")
    precision = [
        average_precision(true_ranks(line, queries.take(row), gallery)["cc"]) for row, line in enumerate(distances)
    ]
    for kind in ("variance", "supervised"):
        torch.manual_seed(0)
        settings = replace(make_settings("paper", {"reliability": kind}), outfits_per_person=4, crops_per_outfit=2)
        network.reliability_head, sampler = make_reliability_head(), Sampler(labels, settings)
        objective = Objective(settings, labels.person.max() + 1, labels.outfit.max() + 1)
        optimiser = torch.optim.Adam(
            [*network.reliability_head.parameters(), *objective.parameters()], 1e-3, weight_decay=5e-4
        )
        for step in range(STEPS):
            rows = sampler.batch(step)
            batch = Outputs(*(column[rows] for column in seen))
            batch = batch._replace(clarity=network.clarity(batch.identity, batch.clothes))
            optimiser.zero_grad()
            sum(
                objective(batch, torch.tensor(labels.person[rows]), torch.tensor(labels.outfit[rows])).values()
            ).backward()
            optimiser.step()
        clarity = network.clarity(asked.identity, asked.clothes).detach()
        raw = clarity.sigmoid() if kind == "variance" else clarity
        rho = spearmanr(clarity, precision)[0]
        print(f"{kind}: mean uncalibrated r {raw.mean():.3f}, rank correlation with direct AP {rho:.2f}")


if __name__ == "__main__":
    main()
