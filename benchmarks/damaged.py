"""Randomly damaged pictures of every format must be read or refused, quickly and in little memory.

    python -m benchmarks.damaged [PICTURES]

They are decoded in a second process that has a cap on its memory, and is ended if one picture takes too long.
"""

import faulthandler
import io
import multiprocessing
import random
import struct
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache

import numpy as np
from PIL import Image

from faim_core.case.pictures import thumbnail
from faim_core.intake.decode import NO_MEMORY, UnreadableImageError, decode
from faim_core.model.architecture import Architecture
from faim_core.model.file import ModelFile
from resources import SAMPLE_GALLERY, STARTER_MODEL

MOST_SECONDS = 10  # for one picture
MOST_BYTES = 2 * 10**9
EXTREMES = (0, 1, 255, 6000, 65_535, 2**31 - 1, 2**31, 2**32 - 1)


@cache
def sound_pictures() -> list[bytes]:
    colour = Image.open(min(SAMPLE_GALLERY.rglob("*.jpg"))).convert("RGB")
    grey = np.asarray(colour.convert("L"))
    deep = Image.fromarray(grey.astype(np.uint16) * 16)
    exif = Image.Exif()
    exif[0x0112] = 6
    exif.get_ifd(0x8769).update({0x9003: "2026:03:02 14:05:00", 0x9011: "-05:00", 0xA431: "X17"})
    tagged = {"exif": exif.tobytes()}
    kinds = [
        *[(colour, kind, options) for kind in ("JPEG", "PNG", "WEBP", "AVIF", "HEIF") for options in ({}, tagged)],
        *[
            (colour, kind, {"save_all": True, "append_images": [colour.rotate(5)]})
            for kind in ("MPO", "PNG", "WEBP", "AVIF", "HEIF", "TIFF")
        ],
        *[(colour, "TIFF", {"compression": method}) for method in ("raw", "tiff_lzw", "jpeg", "tiff_adobe_deflate")],
        *[(colour.convert(mode), kind, {}) for mode in ("RGBA", "P") for kind in ("PNG", "BMP", "TIFF")],
        (colour, "BMP", {}),
        (colour, "JPEG", {"progressive": True}),
        (colour.convert("CMYK"), "JPEG", {}),
        (colour, "WEBP", {"lossless": True}),
        (colour, "TIFF", {"big_tiff": True}),
        (deep, "PNG", {}),
        (deep, "TIFF", {}),
        (Image.fromarray(grey.astype(np.float32)), "TIFF", {}),
    ]
    files = [io.BytesIO() for _ in kinds]
    for file, (image, kind, options) in zip(files, kinds):
        image.copy().save(file, kind, **options)
    return [file.getvalue() for file in files]


def damaged(seed: int) -> bytes:
    """Half of the damage falls on the first and last bytes, where headers and directories lie."""
    chance = random.Random(seed)
    data = bytearray(chance.choice(sound_pictures()))
    for _ in range(chance.choice((1, 1, 2, 4, 16))):
        start = chance.choice((chance.randrange(len(data) + 1), chance.randrange(-200, 400) % (len(data) + 1)))
        length = chance.randint(1, 500)
        end, replacement = chance.choice(
            [
                (start + 1, chance.randbytes(1)),
                (start + 4, struct.pack(chance.choice(("<I", ">I")), chance.choice(EXTREMES))),
                (start + length, bytes(length)),
                (start + length, chance.randbytes(length)),
                (start + length, b""),
                (start, data[start : start + length]),
                (len(data), b""),
            ]
        )
        data[start:end] = replacement
    return bytes(data)


@cache
def architecture() -> Architecture:
    return ModelFile.open(STARTER_MODEL).architecture


def outcome(data: bytes) -> str:
    """All that indexing does to a file before the model sees it."""
    try:
        pixels = decode(data)
        thumbnail(pixels)
        architecture().resize(pixels)
    except UnreadableImageError as error:
        return "out of memory" if str(error) == NO_MEMORY else "refused"
    return "read"


def run(count: int) -> str:
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    outcomes: Counter[str] = Counter()
    slowest = 0.0
    for seed in range(count):
        data = damaged(seed)
        faulthandler.dump_traceback_later(MOST_SECONDS, exit=True)
        started = time.process_time()
        outcomes[outcome(data)] += 1
        slowest = max(slowest, time.process_time() - started)
    faulthandler.cancel_dump_traceback_later()
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return f"{dict(outcomes)} of {len(sound_pictures())} kinds; slowest {slowest:.2f} s; peak {megabytes} MB"


if __name__ == "__main__":
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        print(pool.submit(run, int(sys.argv[1]) if sys.argv[1:] else 50_000).result())
