"""Runs a workload on LuaJIT. The scripts are in `lua/`."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from timing import Result
from workloads import peer_environment

PROGRAM = os.environ.get("LUAJIT", "luajit")
_SCRIPTS = Path(__file__).parent / "lua"


def is_installed() -> bool:
    return bool(shutil.which(PROGRAM))


def has(workload: str) -> bool:
    return (_SCRIPTS / f"{workload}.lua").exists()


def run(workload: str) -> tuple[str, Result]:
    """LuaJIT's version, and its result."""
    finished = subprocess.run(
        [PROGRAM, _SCRIPTS / "bench.lua"],
        env=os.environ | peer_environment(workload) | {"LUA_PATH": str(_SCRIPTS / "?.lua")},
        capture_output=True,
        text=True,
        timeout=300,
    )
    if finished.returncode:
        raise RuntimeError(f"LuaJIT gave no result:\n{finished.stdout}{finished.stderr}")
    report = json.loads(finished.stdout)
    return report["version"], Result(report["seconds"], report["checksum"])
