import pytest

from support.examples import EXAMPLES
from support.frames import require_valid_glsl
from support.graphs import library_of
from support.projects import write_project
from wireplay.cli import main
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project
from wireplay.templates.effects import library_effects
from wireplay_engine.frames.effect_shaders import Variant, sources_of
from wireplay_nodes.running.shading import glsl_of, shader_of


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as end:
        main(list(map(str, arguments)))
    return end.value.code, "".join(capsys.readouterr())


def test_an_effect_is_copied_into_a_project_and_never_over_a_file(tmp_path, capsys):
    write_project(tmp_path, {"main.scene": 'object A { Effect { graph = "effects/wave.graph" } }'})
    assert "palette_swap  Replaces each colour" in run(capsys, "effect")[1]
    assert run(capsys, "effect", "wave", tmp_path)[0] == run(capsys, "check", tmp_path)[0] == 0
    copy = tmp_path / "effects/wave.graph"
    assert "on pixel: a shader" in run(capsys, "compile", copy)[1]
    assert "vec4 effect_shade(" in run(capsys, "compile", "--glsl", copy)[1]
    copy.write_text("mine")
    assert run(capsys, "effect", "wave", tmp_path)[0] == 1 and copy.read_text() == "mine"
    assert "did you mean `blur`" in run(capsys, "effect", "blurr", tmp_path)[1]


def test_each_is_valid_on_the_desktop_and_in_a_browser(tmp_path):
    chains = [
        (shader_of(glsl_of(library_of().parse(it.text))),) for it in library_effects().values()
    ]
    assert len(chains) == 9
    require_valid_glsl([sources_of(Variant("pictures", it)) for it in chains], tmp_path)


def test_the_examples_copies_are_current():
    copies = [file for folder in EXAMPLES for file in folder.glob("effects/*.graph")]
    library = library_effects()
    for file in (it for it in copies if it.stem in library):
        assert file.read_text(encoding="utf-8") == library[file.stem].text, file


@pytest.mark.parametrize(
    ("component", "warning"),
    [
        ('Script { graph = "fade.graph" }', "only an Effect draws with `on pixel`"),
        ('Effect { graph = "plain.graph" }', "has no `on pixel`"),
        ('Light { blocked_by = ["wals"] }; Collider { layer = "walls" }', "did you mean `walls`"),
        ('Camera { image_name = "a" }; Sprite { image = "camera:a" }', ""),
        ('Camera { image_name = "map" }; Sprite { image = "camera:mapp" }', "did you mean `map`"),
        ('Script { graph = "naming.graph" }; Sprite { image = "camera:late" }', ""),
        ("Camera { viewport = Rect(0, 0, 400, 600) }", "each from 0 to 1"),
        ("Camera { viewport = Rect(0.5, 0, 0.5, 1) }", "Rect(left, top, right, bottom)"),
        ("Unlit { }; object B { Shape { } }", "an Unlit does not reach its children"),
        ('Column { }; Effect { graph = "fade.graph" }; object B { Label { } }', "draws nothing"),
        ('Effect { graph = "fade.graph"; whole_screen = true }; object B { }', ""),
        ('Script { graph = "plain.graph" }; Unlit { }; object B { }', ""),
        ("Shape { }" + '; Effect { graph = "fade.graph" }' * 6, "4 effects at once"),
        ("Camera { }" + '; Effect { graph = "fade.graph" }' * 6, ""),
    ],
)
def test_check_warns_of_what_would_not_show(tmp_path, component, warning):
    files = {"fade.graph": 'on pixel { pixel.color = sample("camera:a", pixel.uv) }'}
    files |= {"plain.graph": "on render { }", "main.scene": f"object A {{ {component} }}"}
    files["naming.graph"] = 'on start { let eye = self.add(Camera); eye.image_name = "late" }'
    problems = Inspection(Project(write_project(tmp_path, files))).by_file().get("main.scene", [])
    assert [warning in it.message and it.is_warning for it in problems] == [True] * bool(warning)
