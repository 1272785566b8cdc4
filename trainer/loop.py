"""`faim train`: from a data set to a model file."""

from __future__ import annotations

import hashlib
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.utils.tensorboard import SummaryWriter
from tqdm import tqdm

from faim_core.errors import FaimError
from faim_core.files import check_new
from faim_core.model.architecture import Architecture
from faim_core.model.building import build_network, load_network
from faim_core.model.file import ModelFile
from faim_core.model.network import Network
from trainer.checkpoint import Checkpoint
from trainer.datasets import Crop, Dataset, Labels
from trainer.finishing import finish
from trainer.imitation import Imitation, teacher_features
from trainer.joining import check_companion
from trainer.learner import Batch, Learner, LossModule
from trainer.losses import Objective
from trainer.metrics import Scores
from trainer.pixels import read_chunks
from trainer.processes import ProcessGroup, process_group
from trainer.sampler import Sampler
from trainer.settings import Settings, weights_source
from trainer.validation import Validation, hold_out

STRENGTH_THRESHOLD = 1.26  # for the matcher, as suits the starter
log = logging.getLogger(__name__)


def first_network(settings: Settings, init: ModelFile | None = None) -> Network:
    torch.manual_seed(settings.seed)
    if init:
        network = load_network(init)
    else:
        network = build_network(settings.architecture, weights_source(settings.backbone_weights))
    if settings.frozen_blocks:
        network.freeze(settings.frozen_blocks)
    return network


def make_imitations(settings: Settings, pixels: Tensor, labels: Labels) -> dict[str, Imitation]:
    imitations = {}
    if settings.teacher:
        features = teacher_features(Path(settings.teacher), "clothes", pixels)
        imitations["clothes"] = Imitation(features, torch.from_numpy(labels.outfit), own_share=1)
    if settings.companion:
        features = teacher_features(Path(settings.companion), "identity", pixels)
        imitations["identity"] = Imitation(features, torch.from_numpy(labels.person), own_share=0)
    return imitations


def load(root: Path, crops: Sequence[Crop], shape: Architecture, device: torch.device) -> tuple[Tensor, list[Crop]]:
    """All readable crops in one uint8 tensor, so that no epoch waits for a disk. On the GPU, if that leaves room."""
    size = len(crops) * shape.height * shape.width * 3
    fits = device.type == "cuda" and size < 0.6 * torch.cuda.mem_get_info(device)[0]
    pixels = torch.empty(len(crops), shape.height, shape.width, 3, dtype=torch.uint8, device=device if fits else "cpu")
    kept: list[Crop] = []
    for chunk, names in read_chunks(root, crops, shape):
        pixels[len(kept) : len(kept) + len(names)] = torch.from_numpy(chunk)
        kept += names
    return pixels[: len(kept)], kept


def recorded(settings: Settings) -> dict[str, Any]:
    """The settings for the card, which names no folder of this computer."""
    values = {name: value for name, value in vars(settings).items() if not name.endswith(("architecture", "_weights"))}
    return values | {"teacher": Path(settings.teacher).name, "companion": Path(settings.companion).name}


class Run:
    def __init__(
        self, dataset: Dataset, out: Path, settings: Settings, init: ModelFile | None, group: ProcessGroup
    ) -> None:
        self.out = out
        self.settings = settings
        self.group = group
        crops, held = hold_out(dataset.split("train"), settings.seed)
        self.network = first_network(settings, init)
        held_pixels, held = load(dataset.root, held, settings.architecture, group.device)
        self.validation = Validation(held_pixels, Labels.of(held))
        self.pixels, crops = load(dataset.root, crops, settings.architecture, group.device)
        self.labels = Labels.of(crops)
        people = int(self.labels.person.max()) + 1
        outfits = int(self.labels.outfit.max()) + 1
        self.sampler = Sampler(self.labels, settings)
        self.steps = max(len(crops) // settings.batch, 1)
        batch = len(self.sampler.batch(0))
        if batch % group.size:
            raise FaimError(f"{group.size} processes cannot share a batch of {batch}. Change people_per_batch.")
        imitations = make_imitations(settings, self.pixels, self.labels)
        objective = Objective(settings, people, outfits)
        self.learner = Learner(LossModule(self.network, objective, imitations, settings, group))
        self.person = torch.from_numpy(self.labels.person).to(group.device)
        self.outfit = torch.from_numpy(self.labels.outfit).to(group.device)
        self.card = {
            "name": out.stem,
            "strength_threshold": STRENGTH_THRESHOLD,
            "notes": [f"Fine-tuned from {init.card['name']}."] if init else [],
            "trained_on": {
                "name": dataset.root.resolve().name,
                "images": len(crops),
                "people": people,
                "outfits": outfits,
            },
            "settings": recorded(settings),
        }
        self.name = hashlib.sha256(repr((settings, crops, init and init.sha256())).encode()).hexdigest()

    def epoch(self, number: int, bar: tqdm) -> dict[str, float]:
        """Return the mean of each loss."""
        sums: dict[str, Tensor] = {}
        for step in range((number - 1) * self.steps, number * self.steps):
            torch.manual_seed(self.settings.seed * 2**32 + step)
            rows = torch.from_numpy(self.sampler.batch(step)).to(self.pixels.device, non_blocking=True)
            pixels = self.pixels[rows].to(self.group.device, non_blocking=True)
            batch = Batch(pixels, self.person[rows], self.outfit[rows], rows.to(self.group.device, non_blocking=True))
            losses = self.learner.step(batch, step / (self.settings.epochs * self.steps))
            sums = {name: sums.get(name, 0) + loss for name, loss in losses.items()}
            bar.update()
        if not all(total.isfinite() for total in sums.values()):
            raise FaimError(f"The loss stopped being a number in epoch {number}. Lower learning_rate.")
        return {name: float(total) / self.steps for name, total in sums.items()}

    def report(self, epoch: int, losses: dict[str, float], scores: Scores) -> None:
        values = {f"{name} loss": loss for name, loss in losses.items()}
        values |= {f"held-out {name} mAP": found["mAP"] for name, found in scores.items()}
        log.info(
            "Epoch %d of %d: %s", epoch, self.settings.epochs, ", ".join(f"{k} {v:.3f}" for k, v in values.items())
        )
        with SummaryWriter(f"{self.out}.curves", purge_step=epoch) as curves:
            for name, value in values.items():
                curves.add_scalar(name, value, epoch)

    def go(self, resume_from: Path) -> None:
        """The first process alone validates and writes."""
        checkpoint = Checkpoint(resume_from, self.name, self.learner)
        leads = self.group.rank == 0
        done, best = checkpoint.resume()
        total = self.settings.epochs * self.steps
        hidden = None if leads else True
        with tqdm(initial=done * self.steps, total=total, desc="Training", unit=" steps", disable=hidden) as bar:
            for epoch in range(done + 1, self.settings.epochs + 1):
                losses = self.epoch(epoch, bar)
                if not leads:
                    continue
                bar.clear()
                scores = self.validation.run(self.network)
                self.report(epoch, losses, scores)
                merit = sum(found["mAP"] for found in scores.values())
                if merit >= best:
                    best = merit
                    if not resume_from.exists():  # it must stand before the model does, or a rerun would refuse
                        resume_from.touch()
                    self.network.save(self.out, self.card | {"epoch": epoch, "validation": scores})
                checkpoint.save(epoch, best)


def train(dataset: Dataset, out: Path, settings: Settings, init: ModelFile | None = None) -> ModelFile | None:
    """Train, and keep in `out` the epoch that scores best on the held-out people. Only the first process returns it."""
    resume_from = out.with_name(f"{out.name}.checkpoint")
    if not resume_from.exists():
        check_new(out)
    if settings.companion:
        check_companion(ModelFile.open(Path(settings.companion)), settings.architecture)
    with process_group() as group:
        run = Run(dataset, out, settings, init, group)
        run.go(resume_from)
    if group.rank:
        return None
    model = ModelFile.open(out)
    if not model.compiled:  # or else an earlier run was stopped just here
        start = first_network(settings, init) if settings.averaging else None
        model = finish(model, start, settings, run.pixels, run.validation)
    resume_from.unlink()
    return model
