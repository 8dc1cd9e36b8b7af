"""Writes the files of one random scene: three graphs that use each other, and their library."""

from support.random_programs import kinds
from support.random_programs.python_nodes import COMMON, has_annotation, nodes_for
from support.random_programs.statements import StatementWriter

GRAPHS = ("g0", "g1", "g2")
_USES = 'use "g0.graph" as G0\nuse "g1.graph" as G1\nuse "common.graph"'
_COMMON = """
enum Mood { Low, High, Calm }
record Pair { n: int, word: string, at: vec2 }
record Bag { label: string, items: list[int], owner: object }
const HUGE = 1e308 * 10
global fuel = 20
global made = 0
func finite(x: float) -> float { return x + 0.0 if abs(x) < 1e300 else 0.5 }
func g0_of(it: object) -> G0 { return it.get(G0) if it != none else none }
func g1_of(it: object) -> G1 { return it.get(G1) if it != none else none }
func sprite_of(it: object) -> Sprite { return it.get(Sprite) if it != none else none }
func hoarder_of(it: object) -> Hoarder { return it.get(Hoarder) if it != none else none }
"""
_DIRECTOR = "on update { fuel = 20 }\n"
_OWN = """prop other: object
prop peer: G0
var job: task
var n = 0
var word = "a"
var glide = 1.0
var is_gliding = false"""
_OWN_PLACES = [("other", "object"), ("job", "task"), ("n", "int"), ("word", "string")]
_NEVER_WAIT = ("disabled", "destroy", "exit")


class Program(StatementWriter):
    """`files` are the texts by path, and `things` the Python nodes and components that they use."""

    def __init__(self, seed):
        super().__init__(seed)
        held = [*self.containers, *self.dice.sample(self.chosen, 2)]
        held += [kind for kind in self.kinds if kind in kinds.RECORDS]
        self.variables = [(f"v{number}", kind) for number, kind in enumerate(held)]
        self.globals = [(f"shared{n}", kind) for n, kind in enumerate(self.chosen[::2])]
        constant = filter(kinds.can_be_const, self.containers)
        self.consts = [(f"K{number}", kind) for number, kind in enumerate(constant)]
        self.files = {"common.graph": self._common(), "director.graph": _DIRECTOR}
        self.files |= {f"{name}.graph": _indented(self._graph(name)) for name in GRAPHS}
        typed = [nodes_for(kind) for kind in self.containers if has_annotation(kind)]
        self.things = [*COMMON, *(each for nodes in typed for each in nodes)]

    def _first(self, kind):
        """The `= value` of a declaration that has no instance to read references from."""
        return f" = {self.literal(kind)}" if kinds.can_be_const(kind) else ""

    def _common(self):
        tame = "x if x == x else 0.5" if self.has_odd_floats else "finite(x)"
        passed = self.passed
        lines = [
            _USES.rpartition("\n")[0] + _COMMON,
            *(f"const {name} = {self.literal(kind)}" for name, kind in self.consts),
            *(f"global {name}: {kind}{self._first(kind)}" for name, kind in self.globals),
            *(f"event {name}(a: {a}, b: {b})" for name, (a, b) in self.events.items()),
            f"var last: {passed}{self._first(passed)}",
            f"func tame(x: float) -> float {{ return {tame} }}",
            f"func exchange(held: {passed}) -> {passed} {{",
            "    let old = last\n    last = held\n    return old\n}",
            f"func dive(held: {passed}, depth: int) -> int {{",
            "    return dive(copy(held), depth - 1) + length(held) if depth > 0 else 0\n}\n",
        ]
        return "\n".join(lines).replace("common.", "")

    def _graph(self, name):
        self.file, self.statements_left = name, self.dice.randint(10, 22)
        self.states = ("Idle", "Busy", "Done")[: self.pick([0, 0, 2, 3])]
        self.places, self.funcs = _OWN_PLACES + self.globals, []
        self.readable = [(f"common.{const}", kind) for const, kind in self.consts]
        parts = [_USES, _OWN]
        for variable, kind in self.variables:
            parts.append(f"var {variable}: {kind} = {self.leaf(kind)}")
            self.places = [*self.places, (variable, kind)]
        parts += [self._pure_func(), *self._funcs()]
        roots = ["update", "start", *self.dice.sample(list(self.events), 2)]
        others = ["update", "fixed_update", "fixed_update", "late_update", "awake", "enabled"]
        roots += self.dice.sample([*others, "disabled", "destroy", "spilled"], 2)
        parts += [self._root(root, 4 if root == "update" else 2) for root in roots]
        for state in self.states:
            leave = self._fuelled(f"goto {self.pick(self.states)}", 0.3)
            roots = [self._root(self.pick(["update", "update", "fixed_update", "e0"]), 1, leave)]
            roots += [self._root(it, 1) for it in ("enter", "exit") if self.chance(0.5)]
            parts.append("\n".join([f"state {state} {{", *roots, "}"]))
        return "\n".join([*parts, self._report()])

    def _pure_func(self):
        kind = self.any_kind()
        with self.scope(("given", kind)):
            text = f"func derive(given: {kind}) -> {kind} {{\nreturn {self.value(kind)}\n}}"
        self.funcs = [("derive", kind)]
        return text

    def _funcs(self):
        held = ("held", self.passed)
        with self.scope(held, may_wait=False, ending="return"):
            yield f"func act(held: {self.passed}) {{\nn += 1\n{self.lines(2)}\n}}"
        with self.scope(held, may_wait=True, ending="return held"):
            lines = [
                f"func slow(depth: int, held: {self.passed}) -> {self.passed} {{",
                self.lines(1),
                self._pause(),
                f"if depth > 0 {{ held = slow(depth - 1, {self.value(self.passed, 1)}) }}",
                'log("slow {depth} {held}")',
                self.lines(1),
                f"return {self.value(self.passed, 1)}\n}}",
            ]
        yield "\n".join(lines)

    def _root(self, root, size, last=""):
        given = self.events.get(root, ["list[int]"] if root == "spilled" else [])
        local = list(zip("ab", given, strict=False))
        pins = f"({', '.join(name for name, _ in local)})" if local else ""
        shown = "".join(f" {{{name}}}" for name in ["self", *(name for name, _ in local)])
        first = "" if root.endswith("update") else f'log("{self.file} {root}{shown}")'
        with self.scope(*local, may_wait=root not in _NEVER_WAIT, ending="return"):
            return f"on {root}{pins} {{\n{first}\n{self.lines(size)}\n{last}\n}}"

    def _report(self):
        """A root of its own, so that no error elsewhere hides the vars."""
        names = [name for name, _ in _OWN_PLACES + self.variables + self.globals]
        names += ["glide", *["current_state"] * bool(self.states)]
        shown = " ".join(f"{name}={{{name}}}" for name in names)
        when = f"time.frame % {self.pick([1, 2, 3, 6])} == 0"
        return f'on late_update {{\nif {when} {{ log("{self.file} {{self}}: {shown}") }}\n}}'


def _indented(text):
    lines, depth = [], 0
    for line in filter(None, text.split("\n")):
        depth -= line.startswith("}")
        lines.append("    " * depth + line)
        depth += line.endswith("{")
    return "\n".join(lines) + "\n"
