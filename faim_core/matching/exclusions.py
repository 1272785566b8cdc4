"""Which rows may be intermediaries in one search, and which may be results."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from faim_core.errors import InputError
from faim_core.matching.index import Index
from faim_core.matching.options import Options


class Exclusions(NamedTuple):
    unlinked: np.ndarray  # anchors that are no intermediaries
    hidden: np.ndarray  # rows that are no results
    spoken_for: np.ndarray  # those of them whose anchors are results in their place
    ruled_out: np.ndarray  # rows that are listed last

    @staticmethod
    def of(index: Index, options: Options) -> Exclusions:
        """What is said of a frame holds for its run. A frame is a result only if its anchor may not be."""
        followers = index.followers

        def following(anchors: np.ndarray) -> np.ndarray:
            if not len(anchors) or not len(followers):
                return np.zeros(len(followers), bool)
            return np.isin(index.anchor[followers], anchors)

        excluded = index.anchor[index.rows(options.exclude)]
        gone = following(excluded)
        ruled_out = index.anchor[index.rows(options.ruled_out)]
        unlinked = np.concatenate([excluded, ruled_out])
        if len(ruled_out):
            ruled_out = np.union1d(ruled_out, followers[following(ruled_out)])
        if options.allowed is None:
            return Exclusions(unlinked, np.concatenate([excluded, followers]), followers[~gone], ruled_out)
        allowed = np.asarray(options.allowed)
        if allowed.shape != (len(index),) or allowed.dtype != bool:
            raise InputError(f"allowed must be a mask of {len(index)} booleans, one for each crop.")
        spoken_for = followers[allowed[followers] & allowed[index.anchor[followers]] & ~gone]
        hidden = np.concatenate([excluded, followers[gone], spoken_for, np.flatnonzero(~allowed)])
        return Exclusions(unlinked, hidden, spoken_for, ruled_out)
