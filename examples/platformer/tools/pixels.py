"""The palette, and ways to turn letters into pixels."""

from PIL import Image, ImageFilter

PALETTE = {
    "k": "#2b1b38",  # ink
    "w": "#fff4dc",
    "o": "#f58a32",  # fur
    "O": "#cf5a2a",
    "d": "#6e3a3c",
    "p": "#ffb0a0",
    "y": "#ffd84e",  # gold
    "Y": "#e59a2c",
    "r": "#e8445a",
    "R": "#a82c58",
    "t": "#3fd0c0",
    "T": "#23889a",
    "v": "#9a72e0",
    "V": "#5f44a0",
    "l": "#c4e862",  # grass, light to dark
    "g": "#72c24e",
    "G": "#38904e",
    "H": "#26654e",
    "s": "#e0a866",  # wood and earth, light to dark
    "b": "#a8663f",
    "B": "#84493a",
    "a": "#aaa4c0",
}


def blank(width, height):
    return Image.new("RGBA", (width, height))


def pixels(text):
    """A picture from rows of palette letters, with spaces between the rows. A dot is clear."""
    rows = text.split()
    picture = blank(max(map(len, rows)), len(rows))
    for y, row in enumerate(rows):
        for x, letter in enumerate(row):
            if letter != ".":
                picture.paste(PALETTE[letter], (x, y, x + 1, y + 1))
    return picture


def outlined(picture, color=PALETTE["k"]):
    cross = ImageFilter.Kernel((3, 3), [0, 1, 0, 1, 1, 1, 0, 1, 0], scale=1)
    padded = blank(picture.width + 2, picture.height + 2)
    padded.paste(picture, (1, 1))
    result = blank(*padded.size)
    result.paste(color, mask=padded.getchannel("A").filter(cross))
    result.alpha_composite(padded)
    return result.crop((1, 1, picture.width + 1, picture.height + 1))


def cell(*parts, size=(16, 16), outline=True):
    """Each part is letters and where their top left goes. Later parts cover earlier ones."""
    picture = blank(*size)
    for text, x, y in parts:
        picture.alpha_composite(pixels(text), (x, y))
    return outlined(picture) if outline else picture


def sheet(frames):
    width, height = frames[0].size
    picture = blank(width * len(frames), height)
    for index, frame in enumerate(frames):
        picture.paste(frame, (index * width, 0))
    return picture
