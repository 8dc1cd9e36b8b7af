import pytest

from support.editing import opened
from support.graphs import Stage, library_of, problems_of, shared_registry
from wireplay import Effect, node
from wireplay_graphs.checking import pixels
from wireplay_graphs.editing.entries import all_entries
from wireplay_graphs.ir import code
from wireplay_graphs.registry import Effect as NodeEffect
from wireplay_nodes.library.drawing import PIXEL_ROOT
from wireplay_nodes.manual import probing
from wireplay_nodes.running.shading import glsl_of

FILES = {
    "lib.graph": "var n = 0\nfunc count() -> int { return n }\n"
    "func twice(x: float) -> float { return x * 2 }\n"
    "func loud() -> float {\nlog(1)\nreturn 1 }\nfunc louder() -> float { return loud() }",
    "other.graph": "var hp = 1.0\non start { }",
}
HEAD = 'use "lib.graph"\nuse "other.graph"\nprop amount = 0.5\nglobal wind = 1.0\nevent hit()\n'


def only_problem(marked):
    """`¶` marks where the problem must be."""
    before = marked.partition("¶")[0].split("\n")
    (problem,) = problems_of(marked.replace("¶", ""), FILES)
    assert problem.place == (len(before), len(before[-1]) + 1) and not problem.is_warning
    return problem.message


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("¶log(1)", "`log` does not work in `on pixel`; do it in `on update`"),
        ("pixel.color.r = ¶random()", "use `noise`"),
        ("pixel.color.r = self.¶rotation", "keep the result in a var"),
        ("¶amount = 1", "never changes the game, so it cannot set `amount`"),
        ("¶wind += 1", "cannot set `wind`"),
        ("emit ¶hit()", "cannot `emit`"),
        ("¶while pixel.uv.x > 0 { }", "only `for i in range(a, b)`"),
        ("for x in ¶[1, 2] { }", "walks only a `range"),
        ("for x in ¶range(0, 8, 2) { }", "has no step"),
        ("let a = ¶[1, 2]", "this is a list[int]"),
        ('let a = ¶"x"', "no strings"),
        ("let a = ¶3000000000", "32 bits"),
        ("¶fork { branch { } }", "`fork`"),
        ("¶wait(1)", "cannot wait"),
        ("let a = lib.¶count()", "its own file's variables"),
        ("let a = lib.¶louder()", "`louder` cannot run here: lib.graph:5: `log` does not work"),
        ("let a = 1; pixel.¶margin = 2", "first statement"),
        ("pixel.margin ¶= pixel.uv.x", "the same for every pixel"),
        ("¶pixel.uv = vec2(0, 0)", "read-only; to move the picture, write `pixel.color = sample"),
        ('¶return color("red")', "set `pixel.color`"),
        ("pixel.color.r = ¶mix(0, 1, 0.5)", "`lerp`"),
        ("pixel.color.r = ¶fract(amount)", "`value % 1`"),
        ("let a = pixel.color.¶rgb", "`with_alpha`"),
    ],
)
def test_what_a_shader_cannot_do_is_a_located_error(body, message):
    assert message in only_problem(f"{HEAD}on pixel {{ {body} }}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("on update { pixel.¶color = color(1, 1, 1) }", "works only in `on pixel`"),
        ("var at = pixel.¶uv", "works only in `on pixel`"),
        (
            "func u() -> vec2 { return pixel.uv }\nfunc v() -> vec2 { return u() }\n"
            "on update { log(¶v()) }",
            "only `on pixel` can call it",
        ),
        ("func f(n: int) -> int { return ¶f(n) }\non pixel { let a = f(1) }", "calls itself"),
        ("prop a: image\non pixel { if a ¶== none { } }", "cannot compare images"),
        ("on ¶fragment { }", "a shader is `on pixel`"),
        ("on pixel { }\non ¶pixel { }", "a second Effect"),
        ("state Idle { on ¶pixel { } }", "outside the states"),
        ("const N = 101\non ¶pixel { for i in range(N) { for j in range(100) { } } }", "10,201"),
        (
            "prop a: image\nprop b: image\nprop c: image\nprop d: image\nprop e: image\n"
            "on ¶pixel { pixel.color = "
            + " + ".join(f"sample({it}, pixel.uv)" for it in "abcde")
            + " }",
            "may have 4 images",
        ),
        (
            "func f0() -> float { return 1 }\n"
            + "".join(f"func f{n + 1}() -> float {{ return f{n}() + f{n}() }}\n" for n in range(25))
            + "on ¶pixel { pixel.color.r = f25() }",
            "may have 10,000 nodes",
        ),
    ],
)
def test_the_rules_of_a_whole_file(text, message):
    assert message in only_problem(text)


def test_all_that_is_allowed_has_glsl():
    text = f"""{HEAD}
        enum Mode {{ Calm, Wild }}
        record Tap {{ at: vec2, weight: float = 1 }}
        const TINT = color("#f80")
        prop mode = Mode.Calm
        prop mask: image
        state Idle {{ }}
        func look(tap: Tap, of: image) -> color {{ return sample(of, tap.at) * tap.weight }}
        on pixel {{
            pixel.margin = amount * 4
            node wide = lib.twice(wind) + time.now
            switch(mode) {{ Calm {{ pixel.color = TINT }} else {{ return }} }}
            if current_state == "Idle" and wide > 1 {{ pixel.color = look(Tap(pixel.uv), mask) }}
            for i, n in range(2, int(wide)) {{ pixel.color.a *= ease(i / n, "out_back") }}
            loose {{ log("never") }}
        }}"""
    module = glsl_of(library_of(FILES).parse(text))
    assert (len(module.numbers), len(module.images)) == (5, 1)


def test_every_node_that_the_checker_allows_is_made_of_what_a_shader_has():
    for each in shared_registry():
        kinds = [each.result, *(pin.type for pin in each.parameters)]
        is_listed = PIXEL_ROOT.pixel_nodes & {each.path, each.category}
        if is_listed and each.effect is NodeEffect.PURE and all(map(pixels._fits, kinds)):
            site = probing._Site(each.result)
            each.build(site, [site.argument(pin) for pin in each.parameters])
            for statement in code.walk(site.builder.block):
                if isinstance(statement, code.HostCall):
                    assert statement.function.is_rare or each.name == "sample", each.path


def test_a_games_own_names_hide_the_new_ones():
    @node("own/sample", pure=True)
    def sample(value: int) -> int:
        return value + 1

    stage = Stage(things=[sample])
    stage.add(
        "event pixel(n: int)\nvar Light = 2\non pixel(n) { log(n) }\n"
        "on start { emit pixel(sample(Light)) }"
    )
    assert stage.tick() == ["3"]


def test_an_effect_is_a_script_whose_pixels_gameplay_never_runs():
    stage = Stage(headless=True)
    instance = stage.add(
        "prop amount = 0.0\non update { amount += 1 }\non pixel { pixel.color.a = amount }"
    )
    stage.tick(2)
    graph = instance._loaded.graph
    assert (type(instance.component), instance.amount, list(graph)) == (Effect, 2, ["update"])
    assert "pixel" not in stage.scene.tables.by_name


def test_sampling_outside_a_shader_is_a_located_error():
    stage = Stage()
    stage.add("func look() -> color { return sample(vec2(0, 0)) }").look()
    assert "`sample` works only in `on pixel`" in stage.errors[0]


def test_the_palette_offers_only_what_works_there():
    graph = opened("on pixel { }\non update { }\n")
    in_pixel, in_update = (
        {it.title for it in all_entries(graph, root, {})} for root in graph.model.declarations
    )
    assert {"noise", "sample"} <= in_pixel and {"log", "random"} <= in_update - in_pixel
    assert "sample" not in in_update
