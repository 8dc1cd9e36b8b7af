# PyInstaller runs this, with the settings that freezing.py puts beside it.

import json
import re
import sys
from pathlib import Path

work = Path(SPECPATH)
settings = json.loads((work / "settings.json").read_text())
analysis = Analysis(
    [str(work / "play.py")],
    pathex=settings["paths"],
    hiddenimports=settings["imports"],
    excludes=settings["excludes"],
    datas=[tuple(each) for each in settings["files"]],
)

# The player's graphics driver loads these too, and fails if it finds older ones than its own.
from_the_system = ("libstdc++.so", "libgcc_s.so", "libX", "libxcb", "libbsd.so", "libmd.so")
binaries = [each for each in analysis.binaries if not each[0].startswith(from_the_system)]


def is_spare_link(name, target, kind):
    """A wheel finds its own libraries without these, and not every unzipper keeps links."""
    return sys.platform == "linux" and kind == "SYMLINK" and Path(target).parent.suffix == ".libs"


binaries = [each for each in binaries if not is_spare_link(*each)]


def is_needed(name):
    path, languages = Path(name), settings["languages"]
    is_language = path.parts[:2] == ("babel", "locale-data") and path.suffix == ".dat"
    return not is_language or languages is None or path.stem.split("_")[0] in languages


datas = [each for each in analysis.datas if is_needed(each[0]) and not is_spare_link(*each)]


def for_windows():
    """What Explorer shows of the program."""
    from PyInstaller.utils.win32 import versioninfo as info

    title, version = settings["title"], settings["version"]
    digits = re.findall(r"\d+", re.match(r"v?[\d.]*", version)[0])
    numbers = tuple([min(int(each), 65535) for each in (*digits, 0, 0, 0, 0)][:4])
    texts = {"FileDescription": title, "ProductName": title}
    texts |= {"FileVersion": version, "ProductVersion": version}
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in texts.items()])
    language = info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])
    parts = info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), language]
    return {"version": info.VSVersionInfo(*parts), "icon": settings["icon"] or "NONE"}


program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name=settings["name"],
    console=sys.platform != "win32",
    contents_directory=settings["runtime"],
    **(for_windows() if sys.platform == "win32" else {}),
)
COLLECT(program, binaries, datas, name="game")

parts = [*analysis.scripts, *analysis.pure, *binaries]
sources = [source for _, source, kind in parts if source and kind != "SYMLINK"]
(work / "sources.json").write_text(json.dumps(sources))
