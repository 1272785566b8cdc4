"""Giving a model file its graph for ONNX Runtime, in int8 if that keeps its features."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import onnx
import torch

from faim_core.features import SPACES, Features
from faim_core.model.architecture import stretch
from faim_core.model.building import load_network
from faim_core.model.file import ModelFile
from faim_core.model.network import InferenceModule
from faim_core.model.onnx_embedder import run
from faim_core.model.sessions import start_session
from faim_core.parallel import CORES, ahead
from trainer.pixels import SAMPLE
from trainer.quantising import Span, arrays_of, input_spans, quantise
from trainer.sharing import share_int8_matrices, share_weights

# Tried in turn, though a transformer has only 7. Processors without VNNI are slower with 8-bit weights.
WEIGHT_BITS = (7, 8)
TOLERANCE = 0.25  # of the change that shifting a crop by a hundredth of its width makes to its features
TRANSFORMER_TOLERANCE = 0.5  # its float32 graph would be twice as slow, and a shift changes it little
OPSET = 20
log = logging.getLogger(__name__)


@contextmanager
def quiet() -> Iterator[None]:
    """The exporter and the quantiser give advice that no user can act on."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)


def export(model: ModelFile, example: np.ndarray) -> onnx.ModelProto:
    program = torch.onnx.export(
        InferenceModule(load_network(model)).eval(),
        (torch.from_numpy(example),),
        input_names=["pixels"],
        output_names=[*SPACES, "reliability"],
        dynamic_shapes=({0: torch.export.Dim("crops")},),
        opset_version=OPSET,
        verbose=False,
    )
    assert program
    return program.model_proto


def without_notes(graph: onnx.GraphProto) -> None:
    """The exporter notes each node's stack trace, with this computer's paths."""
    del graph.value_info[:]
    for part in [graph, *graph.node, *graph.initializer, *graph.input, *graph.output]:
        del part.metadata_props[:]


def change(before: Features, after: Features) -> np.ndarray:
    """In each space, 1 minus the mean cosine."""
    return np.array([np.square(getattr(before, s) - getattr(after, s)).sum(1).mean() / 2 for s in SPACES])


def shifted(pixels: np.ndarray) -> np.ndarray:
    by = max(round(pixels.shape[2] / 100), 1)
    return np.pad(pixels[:, :-by, :-by], [(0, 0), (by, 0), (by, 0), (0, 0)], "edge")


def compile_model(model: ModelFile, pixels: np.ndarray, out: Path) -> ModelFile:
    """`pixels` are at least two crops like those that the model will see. More than `SAMPLE` are thinned out."""
    architecture = model.architecture
    stored = model.stored_weights()
    chosen = pixels[np.random.default_rng(0).permutation(len(pixels))[:SAMPLE]]
    pixels = np.stack([stretch(crop, architecture.height, architecture.width) for crop in chosen])
    calibration, check = np.array_split(pixels, 2)
    with quiet():
        exact = export(model, pixels[:2])
    folded = arrays_of(exact)

    def finish(graph: onnx.ModelProto, spans: dict[str, Span]) -> bytes:
        graph = deepcopy(graph)
        share_weights(graph.graph, folded, stored)
        share_int8_matrices(graph, stored, spans)
        without_notes(graph.graph)
        return bytes(graph.SerializeToString())

    def embed(graph: bytes, crops: np.ndarray) -> Features:
        parts = np.array_split(crops, min(len(crops), CORES))
        session = start_session(graph, stored, seven_bits=bool(architecture.blocks))
        return Features.concatenate(list(ahead(partial(run, session), parts)))

    wide = finish(exact, {})
    features = embed(wide, check)
    harmless = change(features, embed(wide, shifted(check))) + 1e-12
    spans = input_spans(exact, calibration)
    for bits in WEIGHT_BITS[:1] if architecture.blocks else WEIGHT_BITS:
        with quiet():
            narrow = finish(quantise(exact, calibration, bits), spans)
        share = (change(features, embed(narrow, check)) / harmless).max()
        log.info("With %d-bit weights, int8 changes features %.2f as much as a small shift does.", bits, share)
        if share <= (TRANSFORMER_TOLERANCE if architecture.blocks else TOLERANCE):
            return replace(model, path=out, compiled="int8").write(stored, narrow, model.imported_graph())
    log.info("That is too much, so the model stays in float32.")
    return replace(model, path=out, compiled="float32").write(stored, wide, model.imported_graph())
