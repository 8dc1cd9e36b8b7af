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
from wireplay_engine.frames.shading import Shader
from wireplay_nodes.running.shading import glsl_of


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
    modules = [glsl_of(library_of().parse(it.text)) for it in library_effects().values()]
    chains = [(Shader(it.text, len(it.numbers), len(it.images), *it[3:]),) for it in modules]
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
    ],
)
def test_check_warns_of_what_would_not_show(tmp_path, component, warning):
    files = {"fade.graph": 'on pixel { pixel.color = sample("camera:a", pixel.uv) }'}
    files |= {"plain.graph": "on start { }", "main.scene": f"object A {{ {component} }}"}
    problems = Inspection(Project(write_project(tmp_path, files))).by_file().get("main.scene", [])
    assert [warning in it.message and it.is_warning for it in problems] == [True] * bool(warning)
