# PyInstaller runs this, with the settings that freezing.py puts beside it.

import json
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


def is_needed(name):
    path, languages = Path(name), settings["languages"]
    is_language = path.parts[:2] == ("babel", "locale-data") and path.suffix == ".dat"
    return not is_language or languages is None or path.stem.split("_")[0] in languages


datas = [each for each in analysis.datas if is_needed(each[0])]

program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name=settings["name"],
    console=sys.platform != "win32",
    contents_directory=settings["runtime"],
)
COLLECT(program, binaries, datas, name="game")

parts = [*analysis.scripts, *analysis.pure, *binaries]
sources = [source for _, source, kind in parts if source and kind != "SYMLINK"]
(work / "sources.json").write_text(json.dumps(sources))
