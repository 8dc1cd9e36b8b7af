"""Exports three examples, and holds their size and speed against the targets.

    python benchmarks/exports.py

Speed is that of `swarm`, whose tick is nearly all graphs: the processor time of a long play with no
window less that of a short one, which leaves out starting.
"""

import resource
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from targets import Row, at_most, compare, middle_pair, print_targets

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
WIREPLAY = (sys.executable, "-m", "wireplay")
SHORT, LONG, ROUNDS = 200, 1200, 3
NOISE = 1.1  # the same code runs on both sides


def export(name: str, folder: Path) -> Path:
    """Gives the program."""
    subprocess.run(
        [*WIREPLAY, "export", EXAMPLES / name, "-o", folder], check=True, capture_output=True
    )
    return next(it for it in folder.iterdir() if it.is_file() and not it.name.startswith("."))


def seconds_of(*command: object) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def tick_of(*command: object) -> float:
    short, long = (seconds_of(*command, "--headless", "--frames", it) for it in (SHORT, LONG))
    return (long - short) / (LONG - SHORT)


def rows(folder: Path) -> Iterator[Row]:
    programs = {name: export(name, folder / name) for name in ("pong", "dungeon", "swarm")}
    for name, program in programs.items():
        size = sum(file.lstat().st_size for file in program.parent.rglob("*"))
        yield at_most(f"`{name}`, in MB", size / 1e6, 110)
    native = (*WIREPLAY, "run", EXAMPLES / "swarm", "--tier", "native")
    seconds_of(*native, "--headless", "--frames", SHORT)  # fills the cache of machine code
    pairs = [(tick_of(programs["swarm"]), tick_of(*native)) for _ in range(ROUNDS)]
    yield compare("A tick of `swarm`, against `--tier native`", *middle_pair(pairs), NOISE)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        print_targets(rows(Path(scratch)))
