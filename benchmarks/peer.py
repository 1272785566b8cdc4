"""torchreid's dense k-reciprocal re-ranking (k1 20, k2 6, lambda 0.3), which other benchmarks compare with."""

import runpy
from importlib.metadata import distribution

import numpy as np


def dense_rerank(queries: np.ndarray, gallery: np.ndarray) -> np.ndarray:
    """Takes unit vectors. The one file is run by itself, so that torchreid's imports cost it no time or memory."""
    module = runpy.run_path(str(distribution("torchreid").locate_file("torchreid/reid/utils/rerank.py")))
    pairs = [(queries, gallery), (queries, queries), (gallery, gallery)]
    return np.asarray(module["re_ranking"](*(np.sqrt(np.maximum(2 - 2 * a @ b.T, 0)) for a, b in pairs)))
