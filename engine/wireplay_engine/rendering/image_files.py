"""Reads picture files. An upright PNG needs no Pillow, which is slow to import and large."""

from __future__ import annotations

import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from wireplay_engine.files.assets import AssetError
from wireplay_engine.rendering.png import LARGEST_IMAGE, png_size, require_intact

if TYPE_CHECKING:
    from PIL.Image import Image

# Pillow's name for each format, and its endings. A file's contents decide which it is.
_FORMATS = {
    "PNG": (".png",),
    "JPEG": (".jpg", ".jpeg", ".jfif"),
    "WEBP": (".webp",),
    "GIF": (".gif",),
    "BMP": (".bmp",),
    "TIFF": (".tif", ".tiff"),
    "AVIF": (".avif",),
    "JPEG2000": (".jp2",),
    "QOI": (".qoi",),
    "DDS": (".dds",),
    "PSD": (".psd",),
    "PCX": (".pcx",),
    "PPM": (".ppm", ".pgm", ".pbm"),
    "ICO": (".ico",),
    "TGA": (".tga",),
}
CAMERA_PREFIX = "camera:"  # of an image that is no file, as a camera draws it
PICTURE_SUFFIXES = tuple(suffix for suffixes in _FORMATS.values() for suffix in suffixes)

_ORIENTATION = 0x0112
_ON_ITS_SIDE = (5, 6, 7, 8)
_MOST_CHUNKS = 1000  # of a PNG, before its pixels


def with_transparent(path: str, color: str) -> str:
    """Names the picture with every pixel of a colour, `rrggbb`, made transparent."""
    return f"{path}\0{color}" if color else path


def split_transparent(image: str) -> tuple[str, bytes]:
    """The path, and the red, green and blue that `with_transparent` was given, if any."""
    path, _, color = image.rpartition("\0")
    if path and len(color) == 6 and not color.strip("0123456789abcdef"):
        return path, bytes.fromhex(color)
    return image, b""


def picture_size(file: Path, name: str) -> tuple[int, int]:
    """As it is shown, without decoding it. Raises AssetError, also if it is too large."""
    if size := plain_png_size(file, name):
        return _within_limit(size, name)
    with _opened(file, name) as image:
        # Pillow turns a TIFF's size itself.
        is_turned = image.format != "TIFF" and _orientation(image) in _ON_ITS_SIDE
        return (image.height, image.width) if is_turned else image.size


def require_usable_picture(file: Path, name: str) -> None:
    if plain_png_size(file, name):
        require_intact(file.read_bytes(), name)
    else:
        decode_with_pillow(file, name)


def plain_png_size(file: Path, name: str) -> tuple[int, int] | None:
    """None unless it is a PNG with no EXIF data."""
    try:
        with file.open("rb") as stream:
            size = png_size(stream.read(33))
            return size if size and not _has_exif(stream) else None
    except OSError as error:
        raise AssetError(f'cannot read "{name}": {error.strerror}') from None


def decode_with_pillow(file: Path, name: str) -> NDArray[np.uint8]:
    """Rows of red, green, blue and alpha. Of an animation, the first frame."""
    with _opened(file, name) as image:
        from PIL.Image import Transpose

        image.load()
        orientation = 1 if image.format == "TIFF" else _orientation(image)
        turns = {
            2: Transpose.FLIP_LEFT_RIGHT,
            3: Transpose.ROTATE_180,
            4: Transpose.FLIP_TOP_BOTTOM,
            5: Transpose.TRANSPOSE,
            6: Transpose.ROTATE_270,
            7: Transpose.TRANSVERSE,
            8: Transpose.ROTATE_90,
        }
        upright = image.transpose(turns[orientation]) if orientation in turns else image
        return np.array(_in_eight_bits(upright).convert("RGBA"))


def _has_exif(stream: BinaryIO) -> bool:
    for _ in range(_MOST_CHUNKS):
        header = stream.read(8)
        if len(header) < 8 or header[4:] in (b"IDAT", b"eXIf"):
            return header[4:] == b"eXIf"
        stream.seek(struct.unpack(">I", header[:4])[0] + 4, 1)
    return False


def _within_limit(size: tuple[int, int], name: str) -> tuple[int, int]:
    if max(size) > LARGEST_IMAGE:
        raise AssetError(f'"{name}" is more than {LARGEST_IMAGE} pixels wide or high')
    if min(size) < 1:
        raise AssetError(f'the image "{name}" is damaged')
    return size


@contextmanager
def _opened(file: Path, name: str) -> Iterator[Image]:
    try:
        from PIL import Image, UnidentifiedImageError
    except ImportError:  # an exported game has Pillow only if one of its files needs it
        raise AssetError(f'"{name}" is not a PNG image') from None

    Image.init()
    formats = [each for each in _FORMATS if each in Image.OPEN]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        warnings.simplefilter("error", Image.DecompressionBombWarning)
        try:
            with Image.open(file, formats=formats) as image:
                _within_limit(image.size, name)
                yield image
        except AssetError:
            raise
        except UnidentifiedImageError:
            kinds = "PNG, JPEG, WebP, GIF, BMP or TIFF"
            raise AssetError(f'"{name}" is not an image in a format such as {kinds}') from None
        except (Image.DecompressionBombError, Image.DecompressionBombWarning):
            raise AssetError(f'"{name}" is more than {LARGEST_IMAGE} pixels wide or high') from None
        except Exception as error:  # each of Pillow's readers has errors of its own
            raise AssetError(f'the image "{name}" is damaged or cut short ({error})') from None


def _orientation(image: Image) -> Any:
    try:
        return image.getexif().get(_ORIENTATION)
    except Exception:  # a camera's damaged notes do not spoil its picture
        return None


def _in_eight_bits(image: Image) -> Image:
    """Pillow would clip deep greys to 255 rather than scale them."""
    from PIL.Image import fromarray

    if image.mode[0] not in "IF":
        return image
    levels = np.nan_to_num(np.asarray(image, np.float32)) * (255 if image.mode == "F" else 1 / 257)
    return fromarray(levels.round().clip(0, 255).astype(np.uint8))
