"""Compares this checkout's engine with the first release's, in processes that take turns.

    python benchmarks/first_release.py [PART ...] [NAME ...] [--rounds N]

A part is `native`, `python`, `start` or `play`, and a name is a workload or an example. What is
left out means all: `python search` gives one row, and `pong` every row of that example.
Each process begins with an empty cache of machine code. The release needs `pytiled-parser`.
"""

import argparse
import io
import json
import os
import statistics
import subprocess
import sys
import tarfile
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from time import monotonic
from typing import Any, NamedTuple

from targets import Row, compare, middle_pair, print_targets, with_no_target
from workloads import WORKLOADS

RELEASE = "b873b5d"
BENCHMARKS = Path(__file__).resolve().parent
CHECKOUT = BENCHMARKS.parent
FIXTURES = CHECKOUT / "tests" / "fixtures" / "first-release"
EXAMPLES = sorted(path.stem for path in FIXTURES.glob("*.replay"))
PACKAGES = ("wireplay", "graphs/wireplay_graphs", "engine/wireplay_engine", "nodes/wireplay_nodes")
NAMES_BY_PART = {
    "native": ["movers", "loop", "mixed"],
    "python": list(WORKLOADS),
    "start": EXAMPLES,
    "play": EXAMPLES,
}
TWICE_AS_FAST = ("asteroids", "breakout", "platformer", "tower_defense")
STARTS_IN_A_ROUND = 3  # they are quick, and vary much

Report = dict[str, Any]
Pairs = list[tuple[Report, Report]]


class Engine(NamedTuple):
    """One version's source, and a folder for what its processes leave behind."""

    root: Path
    scratch: Path

    def run(self, script: str, *arguments: object) -> Iterator[Report | None]:
        """Gives None after each turn, and then what the script printed and when it ran."""
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(str((self.root / it).parent) for it in PACKAGES),
            "WIREPLAY_CACHE": mkdtemp(dir=self.scratch),
            "XDG_CACHE_HOME": str(self.scratch),  # for the grammar's tables, which stay cached
        }
        command = [sys.executable, BENCHMARKS / script, *map(str, arguments)]
        began_at = monotonic()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        with subprocess.Popen(command, env=environment, **pipes) as process:
            for line in process.stdout:
                if line == "\n":
                    yield None
                    process.stdin.write(line)
        ended_at = monotonic()
        if process.returncode:
            sys.exit(f"{script} {arguments[0]} failed on {self.root}.")
        yield json.loads(line) | {"began_at": began_at, "ended_at": ended_at}

    def install(self) -> None:
        """Makes what a game that has been installed has: bytecode, and the grammar's tables."""
        folders = [self.root / package for package in PACKAGES]
        subprocess.run([sys.executable, "-m", "compileall", "-q", *folders], check=True)
        next(self.run("time_example.py", FIXTURES / "pong", 0, 0))


def unpack_release(folder: Path) -> None:
    command = ["git", "-C", CHECKOUT, "archive", RELEASE, *PACKAGES, "examples/swarm"]
    archive = subprocess.run(command, capture_output=True)
    if archive.returncode:
        sys.exit(f"This needs a clone that has {RELEASE}: {archive.stderr.decode().strip()}")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extraction_filter = getattr(tarfile, "data_filter", None)  # since Python 3.11.4
        files.extractall(folder)


def middle(pairs: Pairs, figure: Callable[[Report], float]) -> tuple[float, float]:
    return middle_pair([(figure(ours), figure(theirs)) for ours, theirs in pairs])


def quitting(report: Report) -> float:
    return report["ended_at"] - report["quit_at"]


class Comparison:
    """Gives rows whose ratios are this checkout's time over the release's."""

    def __init__(self, folder: Path, options: argparse.Namespace) -> None:
        self._options = options
        unpack_release(folder / "release")
        self.ours = Engine(CHECKOUT, Path(mkdtemp(dir=folder)))
        self.theirs = Engine(folder / "release", Path(mkdtemp(dir=folder)))

    def rows(self, part: str, name: str) -> Iterator[Row]:
        match part:
            case "native":
                # To lose a fifth of the speed is to take a quarter longer.
                yield self._workload(name, "native", "native tier", 1.25)
            case "python":
                yield self._workload(name, "python", "Python tier", 3)
            case "start":
                yield from self._start(name)
            case "play":
                yield from self._play(name)

    def _workload(self, name: str, tier: str, tier_title: str, target: float) -> Row:
        pairs = self._in_turns(self._options.rounds, "time_workload.py", name, tier)
        if len(checksums := {it["checksum"] for pair in pairs for it in pair}) > 1:
            sys.exit(f"{name}: the checksums differ: {checksums}")
        times = middle(pairs, lambda it: WORKLOADS[name].figure(it["seconds"]))
        return compare(f"`{name}`, {tier_title}", *times, target)

    def _start(self, name: str) -> Iterator[Row]:
        rounds = STARTS_IN_A_ROUND * self._options.rounds
        pairs = self._in_turns(rounds, "time_example.py", self._example(name), 0, 0)
        times = middle(pairs, lambda it: it["first_frame_at"] - it["began_at"])
        yield compare(f"`{name}`: start to first frame", *times, 1.25)
        yield with_no_target(f"`{name}`: quitting straight away", *middle(pairs, quitting))

    def _play(self, name: str) -> Iterator[Row]:
        options = self._options
        frames = round(60 * options.paced_seconds), options.frames
        pairs = self._in_turns(options.rounds, "time_example.py", self._example(name), *frames)
        if len(endings := {it["ending"] for pair in pairs for it in pair}) > 1:
            print(f"{name}: the plays did not end alike: {endings}", file=sys.stderr)
        if not all(it["in_play"] for pair in pairs for it in pair):
            sys.exit(f"{name}: the game was paused in every timed frame; give more --frames")
        median = middle(pairs, lambda it: statistics.median(it["in_play"]))
        mean = middle(pairs, lambda it: statistics.mean(it["in_play"]))
        target = 0.5 if name in TWICE_AS_FAST else 1
        yield compare(f"`{name}`: median tick", *median, target)
        yield compare(f"`{name}`: mean tick", *mean, target)
        yield with_no_target(f"`{name}`: longest tick", *middle(pairs, lambda it: it["longest"]))
        yield with_no_target(f"`{name}`: quitting after play", *middle(pairs, quitting))

    def _example(self, name: str) -> Path:
        # The fixture's swarm is cut down to keep the tests quick.
        return self.theirs.root / "examples" / name if name == "swarm" else FIXTURES / name

    def _in_turns(self, rounds: int, script: str, *arguments: object) -> Pairs:
        """Who goes first alternates, so that a drift in the machine's pace favours neither."""
        pairs = []
        for turn in range(rounds):
            order = (self.theirs, self.ours) if turn % 2 else (self.ours, self.theirs)
            *_, last = zip(*[engine.run(script, *arguments) for engine in order], strict=True)
            reports = dict(zip(order, last, strict=True))
            pairs.append((reports[self.ours], reports[self.theirs]))
        return pairs


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    known = [*NAMES_BY_PART, *WORKLOADS, *EXAMPLES]
    parser.add_argument("words", nargs="*", metavar="PART or NAME", help=", ".join(known))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--paced-seconds", type=float, default=4, help="of play at 60 frames a second, not timed"
    )
    parser.add_argument("--frames", type=int, default=1200, help="of play after that, timed")
    options = parser.parse_args()
    words = set(options.words)
    if unknown := words - set(known):
        parser.error(f"no part, workload or example {', '.join(sorted(unknown))}")
    if min(options.rounds, options.frames) < 1 or options.paced_seconds < 0:
        parser.error("--rounds and --frames must be 1 or more, and --paced-seconds 0 or more")
    parts, names = words & NAMES_BY_PART.keys(), words - NAMES_BY_PART.keys()
    chosen = [
        (part, name)
        for part, its_names in NAMES_BY_PART.items()
        for name in its_names
        if (not parts or part in parts) and (not names or name in names)
    ]
    if left_over := names - {name for _, name in chosen}:
        parser.error(f"{', '.join(sorted(left_over))} is not in {' or '.join(sorted(parts))}")
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        comparison = Comparison(Path(folder), options)
        if any(name in EXAMPLES for _, name in chosen):
            comparison.ours.install()
            comparison.theirs.install()
        print("Each ratio is this checkout's time over the first release's.\n")
        print_targets(row for part, name in chosen for row in comparison.rows(part, name))


if __name__ == "__main__":
    main()
