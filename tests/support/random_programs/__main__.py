"""Plays random programs. With `tests` on PYTHONPATH, run `python -m support.random_programs`."""

import argparse
import faulthandler
import hashlib
import sys
import traceback

from support.random_programs.files import GRAPHS, Program
from support.random_programs.newer import NewerProgram
from support.random_programs.player import Play, first_difference, play_both, play_taken_over
from support.random_programs.small import SmallGraphs, SmallPlay


def compare(seeds, tier):
    """Plays each seed on the Python tier and natively (or `auto`), and prints any difference."""
    play = play_taken_over if tier == "auto" else play_both
    return _compare(seeds, len(GRAPHS), lambda seed: play(NewerProgram(seed), seed))


def small(seeds, tier):
    """The same, natively, with many small graphs for each seed."""
    count = len(SmallGraphs.names)
    return _compare(seeds, count, lambda seed: play_both(SmallGraphs(seed), seed, SmallPlay))


def _compare(seeds, graphs_in_each, play):
    failed = 0
    for seed in seeds:
        print(seed, end="\r", file=sys.stderr, flush=True)  # names the seed of a crash
        try:
            python, native = play(seed)
            trouble = first_difference(python.history, native.history)
            trouble = trouble or "\n".join((python.faults + native.faults)[:1])
        except Exception:
            trouble = traceback.format_exc()
        if trouble:
            failed += 1
            print(f"seed {seed}: {trouble}", flush=True)
    print(f"{len(seeds) * graphs_in_each} graphs in {len(seeds)} seeds; {failed} seeds failed")
    return failed > 0


def digest(seeds, tier):
    """Prints one line for each seed, to compare with another version, even the first release."""
    for seed in seeds:
        history = Play(Program(seed), seed, tier).history
        hashed = hashlib.sha256(ascii(history).encode()).hexdigest()
        print(seed, len(history), hashed[:16], flush=True)


def show(seeds, tier):
    """Prints each seed's files and history."""
    for seed in seeds:
        program = NewerProgram(seed)
        for path, text in program.files.items():
            print(f"==== seed {seed}: {path}\n{text}", flush=True)
        print(f"==== seed {seed}: history", *Play(program, seed, tier).history, sep="\n")


def seed_range(text):
    first, _, end = text.partition(":")
    return range(int(first), int(end or int(first) + 1))


def main():
    commands = {each.__name__: each for each in (compare, small, digest, show)}
    parser = argparse.ArgumentParser(description=__doc__)
    summaries = " ".join(f"{name}: {each.__doc__}" for name, each in commands.items())
    parser.add_argument("command", choices=commands, help=summaries)
    parser.add_argument("seeds", type=seed_range, help="one seed, or a range such as 0:100")
    parser.add_argument("--tier", choices=["python", "native", "auto"], default="python")
    arguments = parser.parse_args()
    faulthandler.enable()
    sys.stdout.reconfigure(encoding="utf-8")
    sys.exit(commands[arguments.command](arguments.seeds, arguments.tier))


if __name__ == "__main__":
    main()
