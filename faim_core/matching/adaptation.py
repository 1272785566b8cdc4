"""What the matcher learns about a gallery's cameras, and how it applies that to crops and to queries."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from faim_core.features import Features
from faim_core.matching.centring import Centring
from faim_core.matching.labels import label_keys
from faim_core.matching.sample import Sample, Sampler, spread_over
from faim_core.matching.strangers import PAIRED, pair_spread
from faim_core.matching.vectors import Vectors, unit
from faim_core.matching.whitening import Whitening, fit_whitening

BLOCK = 2048  # rows handled at a time, so that no float copy of the gallery is made
WHITENED = "clothes"  # the pairs found are of one outfit, so they would teach the identity space to see clothes
FAMILIAR = 0.5  # the trust in a camera's mean from which its crops are paired, and its queries adapted


class Adapted(NamedTuple):
    """Crops in one space."""

    vectors: Vectors
    lengths: np.ndarray  # before they were scaled to 1, over the gallery's variance


class Probe(NamedTuple):
    """One query picture in one space."""

    vector: np.ndarray
    # What an unfamiliar camera adds is not known, so its picture is compared as the model gave it: by the product
    # of `vector` and each crop at its full length. That undoes the whitening, and ranks as plain cosines do.
    is_adapted: bool


@dataclass
class Adaptation:
    centring: Centring
    whitening: Whitening
    variance: dict[str, float]  # in each space, the mean squared length of a centred crop
    deviation: dict[str, float]  # in each space, that of the cosine of two strangers, centred but not whitened

    @staticmethod
    def fit(sampler: Sampler, sample: Sample) -> Adaptation:
        centring = Centring.fit(sample)
        centring.learn(sampler)
        places = centring.places(sample.cameras)
        firsts = np.unique(sample.sighting_of_frame, return_index=True)[1]
        variance = {}
        deviation = {}
        for space, means in centring.means.items():
            centred = sample.frames[space][firsts] - means[places]
            variance[space] = max(float(np.square(centred).sum()) / len(sample), 1e-6) if len(sample) else 1.0
            deviation[space] = pair_spread(unit(spread_over(centred, PAIRED))).deviation
        sightings = sample.means[WHITENED]
        whitening = fit_whitening(
            sightings=sightings - centring.means[WHITENED][places],
            cameras=np.where(centring.trust[places] >= FAMILIAR, places, -1),  # another may hold one person
            deviations=sample.frames[WHITENED] - sightings[sample.sighting_of_frame],
            sighting_of_frame=sample.sighting_of_frame,
        )
        return Adaptation(centring, whitening, variance, deviation)

    def adapt(self, space: str, vectors: np.ndarray, places: np.ndarray) -> np.ndarray:
        centred = unit(vectors) - self.centring.means[space][places]
        return centred @ self.whitening.forward if space == WHITENED else centred

    def encode(self, sampler: Sampler) -> dict[str, Adapted]:
        """All of the sampler's crops in every space, after learning any new camera."""
        self.centring.learn(sampler)
        places = self.centring.places(sampler.cameras)
        count = len(places)
        encoded = {
            space: Adapted(Vectors.empty(count, means.shape[1]), np.empty(count, np.float32))
            for space, means in self.centring.means.items()
        }
        for start in range(0, count, BLOCK):
            rows = slice(start, start + BLOCK)
            block = sampler.features[rows]
            for space, (vectors, lengths) in encoded.items():
                adapted = self.adapt(space, getattr(block, space), places[rows])
                vectors.codes[rows], vectors.steps[rows] = Vectors.of(adapted)
                lengths[rows] = np.sqrt(np.einsum("ij,ij->i", adapted, adapted)) / self.variance[space]
        return encoded

    def probes(self, space: str, query: Features, pooled: bool) -> list[Probe]:
        """One for each picture or, if `pooled`, one for their mean, weighted by squared reliability."""
        places = self.centring.places(label_keys(query.camera, len(query)))
        familiar = self.centring.trust[places] >= FAMILIAR
        if pooled:
            familiar[:] = familiar.all()
        vectors = unit(getattr(query, space))
        if space == WHITENED and not familiar.all():
            vectors = vectors @ self.whitening.backward
        if familiar.any():
            vectors[familiar] = unit(self.adapt(space, getattr(query, space)[familiar], places[familiar]))
        if pooled and len(query) > 1:
            weights = np.square(query.reliability) + np.float32(1e-3)
            vectors = (weights @ vectors)[None] / weights.sum()
        return list(map(Probe, vectors, familiar.tolist()))

    def state(self) -> dict[str, np.ndarray]:
        state = {
            "cameras": self.centring.cameras,
            "trust": self.centring.trust,
            "whitening": np.stack([self.whitening.forward, self.whitening.backward]),
            "leverage": np.array([self.whitening.leverage]),
        }
        for space, means in self.centring.means.items():
            state[f"{space}-means"] = means
            state[f"{space}-variance"] = np.array([self.variance[space]])
            state[f"{space}-deviation"] = np.array([self.deviation[space]])
        return state

    @staticmethod
    def restore(state: Mapping[str, np.ndarray], spaces: list[str]) -> Adaptation:
        centring = Centring(state["cameras"], state["trust"], {space: state[f"{space}-means"] for space in spaces})
        variance = {space: float(state[f"{space}-variance"][0]) for space in spaces}
        deviation = {space: float(state[f"{space}-deviation"][0]) for space in spaces}
        forward, backward = state["whitening"]
        return Adaptation(centring, Whitening(forward, backward, float(state["leverage"][0])), variance, deviation)
