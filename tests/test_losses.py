"""Each loss on a case small enough to work out."""

import math

import pytest
import torch

from faim_core.model.network import Outputs
from trainer.losses import Objective, clothes_variance
from trainer.settings import make_settings

# Person 0 in outfit 0 twice and in outfit 1 once, then a stranger. The features are points on a circle.
PERSON, OUTFIT, ANGLES = torch.tensor([0, 0, 0, 1]), torch.tensor([0, 0, 1, 2]), [0, 60, 90, 180]
ROOT3 = math.sqrt(3) / 2


def losses(person=PERSON, outfit=OUTFIT, prepare=lambda objective: None, **changes):
    features = torch.zeros(4, 256)
    features[:, :2] = torch.tensor([[math.cos(math.radians(a)), math.sin(math.radians(a))] for a in ANGLES])
    features.requires_grad_()
    nothing = {"classification": 0, "triplet": 0, "contrastive": 0, "identity_weight": 1, "clothes_weight": 1}
    objective = Objective(make_settings("compact", nothing | changes), 4, 4)
    prepare(objective)
    found = objective(Outputs(features, features, features, torch.zeros(4)), person, outfit)
    sum(found.values()).backward()
    assert features.grad.isfinite().all()
    return {name: loss.item() for name, loss in found.items()}


def test_triplets():
    found = losses(triplet=1, clothes_weight=0.5)
    # By person, only crop 2 is within the margin: its farthest positive and the stranger are both at cosine 0.
    assert found["original"] == found["identity"] == pytest.approx(0.3 / 4, abs=1e-6)
    # Eq. 3 takes negatives from the same person alone. Crop 1 is nearer to the other outfit than to its own.
    assert found["clothes"] == pytest.approx(0.5 * (ROOT3 - 0.5 + 0.3) / 4, abs=1e-6)


def test_identity_is_contrasted_across_outfits_only():
    pairs = [(0, -1), (ROOT3, -0.5), (0, 0), (ROOT3, 0)]  # the positive's cosine, and the stranger's
    expected = sum(math.log(1 + math.exp((stranger - own) / 0.5)) for own, stranger in pairs) / 4
    assert losses(contrastive=1, temperature=0.5)["identity"] == pytest.approx(expected, abs=1e-6)


def test_classification_is_smoothed():
    def favour_class_0(objective):
        weight = objective.classifiers["original"].weight.data.zero_()
        weight[0, 0] = 1

    expected = 0
    for person, logit in zip(PERSON, [1, 0.5, 0, -1]):
        expected += math.log(math.exp(logit) + 3) - (0.9 * (person == 0).item() + 0.1 / 4) * logit
    assert losses(classification=1, prepare=favour_class_0)["original"] == pytest.approx(expected / 4, abs=1e-6)


def test_reliability_aims_at_the_cosine_to_other_outfits():
    assert losses()["reliability"] == pytest.approx((0 + ROOT3**2 + (ROOT3 / 2) ** 2 + 0) / 4, abs=1e-6)


def test_people_with_one_image_give_no_nan():
    found = losses(torch.arange(4), torch.arange(4), triplet=1, contrastive=1)
    assert set(found.values()) == {0}


def test_the_papers_variance_points_to_the_other_outfits():
    features = torch.tensor([[1.0, 0], [3, 0], [0, 1], [5, 5]])
    changed = (PERSON[:, None] == PERSON) & (OUTFIT[:, None] != OUTFIT)
    # Outfit 0's centre is (2, 0), against (0, 1). Outfit 1's is (0, 1), against (1, 0) and (3, 0).
    expected = [[4 / 17**0.5, 1 / 17**0.5]] * 2 + [[5 / 26**0.5, 1 / 26**0.5], [0, 0]]
    torch.testing.assert_close(clothes_variance(features, OUTFIT, changed), torch.tensor(expected))


def test_the_papers_reliability_loss():
    def know_nothing(objective):
        objective.classifiers["identity"].weight.data.zero_()

    # Each noisy sample costs log 4 in Eq. 5, and a rho of one half costs one half in Eq. 6.
    found = losses(classification=1, reliability="variance", identity_weight=0.5, prepare=know_nothing)
    assert found["reliability"] == pytest.approx(0.5 * (math.log(4) + 0.5))
