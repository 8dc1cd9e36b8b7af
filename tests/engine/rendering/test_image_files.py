import struct

import numpy as np
import pytest
from PIL import Image, ImageOps, features

from wireplay_engine.files.assets import AssetError
from wireplay_engine.rendering.image_files import (
    decode_with_pillow,
    picture_size,
    plain_png_size,
    require_usable_picture,
)

CORNERS = np.uint8([[(250, 0, 0), (0, 250, 0)], [(0, 0, 250), (250, 250, 250)]])
ART = Image.fromarray(CORNERS.repeat(16, 0).repeat(32, 1))


def corners(pixels):
    return pixels[[4, -4]][:, [4, -4], :3].astype(int)


@pytest.mark.parametrize(
    "suffix", ["jpg", "webp", "gif", "bmp", "tif", "avif", "jp2", "dds", "pcx", "ppm", "tga"]
)
def test_each_format_is_known_by_its_contents(tmp_path, suffix):
    if suffix == "avif" and not features.check("avif"):
        pytest.skip("this Pillow has no AVIF")
    ART.save(tmp_path / f"a.{suffix}")
    file = (tmp_path / f"a.{suffix}").rename(tmp_path / "misnamed.png")
    assert picture_size(file, "a") == (64, 32)
    assert abs(corners(decode_with_pillow(file, "a")) - CORNERS).max() < 12


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif"])
def test_exif_turns_a_picture_and_its_size(tmp_path, suffix):
    for orientation in range(1, 9):
        file, tagged = tmp_path / f"a.{suffix}", ART.copy()
        tagged.getexif()[0x0112] = orientation
        ART.save(file, exif=tagged.getexif())
        upright = ImageOps.exif_transpose(tagged)
        assert picture_size(file, "a") == upright.size and not plain_png_size(file, "a")
        pixels = decode_with_pillow(file, "a")
        assert pixels.shape[1::-1] == upright.size
        assert abs(corners(pixels) - corners(np.asarray(upright))).max() < 12


def test_deep_grey_and_cmyk_keep_their_shades(tmp_path):
    Image.fromarray(np.full((2, 2), 0x8080, np.uint16)).save(tmp_path / "deep.tif")
    assert decode_with_pillow(tmp_path / "deep.tif", "a")[0, 0].tolist() == [128, 128, 128, 255]
    ART.convert("CMYK").save(tmp_path / "print.jpg")
    assert abs(corners(decode_with_pillow(tmp_path / "print.jpg", "a")) - CORNERS).max() < 12


@pytest.mark.parametrize("side", [8193, 12_000, 60_000])
def test_a_huge_picture_is_refused_by_its_header(tmp_path, side):
    ART.save(file := tmp_path / "a.bmp")
    data = file.read_bytes()
    file.write_bytes(data[:18] + struct.pack("<ii", side, side) + data[26:])
    with pytest.raises(AssetError, match="more than 8192 pixels"):
        decode_with_pillow(file, "a.bmp")


def test_what_is_cut_short_or_no_picture_is_named(tmp_path):
    ART.save(file := tmp_path / "a.jpg")
    file.write_bytes(file.read_bytes()[:-40])
    with pytest.raises(AssetError, match=r'"a\.jpg" is damaged or cut short'):
        require_usable_picture(file, "a.jpg")
    ART.save(file, "EPS")  # which Pillow would hand to Ghostscript
    with pytest.raises(AssetError, match="not an image in a format such as PNG"):
        require_usable_picture(file, "a.jpg")
