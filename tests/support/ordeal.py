"""Checks and plays many small projects in a process with little memory and little time.

`faults_in(cases)` says what went wrong. A located refusal or a run-time error is no fault, but an
exception that escapes, a crash, a hang, a warning and running out of memory are.
"""

import contextlib
import io
import logging
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import traceback
import warnings
from pathlib import Path

import pytest

from support.projects import write_project

MEMORY = 2 << 30


def faults_in(cases, *, shared=None, window=False, seconds=10, expect=None, frames=3):
    """`cases` has each one's files by its name, and `shared` the files that all of them have.

    `seconds` of processor time are for each case. `expect` may be "plays" or "refused".
    """
    pytest.importorskip("resource", reason="this system has no limits on resources")
    waiting, faults = list(cases.items()), {}
    paths = [str(Path(__file__).parent.parent), *filter(None, [os.environ.get("PYTHONPATH")])]
    variables = {"PYTHONPATH": os.pathsep.join(paths), "OPENBLAS_NUM_THREADS": "1"}
    while waiting:
        order = pickle.dumps((waiting, shared or {}, window, seconds, expect, frames))
        command = [sys.executable, "-X", "faulthandler", "-m", "support.ordeal"]
        done = subprocess.run(command, input=order, capture_output=True, env=os.environ | variables)
        results = [line[1:] for line in done.stdout.decode().split("\n") if line.startswith("\0")]
        if done.returncode:
            results.append(f"ended with {done.returncode}: {done.stderr.decode()[-1500:]}")
            waiting.append(("the exit", {}))
        faults |= {name: fault for (name, _), fault in zip(waiting, results, strict=False) if fault}
        waiting = waiting[len(results) : -1] if done.returncode else []
    return faults


def _play(project, show, frames):
    scene = project.new_scene(headless=show is None, tier="python")
    scene.loop_limit = min(scene.loop_limit, 100_000)
    project.load(scene)
    for _ in range(frames):
        scene.tick(1 / 60)
        if show:
            show(scene)
    scene.unload()
    return scene.errors


def _fault(folder, show, expect, frames):
    from wireplay.project.inspection import Inspection
    from wireplay.project.project import Project

    project = Project(folder)
    problems = [it for it in Inspection(project).check().problems if not it.is_warning]
    for problem in problems:
        if len(str(problem)) > 1 << 16 or not (problem.place.line or expect == "refused"):
            return f"a poor message: {str(problem)[:300]}"
    if problems:
        return f"refused: {problems[0]}" if expect == "plays" else ""
    if expect == "refused":
        return "accepted"
    for error in _play(project, show, frames):
        cause = error.exception
        while cause.__cause__ is not None:
            cause = cause.__cause__
        if expect == "plays" or isinstance(cause, _OUR_OWN_FAULT):
            return f"{type(cause).__name__}: {error} {_where(cause)}"
    return ""


_OUR_OWN_FAULT = (
    *(AssertionError, AttributeError, MemoryError, NameError, RecursionError, SyntaxError),
    Warning,
)


def _where(error):
    frames = traceback.extract_tb(error.__traceback__)[-4:]
    return " ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)


@contextlib.contextmanager
def _screen():
    from wireplay_engine.platform.audio import AudioOutput
    from wireplay_engine.platform.renderer import Renderer
    from wireplay_engine.platform.window import Window

    with (
        Window("Ordeal", (160, 120)) as window,
        Renderer() as renderer,
        contextlib.closing(AudioOutput()) as audio,
    ):

        def show(scene):
            audio.update(scene)
            window.begin_frame()
            renderer.draw(scene)
            window.end_frame()

        yield show


def _main():
    import faulthandler
    import resource

    cases, shared, window, seconds, expect, frames = pickle.load(sys.stdin.buffer)
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    faulthandler.register(signal.SIGPROF, all_threads=False, chain=True)  # which then kills
    logging.disable()
    warnings.simplefilter("error", RuntimeWarning)
    with _screen() if window else contextlib.nullcontext() as show:
        for _, files in cases:
            with tempfile.TemporaryDirectory() as folder:
                root = write_project(Path(folder).resolve(), shared | files)
                signal.setitimer(signal.ITIMER_PROF, seconds)
                try:
                    with contextlib.redirect_stdout(io.StringIO()):
                        fault = _fault(root, show, expect, frames)
                except Exception as error:
                    fault = f"escaped: {error!r:.200} {_where(error)}"
                signal.setitimer(signal.ITIMER_PROF, 0)
            print("\n\0" + ascii(fault)[1:-1], flush=True)


if __name__ == "__main__":
    _main()
