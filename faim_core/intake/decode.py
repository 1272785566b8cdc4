"""From a file to upright 8-bit RGB pixels. The screen, the model and the trainer all decode here."""

from __future__ import annotations

import io
import warnings
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from faim_core.intake.discovery import UnreadableImageError, read_bytes
from faim_core.intake.naming import Origin

MAX_PIXELS = 50_000_000
FORMATS: tuple[str, ...] = ("JPEG", "PNG", "WEBP", "BMP", "TIFF")
UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
TOO_MANY_PIXELS = f"more than {MAX_PIXELS // 10**6} million pixels"

# Pillow warns about oversized pictures and damaged EXIF. The first is refused here and the second is harmless.
warnings.filterwarnings("ignore", module=r"PIL\.")


def decode(data: bytes) -> np.ndarray:
    """Return (height, width, 3) uint8."""
    return decode_with_exif(data)[0]


def decode_with_exif(data: bytes) -> tuple[np.ndarray, Origin]:
    if not data:
        raise UnreadableImageError("empty file")
    kind, formats = "image", FORMATS
    if data[4:8] == b"ftyp":
        from pi_heif import register_heif_opener  # few folders need it

        register_heif_opener()
        formats = ("HEIF",)
    try:
        with Image.open(io.BytesIO(data), formats=formats) as image:
            kind = image.format or kind
            if image.width * image.height > MAX_PIXELS:
                raise UnreadableImageError(TOO_MANY_PIXELS)
            image.load()
            return np.asarray(as_rgb(upright(image))), exif_origin(image)
    except UnidentifiedImageError as error:
        raise UnreadableImageError("not a JPEG, PNG, WebP, BMP, TIFF or HEIC image") from error
    except Image.DecompressionBombError as error:
        raise UnreadableImageError(TOO_MANY_PIXELS) from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, RuntimeError, OverflowError) as error:
        raise UnreadableImageError(
            f"{'truncated' if 'truncated' in str(error).lower() else 'damaged'} {kind}"
        ) from error


def upright(image: Image.Image) -> Image.Image:
    with suppress(Exception):  # damaged EXIF raises almost anything, and the pixels are still good
        return image.transpose(UPRIGHT[image.getexif()[ExifTags.Base.Orientation]])
    return image


def exif_origin(image: Image.Image) -> Origin:
    """Only a serial number tells one camera from others of its make, and only the shutter's time is the crop's."""
    camera = time = None
    with suppress(Exception):
        tags = image.getexif().get_ifd(ExifTags.IFD.Exif)
        camera = tags.get(ExifTags.Base.BodySerialNumber, "").strip("\0 ") or None
        taken = tags[ExifTags.Base.DateTimeOriginal].strip("\0 ").replace(":", "-", 2)
        time = datetime.fromisoformat(taken + tags.get(ExifTags.Base.OffsetTimeOriginal, "").strip("\0 :")).isoformat()
    return Origin(camera, time)


def as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey to white
        image = Image.fromarray((np.asarray(image).clip(0, 65535) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "grey"), image.convert("RGBA"))
    return image.convert("RGB")


def read_image(path: Path) -> np.ndarray:
    return decode(read_bytes(path))
