"""Turning the trained network into one ONNX file in int8."""

from __future__ import annotations

from copy import deepcopy

import numpy as np
import onnx
import torch

from trainer.compiling import OPSET, quiet, without_notes
from trainer.detection.network import DetectorNetwork
from trainer.quantising import quantise

WEIGHT_BITS = 7  # 8 would overflow on processors without VNNI


def export(network: DetectorNetwork, example: np.ndarray) -> onnx.ModelProto:
    """In float32, for any number of frames of any size. `example` holds at least two."""
    free = torch.export.Dim.DYNAMIC
    with quiet():
        program = torch.onnx.export(
            deepcopy(network).cpu().eval(),
            (torch.from_numpy(example),),
            input_names=["pixels"],
            output_names=["cells"],
            dynamic_shapes=({0: free, 1: free, 2: free},),
            opset_version=OPSET,
            verbose=False,
        )
    assert program
    return program.model_proto


def export_int8(network: DetectorNetwork, scenes: np.ndarray) -> onnx.ModelProto:
    """`scenes` set the ranges."""
    exact = export(network, scenes[:2])
    with quiet():
        rounded = quantise(exact, scenes, WEIGHT_BITS)
    without_notes(rounded.graph)
    return rounded
