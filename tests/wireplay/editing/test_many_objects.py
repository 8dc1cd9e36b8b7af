"""Commands on a large selection: what they write, and how much text they parse for it."""

import pytest

from support.workbench import Workbench
from wireplay.editing.scenes import objects, properties
from wireplay.editing.scenes.batches import edit_each
from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.outline import Placement
from wireplay.editing.scenes.properties import Holder
from wireplay_engine.world.values import Vec2
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.scenes.source import Source

MAIN = "main.scene"
FILES = {
    MAIN: """\
object Wall {
\tposition = vec2(10, 0)  # the wall's
\tShape { radius = 2 }
\t# About the first.
\tobject A { Shape { }; Camera { target = ref("Lamp") } }  # beside it
\tobject B { Shape { } }; object C { Shape { radius = 9 } }
\tobject B from "brick.prefab"
}

object Brick from "brick.prefab" {
\tobject Crack {
\t\tobject Moss { Shape { } }
\t}
}
object Twins from "twins.prefab"
object Lamp { Shape { }; object Bulb { Shape { } } }
""",
    "brick.prefab": "object Brick {\n  Shape { }\n  object Crack { Shape { } }\n}\n",
    "twins.prefab": "object Twins { Shape { }; Shape { } }\n",
}
EDITS = {
    "set": lambda change, key, path: properties.set_value(
        change, key, Holder(path, 0), "radius", 5
    ),
    "reset": lambda change, key, path: properties.reset_value(
        change, key, Holder(path, 0), "radius"
    ),
    "place": lambda change, key, path: properties.place(
        change, key, path, Placement(Vec2(1, 2), 30)
    ),
    "add": lambda change, key, path: properties.add_component(change, key, path, "Shape"),
}


@pytest.mark.parametrize("key", [MAIN, "brick.prefab"])
@pytest.mark.parametrize("name", EDITS)
def test_editing_objects_together_means_the_same_as_one_by_one(tmp_path, name, key):
    project, edit = Workbench(tmp_path, FILES).project, EDITS[name]
    together, in_turn = Change(project), Change(project)
    paths = sorted(together.outline(key).items, key=len)
    edit_each(together, key, dict.fromkeys(paths, edit))
    for path in paths:
        edit(in_turn, key, path)
    assert [together.text(it) for it in FILES] == [in_turn.text(it) for it in FILES]


def test_a_wrong_value_is_refused_for_all(tmp_path):
    bench, holders = Workbench(tmp_path, FILES), [Holder(("Wall",), 0), Holder(("Lamp",), 0)]
    with pytest.raises(Refusal, match="expected float"):
        bench.run(properties.on_each, MAIN, holders, properties.set_value, "radius", "wide")


def test_objects_move_together_in_their_order(tmp_path):
    bench = Workbench(tmp_path, FILES)
    moved = bench.run(objects.move, MAIN, [("Lamp",), ("Wall", "C")], ("Wall",), ("Wall", "A"))
    outline = Change(bench.project).outline(MAIN)
    assert moved == [("Wall", "Lamp"), ("Wall", "C")]
    assert [it.name for it in outline["Wall",].children] == ["Lamp", "C", "A", "B", "B"]
    assert outline.world(moved[0]).position == (0, 0) and bench.errors == []
    with pytest.raises(Refusal, match="has a `B` already"):
        bench.run(objects.move, MAIN, [("Wall", "B"), ("Wall", "B\x001")], ())


@pytest.mark.parametrize(
    "command",
    [
        *(
            lambda change, key, paths, edit=edit: edit_each(change, key, dict.fromkeys(paths, edit))
            for edit in EDITS.values()
        ),
        objects.delete,
        lambda change, key, paths: objects.move(change, key, paths, ("Bin",)),
    ],
)
def test_the_file_is_not_parsed_again_for_each_object(tmp_path, monkeypatch, command):
    rows = (
        f'  object B{it} from "brick.prefab" {{ Shape {{ radius = 1 }} }}\n' for it in range(40)
    )
    text = f"object Wall {{\n{''.join(rows)}}}\nobject Bin {{ position = vec2(5, 5) }}\n"
    bench, parsed, parse = Workbench(tmp_path, FILES | {MAIN: text}), [], Source.__init__
    monkeypatch.setattr(Source, "__init__", lambda *it: parsed.append(it[1]) or parse(*it))
    bench.run(command, MAIN, [("Wall", f"B{it}") for it in range(40)])
    assert bench.documents.unsaved == [MAIN] and bench.errors == []
    assert sum(map(len, parsed)) < 12 * len(text)
