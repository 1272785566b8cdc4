"""The losses of Eq. 1-7, a contrastive loss across outfits, and the reliability head's target."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from faim_core.model.architecture import DIMENSIONS
from faim_core.model.network import Outputs
from trainer.settings import Settings

MARGIN = 0.3
SMOOTHING = 0.1
SAMPLES = 2  # N of Eq. 5
FAR = 1e4  # stands in for infinity, which would turn masked gradients into NaN


def cosines(features: Tensor) -> Tensor:
    unit = functional.normalize(features)
    return unit @ unit.T


def masked_mean(values: Tensor, mask: Tensor, dim: int | None = None) -> Tensor:
    return (values * mask).sum(dim) / mask.sum(dim).clamp(min=1)


def triplet(similarity: Tensor, positive: Tensor, negative: Tensor) -> Tensor:
    """Eq. 3: each anchor's farthest positive against its nearest negative. An anchor that lacks either adds 0."""
    farthest = similarity.masked_fill(~positive, FAR).amin(1)
    nearest = similarity.masked_fill(~negative, -FAR).amax(1)
    return (nearest - farthest + MARGIN).relu().mean()


def contrastive(similarity: Tensor, positive: Tensor, negative: Tensor, temperature: float) -> Tensor:
    """Cross-entropy of each positive pair against all of its anchor's negatives."""
    logits = similarity / temperature
    rivals = logits.masked_fill(~negative, -FAR).logsumexp(1, keepdim=True)
    return masked_mean(functional.softplus(rivals - logits), positive)


def clothes_variance(features: Tensor, outfit: Tensor, changed: Tensor) -> Tensor:
    """Eq. 4, within a batch: the direction in which each crop's outfit differs from that person's others."""
    worn = (outfit[:, None] == outfit).float()
    centres, others = worn @ features / worn.sum(1, keepdim=True), changed / changed.sum(1, keepdim=True).clamp(min=1)
    squares = (
        centres.square() * others.sum(1, keepdim=True) - 2 * centres * (others @ features) + others @ features.square()
    )
    return functional.normalize(squares)


class Objective(nn.Module):
    def __init__(self, settings: Settings, people: int, outfits: int) -> None:
        super().__init__()
        self.settings = settings
        classes = {"original": people, "identity": people, "clothes": outfits} if settings.classification else {}
        if settings.architecture.blocks:
            classes.pop("original", None)
        self.classifiers = nn.ModuleDict({name: nn.Linear(DIMENSIONS, n, bias=False) for name, n in classes.items()})
        for weight in self.classifiers.parameters():
            nn.init.normal_(weight, std=0.001)

    def forward(self, outputs: Outputs, person: Tensor, outfit: Tensor) -> dict[str, Tensor]:
        """The weighted terms of Eq. 7, and the reliability head's loss. Their sum is minimised."""
        settings = self.settings
        other = ~torch.eye(len(person), dtype=torch.bool, device=person.device)
        stranger = person[:, None] != person
        own = ~stranger & other
        same_outfit = (outfit[:, None] == outfit) & other
        changed = own & ~same_outfit
        across = torch.where(changed.any(1, keepdim=True), changed, own)  # someone with one outfit still teaches
        # For each feature: its weight, its classes, then (positives, negatives) for the triplet and the contrast.
        recipe = {
            "original": (1.0, person, (own, stranger), (own, stranger)),
            "identity": (settings.identity_weight, person, (own, stranger), (across, stranger)),
            "clothes": (settings.clothes_weight, outfit, (same_outfit, changed), (same_outfit, stranger | changed)),
        }
        if settings.architecture.blocks:  # a transformer's original feature is only the sum of the other two
            del recipe["original"]
        losses = {}
        for name, (weight, classes, triplets, contrasts) in recipe.items():
            features = getattr(outputs, name)
            similarity = cosines(features)
            temperature = settings.clothes_temperature if name == "clothes" else settings.temperature
            loss = settings.triplet * triplet(similarity, *triplets)
            loss = loss + settings.contrastive * contrastive(similarity, *contrasts, temperature)
            if settings.classification:
                logits = self.classifiers[name](features)
                loss = loss + settings.classification * functional.cross_entropy(
                    logits, classes, label_smoothing=SMOOTHING
                )
            losses[name] = weight * loss
        if settings.reliability == "variance":
            doubt, classify = torch.sigmoid(-outputs.clarity), self.classifiers["identity"]
            noisy = outputs.identity + torch.randn(SAMPLES, *outputs.identity.shape, device=doubt.device) * (
                doubt[:, None] * clothes_variance(outputs.identity.detach(), outfit, changed)
            )
            sampled = functional.cross_entropy(
                classify(noisy).flatten(0, 1), person.repeat(SAMPLES), label_smoothing=SMOOTHING
            )
            return losses | {"reliability": settings.identity_weight * (sampled + (1 - doubt).relu().mean())}  # Eq. 5-6
        # A crop is reliable when its identity feature lies close to the same person in other outfits.
        closeness = masked_mean(cosines(outputs.identity.detach()), across, 1)
        losses["reliability"] = functional.mse_loss(outputs.clarity, closeness)
        return losses
