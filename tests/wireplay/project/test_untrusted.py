from support.projects import write_project
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project

MODULE = """
from pathlib import Path
from wireplay import Component, node

Path(__file__).with_name("ran").touch()

class Health(Component):
    points: int = 3

@node
def heal(amount: int) -> int:
    return amount
"""


def test_no_module_runs_and_only_names_that_no_module_has_are_errors(tmp_path):
    files = {
        "game.toml": 'modules = ["code.py"]',
        "code.py": MODULE,
        "main.scene": "object A { Health { points = 2 } }\nobject B { Nope {} }",
        "a.graph": "var h: Health = none\non start { log(heal(self.get(Health).points)) }",
    }
    project, _ = Project.find(write_project(tmp_path, files), trusted=False)
    inspection = Inspection(project)
    project.edit("b.graph", "on start { hurt() }")
    project.files_changed(["code.py"])
    found = {key: [it.place.line for it in each] for key, each in inspection.by_file().items()}
    assert found == {"b.graph": [1], "game.toml": [1], "main.scene": [2]}
    assert not (tmp_path / "ran").exists()
