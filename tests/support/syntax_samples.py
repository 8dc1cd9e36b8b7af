"""Random graphs and scenes that are good syntax and nothing more, with numbered comments."""

import re

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=250,
    suppress_health_check=list(HealthCheck),
)
randoms = st.randoms(use_true_random=True)

NAMES = [
    "a",
    "b",
    "x",
    "order",
    "größe",
    "start",
    "to",
    "on",
    "state",
    "object",
    "branch",
    "from",
    "sync",
    "enum",
    "const",
    "client",
    "as",
]
LITERALS = [
    *["0", "7", "-3", "1.50", ".5", "1e-3", "0xff", "1_000", "-0.0", "true", "false", "none"],
    *('""', '"a # b"', r'"q\"\\\n"', r'"art\ball.png"', '"{{x}}"'),
]
OPERATORS = [
    "+",
    "-",
    "*",
    "/",
    "//",
    "%",
    "**",
    "and",
    "or",
    "<",
    "<=",
    "==",
    "!=",
    "in",
    "not in",
]
_DEBRIS = [
    *'(){}[]",.;:=#\\\n\t -_\0\u201c\u00a0\ud800',
    "else",
    "if ",
    "let ",
    "9" * 30,
    "{x",
    "->",
]


def comments_in(text):
    return sorted(re.findall(r"# c\d+", text))


def mutated(text, random):
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(text) + 1)
        cut = random.choice([0, 0, 1, 1, 3, 12, len(text)])
        text = text[:at] + random.choice(["", random.choice(_DEBRIS)]) + text[at + cut :]
    return text


class _Sampler:
    def __init__(self, random):
        self.random = random
        self.count = 0
        self.chattiness = random.choice([0, 0.1, 0.4])

    def pick(self, *choices):
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def some(self, make, most=3, least=0):
        return [make() for _ in range(self.random.randint(least, most))]

    def name(self):
        return self.pick(*NAMES)

    def comment(self):
        self.count += 1
        return f"{self.pick('', ' ', '      ')}# c{self.count}\n"

    def line_end(self):
        if self.random.random() >= self.chattiness:
            return "\n"
        return "".join(self.some(lambda: self.pick("\n", self.comment), least=1))

    def gap(self):
        return self.line_end() if self.random.random() < self.chattiness else " "

    def listed(self, brackets, entries):
        inside = ",".join(self.gap() + entry + self.pick("", "", self.gap) for entry in entries)
        return (
            brackets[0]
            + inside
            + (self.pick("", ",") if entries else "")
            + self.gap()
            + brackets[1]
        )

    def block(self, items):
        if self.random.random() < 0.4:
            return "{ " + "; ".join(items) + " }"
        return "{" + self.line_end() + "".join(item + self.line_end() for item in items) + "}"


class GraphSampler(_Sampler):
    def text(self):
        return self.gap() + "".join(self.some(lambda: self.declaration() + self.line_end(), 4))

    def declaration(self):
        name = self.name()
        return self.pick(
            rf'use "lib\{name}.graph"' + self.pick("", " as Lib"),
            lambda: f"{self.pick('prop', 'var', 'sync var', 'global')} {self.field(name)}",
            lambda: f"const {name} = {self.expression(2)}",
            lambda: f"enum {name} {self.listed('{}', self.some(self.name))}",
            lambda: f"record {name} {self.block(self.fields())}",
            lambda: f"event {name}" + self.pick("", self.listed("()", self.fields())),
            lambda: f"state {name} {self.block(self.some(self.root, 2))}",
            lambda: f"loose {self.body(1)}",
            lambda: f"func {name}{self.listed('()', self.fields())}{self.results()} {self.body(2)}",
            self.root,
            self.root,
        )

    def field(self, name):
        typed = self.pick("", ": int", ": map[string, list[lib.Mode]]")
        return name + typed + self.pick("", lambda: f" = {self.expression(1)}")

    def fields(self):
        return [self.field(name) for name in self.random.sample(NAMES, self.random.randint(0, 3))]

    def parameters(self):
        return self.pick("", lambda: self.listed("()", self.some(self.name)))

    def results(self):
        return self.pick("", " -> int", lambda: " -> " + self.listed("()", ["a: int", "b: vec2"]))

    def root(self):
        side = self.pick("", "", "server ", "client ")
        return f"{side}on {self.name()}{self.parameters()} {self.body(2)}"

    def body(self, depth):
        return self.block(self.some(lambda: self.statement(depth)))

    def statement(self, depth):
        def value():
            return self.expression(2)

        def body():
            return self.body(depth - 1)

        def arm():
            return f"{self.gap()}else if {value()} {body()}"

        def branch():
            label = self.pick(self.name, "else", "Mode.Easy", *LITERALS[:4], '"s"')
            return f"{label}{self.parameters()} {body()}"

        simple = [
            lambda: f"{self.pick('let', 'node')} {self.name()}{self.pick('', ': int')} = {value()}",
            lambda: f"{self.name()}{self.pick('', '.y', '[0]')} {self.pick('=', '//=')} {value()}",
            lambda: self.pick("break", "continue", "return", "goto Idle", "emit died"),
            lambda: f"return {value()}" + self.pick("", lambda: f", b = {value()}"),
            lambda: "return " + self.listed("()", [value(), value()]),
            lambda: f"emit {self.call(1)}" + self.pick("", lambda: f" to {value()}"),
            value,
        ]
        compound = [
            lambda: (
                f"if {value()} {body()}{''.join(self.some(arm, 2))}"
                + self.pick("", lambda: f"{self.gap()}else {body()}")
            ),
            lambda: f"while {value()} {body()}",
            lambda: f"for {self.name()} in {value()} {body()}",
            lambda: f"loose {body()}",
            lambda: f"fork {self.block(self.some(lambda: f'branch {body()}'))}",
            lambda: f"{self.call(1)} {self.block(self.some(branch))}",
        ]
        return self.pick(*simple, *(compound if depth else ()))

    def call(self, depth):
        def argument():
            return self.pick("", "", "to = ", "if = ") + self.expression(depth, self.gap)

        return self.name() + self.listed("()", self.some(argument))

    def expression(self, depth, gap=lambda: " "):
        def inner():
            return self.expression(depth - 1, gap)

        def free():
            return self.expression(depth - 1, self.gap)

        def group():
            return f"({self.gap()}{free()}{self.gap()})"

        def operand():
            return self.pick(self.name, group, lambda: self.pick(*LITERALS))

        def pair():
            return f"{operand()}: {self.expression(depth - 1)}"

        if not depth:
            return self.pick(self.name, self.name, "_", lambda: self.pick(*LITERALS))
        return self.pick(
            inner,
            group,
            lambda: (
                operand()
                + "".join(
                    self.some(lambda: f"{gap()}{self.pick(*OPERATORS)}{gap()}{operand()}", least=1)
                )
            ),
            lambda: self.pick("-", "+", "not ", "- -") + operand(),
            lambda: f"{operand()}{gap()}if {operand()}{gap()}else {inner()}",
            lambda: self.pick(self.name, group) + self.pick(".x", ".if", ".f()", f"[{free()}]"),
            lambda: self.pick("", "start ", "start a.") + self.call(depth - 1),
            lambda: self.listed("[]", self.some(free)),
            lambda: self.listed("{}", self.some(pair)),
            lambda: self.pick('"{a} of {b + 1:.1f}"', r'"{{{x}}}\d"', '"{ {a: b}[a] }"'),
        )


class SceneSampler(_Sampler):
    def text(self):
        entries = self.some(lambda: self.object(2))
        entries += self.some(lambda: f"scene {self.block(self.some(self.property))}", 1)
        self.random.shuffle(entries)
        return self.gap() + "".join(entry + self.line_end() for entry in entries)

    def object(self, depth):
        name = self.pick(self.name, '"Drop Shadow"', '"Ball"', '""', "if")
        origin = self.pick("", r' from "things\new.prefab"')
        kinds = [self.property, self.component] + [lambda: self.object(depth - 1)] * bool(depth)
        return f"object {name}{origin} {self.block(self.some(lambda: self.pick(*kinds), 4))}"

    def component(self):
        heading = self.pick("Sprite", "Script Health", 'Script "Two words"', "game.Gun")
        return f"{heading} {self.block(self.some(self.property))}"

    def property(self, depth=2):
        return f"{self.pick(self.name, 'else', 'scene')} = {self.value(depth)}"

    def value(self, depth):
        def inner():
            return self.value(depth - 1)

        if not depth:
            return self.pick(self.name, "Mode.Easy", *LITERALS)
        return self.pick(
            inner,
            lambda: self.listed("[]", self.some(inner)),
            lambda: self.listed("{}", self.some(lambda: f"{inner()}: {inner()}")),
            lambda: (
                "vec2" + self.listed("()", self.some(lambda: self.pick(inner, self.property(0))))
            ),
        )
