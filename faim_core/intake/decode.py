"""From a file to upright 8-bit RGB pixels. The screen, the model and the trainer all decode here."""

from __future__ import annotations

import io
import re
import warnings
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError
from pillow_heif import register_heif_opener

from faim_core.intake.discovery import BLANK, UnreadableImageError, read_bytes
from faim_core.intake.instants import instant
from faim_core.intake.labels import is_given
from faim_core.intake.levels import as_rgb, filler_share, is_blank
from faim_core.intake.origin import Origin

MAX_PIXELS = 50_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "AVIF", "HEIF")
JPEGS = ("JPEG", "MPO")  # the further pictures of an MPO file are a phone's previews and depth maps
MAY_END_IN_ZEROS = ("BMP", "TIFF", "WEBP")  # they can store a stretch of one colour as zeros
SPARE_ZEROS = 64  # that the data of any other format may end with
DOUBTFUL_SHARE = 0.2  # of zeros or filler, from which a file that decodes is pointed out
LOST_SHARE = 0.75  # of filler, from which it is refused
UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
EXIF_TIME = re.compile(
    r"(?P<Y>\d{4})\D(?P<m>\d\d)\D(?P<d>\d\d)\D(?P<H>\d\d)\D(?P<M>\d\d)(?:\D(?P<S>\d\d))?(?:\.\d+)?(?P<z>.*)"
)
TOO_MANY_PIXELS = f"more than {MAX_PIXELS // 10**6} million pixels"
NO_MEMORY = "there was too little memory to decode it"
UNKNOWN_FORMAT = "not a JPEG, PNG, WebP, BMP, TIFF, HEIC or AVIF image"
RARE_KIND = "a kind of {} that FAIM does not read, or a damaged one"
MAY_BE_CUT = "it may have been cut short, since it ends in zeros or in filler"
FIRST_PAGE_ONLY = "only the first of its pages or frames is indexed"

register_heif_opener()
# Pillow warns about oversized pictures and damaged EXIF. The first is refused here and the second is harmless.
warnings.filterwarnings("ignore", module=r"PIL\.")


class Decoded(NamedTuple):
    pixels: np.ndarray  # (height, width, 3) uint8
    exif: Origin
    remark: str | None  # on what the pixels leave out


def decode(data: bytes) -> np.ndarray:
    """Return (height, width, 3) uint8."""
    return decode_with_exif(data).pixels


def decode_with_exif(data: bytes) -> Decoded:
    if not data:
        raise UnreadableImageError("empty file")
    kind = "image"
    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as image:
            kind = image.format or kind
            written = len(data.rstrip(b"\0")) + SPARE_ZEROS
            if written < len(data) and kind not in MAY_END_IN_ZEROS:
                return decode_written_part(data[:written], kind)
            return decoded(image, zeros=1 - written / len(data))
    except UnreadableImageError:
        raise
    except UnidentifiedImageError as error:
        raise UnreadableImageError(why_unidentified(data)) from error
    except Image.DecompressionBombError as error:
        raise UnreadableImageError(TOO_MANY_PIXELS) from error
    except MemoryError as error:
        raise UnreadableImageError(NO_MEMORY) from error
    except Exception as error:  # a damaged file makes the decoders raise almost anything
        reason = RARE_KIND.format(kind) if kind == "TIFF" else f"damaged {kind}"
        raise UnreadableImageError(f"truncated {kind}" if "truncated" in str(error).lower() else reason) from error


def why_unidentified(data: bytes) -> str:
    """Pillow raises the same error for a format that it does not know and for a kind of one that it cannot read."""
    recognised = (kind for kind in FORMATS if kind in Image.OPEN and (test := Image.OPEN[kind][1]) and test(data[:16]))
    return next(map(RARE_KIND.format, recognised), UNKNOWN_FORMAT)


def decode_written_part(data: bytes, kind: str) -> Decoded:
    """A cut transfer leaves zeros, which decoders take for pixels. A whole picture does not miss its padding."""
    try:
        return decode_with_exif(data)
    except UnreadableImageError as error:
        if str(error) in (TOO_MANY_PIXELS, NO_MEMORY):
            raise
        raise UnreadableImageError(f"truncated {kind}: its end is all zeros") from error


def decoded(image: ImageFile.ImageFile, zeros: float) -> Decoded:
    """`zeros` is the share of its file that is zeros at the end."""
    if image.width * image.height > MAX_PIXELS:
        raise UnreadableImageError(TOO_MANY_PIXELS)
    had_16_bits = image.format in ("PNG", "TIFF") and any(";16" in str(tile.args) for tile in image.tile[:1])
    image.load()
    is_jpeg = image.format in JPEGS
    filler = filler_share(image) if is_jpeg else 0.0
    if filler > LOST_SHARE:
        raise UnreadableImageError("truncated JPEG: its lower part is missing")
    pixels = as_rgb(upright(image), had_16_bits)
    remarks = {
        FIRST_PAGE_ONLY: not is_jpeg and getattr(image, "is_animated", False),
        BLANK: is_blank(pixels),
        MAY_BE_CUT: max(zeros, filler) > DOUBTFUL_SHARE,
    }
    return Decoded(pixels, exif_origin(image), next((remark for remark, holds in remarks.items() if holds), None))


def upright(image: Image.Image) -> Image.Image:
    with suppress(Exception):  # damaged EXIF raises almost anything, and the pixels are still good
        return image.transpose(UPRIGHT[image.getexif()[ExifTags.Base.Orientation]])
    return image


def exif_origin(image: Image.Image) -> Origin:
    """Only a serial number tells one camera from others of its make, and only the shutter's time is the crop's."""
    tags = {}
    with suppress(Exception):
        tags = image.getexif().get_ifd(ExifTags.IFD.Exif)
    serial, taken, offset = (
        text.strip("\0 ") if isinstance(text := tags.get(tag), str) else ""
        for tag in (ExifTags.Base.BodySerialNumber, ExifTags.Base.DateTimeOriginal, ExifTags.Base.OffsetTimeOriginal)
    )
    time = None
    if parts := EXIF_TIME.fullmatch(taken):
        time = instant(parts.groupdict())
        time = time and (instant(parts.groupdict() | {"z": parts["z"] or offset}) or time)
    return Origin(serial if is_given(serial.strip("0")) else None, time)


def read_image(path: Path) -> np.ndarray:
    return decode(read_bytes(path))
