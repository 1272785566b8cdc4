"""`faim train`: from a data set to a model file."""

from __future__ import annotations

import hashlib
import logging
from dataclasses import asdict
from pathlib import Path

import torch
from tqdm import tqdm

from faim_core.errors import FaimError
from faim_core.model.embedder import best_device
from faim_core.model.file import ModelFile
from faim_core.model.network import Network
from trainer.checkpoint import Checkpoint
from trainer.datasets import Dataset, Labels
from trainer.learner import Learner
from trainer.losses import Objective
from trainer.pixels import load
from trainer.sampler import Sampler
from trainer.settings import Settings, weights_source
from trainer.validation import Validation, hold_out

log = logging.getLogger(__name__)


def first_network(settings: Settings) -> Network:
    torch.manual_seed(settings.seed)
    return Network(settings.architecture, weights_source(settings.backbone_weights))


def check_destination(out: Path, checkpoint: Path) -> None:
    if not out.parent.is_dir():
        raise FaimError(f"There is no folder at {out.parent}. Create it, or choose another --out.")
    if out.exists() and not checkpoint.exists():
        raise FaimError(f"{out} already exists. Delete it, or choose another --out.")


def train(dataset: Dataset, out: Path, settings: Settings) -> ModelFile:
    """Train, and keep in `out` the epoch that scores best on the held-out people."""
    check_destination(out, resume_from := out.with_name(f"{out.name}.checkpoint"))
    crops, held = hold_out(dataset.split("train"), settings.seed)
    device, network = best_device(), first_network(settings)
    held_pixels, held = load(dataset.root, held, settings.architecture, device)
    validation = Validation(held_pixels, Labels.of(held))
    pixels, crops = load(dataset.root, crops, settings.architecture, device)
    labels = Labels.of(crops)
    people, outfits = int(labels.person.max()) + 1, int(labels.outfit.max()) + 1
    learner = Learner(network, Objective(settings, people, outfits), settings, device)
    sampler, steps = Sampler(labels, settings), max(len(crops) // settings.batch, 1)
    person, outfit = (torch.from_numpy(column).to(device) for column in (labels.person, labels.outfit))
    card = {
        "name": out.stem,
        "trained_on": {"name": dataset.root.resolve().name, "images": len(crops), "people": people, "outfits": outfits},
        "settings": {k: v for k, v in asdict(settings).items() if k != "architecture" and not k.endswith("_weights")},
    }
    checkpoint = Checkpoint(resume_from, hashlib.sha256(repr((settings, crops)).encode()).hexdigest(), learner)
    done, best = checkpoint.resume()
    with tqdm(initial=done * steps, total=settings.epochs * steps, desc="Training", unit=" steps", disable=None) as bar:
        for epoch in range(done + 1, settings.epochs + 1):
            for step in range((epoch - 1) * steps, epoch * steps):
                torch.manual_seed(settings.seed * 2**32 + step)
                rows = torch.from_numpy(sampler.batch(step)).to(pixels.device, non_blocking=True)
                batch = pixels[rows].to(device, non_blocking=True)
                losses = learner.step(batch, person[rows], outfit[rows], step / (settings.epochs * steps))
                bar.update()
            if not all(loss.isfinite() for loss in losses.values()):
                raise FaimError(f"The loss stopped being a number in epoch {epoch}. Lower learning_rate.")
            scores = validation.run(network)
            shown = [f"{name} loss {loss:.3f}" for name, loss in losses.items()]
            shown += [f"held-out {name} mAP {found['mAP']:.1f}" for name, found in scores.items()]
            bar.clear()
            log.info("Epoch %d of %d: %s", epoch, settings.epochs, ", ".join(shown))
            if (total := sum(found["mAP"] for found in scores.values())) >= best:
                best = total
                network.save(out, card | {"epoch": epoch, "validation": scores})
            checkpoint.save(epoch, best)
    resume_from.unlink()
    return ModelFile.open(out)
