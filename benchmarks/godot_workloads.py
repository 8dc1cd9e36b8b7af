"""Runs a workload on Godot 3's release build: Debian's `godot3-runner`, under Xvfb."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from timing import Result
from workloads import peer_environment

PROGRAM = os.environ.get("GODOT", "godot3-runner")
_OPTIONS = "--audio-driver Dummy --video-driver GLES2 --disable-render-loop --fixed-fps 64"


def is_installed() -> bool:
    return bool(shutil.which(PROGRAM) and shutil.which("xvfb-run"))


def run(workload: str) -> tuple[str, dict[str, Result]]:
    """Godot's version, and the result for each of its languages."""
    project = Path(__file__).parent / "godot"
    with tempfile.TemporaryDirectory() as home:
        folders = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"), home)
        finished = subprocess.run(
            ["xvfb-run", "-a", PROGRAM, *_OPTIONS.split(), "--path", project, "-s", "bench.gd"],
            env=os.environ | folders | peer_environment(workload),
            capture_output=True,
            text=True,
            timeout=300,
        )
    lines = [line for line in finished.stdout.splitlines() if line.startswith("RESULT ")]
    if not lines:
        raise RuntimeError(f"Godot gave no result:\n{finished.stdout}{finished.stderr}")
    report = json.loads(lines[0].removeprefix("RESULT "))
    version = f"{report['version']}, {'debug' if report['debug'] else 'release'} build"
    results = report["results"].items()
    return version, {name: Result(it["seconds"], int(it["checksum"])) for name, it in results}
