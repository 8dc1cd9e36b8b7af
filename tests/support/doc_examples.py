"""The fenced examples of a page of the docs, and a project that holds them."""

import re
import wave
from pathlib import Path
from typing import NamedTuple

from support.projects import png, write_files, write_project

FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
NAMED_FILE = re.compile(r'"([\w/-]+\.(?:png|wav|ogg|graph|prefab|scene))[":]')


class Block(NamedTuple):
    page: Path
    line: int
    language: str
    text: str
    file: str  # the last file of its kind that the paragraph before it names


def blocks_of(page):
    text = page.read_text(encoding="utf-8")
    for match in FENCE.finditer(text):
        before = text[: match.start()]
        paragraph = before.rstrip().rpartition("\n\n")[2]
        suffix = {"python": "py", "csv": "[ct]sv", "scene": "(?:scene|prefab)"}.get(
            match[1], match[1]
        )
        names = re.findall(rf"`([\w/-]+\.{suffix})`", paragraph)
        names += re.findall(rf"\A# ([\w/-]+\.{suffix})\b", match[2])
        yield Block(page, before.count("\n") + 1, match[1], match[2], names[-1] if names else "")


def project_for(block, folder):
    """It has the page's named files, and stand-ins for the others that they mention."""
    named = {it.file: it.text for it in blocks_of(block.page) if it.file and it.language != "toml"}
    modules = [name for name in named if name.endswith(".py") and "test_" not in name]
    settings = "".join(it.text for it in blocks_of(block.page) if "text.csv" in it.text)
    settings = settings if "text.csv" in named else ""
    settings += "".join(it.text for it in blocks_of(block.page) if it.text.startswith("[input]"))
    write_project(folder, {"game.toml": f"modules = {modules}\n{settings}"} | named)
    for name in NAMED_FILE.findall("\n".join([block.text, *named.values()])):
        if name in named:
            continue
        stand_ins = {"png": png(), "prefab": "object StandIn {}\n"}
        write_files(folder, {name: stand_ins.get(name.rpartition(".")[2], "")})
        if name.endswith((".wav", ".ogg")):
            with wave.open(str(folder / name), "wb") as sound:
                sound.setparams((1, 2, 8000, 0, "NONE", ""))
                sound.writeframes(bytes(64))
    return folder
