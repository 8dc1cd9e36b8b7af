"""The people, monsters and items. The tables in `data` name them by their place in these lists."""

from drawing import blank, in_cell, picture, with_outline

HERO = """....rrr....... ...rRaaaa..... ..rRaawwaa.... ..R.aaaaaA.... ....Askssk.... ....Asssss..Y.
    ...uuASSSu.yoy ..uUuuuuuuswyw ..uUsuyuuU.yoy ..uUsuuuuU..Y. ..U.BBYBB..... ....nU.nU.....
    ....BB.BB....."""
KEEPER = """....TTT.....y. ...TTTTT...ywy ..TTnnnTT...Y. ..TnsksskT..b. ..TnsssssT..b.
    ..TTwwswwT..b. .TTTwwwwwTTsb. .TtTTwwwTTT.b. .TtTTTwTTU..b. .TsTTYYYTU..b. ..TtTTTTTU..b.
    ..TtTTTTUU..b. .TTTTTTUUUU.b."""
PEDLAR = """.....YYYY..... ..bbYYrrYY.... .bBYYYYYYYYY.. bbBBCCCCCC.... bcbBCkCCkCp...
    bcbBCCCCCCpp.. bbBBrrCCCr.... BYBrrrrrrrr... bbBrCrrwrrC... bbBRrrrwrrR... .BBRRRRRRRR...
    ....CC..CC...."""
RAT = """........pp.... ....CCCCpCC... ..CCcCCCCCrC.. .CCCCCCCCCCCCp pCCCCCCCBBww.. p.BBCCBBB.....
    .pp.pp.pp....."""
BAT = "v...... vv...V. vVv..VV vVVvVVV vVVVVyV vVVVVVV v.V.VwV .....V. ....... ....... ......."
SLIME = """....ggg... ..gggggg.. .glwlggggg .gllgkggkg ggggkggkgg ggggggggggG gGgggGGgggG
    GGGGGGGGGGG .GGGGGGGGG."""
SKELETON = """...ccccc....a ..cwwcccc...a ..cckkckk...a ..cckrckr...a ..Ccccccc...a ...CcCcC....a
    ....CC.....YYY ..cccccccccccb .c.CkcCk...... .c.ccccc...... ....CC........ ...c..c.......
    ..cc..cc......"""
GHOST = (
    """...aaa ..awww .awwww .awkkw .awktw aawwww awawwk awawwk .aawww .aaaww .Aaaaa .A.Aa. ....A."""
)
GOBLIN = """....gggg....... g..gggggg..g.b ggggggggggggbbb .Gggykgykg..bBb ..Gggggggg..bb.
    ...Ggwkwg...b.. ...BbbbbBggb... ..gBbbbbB...... ..gBBYBBB...... ...bbbbbb......
    ...GG..GG......"""
CULTIST = """.....rr....... ....rrrR...o.. ...rrrrrR.oyo. ..rrkkkkR.oyo. ..rkykykR..o..
    ..rkkkkkR..... .rrRRkkRRRsS.. .rrrrYrrrRR... .rRrYYYrR..... .sRrrYrrR..... ..rrrrrrR.....
    ..rrrrrRR..... .rrRRRRRRR...."""
GOLEM = """....AAA ...Aaaa ...Aoya .AAnAAA AaaAnnn AaAAaAo AAnAAAo nA.AAoy Aa.nAAo AA.nnAA nn.AAn.
    ...AAn. ..nnnn."""
KING = """...y..y ...yy.y ...YyYr ...nnnn ...noyn A..nnnn aA.Rnkw aaARRnn AAnRRAa .nnRAAo .AaRnAy
    .aaRnnA ..RRnn. .RRRAA."""


def figure(text, mirrored=False):
    """Two frames, in which it breathes."""
    body = picture(text, mirrored)
    waist, low = body.height * 2 // 3, blank(*body.size)
    low.paste(body.crop((0, waist, body.width, body.height)), (0, waist))
    low.paste(body.crop((0, 0, body.width, waist - 1)), (0, 1))
    return [in_cell(with_outline(each), bottom=16) for each in (body, low)]


FIGURES = [
    *(figure(HERO), figure(KEEPER), figure(PEDLAR), figure(RAT), figure(BAT, True)),
    *(figure(SLIME), figure(GOBLIN), figure(SKELETON), figure(GHOST, True), figure(CULTIST)),
    *(figure(GOLEM, True), figure(KING, True)),
]

FLASK = "...bb... ...BB... ..awaa.. ...aa... ..a11a.. .a1w11a. a1w1111a a111112a a111122a .a2222a."
SCROLL = """.cccccccc. cwwwwwwwwc .CCCCCCCC. .cwwwwwwc. .cww11wwc. .cw1221wc. .cw1221wc. .cww11wwc.
    .cccccccc. cwwwwwwwwc .CCCCCCCC."""
BLADE = """..........11 .........1w2 ........1w2. .......1w2.. ......1w2... .....1w2....
    .Y..1w2..... ..Y1w2...... ...y2....... ..bBY....... .bB..Y...... yY.........."""
COAT = ".111.. 1w112. 111112 12111w 22111w ..1111 ..1112 ..BBBy ..1112 ..2222"
DAGGER = "......aw .....awA ....awA. .Y.awA.. ..YwA... ..bY.... .bB.Y... bB......"
AXE = """.....aa.... ....awaa.b. ...awaaAbB. ...awaAbBA. ....aAbBAAa .....bBAAwa ....bB.awa.
    ...bB...a.. ..bB....... .bB........ YY........."""
BREAD = "...bbbbb... .bbYyYbYybb bYyYbYyYbYb bYYbYYYbYYb bbbbbbbbbbB .BBBBBBBBB."
COINS = "....yyy... ...ywyyY.. ...YyyYY.. .yyyYYY... ywyyY.yyy. YyyYYywyyY .YYY.YyyYY ......YYY."
EMBER = """....o.... ...oo..o. ...oyo... ..oyyo.o. .ooywyoo. roywwwyor roywwwyor royywyyor .rooyoor.
    ..RrrrR.."""
RING = "...11... ..1w12.. ..1122.. .yYYYYy. y......Y y......Y y......Y .YYYYYY."
HEART = ".rr.rr. rwrrrrr rrrrrrR .rrrrR. ..rrR.. ...R..."
SHIELD = "aaaa awuu awuu auuu auuU .auU ..aU ...a"
BAG = "..bbbb.. ...BB... ..bYYb.. .bbbbbb. bbbbbbbB bbbyybbB bbbbbbBB .BBBBBB."
BARS = "cccccccc CCCCCCCC ........ cccccccc CCCCCCCC ........ cccccccc CCCCCCCC"
SKULL = "..ccc .cwwc cwccc ckkcc ckkcc Cccck .Cccc ..ckc ..CkC"
CROSS = "11....11 111..111 .111111. ..1111.. ..1111.. .111111. 111..111 11....11"


def item(text, colors="", mirrored=False):
    """`colors` stand for the digits 1 and 2."""
    painted = text.translate(str.maketrans("12"[: len(colors)], colors))
    return in_cell(with_outline(picture(painted, mirrored)))


ITEMS = [
    *(item(COINS), item(BREAD), item(FLASK, "rR"), item(FLASK, "yo"), item(FLASK, "gG")),
    *(item(SCROLL, "ry"), item(SCROLL, "Tt"), item(SCROLL, "Vv")),
    *(item(DAGGER), item(BLADE, "aA"), item(AXE), item(BLADE, "yo")),
    *(item(COAT, "bB", True), item(COAT, "An", True), item(COAT, "tT", True), item(EMBER)),
    *(item(RING, "rR"), item(RING, "uU"), item(HEART), item(SHIELD, mirrored=True)),
    *(item(BAG), item(BARS), item(CROSS, "r"), item(SKULL, mirrored=True)),
]
