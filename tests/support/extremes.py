"""Games that give one field or one pin a value that is legal and absurd."""

from support.projects import png
from support.sheets import write_sheet
from support.tiled import write_map
from support.tones import write_tone
from support.varied_maps import chunked_layer, save_map, sheet
from wireplay_graphs import types
from wireplay_graphs.registry import REQUIRED, Passing
from wireplay_nodes.catalog import standard_registry
from wireplay_nodes.running.references import ComponentType

FRAMES = 12

_FLOATS = ("0.0", "1e-300", "-1e9", "1e9", "1e300", "-inf", "inf", "nan")
_INTS = ("9223372036854775807", "-9223372036854775807", "1000000000", "0", "-1")
_VECTORS = tuple(f"vec2({each}, {each})" for each in _FLOATS)
_STRINGS = ("huge", '""', '"\\n{{0}}%s\u202e\U0001f600\\\\"')
_EXTREME = {
    "float": _FLOATS,
    "int": _INTS,
    "vec2": _VECTORS,
    "curve": ('curve("0 1e12, 1e-6 -1e12, 1 0")', 'curve("{nan}")'),
    "color": ("color(nan, nan, nan, nan)", "color(inf, -inf, 1e300, 1e9)"),
    "string": _STRINGS,
    "list[float]": ("[]", "[nan]", "[inf, 1.0]"),
    "list[string]": ("[]", "[huge]"),
    "list[vec2]": (
        *("[]", "repeat(vec2(1, 1), 20000)", "ring"),
        *(f"[vec2(0, 0), vec2(9, 0), {each}]" for each in _VECTORS),
    ),
}
_ORDINARY = {
    "float": "2.0", "int": "1", "bool": "true", "vec2": "vec2(20, 30)", "string": '"a"',
    "curve": 'curve("0 0, 1 1")',
    "color": 'color("red")', "object": "self", "sound": '"a.wav"', "image": '"a.png"',
    "prefab": '"a.prefab"', "list[T]": "[1, 2]", "T": "1", "any": "1", "list[float]": "[1.0, 2.0]",
    "list[string]": '["a"]', "list[vec2]": "[vec2(0, 0), vec2(9, 0), vec2(0, 9)]",
}  # fmt: skip
_VALUES = {
    "inf": "var inf = 1e300 * (time.frame + 1e300)",
    "nan": "var nan = 1e300 * (time.frame + 1e300) * 0",
    "huge": 'var huge = repeat(repeat("word ", 1000).join(""), 2000).join("")',
    "ring": """var ring = circle()
func circle() -> list[vec2] {
    let points: list[vec2] = []
    for i in range(0, 20000) { points.append(from_angle(i * 0.018) * (50 + i % 2)) }
    return points
}""",
}
_TRIANGLE = "points = [vec2(0, 0), vec2(9, 0), vec2(0, 9)]"
# Each is set up so that it shows, or does, as much as it can.
_SETUPS = {
    "Sprite": [
        'Sprite { image = "a.png" }',
        'Sprite { image = "a.png"; tiled = true; size = vec2(9, 9) }',
        'Sprite { image = "hero.json" }',
    ],
    "Shape": [
        "Shape { outline = 1 }",
        'Shape { kind = "circle" }',
        f'Shape {{ kind = "polygon"; {_TRIANGLE}; outline = 1 }}',
    ],
    "Text": ['Text { text = "a b"; wrap_width = 50; outline = 1 }'],
    "Animator": [
        'Sprite { image = "a.png"; columns = 2 }; Animator { clips = {"a": [0, 1]}; clip = "a" }',
        'Sprite { image = "hero.json" }; Animator { clip = "a"; events = {"a": {0: "x"}} }',
    ],
    "Particles": ["Particles { rate = 200 }"],
    "Camera": ['Camera { target = ref("Floor"); smoothing = 1 }'],
    "Body": ["Body { }; Collider { }"],
    "Collider": [
        "Body { }; Collider { }",
        'Collider { shape = "circle"; trigger = true }',
        f'Body {{ }}; Collider {{ shape = "polygon"; {_TRIANGLE} }}',
    ],
    "TileMap": [
        'TileMap { file = "maps/level.tmx" }',
        'TileMap { tileset = "hero.png"; tile_size = vec2(4, 4); solid_tiles = [1] }',
        'TileMap { file = "level.json" }',
    ],
    "NavGrid": ["NavGrid { columns = 4; rows = 4 }"],
    "Label": ['Label { text = "a b"; wrap = true; outline = 1 }'],
    "Button": ['Button { text = "a" }'],
    "Picture": ['Picture { image = "a.png" }'],
    "Row": ["Row { }; object A { Button { } }; object B { Bar { } }"],
    "Column": ["Column { }; object A { Button { } }; object B { Bar { } }"],
}
_USES = {
    "NavGrid": "self.get(NavGrid).find_path(vec2(0, 0), vec2(40, 40))",
    "Crowd": 'crowd.count("a", self.position, 50)',
}
_WORLD = """scene {{ gravity = vec2(0, 900); show_colliders = true }}
object Floor {{ position = vec2(20, 40); tags = ["a"]; Collider {{ }}; Shape {{ }}; Crowd {{ }} }}
object Thing {{ position = vec2(20, 20); tags = ["a"]; Script {{ graph = "a.graph" }}; {} }}
"""


def shared_files(folder):
    write_map(folder, ["..", "##"])
    write_sheet(folder, durations=[10, 30, 20, 10], tags=[("a", 0, 3)])
    save_map(folder, [sheet(folder)], [chunked_layer([(0, 0)])], "hexagonal-x-odd", infinite=True)
    write_tone(folder / "a.wav")
    made = [file for file in folder.rglob("*") if file.is_file()]
    files = {file.relative_to(folder).as_posix(): file.read_bytes() for file in made}
    return files | {"a.png": png(), "a.prefab": "object A { Shape { }; Body { }; Collider { } }"}


def _game(statements, setup, root, use):
    """One statement runs in each frame."""
    graph = [text for name, text in _VALUES.items() if name in "".join(statements)]
    for frame, statement in enumerate(statements, 1):
        graph.append(f"on {root} {{ if time.frame == {frame} {{ {statement} }} }}")
    graph.append(use and f"on late_update {{ log({use}) }}")
    return {"main.scene": _WORLD.format(setup), "a.graph": "\n".join(graph)}


def _setups(name):
    return _SETUPS.get(name, [f"{name} {{ }}"])


def _ordinary(parameter):
    if isinstance(parameter.type, ComponentType):
        return f"self.get({parameter.type.name})"
    if isinstance(parameter.type, types.Choice):
        return f'"{parameter.type.choices[0]}"'
    if parameter.passing is Passing.PLACE:
        return {"float": "self.rotation", "vec2": "self.position"}.get(parameter.type.name)
    return _ORDINARY.get(parameter.type.name)


def _extremes(kind):
    return () if isinstance(kind, types.Choice) else _EXTREME.get(kind.name, ())


def _statements(node):
    given = {it.name: _ordinary(it) for it in node.parameters}
    needed = {it.name: given[it.name] for it in node.parameters if it.default is REQUIRED}
    if None in needed.values():
        return
    holder = f"{needed.pop(node.parameters[0].name)}." if node.is_member and needed else ""
    if node.is_property:
        values = _extremes(node.result) if node.assign else ()
        yield node.name, [f"{holder}{node.name} = {value}" for value in values]
        return
    for pin in node.parameters[bool(holder) :]:
        calls = []
        for value in _extremes(pin.type) if pin.passing is Passing.VALUE else ():
            pins = ", ".join(f"{name} = {it}" for name, it in (needed | {pin.name: value}).items())
            call = f"{holder}{node.name}({pins})"
            calls.append(call if node.is_action else f"log({call})")
        yield f"{node.name}({pin.name}: {pin.type})", calls


def cases():
    """By a name that says what each does."""
    found = {}
    registry = standard_registry()
    components = [name for name, it in registry.types.items() if isinstance(it, ComponentType)]
    for node in registry:
        first = node.parameters[0].type.name if node.parameters else ""
        owners = [first] if first in components else ["Body" if first == "object" else "Crowd"]
        if first == "object" and node.name in ("position", "rotation", "scale"):
            owners = [name for name in components if name not in ("Component", "Script")]
        for owner in owners:
            for nth, setup in enumerate(_setups(owner)):
                root, use = node.only_in or "update", _USES.get(owner, "")
                for name, statements in _statements(node):
                    if statements:
                        found[f"{owner} {nth}: {name}"] = _game(statements, setup, root, use)
    return found
