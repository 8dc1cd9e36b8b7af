"""An export must have each library and all the machine code that its game comes to ask for."""

import hashlib
import json
import subprocess
import sys
from pathlib import Path

import pytest

from support.projects import environment
from wireplay.exporting.contents import contents_of
from wireplay.exporting.freezing import left_out
from wireplay.exporting.machine_code import modules_of
from wireplay.network.shared import Shared
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project

EXAMPLES = sorted(it.parent for it in Path(__file__).parents[2].glob("examples/*/game.toml"))
PLAY = """
import hashlib, json, sys
sys.modules.update(dict.fromkeys(json.loads(sys.argv[2])))
import wireplay
from support.recordings import play_unevenly
from wireplay_nodes.running.runtime import Runtime

scene = wireplay.load_game(sys.argv[1], headless=True, strict=True, tier="python")
texts = set()
for seed in range(12):
    scene.services[wireplay.Input].tap("accept")
    play_unevenly(scene, scene.tick, 1 if "swarm" in sys.argv[1] else 25, seed)
    texts |= set(scene.services[Runtime].tiers.linked)
texts = [it.whole.print_module().text for it in texts if not it.stays_in_python]
print(json.dumps([hashlib.sha256(it.encode()).hexdigest() for it in texts]))
"""


@pytest.mark.slow
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_an_example_plays_on_what_its_export_has(example):
    project = Project(example)
    contents = contents_of(project, Inspection(project).check())
    modules = modules_of(project, sorted(contents.sources))
    shipped = {hashlib.sha256(it.text.encode()).hexdigest() for it in modules}
    done = subprocess.run(
        [sys.executable, "-c", PLAY, example, json.dumps(left_out(contents))],
        cwd=Path(__file__).parents[1],
        env=environment(PYTHONHASHSEED="random"),
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    asked = set(json.loads(done.stdout.splitlines()[-1]))
    assert asked and asked <= shipped


@pytest.mark.slow
def test_a_multiplayer_game_has_its_clients_code_too():
    tanks = next(it for it in EXAMPLES if it.name == "tanks")
    sources = sorted(Inspection(alone := Project(tanks)).check().sources)
    shipped = {it.text for it in modules_of(alone, sources)}
    client = Shared(Project(tanks), is_server=False).project
    graphs = [client.graph(key) for key in sources if key.endswith(".graph")]
    assert {it.compiled.whole.print_module().text for it in graphs} <= shipped
