"""Photo files, read as upright 8-bit BGR pictures."""

import warnings
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from .errors import HogEyeError
from .files import read_within
from .geometry import Array

SUFFIXES = {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".heic", ".heif", ".bmp", ".tif", ".tiff"}
MAX_MEGAPIXELS = 120
MAX_MEGABYTES = 500

warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # HogEye has its own, higher limit.


def photos_in(folder: Path) -> list[Path]:
    """The photos in and below a folder, by name. Hidden files, such as macOS's `._` twins, are left out."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in SUFFIXES
        and not path.is_dir()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def read_photo(path: Path) -> Array:
    if not (content := read_within(path, MAX_MEGABYTES)):
        raise HogEyeError(f"{path}: the file is empty")
    return decode_photo(content, str(path))


def as_jpeg(picture: Array, quality: int = 95) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def exif_turn(path: Path) -> int:
    """Its EXIF orientation, which is 1 for a photo that is stored upright."""
    with path.open("rb") as file, _opened(file) as photo:
        return photo.getexif().get(ExifTags.Base.Orientation) or 1


def decode_photo(content: bytes, path: str) -> Array:
    try:
        return _decode(content)
    except UnidentifiedImageError as error:
        raise HogEyeError(f"{path}: not a photo (JPEG, PNG, HEIC, WebP, BMP or TIFF)") from error
    except Image.DecompressionBombError as error:
        raise HogEyeError(f"{path}: larger than the limit of {MAX_MEGAPIXELS} megapixels") from error
    except (OSError, ValueError, EOFError, SyntaxError, RuntimeError, cv2.error) as error:
        raise HogEyeError(f"{path}: the photo is damaged or cut off") from error


def _opened(file: BinaryIO) -> Image.Image:
    if file.read(8)[4:] != b"ftyp":
        return Image.open(file, formats=["JPEG", "PNG", "WEBP", "BMP", "TIFF"])
    import pillow_heif  # Its libraries are large.

    pillow_heif.register_heif_opener()
    return Image.open(file, formats=["HEIF"])


def _decode(content: bytes) -> Array:
    photo = _opened(BytesIO(content))
    if photo.width * photo.height > MAX_MEGAPIXELS * 1e6:
        raise Image.DecompressionBombError
    if photo.format in ("HEIF", "WEBP"):  # OpenCV 4 leaves out a WebP's EXIF turn.
        ImageOps.exif_transpose(photo, in_place=True)
        return cv2.cvtColor(np.asarray(photo.convert("RGB")), cv2.COLOR_RGB2BGR)
    photo.verify()
    # OpenCV decodes twice as fast as Pillow, and applies the EXIF turn.
    pixels = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR)
    if pixels is None:
        raise ValueError("undecodable")
    return pixels
