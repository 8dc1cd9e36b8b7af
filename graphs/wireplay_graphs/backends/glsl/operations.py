"""Each scalar operation in GLSL, where floats and ints have 32 bits."""

from wireplay_graphs.checking.pixels import MOST_TURNS

OPERATIONS = {
    **{
        f"{name}_{kind}": f"{{0}} {symbol} {{1}}"
        for name, symbol in (("add", "+"), ("subtract", "-"), ("multiply", "*"))
        for kind in ("float", "small")
    },
    **{
        f"{symbol}_{kind}": f"{{0}} {symbol} {{1}}"
        for symbol in ("<", "<=", ">", ">=", "==", "!=")
        for kind in ("float", "int", "bool")
        if kind != "bool" or symbol in ("==", "!=")
    },
    **{f"copy_{kind}": "{0}" for kind in ("float", "int", "bool", "object")},
    **{f"select_{kind}": "{0} ? {1} : {2}" for kind in ("float", "int", "bool", "object")},
    **{name: f"{name}({{0}})" for name in ("sqrt", "sin", "cos", "tan", "log", "exp")},
    "asin": "angle_of({0}, sqrt((1.0 - {0}) * (1.0 + {0})))",  # some drivers' own are rough
    "acos": "angle_of(sqrt((1.0 - {0}) * (1.0 + {0})), {0})",
    "atan2": "angle_of({0}, {1})",
    "pow": "power({0}, {1})",
    "divide_float": "{0} / {1}",
    "modulo_float": "mod({0}, {1})",
    "floor_divide_float": "floor({0} / {1})",
    "negate_float": "-{0}",
    "abs_float": "abs({0})",
    "to_float": "float({0})",
    "truncate": "int({0})",
    "floor": "int(floor({0}))",
    "modulo_int": "{0} - {1} * floor_divide({0}, {1})",
    "floor_divide_int": "floor_divide({0}, {1})",
    "bit_and": "{0} & {1}",
    "bit_xor": "{0} ^ {1}",
    "bit_or": "{0} | {1}",
    "shift_left": "{1} > 31 ? 0 : {0} << min({1}, 31)",
    "shift_right": "{0} >> min({1}, 31)",
    "not": "!{0}",
    "and": "{0} && {1}",
    "or": "{0} || {1}",
}

# `noise` is the same function as in gameplay, and its hash needs all 64 bits. An int that comes
# from `scramble` is a uvec2, of its low half and its high half, and is never negative.
WIDE_OPERATIONS = {
    "scramble": "scramble({0}, {1}, {2})",
    "bit_xor": "{0} ^ {1}",
    "shift_right": "shifted({0}, {1}.x)",
    "to_float": "float({0}.y) * 4294967296.0 + float({0}.x)",
}

# Several effects may share one shader, and then share these.
HELPERS = f"""\
#ifndef GRAPH_HELPERS
#define GRAPH_HELPERS
int turns_left = {MOST_TURNS};

float angle_of(float y, float x) {{ return x == 0.0 ? sign(y) * 1.57079633 : atan(y, x); }}

float power(float base, float exponent) {{
    if (base == 0.0) return exponent == 0.0 ? 1.0 : 0.0;
    float size = pow(abs(base), exponent);
    return base < 0.0 && mod(exponent, 2.0) == 1.0 ? -size : size;
}}

int floor_divide(int a, int b) {{
    int whole = abs(a) / max(abs(b), 1);
    return (a < 0) == (b < 0) ? whole : -whole - int(whole * abs(b) != abs(a));
}}

uvec2 widened(int value) {{ return uvec2(uint(value), uint(value >> 31)); }}

// By 1 to 31 bits.
uvec2 shifted(uvec2 value, uint count) {{
    return uvec2((value.x >> count) | (value.y << (32u - count)), value.y >> count);
}}

// The low 63 bits of a * b + c.
uvec2 scramble(uvec2 a, uvec2 b, uvec2 c) {{
    uint a0 = a.x & 0xFFFFu, a1 = a.x >> 16, b0 = b.x & 0xFFFFu, b1 = b.x >> 16;
    uint first = a1 * b0 + ((a0 * b0) >> 16), second = a0 * b1 + (first & 0xFFFFu);
    uint high = a1 * b1 + (first >> 16) + (second >> 16) + a.x * b.y + a.y * b.x;
    uint low = a.x * b.x + c.x;
    return uvec2(low, (high + c.y + uint(low < c.x)) & 0x7FFFFFFFu);
}}
#endif
"""
