"""An error in a graph or a prefab is reported there, and not again by the files that use it."""

import pytest

from support.projects import write_project
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project

FILES = {
    "glow.graph": "prop power: float = 1\non pixel { pixel.color.r = power }",
    "foe.graph": "enum Mode { Easy }\nprop mode: Mode = Mode.Easy\nprop speed = 1\nfunc hit() {}",
    "hero.graph": "prop look: Shape = none\nprop gun: object = none\n"
    'on start { spawn("foe.prefab", props = {speed: 2}) }',
    "foe.prefab": """object Foe {
    Script { graph = "foe.graph"; mode = Mode.Easy }
    Shape { on_component_start = "foe.graph:hit" }
    object Gun { Effect { graph = "glow.graph" } }
}""",
    "lair.prefab": 'object Lair { object Guard from "foe.prefab" {} }',
    "main.scene": """object Boss from "foe.prefab" {
    Script { speed = 3 }
    object Gun { Effect { power = 2 } }
}
object Lair from "lair.prefab" { object Guard { Script { speed = 4 } } }
object Hero { Script { graph = "hero.graph"; look = ref("Boss"); gun = ref("Boss/Gun") } }""",
}


@pytest.mark.parametrize(
    ("key", "old", "new"),
    [
        ("glow.graph", "on pixel", "on pixle"),
        ("glow.graph", "prop power", "prop (power"),
        ("foe.graph", "prop speed", "porp speed"),
        ("foe.graph", "mode: Mode", "mode: Mood"),
        ("foe.graph", "{ Easy }", '{ "Easy }'),
        ("foe.graph", "func hit", "fun hit"),
        ("foe.prefab", "object Gun {", "object Gun ("),
    ],
)
def test_only_the_broken_file_has_problems(tmp_path, key, old, new):
    inspection = Inspection(project := Project(write_project(tmp_path, FILES)))
    assert not inspection.by_file()
    project.edit(key, FILES[key].replace(old, new))
    assert list(inspection.by_file()) == [key]
