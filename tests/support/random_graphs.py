"""Random graphs that pass the checker, with their calls taken from the registry."""

import random
from functools import cache

from support.graphs import library_of
from wireplay_graphs import types
from wireplay_graphs.registry import REQUIRED, Effect, Passing
from wireplay_nodes.manual.probing import has_native_form

KEYS = ("a", "d", "left", "up", "space")
TAGS = ("red", "blue")
OBJECTS = ("self", "other", "other", "friend")
STATES = ("Calm", "Angry", "Tired")
NUMERIC = ("float", "int", "bool", "vec2", "color")
SHARED = """
global total: float = 0.5
global count: int = 1
event poke(strength: float)
"""
DECLARATIONS = """
use "g0.graph" as First
prop other: object
prop friend: object
prop peer: First
prop f0: float = 1.5
prop i0: int = 3
var f1 = -2.25
var i1 = 0
var b0 = true
var v0 = vec2(3, -4)
var c0 = color(0.5, 1, 0, 1)
var mood = Mood.Low
var pair = Pair(1, vec2(2, 3))
var items = [1, 2, 3]
enum Mood { Low, High }
record Pair { n: int, at: vec2 }
const HUGE = 1e308 * 10
"""
_PLACES = {
    "float": ["f0", "f1", "total", "v0.x", "pair.at.y", "peer.f0", "peer.v0.y", "self.position.x"],
    "int": ["i0", "i1", "count", "pair.n", "peer.i1"],
    "bool": ["b0", "peer.b0"],
    "vec2": ["v0", "peer.v0", "pair.at", "self.position", "other.position"],
    "color": ["c0"],
}
_TAME = {"float": ["0.5", "1.0", "0.25", "2.0", "-0.75", "90.0"], "int": ["1", "2", "3", "-2", "7"]}
_AWKWARD = {
    "float": [
        "0.0",
        "-0.0",
        "1e308",
        "5e-324",
        "HUGE",
        "(-HUGE)",
        "(HUGE - HUGE)",
        "9.3e18",
        "-1.0",
    ],
    "int": ["0", "-1", "9223372036854775807", "-9223372036854775808", "4294967296", "64"],
}
_EFFECTS = (
    'log("{i1} {f1}")',
    "emit poke(f0)",
    "emit poke(1) to self",
    'if count_with_tag("copy") < 40 { let copy = self.clone(); copy.add_tag("copy") }',
    'if self.has_tag("copy") { self.destroy() }',
    'if friend.has_tag("copy") { friend.destroy() }',
    "other.active = not other.active",
    "friend.active = true",
    'friend = first_with_tag("copy") if count_with_tag("copy") > 0 else self',
    'other.add_tag("red")',
    'self.remove_tag("red")',
    "items[0] += 1",
    "for n in range(0, 9) { create_object() }",
    "wait_frames(1)",
)


class Unmakeable(Exception):
    """There is no way here to write a value of that type."""


@cache
def native_nodes():
    """Each declaration on numbers and objects that needs no Python."""
    library, found = library_of(), []
    for declaration in library.registry:
        is_python = type(declaration.build).__name__ == "_Call"
        if is_python or declaration.effect is Effect.WAITS or declaration.only_in:
            continue
        try:
            Writer(0, ()).call(declaration, 0)
        except Unmakeable:
            continue
        if not has_native_form(declaration):
            continue
        if declaration.is_action or declaration.result.name in (*NUMERIC, "object"):
            found.append(declaration)
    return tuple(found)


class Writer:
    """Given no `nodes`, its arguments are plain `places`. `used` collects what it has called."""

    def __init__(self, seed, nodes):
        self.random = random.Random(seed)
        self.nodes = nodes
        self.awkwardness = self.random.choice([0, 0.02, 0.15])
        self.places = _PLACES
        self.used = set()
        self._locals, self._funcs = [], []
        self._names = self._loops = 0
        self._has_states = self._is_pure = self._may_wait = False

    def _pick(self, options):
        return self.random.choice(options)

    def _chance(self, probability):
        return self.random.random() < probability

    def _name(self):
        self._names += 1
        return f"x{self._names}"

    def call(self, declaration, depth):
        pins = list(declaration.parameters)
        while pins and pins[-1].default is not REQUIRED and self._chance(0.3):
            pins.pop()
        arguments = [self._argument(declaration, pin, depth) for pin in pins]
        if not self.nodes and pins and pins[-1].name == "high":  # an empty range only fails
            arguments[-1] = f"({arguments[-1]} + {arguments[-1]})"
        self.used.add(declaration)
        text = declaration.name
        if declaration.is_member:
            text = f"({arguments.pop(0)}).{text}"
        if not declaration.is_property:
            text += f"({', '.join(arguments)})"
        blocks = [f"{it} {{ {self._block(depth)} }}" for it in declaration.outputs]
        return f"{text} {{ {' '.join(blocks)} }}" if blocks else text

    def _argument(self, declaration, pin, depth):
        kind = pin.type
        if isinstance(kind, types.Choice):
            return f'"{self._pick(kind.choices)}"'
        if kind == types.STRING:
            words = {"input": KEYS, "tag": TAGS, "color": ("#ff8800",)}.get(declaration.category)
            if words is None:
                raise Unmakeable
            return f'"{self._pick(words)}"'
        if pin.passing is Passing.PLACE:
            return self._place(kind.name)
        if pin.passing is Passing.OWN_TYPE:
            return self._pick(["peer", "other.get(Sprite)"])
        if isinstance(kind, types.Reference) and kind.name[0].isupper():
            return f"{self._pick(OBJECTS)}.get({kind.name})"
        if kind.name not in (*NUMERIC, "object"):
            raise Unmakeable
        return self.value(kind.name, depth)

    def _leaf(self, kind):
        if kind == "object":
            return self._pick(OBJECTS)
        names = [name for name, its_kind, _ in self._locals if its_kind == kind]
        if self._chance(0.6) or not self.nodes:
            return self._pick(self.places[kind] + names * 2)
        if kind == "bool":
            return self._pick(["true", "false"])
        if kind in ("vec2", "color"):
            parts = [self._leaf("float") for _ in range(2 if kind == "vec2" else 4)]
            return f"{kind}({', '.join(parts)})"
        return f"({self._pick((_AWKWARD if self._chance(self.awkwardness) else _TAME)[kind])})"

    def value(self, kind, depth):
        if depth <= 0 or self._chance(0.15):
            return self._leaf(kind)

        def part(of=kind):
            return self.value(of, depth - 1)

        calls = [it for it in self.nodes if it.result.name == kind and not it.is_action]
        funcs = [name for name, result in self._funcs if result == kind]
        if calls and self._chance(0.5):
            return self.call(self._pick(calls), depth - 1)
        if funcs and self._chance(0.2):
            return f"{self._pick(funcs)}({part('float')}, {part('int')})"
        if kind == "object" or self._chance(0.1):
            return f"({part()} if {part('bool')} else {part()})"
        if kind == "bool":
            return f"({self._test(part)})"
        if self._chance(0.1):
            return f"(-{part()})"
        if kind in ("vec2", "color"):
            symbol = self._pick("++-*/")
            return f"({part()} {symbol} {part('float' if symbol in '*/' else kind)})"
        symbol = self._pick(
            ["+", "+", "-", "-", "*", "//", "%", "**", "/" if kind == "float" else "+"]
        )
        return (
            f"({part()} {symbol} {part(self._pick([kind, 'int']))})"
            if symbol != "**"
            else (f"({part()} ** ({part()} % 5))")
        )

    def _test(self, part):
        order, equality = self._pick(["<", "<=", ">", ">=", "==", "!="]), self._pick(["==", "!="])
        number, kind = self._pick(["int", "float"]), self._pick([*NUMERIC, "object"])
        return self._pick(
            [
                lambda: f"{part(number)} {order} {part(number)}",
                lambda: f"{part('int')} {order} {part('float')} < {part(number)}",
                lambda: f"{part(kind)} {equality} {part(kind)}",
                lambda: f"{part()} {self._pick(['and', 'or'])} {part()}",
                lambda: f"not {part()}",
                lambda: f"{self._pick([*OBJECTS, 'peer', 'self.get(First)'])} {equality} none",
                lambda: "current_state == Calm" if self._has_states else "mood == Mood.High",
            ]
        )()

    def _place(self, kind):
        names = [name for name, its_kind, is_let in self._locals if its_kind == kind and is_let]
        return self._pick(names if self._is_pure else _PLACES[kind] + names)

    def show(self, declaration):
        """Keeps what the node gives in the var `shown_TYPE`, and assigns the node if it can."""
        kind, call = declaration.result.name, self.call(declaration, 0)
        if declaration.is_action:
            return call
        text = f"shown_{kind} = {call}"
        if declaration.assign is not None and kind != "object":
            text += f"; if b0 {{ {call} = {self._leaf(kind)} }}"
        return text

    def use(self, declaration):
        """A statement whose effect shows what the node gave."""
        if declaration.is_action:
            return self.call(declaration, 1)
        kind, call = declaration.result.name, self.call(declaration, 1)
        if kind == "object":
            return f"b0 = {call} == other"
        text = f"{self._place(kind)} = {call}"
        if declaration.assign is not None and self._chance(0.5):
            text += f"; {self.call(declaration, 0)} = {self.value(kind, 1)}"
        return text

    def _block(self, depth, extra=(), size=None):
        outer = self._locals
        self._locals = [*outer, *extra]
        count = size or (self.random.randint(1, 2) if self.nodes else 0)
        statements = [self._statement(depth) for _ in range(count)]
        self._locals = outer
        return "\n".join(statements)

    def _loop_body(self, depth, extra=()):
        self._loops += 1
        body = self._block(depth, extra)
        self._loops -= 1
        return body

    def _statement(self, depth):
        kind, roll, name = (
            self._pick([*NUMERIC, "float", "int"]),
            self.random.random(),
            self._name(),
        )
        if roll < 0.15:
            keyword = self._pick(["let", "let", "node"])
            text = f"{keyword} {name}: {kind} = {self.value(kind, 2)}"
            self._locals.append((name, kind, keyword == "let"))
            return text
        if roll < 0.4 and depth > 0:
            return self._control(depth - 1, name)
        if self._is_pure:
            return f"a = {self.value('float', 2)}"
        if roll < 0.55:
            return self.use(self._pick(self.nodes))
        if roll < 0.75:
            jumps = ["break", "continue"] * 2 * bool(self._loops)
            jumps += [f"goto {it}" for it in STATES] * self._has_states
            effects = [it for it in _EFFECTS if self._may_wait or not it.startswith("wait")]
            rare = self._pick([*effects, *jumps, "return", "mood = Mood.High"] + ["act()"] * 3)
            return f"if chance(0.15) {{ {rare} }}"
        symbol = self._pick(["=", "=", "+=", "-=", "*="]) if kind != "bool" else "="
        return f"{self._place(kind)} {symbol} {self.value(kind, 3)}"

    def _control(self, depth, name):
        def test():
            return self.value("bool", 2)

        return self._pick(
            [
                lambda: f"if {test()} {{ {self._block(depth)} }}",
                lambda: (
                    f"if {test()} {{ {self._block(depth)} }} else if {test()} "
                    f"{{ {self._block(depth)} }} else {{ {self._block(depth)} }}"
                ),
                lambda: (
                    f"for {name} in range(0, {self.value('int', 1)} % 5) "
                    f"{{ {self._loop_body(depth, [(name, 'int', True)])} }}"
                ),
                lambda: (
                    f"let {name} = 0\nwhile {name} < 3 or {test()} "
                    f"{{ {name} += 1\n{self._loop_body(depth)} }}"
                ),
                lambda: (
                    f"switch({self.value('int', 1)} % 3) "
                    f"{{ 0 {{ {self._block(depth)} }} else {{ {self._block(depth)} }} }}"
                ),
            ]
        )()

    def _root(self, name, first="", may_wait=True):
        self._may_wait = may_wait
        return f"on {name} {{\n{first}\n{self._block(2, size=self.random.randint(1, 4))}\n}}"

    def graph(self, showing=()):
        """A whole file. Each of `showing` is used at the top of an update root of its own."""
        self._funcs, self._has_states, self._may_wait = [], self._chance(0.4), False
        parts = [DECLARATIONS]
        self._is_pure = True
        for kind in self.random.sample(NUMERIC, 2):
            name, self._locals = self._name(), [("a", "float", True), ("b", "int", True)]
            body, result = self._block(1), self.value(kind, 2)
            parts.append(f"func {name}(a: float, b: int) -> {kind} {{\n{body}\nreturn {result}\n}}")
            self._funcs.append((name, kind))
        self._is_pure, self._locals = False, []
        parts.append(f"func act() {{\n{self._block(1, size=2)}\n}}")
        parts.append("on poke(strength) { f1 += strength }")
        parts += [f"on late_update {{ {self.use(each)} }}" for each in showing]
        parts.append(self._root("update"))
        parts += [self._root(it) for it in ("update", "fixed_update") if self._chance(0.5)]
        for state in STATES * self._has_states:
            leave = f"if chance(0.2) {{ goto {self._pick(STATES)} }}"
            roots = [self._root("update", leave), self._root("enter")]
            roots += [self._root("exit", may_wait=False)] * self._chance(0.5)
            parts.append(f"state {state} {{\n{chr(10).join(roots)}\n}}")
        return "\n".join(parts) + "\n"
