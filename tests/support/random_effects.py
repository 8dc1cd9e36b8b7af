"""Random `on pixel` graphs that have no run-time error, and whose numbers stay small."""

import random

PROPS = {"amount": "float", "count": "int", "is_on": "bool", "way": "vec2", "tint": "color"}
# Names that mean something to GLSL, or to the shaders around an effect.
_NAMES = ["main", "gl_Position", "uniform", "result", "r0", "mat4", "turns_left", "größe", "a__b"]

_FORMS = {
    "float": [
        *("({float} + {float})", "({float} - {float})", "({float} * {float})", "(-{float})"),
        *("({float} / (1 + abs({float})))", "({float} % 0.7)", "({float} // 0.3 * 0.1)"),
        *("sin({float} * 3)", "cos({float})", "tan(clamp({float}, -1, 1))", "atan2({float}, 0.4)"),
        *("asin(clamp({float}, -0.9, 0.9))", "acos(clamp({float}, -0.9, 0.9))", "sign({float})"),
        *("sqrt(abs({float}) + 0.01)", "exp(min({float}, 1))", "ln(abs({float}) + 0.5)"),
        *(
            "(min(abs({float}), 2) ** 1.5)",
            "(clamp({float}, -2, 2) ** 3.0)",
            "min({float}, {float})",
        ),
        *("noise({float} * 7, {float} * 7)", "noise({float} * 100 - 300)", "({int} / 7)"),
        *("lerp({float}, {float}, 0.3)", "smoothstep(-1, 1, {float})", "snap({float}, 0.25)"),
        *("ping_pong({float}, 0.4)", "wrap({float}, -0.5, 0.5)", 'ease({float}, "in_out")'),
        *(
            "{vec2}.x",
            "{vec2}.y",
            "length({vec2})",
            "dot({vec2}, {vec2})",
            "{color}.r",
            "{color}.a",
        ),
        *(
            "({float} if {bool} else {float})",
            "move_toward({float}, {float}, 0.2)",
            "blend({float})",
        ),
    ],
    "int": [
        *("({int} + {int})", "({int} - {int})", "({int} * {int} % 11)", "({int} // 3)"),
        *("({int} % -4)", "({int} // -2)", "({int} & {int})", "({int} ^ 5)", "({int} | 2)"),
        *("({int} << 2)", "({int} >> 1)", "(~{int})", "abs({int})", "({int} % 3) ** ({int} % 3)"),
        *("floor({float} * 5)", "ceil({float} * 5)", "round({float} * 5)", "int({float} * 5)"),
        *("int({bool})", "max({int}, {int})", "split({int}).rest"),
    ],
    "bool": [
        *("({float} < {float})", "({int} == {int})", "({int} >= {int})", "(not {bool})"),
        *("({bool} and {bool})", "({bool} or {bool})", "({bool} != {bool})", "(0 < {float} < 1)"),
        "rect_at({vec2}, vec2(0.5, 0.5)).has_point({vec2})",
    ],
    "vec2": [
        *("vec2({float}, {float})", "({vec2} + {vec2})", "({vec2} * {float})", "abs({vec2})"),
        *("rotate({vec2}, {float} * 90)", "normalize({vec2} + vec2(0.013, 0.007))"),
        *("from_angle({float} * 100)", "limit_length({vec2}, 0.5)", "floor({vec2} * 3.3) / 3"),
    ],
    "color": [
        *("color({float}, {float}, {float})", "lerp({color}, {color}, 0.4)", "({color} * {color})"),
        *("hsv({float} * 200, 0.8, 0.9)", "{color}.with_alpha({float})", "sample({vec2})"),
        "sample(pattern, {vec2})",
    ],
}
_LEAVES = {
    "float": ["amount", "time.now", "pixel.uv.x", "pixel.uv.y", "0.37", "(-1.21)", "wind"],
    "int": ["count", "3", "(-5)", "floor(pixel.screen_position.x) - 44"],
    "bool": ["is_on", "(pixel.uv.x > 0.45)"],
    "vec2": ["way", "pixel.uv", "pixel.size * 9", "pixel.world_position / 50"],
    "color": ["tint", "pixel.color", 'color("#3a7")'],
}
_HEAD = (
    "".join(f"prop {name}: {kind}\n" for name, kind in PROPS.items())
    + """prop pattern: image
global wind = 0.61
# */ } #error "$main" \\
func split(total: int) -> (each: int, rest: int) { return total // 4, total % 4 }
func blend(x: float, by: float = 0.5) -> float {
    if x < 0 { return x * by }
    return x * amount + pixel.uv.y
}
"""
)


def random_effect(seed):
    return _Writer(random.Random(seed)).effect()


def random_props(dice):
    return {
        "amount": dice.uniform(-1, 1),
        "count": dice.randint(-6, 6),
        "is_on": dice.random() < 0.5,
        "way": (dice.random(), dice.random()),
        "tint": tuple(dice.random() for _ in range(4)),
    }


class _Writer:
    def __init__(self, dice):
        self._dice, self._made = dice, 0

    def effect(self):
        lines, known = [], []
        lines += self._block(known, 2, 5, False)
        # Sines keep every part of the result in sight, however large it is.
        floats = [name for name, kind in known if kind == "float"]
        parts = [" + ".join([*floats[at::3], self._value("float", known, 3)]) for at in range(3)]
        shown = ", ".join(f"0.5 + 0.5 * sin({part})" for part in parts)
        lines.append(f"pixel.color = lerp(color({shown}), pixel.color, 0.25)")
        return _HEAD + "on pixel {\n" + "\n".join(lines) + "\n}\n"

    def _name(self):
        self._made += 1
        return _NAMES[self._made % len(_NAMES)] + "_" * (self._made // len(_NAMES))

    def _block(self, known, depth, length, in_loop):
        dice, lines = self._dice, []
        for _ in range(dice.randint(2, length)):
            choice = dice.choice(
                ["let", "let", "set", "color", *["if", "for", "switch"] * (depth > 0)]
            )
            settable = [it for it in known if it[1] != "count"]
            if choice == "set" and settable:
                name, kind = dice.choice(settable)
                lines.append(f"{name} = {self._tamed(kind, known)}")
            elif choice == "color":
                lines.append(f"pixel.color = {self._tamed('color', known)}")
            elif choice == "if":
                then, otherwise = (self._block([*known], depth - 1, 3, in_loop) for _ in range(2))
                jump = dice.choice(["", "", "return", *["break", "continue"] * in_loop])
                lines += [
                    f"if {self._value('bool', known, 2)} {{",
                    *then,
                    jump,
                    "} else {",
                    *otherwise,
                    "}",
                ]
            elif choice == "for":
                name, end = self._name(), dice.choice(["3", "abs(count) % 4"])
                body = self._block([*known, (name, "count")], depth - 1, 3, True)
                lines += [f"for {name} in range(-1, {end}) {{", *body, "}"]
            elif choice == "switch":
                one, other = ("\n".join(self._block([*known], 0, 2, in_loop)) for _ in range(2))
                value = self._value("int", known, 1)
                lines += [f"switch({value} % 3) {{ 1 {{", one, "} else {", other, "} }"]
            else:
                name, kind = self._name(), dice.choice(["float", "float", *_FORMS])
                lines.append(f"let {name}: {kind} = {self._tamed(kind, known)}")
                known.append((name, kind))
        return lines

    def _tamed(self, kind, known):
        limit = {"float": "clamp({}, -3.1, 3.1)", "int": "({}) % 13", "vec2": "limit_length({}, 2)"}
        limit["color"] = "lerp({}, tint, 0.5)"
        return limit.get(kind, "{}").format(self._value(kind, known, 3))

    def _value(self, kind, known, depth):
        dice = self._dice
        if depth == 0 or dice.random() < 0.15:
            own = [name for name, it in known if it == kind or (it, kind) == ("count", "int")]
            return f"({dice.choice([*_LEAVES[kind], *own, *own])})"
        first, *rest = dice.choice(_FORMS[kind]).split("{")
        holes = (part.partition("}") for part in rest)
        filled = "".join(self._value(inner, known, depth - 1) + after for inner, _, after in holes)
        return f"({first}{filled})"
