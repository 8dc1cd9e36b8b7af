import logging
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ImageFont

from support.fonts import bitmap_font, noto, pixel_font
from support.projects import png, write_files
from wireplay_engine.files.assets import Assets
from wireplay_engine.rendering.text import Text
from wireplay_engine.rendering.typesetting import markup
from wireplay_engine.rendering.typesetting.bidi import in_visual_order, levels_of
from wireplay_engine.rendering.typesetting.built_in_face import built_in_face, built_in_file
from wireplay_engine.rendering.typesetting.fonts import Fonts, Lettering
from wireplay_engine.scene.scene import Scene
from wireplay_engine.ui.label import Label
from wireplay_engine.world.values import Color


class Setter:
    def __init__(self, folder=None):
        self.folder, self.scene = folder, Scene()
        self.fonts = self.scene.services[Fonts]
        self.scene.services[Assets].root = folder

    def use_noto(self, *scripts):
        self.fonts.use([noto(self.folder, each) for each in scripts])

    def __call__(self, text, size=10, **options):
        return self.fonts.lay_out(Lettering(text, size, **options))

    def lines(self, text, ems, **options):
        return [line.text for line in self(text, wrap_width=10 * ems, **options).lines]

    def placed(self, text, **options):
        return [each for line in self(text, **options).lines for each in line.placed()]


@pytest.fixture
def lay_out(tmp_path):
    return Setter(tmp_path)


@pytest.mark.parametrize("bold", [False, True])
def test_the_built_in_font_is_as_wide_as_freetype_says(lay_out, bold):
    font = ImageFont.truetype(str(built_in_file(bold)), 2048)
    for letter in "Wi 0éλЖ":
        assert lay_out(letter, bold=bold).width * 2048 == pytest.approx(
            font.getlength(letter), abs=1
        )


def width_as_released(text):
    advances = built_in_face(False).advances
    return sum(advances.get(it, advances["\ufffd"]) for it in text.replace("\t", "    "))


def lines_as_released(paragraph, room):
    lines, used = [""], 0.0
    for word in re.findall(r" *[^ ]+| +", paragraph):
        if used + width_as_released(word) > room:
            word = word.lstrip(" ")
            if word and lines[-1]:
                lines, used = [*lines, ""], 0.0
        for piece in word if width_as_released(word) > room else (word,):
            if used + width_as_released(piece) > room and lines[-1]:
                lines, used = [*lines, ""], 0.0
            lines[-1] += piece
            used += width_as_released(piece)
    return lines


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text("AVWil.-/  \t\n中\u200d\u05d0", max_size=30), st.floats(0.05, 8))
def test_a_game_that_names_no_font_keeps_the_layout_of_the_first_release(text, ems):
    lay_out = Setter()
    lay_out.fonts.warned_of.update(text)
    layout = lay_out(text, 22, wrap_width=ems * 22)
    room = ems * 22 / 22 + 1e-9
    expected = [line for part in text.split("\n") for line in lines_as_released(part, room)]
    assert [line.text for line in layout.lines] == expected
    assert layout.extent(22) == (
        max(map(width_as_released, expected)) * 22,
        len(expected) * 22 * 1.2,
    )


def test_a_game_that_names_no_font_loads_no_shaper():
    code = (
        "import sys, wireplay; label = wireplay.Scene().create_object().add_component("
        "wireplay.Label, text='[b]é[/b] ' * 200, markup=True); "
        "label.screen_rect; print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"uharfbuzz", "unicode_segmentation_rs", "raylib"}.isdisjoint(modules)


def test_naming_roboto_turns_its_kerning_on(lay_out):
    plain = lay_out("AVATAR").extent(10)
    lay_out.fonts.use(["Roboto"])
    assert lay_out("AVATAR").extent(10).x < plain.x - 1
    assert lay_out("AVATAR").extent(10).y == plain.y


def test_each_character_comes_from_the_first_font_that_has_it(lay_out):
    write_files(lay_out.folder, {"a.ttf": pixel_font()} | bitmap_font("fonts/b"))
    lay_out.fonts.use(["a.ttf"])
    assert [it.advance for it in lay_out.placed("OS♥")] == [0.5, 0.5, 0.5]
    assert [it.advance for it in lay_out.placed("OS", font="fonts/b.fnt")] == [3 / 8, 0.5]
    assert lay_out("W").width == width_as_released("W")
    assert lay_out("W").extent(8).y == 8


def test_bold_is_a_weight_or_a_sibling_file_or_else_thickened(lay_out):
    files = {"v.ttf": pixel_font(is_variable=True), "a.ttf": pixel_font()}
    files |= {"b-Regular.ttf": pixel_font(), "b-Bold.ttf": pixel_font(is_variable=True)}
    write_files(lay_out.folder, files | bitmap_font("c"))
    widths = {
        font: [lay_out("O", font=font, bold=bold).width for bold in (False, True)]
        for font in ("v.ttf", "a.ttf", "b-Regular.ttf", "c.fnt")
    }
    assert widths["v.ttf"] == pytest.approx([0.8, 1.1])  # at 400 and 700, not at its default
    assert widths["a.ttf"] == widths["c.fnt"] == [0.5, 0.625]
    assert widths["b-Regular.ttf"] == pytest.approx([0.5, 0.8])


@pytest.mark.parametrize("units", [1000, 1024, 1100, 2048])
def test_a_pixel_font_is_told_from_a_smooth_one(lay_out, units):
    write_files(lay_out.folder, {"a.ttf": pixel_font(units)})
    assert lay_out("", font="a.ttf").face.pixel == pytest.approx(1 / 8, rel=0.002)
    lay_out.fonts.use(["Roboto"])
    assert lay_out("").face.pixel == 0


def test_japanese_breaks_between_characters_but_never_before_a_full_stop(lay_out):
    lay_out.use_noto("japanese")
    assert lay_out.lines("勇者は剣。「宝」だ", 4) == ["勇者は", "剣。", "「宝」だ"]
    assert lay_out.lines("well-known  Oui\u00a0!", 3.2) == ["well-", "known", "Oui\u00a0!"]


def test_arabic_joins_and_runs_from_the_right(lay_out):
    lay_out.use_noto("latin", "arabic")
    glyphs = lay_out.placed("ببب 12")
    assert [it.character for it in glyphs] == [4, 5, 3, 2, 1, 0]
    assert len({it.glyph for it in glyphs[3:]} | {lay_out.placed("ب")[0].glyph}) == 4
    colored = lay_out.placed("ب[color=red]ب[/color]ب 12", markup=True)
    assert [it.glyph for it in colored] == [it.glyph for it in glyphs]
    assert lay_out.lines("واحد اثنان", 2.5) == ["واحد", "اثنان"]


def test_devanagari_forms_conjuncts_and_moves_its_vowels(lay_out):
    lay_out.use_noto("hindi")
    assert len(lay_out.placed("क्ष")) == 1
    assert lay_out.placed("कि")[1].glyph == lay_out.placed("क")[0].glyph
    assert lay_out.lines("किकि", 0.1) == ["कि", "कि"]


def test_an_emoji_font_gives_the_emoji_and_not_the_digits(lay_out):
    lay_out.use_noto("emoji")
    glyphs = lay_out.placed("1 👨‍👩‍👧🇯🇵👍🏽1️⃣™™️")
    assert [it.face.is_emoji for it in glyphs if it.advance] == [0, 0, 1, 1, 1, 1, 0, 1]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("he said HELLO THERE.", "he said EREHT OLLEH."),
        ("BUY 25 swords!", "!swords 25 YUB"),
        ("IT COSTS 1,500.25$ NOW", "WON 1,500.25$ STSOC TI"),
        ("SWORD (sharp) x", "x )sharp( DROWS"),
        ("a BC (DE) 3", "a 3 )ED( CB"),
        ("\u2067AB\u2069: 3", "BA: 3"),
        ("\u202eabc\u202c d", "cba d"),
    ],
)
def test_directions_mix_by_unicodes_rules(typed, shown):
    """Capitals stand for Hebrew letters. Brackets are mirrored later, by the shaper."""
    levels = levels_of(re.sub("[A-Z]", "\u05d0", typed))
    assert "".join(filter(str.isascii, in_visual_order(typed, levels))) == shown


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from([*"aV \t\n(\u05d0)1\u0301\u200d\u2067\u202c\ud800中", "[b]", "[size=5]"])
    ),
    st.floats(0.1, 5),
)
def test_any_text_is_set_whole(pieces, ems):
    lay_out = Setter()
    lay_out.fonts.use(["Roboto"])
    lay_out.fonts.warned_of.update("".join(pieces))
    layout = lay_out("".join(pieces), wrap_width=10 * ems, markup=True)
    assert "".join(it.text for it in layout.lines).replace(" ", "") == re.sub(
        "[ \n]", "", layout.text
    )
    assert len(layout.cells) == layout.lines[0].span.stop


def test_markup_styles_what_it_encloses(lay_out):
    write_files(lay_out.folder, {"my icons.png": png(8, 2)})
    text = "a[b]b[color=red]c[/b][size=20]d[/color][size=50%]e[/size][/size]"
    glyphs = lay_out.placed(f"{text}[image=my icons.png frame=1 columns=2]", markup=True)
    red = Color.parse("red")
    assert [it.style[:3] for it in glyphs[:5]] == [
        *[(False, 1, None), (True, 1, None), (True, 1, red), (False, 2, red), (False, 0.5, None)]
    ]
    assert (glyphs[5].advance, glyphs[5].style.picture) == (2, ("my icons.png", 1, 2, 1))
    assert lay_out(f"{text}\nf", markup=True).extent(10).y == 36


@pytest.mark.parametrize("text", ["[Enter]", "[/b]", "[color=puce]", "[size=0]", "[b=1]", "a[b"])
def test_what_is_no_proper_tag_shows_as_it_is(lay_out, text):
    assert lay_out(text, markup=True).text == text


def test_escaped_text_makes_no_tag(lay_out):
    name = "red][/b][size=900][[x"
    for has_markup in (False, True):
        assert lay_out(markup.escape(name), markup=has_markup).text == name
    glyphs = lay_out.placed(f"[b][color={markup.escape(name)}]![[b]", markup=True)
    assert {it.style for it in glyphs} == {markup.Style(True)}
    assert lay_out(f"[{markup.escape('size=900')}]", markup=True).text == "[size=900]"
    assert lay_out.placed(f"[size={markup.escape('20')}]a", markup=True)[0].style.scale == 2


def test_a_typewriter_keeps_its_size(lay_out):
    thing = lay_out.scene.create_object()
    label = thing.add_component(Label, text="[b]one[/b] two", markup=True)
    whole, label.visible_characters = label.screen_rect, 2
    assert (label.screen_rect, label.character_count) == (whole, 7)
    assert thing.add_component(Text, text="[b]one[/b]").character_count == 10


def test_a_missing_character_is_warned_of_once(lay_out, caplog):
    label = lay_out.scene.create_object("Lives").add_component(Label)
    with caplog.at_level(logging.WARNING):
        for label.text in ("é ♥", "♥♥"):
            assert label.screen_rect.right > label.screen_rect.left
    (message,) = caplog.messages
    assert "no font has ♥ (U+2665);" in message and 'Label on "Lives"' in message


def test_a_bad_font_is_reported_once_and_the_next_one_stands_in(lay_out):
    label = lay_out.scene.create_object("Title").add_component(Label, font="gone.ttf")
    for label.text in "WI":
        assert label.screen_rect.right == 400 + width_as_released(label.text) * 11
    assert [(it.object_name, it.count) for it in lay_out.scene.errors] == [("Title", 1)]
