"""The creatures and the things, as frames."""

from PIL import Image, ImageDraw
from pixels import PALETTE, blank, cell, outlined, pixels

HEAD = """
.dd.....dd..
.opo...opo..
.oppo.oppo..
.ooooooooo..
Oooooooooo..
Ooookoookoo.
wwookoookow.
wwwpoooowwwk
.wwwwwwwwww.
"""
SHUT_EYES = "o...o kk..kk"
BODY = "Ttttttt .Oowwo. .Oowwo."
TAIL_UP = "www.... wwwoo.. wwoooo. .Ooooo. .OOoooo ...OOOo"
TAIL_OUT = "..wooo.. wwwooooo wwwOOooo ..wOOO.."
LEGS = {
    "stand": "..OO.oo.. ..dd.dd..",
    "stride": "dOO...ood d.......d",
    "cross": "...Ooo... ....dd...",
    "push": ".dO..oo.. ......dd.",
    "tuck": ".OO...od. .d.......",
}


def fox(legs, bob=0, tail=TAIL_UP, eyes="."):
    parts = [(tail, 1, 10 + bob + 2 * (tail == TAIL_OUT)), (LEGS[legs], 7, 17), (BODY, 8, 14)]
    return cell(*parts, (HEAD, 6, 5 + bob), (eyes, 10, 10 + bob), size=(24, 20))


def beetle(legs, bob=0):
    shell = "...vvvv... .vvwwvvvv. vvwvvvVvvv vvvvvvVvvv VvvvvvVvvV VVVVVVVVVV"
    head = "...w ..ww .aa. awka awka aaa."
    return cell((legs, 2, 13), (shell, 1, 7 + bob), (head, 10, 7 + bob))


def frog(legs, y):
    body = ".www..www. .wkwttwkw. tttttttttt tpttttttpt ttkkkkkktt Ttwwwwwwtt .Twwwwwwt."
    return cell((body, 3, y), (legs, 2, 11))


def bat(wing, y):
    body = "R....R RR..RR RRRRRR RRRRRR RRRRRR RwRRwR .RRRR."
    mirrored = " ".join(row[::-1] for row in wing.split())
    return cell((wing, 1, y), (mirrored, 11, y), (body, 5, 4), ("y..y", 6, 7))


def coin(width):
    picture = blank(16, 16)
    draw = ImageDraw.Draw(picture)
    draw.ellipse((8 - width, 3, 7 + width, 12), PALETTE["Y"])
    draw.ellipse((8 - width, 3, max(6 + width, 8), 11), PALETTE["y"])
    draw.line((7, 5, 7, 9), PALETTE["w"])
    if width > 2:
        draw.line((8, 6, 8, 10), PALETTE["Y"])
    return outlined(picture, PALETTE["d"])


def lantern(glass):
    post = "sssssssss sbbbbbbbb " + "sb " * 23 + "aaa aaa"
    lamp = "...d... ..ddd.. .ddddd. " + glass + " .ddddd."
    return cell((post, 2, 4), (lamp, 7, 6), size=(16, 32))


def mushroom(squash):
    cap = (
        "....rrrrrr.... ..rrwwrrrrrr.. .rrrwwrrrwwrr. rwrrrrrrrwwrrr rrrrrwrrrrrrrw RRRRRRRRRRRRRR"
    )
    return cell(("wwwp " * 4, 6, 11), (cap, 1, 5 + squash))


def raft():
    rows = ["." + "l" * 44, "gl" * 23, "Gggb" * 11 + "Gg", "sbbsssb" * 6 + "sbbs", "b" * 46]
    return cell((" ".join([*rows, "." + "B" * 44]), 1, 1), size=(48, 8))


def home():
    picture = blank(64, 64)
    draw, ink = ImageDraw.Draw(picture), PALETTE
    draw.rectangle((44, 6, 49, 24), ink["a"])
    draw.rounded_rectangle((11, 30, 52, 70), 6, ink["w"])
    draw.rectangle((12, 36, 51, 40), ink["p"])
    draw.pieslice((2, 9, 61, 62), 180, 360, ink["r"])
    draw.rounded_rectangle((2, 33, 61, 37), 2, ink["R"])
    for x, y, size in ((12, 21, 8), (27, 13, 7), (42, 21, 9), (29, 26, 4)):
        draw.ellipse((x, y, x + size, y + size - 2), ink["w"])
    draw.rounded_rectangle((24, 44, 39, 72), 7, ink["b"], ink["d"])
    draw.line((31, 45, 31, 63), ink["B"])
    draw.rectangle((35, 55, 36, 56), ink["y"])
    for x in (14, 42):
        draw.ellipse((x, 45, x + 7, 52), ink["y"], ink["d"])
    return outlined(picture)


def heart(fill, shine):
    rows = ".ff...ff. fsff.ffff fsfffffff fffffffff .fffffff. ..fffff.. ...fff... ....f...."
    return cell((rows.replace("s", shine).replace("f", fill), 1, 1), size=(11, 10))


def logo():
    letters = {
        "F": "wwwwww wwwwww ww.... wwwww. wwwww. ww.... ww.... ww....",
        "O": ".wwww. wwwwww ww..ww ww..ww ww..ww ww..ww wwwwww .wwww.",
        "X": "ww..ww ww..ww wwwwww .wwww. .wwww. wwwwww ww..ww ww..ww",
        "T": "wwwwww wwwwww ..ww.. ..ww.. ..ww.. ..ww.. ..ww.. ..ww..",
        "R": "wwwww. wwwwww ww..ww wwwwww wwwww. ww.www ww..ww ww..ww",
    }
    picture = blank(154, 36)
    for index, letter in enumerate("FOXTROT"):
        mask = pixels(letters[letter]).resize((18, 24), Image.Resampling.NEAREST)
        x, y = 4 + index * 21, 3 + 2 * (index % 2)
        picture.paste(PALETTE["d"], (x, y + 3), mask)
        face = pixels("w " + "y " * 9 + "o " * 11 + "O " * 3).resize((18, 24))
        picture.paste(face, (x, y), mask)
    return outlined(outlined(picture), PALETTE["w"])


LIT = ".dywyd. .dwwwd. .dywyd. .dYyYd."
SPRITES = {
    "fox": [
        fox("stand"),
        fox("stand", 1),
        fox("stand", eyes=SHUT_EYES),
        fox("stride", -1, TAIL_OUT),
        fox("cross", 0, TAIL_OUT),
        fox("push", 0, TAIL_OUT),
        fox("tuck", -1, TAIL_OUT),
        fox("stride", -1),
        fox("stride", 1, eyes=SHUT_EYES),
    ],
    "beetle": [beetle(".d..d..d d..d..d."), beetle("d..d..d. .d..d..d", 1)],
    "frog": [
        frog(". TT........TT TT........TT TTTT....TTTT", 7),
        frog(". . TT........TT TTTT....TTTT", 8),
        frog("..TT....TT.. ..T......T.. .TT......TT. .T........T.", 4),
    ],
    "bat": [
        bat("r... rr.. rrrr rrrr .r.r", 3),
        bat("..rr .rrr rrrr rr.. r...", 8),
    ],
    "coin": [coin(width) for width in (5, 4, 2, 1)],
    "lantern": [lantern(".dVVVd. " * 4), lantern(LIT), lantern(LIT.replace("w", "y", 3))],
    "mushroom": [mushroom(0), mushroom(3), mushroom(-1)],
    "raft": [raft()],
    "home": [home()],
    "heart": [heart("V", "V"), heart("r", "w")],
    "logo": [logo()],
    "spark": [pixels("..w.. ..w.. wwwww ..w.. ..w..")],
}
