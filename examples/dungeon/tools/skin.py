"""The widgets' images. Most are nine-slices, whose corners keep their size."""

from drawing import INK, blank, picture
from PIL import ImageDraw


def box(fill, light, dark, rim=INK, size=9):
    """A rim with cut corners, and a bevel inside it."""
    image, last = blank(size, size), size - 1
    pen = ImageDraw.Draw(image)
    pen.rectangle((1, 0, last - 1, last), rim)
    pen.rectangle((0, 1, last, last - 1), rim)
    pen.rectangle((1, 1, last - 1, last - 1), fill)
    pen.line((1, 1, last - 1, 1), light)
    pen.line((1, last - 1, last - 1, last - 1), dark)
    return image


def panel():
    image = box("#6b5a58", "#9a8470", "#463a44", size=18)
    pen = ImageDraw.Draw(image)
    pen.rectangle((3, 3, 14, 14), "#221b30", INK)
    corner = picture(".kkkkk. kyyyYYk kywYkk. kyYk... kYk.... kYk.... .k.....")
    for turn, place in enumerate([(0, 0), (0, 11), (11, 11), (11, 0)]):
        image.alpha_composite(corner.rotate(90 * turn), place)
    return image


WELL = "#16111f", "#0c0914", "#2e2640"
SKIN = {
    "panel": panel(),
    "note": box("#1b1527", "#1b1527", "#1b1527", "#6b5a58"),
    "button": box("#463c5c", "#675a80", "#2e2640"),
    "button_lit": box("#a8482c", "#e0803c", "#702c2c", "#ffd85a"),
    "button_down": box("#702c2c", "#481c28", "#a8482c", "#ffd85a"),
    "well": box(*WELL, "#463c5c"),
    "well_lit": box("#30202c", "#1c1220", "#482c30", "#ffd85a"),
    "track": box(*WELL, size=5),
    "life": box("#d03c3c", "#f08070", "#8c2438", size=5),
    "ember": box("#f5892e", "#ffd85a", "#a8482c", size=5),
    "grip": box("#675a80", "#9a8cb0", "#463c5c", size=5),
    "handle": picture(".kkkkk. kwyyyYk kyyyyYk kyYkyYk kyYkyYk kyYkyYk kyyyyYk kYYYYYk .kkkkk."),
    "unchecked": box(*WELL, "#675a80", size=11),
    "checked": box(*WELL, "#675a80", size=11),
}
SKIN["checked"].alpha_composite(picture("......y .....yy y...yy. yy.yy.. .yyy... ..y...."), (2, 3))
