"""The palette, and pictures from rows of its letters."""

import numpy as np
from PIL import Image, ImageColor

INK = "#140f1e"
PALETTE = {
    "k": INK,
    "w": "#f8f0dc",
    "a": "#b4bccc",
    "A": "#747c98",
    "n": "#444862",  # steel
    "s": "#f0b890",
    "S": "#c07c60",  # skin
    "r": "#e04840",
    "R": "#8c2438",
    "p": "#f098a8",
    "o": "#f5892e",
    "y": "#ffd85a",
    "Y": "#c8902c",
    "b": "#a0663a",
    "B": "#603a2a",  # wood
    "l": "#c0e878",
    "g": "#6cc048",
    "G": "#347c44",
    "t": "#78e8dc",
    "T": "#3090a8",
    "u": "#5080e0",
    "U": "#30408c",
    "v": "#a878e8",
    "V": "#5c3c98",
    "c": "#dcd0b4",
    "C": "#988a74",  # bone
}


def blank(width, height, color=0):
    return Image.new("RGBA", (width, height), color)


def picture(text, mirrored=False):
    """Spaces separate the rows, and a dot is clear. A `mirrored` one gives its left half."""
    rows = [row + row[::-1] * mirrored for row in text.split()]
    colors = {it: ImageColor.getcolor(code, "RGBA") for it, code in PALETTE.items()}
    width = max(map(len, rows))
    cells = [[colors.get(it, (0, 0, 0, 0)) for it in row.ljust(width)] for row in rows]
    return Image.fromarray(np.array(cells, np.uint8))


def with_outline(image):
    """One pixel larger on each side."""
    pixels = np.pad(np.array(image), ((1, 1), (1, 1), (0, 0)))
    solid = pixels[..., 3] > 0
    near = np.any([np.roll(solid, step, axis) for step in (1, -1) for axis in (0, 1)], axis=0)
    pixels[near & ~solid] = ImageColor.getcolor(INK, "RGBA")
    return Image.fromarray(pixels)


def in_cell(image, bottom=None):
    """In the middle of 16 by 16 pixels, or standing on the row `bottom`."""
    cell = blank(16, 16)
    top = (16 - image.height) // 2 if bottom is None else bottom - image.height
    cell.paste(image, ((16 - image.width) // 2, top))
    return cell


def sheet(frames, columns):
    width, height = frames[0].size
    whole = blank(width * columns, height * -(-len(frames) // columns))
    for number, frame in enumerate(frames):
        whole.paste(frame, (number % columns * width, number // columns * height))
    return whole
