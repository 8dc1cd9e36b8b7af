"""Projects that are large in one way each. `make(n)` gives the files; they log `done` at most."""


def lines(template, count):
    return "".join(template.replace("@+", str(i + 1)).replace("@", str(i)) for i in range(count))


def _scene(text, **others):
    return {"main.scene": text} | {key.replace("_", "."): it for key, it in others.items()}


def _graph(text, values="", **others):
    main = f'object A {{ Script {{ graph = "a.graph"\n{values} }} }}'
    return _scene(main, a_graph=text, **others)


def _in_start(body, above=""):
    return _graph(f"{above}\non start {{\n{body}\n}}")


_TARGET = "prop target: object\non start { }"

SOUND = {
    "objects": lambda n: _scene(lines("object O@ { position = vec2(@, 0); Shape {} }\n", n)),
    "namesakes": lambda n: _scene(lines("object O { }\n", n)),
    "objects on one line": lambda n: _scene(lines("object O@ { }; ", n)),
    "siblings": lambda n: _scene("object P {\n" + lines("object O@ { Shape {} }\n", n) + "}"),
    "components": lambda n: _scene("object P {\n" + lines("Shape S@ { }\n", n) + "}"),
    "tags": lambda n: _scene("object P { tags = [" + lines('"t@", ', n) + "] }"),
    "refs": lambda n: _scene(
        lines('object O@ { Script { graph = "t.graph"; target = ref("O@+") } }\n', n)
        + f"object O{n} {{ }}",
        t_graph=_TARGET,
    ),
    "refs to components": lambda n: _graph(
        "prop all: list[Shape]",
        "all = [" + lines('ref("P:S@"), ', n) + "] } }\n"
        "object P {\n" + lines("Shape S@ { }\n", n) + "Shape {",
    ),
    "instances": lambda n: _scene(
        lines('object O@ from "p.prefab" { Shape { radius = @ } }\n', n),
        p_prefab="object P { Shape { }; object C { } }",
    ),
    "overrides": lambda n: _scene(
        'object A from "p.prefab" {\n' + lines("Shape S@ { radius = 2 }; object C@ { }\n", n) + "}",
        p_prefab="object P {\n" + lines("Shape S@ { }; object C@ { }\n", n) + "}",
    ),
    "persistent objects": lambda n: _scene(
        lines("object O@ { persistent = true }\n", n) + 'object A { Script { graph = "a.graph" } }',
        a_graph='on start { load_scene("b.scene") }',
        b_scene=lines("object N@ { persistent = true }\n", n),
    ),
    "scripts": lambda n: _scene(
        "object P {\n" + lines('Script { graph = "t.graph" }\n', n) + "}", t_graph="on update { }"
    ),
    "colliders": lambda n: _scene(lines("object O { position = vec2(@00, 0); Collider {} }\n", n)),
    "buttons": lambda n: _scene(
        "object P { Column {}\n" + lines("object B { Button {} }\n", n) + "}"
    ),
    "props": lambda n: _graph(lines("prop p@ = 0\n", n), lines("p@ = 1\n", n)),
    "vars": lambda n: _graph(lines("var v@ = @\n", n)),
    "globals": lambda n: _graph(lines("global g@ = @\n", n)),
    "consts": lambda n: _graph(lines("const C@ = C@+ + 1\n", n) + f"const C{n} = 0"),
    "choices": lambda n: _in_start(
        lines("e = E.C@\n", n), "enum E {" + lines("C@, ", n) + "}\nvar e: E"
    ),
    "records": lambda n: _graph(lines("record R@ { a: int }\nvar r@ = R@(1)\n", n // 2)),
    "locals": lambda n: _in_start("let x0 = time.frame\n" + lines("let x@+ = x@ + 1\n", n)),
    "list items": lambda n: _in_start("let a = [" + lines("@, ", n) + "]"),
    "map entries": lambda n: _in_start("let a = {" + lines("@: @, ", n) + "}"),
    "string holes": lambda n: _in_start('let i = time.frame; let a = "' + "{i}" * n + '"'),
    "cases": lambda n: _in_start(
        "switch(time.frame) {\n" + lines("@ { v = @ }\n", n) + "}", "var v = 0"
    ),
    "branches": lambda n: _in_start("fork {\n" + lines("branch { wait(0) }\n", n // 4) + "}"),
    "waits": lambda n: _in_start(lines("wait(0)\n", n)),
    "comments": lambda n: _in_start(lines("# @\n", n * 10)),
    "roots": lambda n: _graph("var v = 0\n" + lines("on update { v += @ }\n", n // 2)),
    "funcs": lambda n: _in_start(
        lines("f@()\n", n // 2), "var v = 0\n" + lines("func f@() { v += @ }\n", n // 2)
    ),
    "funcs in a ring": lambda n: _in_start(
        "f0()",
        lines("func f@() { if time.frame < 0 { f@+() } }\n", n // 2)
        + f"func f{n // 2}() {{ wait(1); f0() }}",
    ),
    "parameters": lambda n: _in_start(
        "f(" + lines("a@ = 1, ", n) + ")", "func f(" + lines("a@: int, ", n) + ") { wait(0) }"
    ),
    "events": lambda n: _in_start(
        lines("emit e@()\n", n // 4), lines("event e@()\non e@ { wait(0) }\n", n // 4)
    ),
    "states": lambda n: _graph(
        lines("state S@ { on update { goto S@+ } }\n", n // 4) + f"state S{n // 4} {{ }}"
    ),
    "uses": lambda n: (
        _in_start(lines("l@.f()\n", n // 8), lines('use "l@.graph"\n', n // 8))
        | {f"l{i}.graph": "func f() { wait(0) }" for i in range(n // 8)}
    ),
    "a chain of uses": lambda n: (
        _graph('use "l0.graph"')
        | {f"l{i}.graph": f'use "l{i + 1}.graph"\nglobal g = 0' for i in range(n // 4)}
        | {f"l{n // 4}.graph": ""}
    ),
    "graphs": lambda n: (
        _scene(lines('object O { Script { graph = "g@.graph" } }\n', n // 8))
        | {f"g{i}.graph": f"global g{i} = 0\non update {{ g{i} += 1 }}" for i in range(n // 8)}
    ),
    "input actions": lambda n: {"game.toml": "[input]\n" + lines('act@ = ["a"]\n', n)},
    "checked actions": lambda n: (
        {"game.toml": "[input]\n" + lines('act@ = ["a"]\n', n // 4)}
        | {f"g{i}.graph": f'on start {{ log(input.down("act{i}")) }}' for i in range(n // 8)}
    ),
}

BROKEN = {
    "unknown fields": lambda n: _scene(lines("object O { Shape { rad@ = 1 } }\n", n)),
    "unknown components": lambda n: _scene(lines("object O { Shap@ { } }\n", n)),
    "unknown refs": lambda n: _scene(
        lines('object Thing@ { Camera { target = ref("Thang@") } }\n', n)
    ),
    "missing files": lambda n: (
        _scene(lines('object O { Sprite { image = "art/b@.png" } }\n', n))
        | {f"art/a{i}.png": "" for i in range(n // 4)}
    ),
    "users of a broken prefab": lambda n: _scene(
        lines('object O from "p.prefab" { Script { x = 1 } }\n', n),
        p_prefab='object P { Script { graph = "no.graph" }\n' + lines("a@ = 1\n", n) + "}",
    ),
    "users of a broken graph": lambda n: _scene(
        lines('object O { Script { graph = "a.graph" } }\n', n), a_graph=lines("var v@: no\n", n)
    ),
    "errors on one line": lambda n: _in_start(lines("log(1 + true); ", n)),
    "unknown props": lambda n: _graph(lines("prop speed@ = 0\n", n), lines("spead@ = 1\n", n)),
    "unknown names": lambda n: _in_start(lines("log(vall@)\n", n), lines("var value@ = 0\n", n)),
    "unknown locals": lambda n: _in_start(lines("let value@ = vall@\n", n)),
    "unknown nodes": lambda n: _in_start(lines("claamp@(1)\n", n)),
    "unknown members": lambda n: _in_start(lines("self.positoin@ = 1\n", n)),
    "unknown states": lambda n: _graph(lines("state Calm@ { on update { goto Kalm@ } }\n", n)),
    "repeated names": lambda n: _graph(lines("var v = @\n", n)),
    "unknown keys": lambda n: {"game.toml": lines("key@ = 1\n", n)},
    "unknown controls": lambda n: {"game.toml": "[input]\n" + lines('act@ = ["spase@"]\n', n)},
    "missing modules": lambda n: {"game.toml": "modules = [\n" + lines('"m@.py",\n', n) + "]"},
}
