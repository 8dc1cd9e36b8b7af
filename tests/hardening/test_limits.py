"""Large, deep and oddly saved files, with little memory and little time."""

import codecs
import os
import random

import pytest

from support import extremes, large_games
from support.display import virtual_display
from support.ordeal import faults_in
from support.projects import png

FULL = bool(os.environ.get("WIREPLAY_FUZZ"))
MIB = 1 << 20
ONCE_AT_FAULT = (": text", ": time.scale")
CLEAN = {
    "game.toml": 'start_scene = "é/main.scene"\nmodules = [\n]\n[window]\nsize = [80, 60]\n',
    "é/main.scene": 'object Ä from "é/a.prefab" {\n    tags = ["a"]\n}\n',
    "é/a.prefab": 'object A {\nSprite { image = "é/a.png" }\nScript { graph = "é/a.graph" }\n}\n',
    "é/a.graph": 'use "é/b.graph"\nvar größe = [1, 2]\non start {\n    log(größe)\n}\n',
}
OTHERS = {"é/b.graph": "", "é/a.png": png()}


def each_file(changes):
    return {
        f"{name} in {key}": {key: change(text)}
        for name, change in changes.items()
        for key, text in CLEAN.items()
    }


def some(cases, count):
    """A seeded sample, or with WIREPLAY_FUZZ set, all of them."""
    names = list(cases) if FULL else random.Random(0).sample(sorted(cases), count)
    return {name: cases[name] for name in names}


@pytest.mark.slow
def test_files_as_people_save_them_play():
    habits = {
        "UTF-8 mark": lambda text: codecs.BOM_UTF8 + text.encode(),
        "UTF-16": lambda text: text.encode("utf-16"),
        "big UTF-16": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
        "CRLF": lambda text: text.replace("\n", "\r\n"),
        "tabs": lambda text: text.replace(" ", "\t"),
        "commas": lambda text: text.replace("0]", "0,]").replace('"]', '",]').replace("2]", "2,]"),
        "no last newline": str.rstrip,
        "backslashes": lambda text: text.replace("/", "\\"),
        "8 MiB": lambda text: text + "#" * (8 * MIB - len(text.encode())),
    }
    assert faults_in(each_file(habits), shared=CLEAN | OTHERS, expect="plays") == {}


@pytest.mark.slow
def test_what_is_past_a_limit_or_garbled_is_refused_quickly():
    damages = {
        "over 8 MiB": lambda text: text + "#" * 8 * MIB,
        "brackets": lambda text: text + "x = " + "[" * MIB,
        "braces": lambda text: text + "x = " + "{a = " * 100_000,
        "objects": lambda text: text + "object A {" * 65 + "}" * 65,
        "quotes": lambda text: text + 'x = "' + "\\" * MIB,
        "a long number": lambda text: text + "var x = " + "9" * MIB,
        "a long word": lambda text: text + "x" * MIB,
        "a long key": lambda text: text + "x" * MIB + " = 1",
        "a key of many parts": lambda text: text + "a." * 100_000 + "a = 1",
        "spaces": lambda text: text + "x =" + " " * MIB + "?",
        "equals signs": lambda text: text + "x " + "= " * 100_000,
        "zeros": lambda text: bytes(MIB),
        "Latin-1": lambda text: text.encode("latin-1"),
        "curly quotes": lambda text: text.replace('"', "\u201d"),
        "merge markers": lambda text: f"<<<<<<< HEAD\n{text}=======\n{text}>>>>>>> other\n",
    }
    assert faults_in(each_file(damages), shared=CLEAN | OTHERS, expect="refused", seconds=3) == {}


@pytest.mark.slow
def test_large_games_play():
    """At this size, work that grows with the square of it runs out of time."""
    worst = ["components", "refs to components", "overrides", "persistent objects"]
    names = large_games.SOUND if FULL else worst
    cases = {name: large_games.SOUND[name](12_000) for name in names}
    assert faults_in(cases, expect="plays", seconds=15) == {}


@pytest.mark.slow
def test_thousands_of_errors_are_reported():
    cases = {name: make(2500) for name, make in large_games.BROKEN.items()}
    assert faults_in(cases, expect="refused") == {}


@pytest.mark.slow
def test_absurd_values_do_no_harm_in_a_window(tmp_path):
    every = extremes.cases()
    cases = some(every, 30) | {name: every[name] for name in every if name.endswith(ONCE_AT_FAULT)}
    shared = extremes.shared_files(tmp_path)
    with virtual_display():
        assert faults_in(cases, shared=shared, window=True, frames=extremes.FRAMES) == {}
