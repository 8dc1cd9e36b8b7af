"""The programs that draw quads with light and through effects.

Each quad has three entries in `sequence`:

    its record's index, whether it is lit, and how many pixels aside its cell is
    for each of its effects, where that one's numbers start in `values`; -1 with none
    the part of its frame that its box covers; or, when it is drawn into a cell, that cell

A LAYER quad shows a cell of a texture that was drawn earlier in the frame, pixel for pixel. Its
SOURCE is that cell, and STYLE ends with the size of its frame in the picture's pixels.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from wireplay_engine.frames import quad_data, shaders
from wireplay_engine.frames.shading import Shader

ENTRIES_FOR_A_QUAD = 3
MOST_IMAGES = 4
# Flags. The edges of a whole view go on for ever, and so does a map where the view cuts it off.
LAYER, WHOLE_VIEW, CUT_OFF = 512, 1024, 2048
SAMPLERS = (
    *quad_data.SAMPLERS,
    *("values", "light"),
    *(f"image{number}" for number in range(MOST_IMAGES)),
)
VALUES_UNIT = SAMPLERS.index("values")

# The quads that a program draws. Only the first three can have effects.
QuadKind = Literal["pictures", "shapes", "layers", "anything", "into cells"]


class Variant(NamedTuple):
    """What one program is for. With `has_plain_quads`, quads with no effect can share its runs."""

    kind: QuadKind
    chain: tuple[Shader, ...] = ()
    has_plain_quads: bool = False


_SHARED = f"""
const int LAYER = {LAYER}, WHOLE_VIEW = {WHOLE_VIEW}, CUT_OFF = {CUT_OFF};
uniform sampler2D values;
uniform vec4 canvas;  // the size in pixels of the view, and of what is drawn into
uniform vec2 part;  // where the view begins on the logical screen
"""
_VARYINGS = """
VARYING vec2 uv, on_screen;
flat VARYING vec4 entry, links, trim, box;
flat VARYING vec4 frame;  // where its top left is on the screen, and the size of a pixel in uv
flat VARYING vec4 axes;  // where its top and its left side lead on the screen
"""

_VERTEX_MAIN = """
void main() {
    int first = gl_VertexID / 6 * ENTRIES;
    entry = fetch(sequence, first);
    links = fetch(sequence, first + 1);
    trim = fetch(sequence, first + 2);
    int index = int(entry.x);
    vec2 local, margin = vec2(0.0);
#ifdef HAS_FRAME
    box = fetch(boxes, index);
    vec4 place = fetch(places, index), style = fetch(styles, index);
    int flags = int(style.x);
    vec2 size = box.zw / trim.zw, corner = box.xy - trim.xy * size, pixels = abs(size);
    if ((flags & LAYER) != 0) {
        pixels = style.zw;
    } else if ((flags & KIND_MASK) == PICTURE) {
        pixels = fetch(sources, index).zw * style.zw;
        pixels = ((flags & FLIP_DIAGONAL) != 0 ? pixels.yx : pixels) / trim.zw;
    }
    pixels = max(pixels, 1e-6);
    if (links.x >= 0.0) {
        // An effect may draw where a sheet has trimmed the frame.
        vec2 trimmed = (flags & LAYER) != 0 ? vec2(0.0) : max(trim.xy, 1.0 - trim.xy - trim.zw);
        margin = (max(trimmed, 0.0) + clamp(MARGIN, 0.0, 4096.0) / pixels) * abs(size);
    }
    // A smooth edge in a cell reaches just beyond the box around it.
    float zoom = (flags & SCREEN_SPACE) == 0 ? camera.z : 1.0;
    if ((flags & (LAYER | WHOLE_VIEW)) == LAYER) margin += 0.75 / (zoom * screen.z);
#endif
    on_screen = placed(index, margin, local) + screen.xy * 0.5;
#ifdef HAS_FRAME
    uv = (local - corner) / size;
    float angle = radians(place.z) - ((flags & SCREEN_SPACE) == 0 ? camera.w : 0.0);
    axes = vec4(turned(vec2(size.x, 0.0), angle), turned(vec2(0.0, size.y), angle)) * zoom;
    vec2 top_left = place.xy + turned(corner, radians(place.z));
    top_left = seen(top_left, (flags & SCREEN_SPACE) != 0, style.y) + screen.xy * 0.5;
    frame = vec4(top_left, 1.0 / pixels);
#endif
    vec2 pixel = vec2(on_screen.x, screen.y - on_screen.y) / screen.xy * canvas.xy;
#ifdef INTO_CELLS
    pixel += entry.zw;
#endif
    gl_Position = vec4((pixel / abs(canvas.zw) * 2.0 - 1.0) * sign(canvas.zw), 0.0, 1.0);
}
"""

_FRAGMENT_HEAD = """
uniform sampler2D light;
uniform vec4 camera;
vec2 sharpness;  // texels for each pixel of the screen

// Undoes premultiplying. Additive drawing has colour but no alpha, so that counts as cover too.
vec4 straight(vec4 c) {
    float alpha = max(max(c.r, c.g), max(c.b, c.a));
    return alpha > 0.0 ? vec4(c.rgb / alpha, alpha) : vec4(0.0);
}

vec2 seen_at(vec2 at) { return frame.xy + axes.xy * at.x + axes.zw * at.y; }

vec2 world_at(vec2 at) {
    vec2 away = (seen_at(at) - screen.xy * 0.5) / camera.z;
    return camera.xy + mat2(cos(camera.w), sin(camera.w), -sin(camera.w), cos(camera.w)) * away;
}

vec2 screen_at(vec2 at) {
    return part + ((int(detail.x) & WHOLE_VIEW) != 0 ? at / frame.zw : seen_at(at));
}

vec4 from_image(sampler2D page, vec4 region, vec2 at) {
    if (region.z <= 0.0) return vec4(0.0);
    vec2 texel = screen.w > 0.0 ? floor(at * region.zw) + 0.5 : at * region.zw;
    texel = region.xy + clamp(texel, vec2(0.5), region.zw - 0.5);
    return straight(textureLod(page, texel / vec2(textureSize(page, 0)), 0.0));
}
"""

_ORIGINALS = {
    "pictures": """
vec4 original(vec2 at) {
    int flags = int(detail.x);
    at = (at - trim.xy) / trim.zw;
    vec2 inside = step(abs(at - 0.5), vec2(0.50001));
    if ((flags & FLIP_X) != 0) at.x = 1.0 - at.x;
    if ((flags & FLIP_Y) != 0) at.y = 1.0 - at.y;
    if ((flags & FLIP_DIAGONAL) != 0) at = at.yx;
    return straight(picture(at * detail.zw, sharpness)) * inside.x * inside.y;
}
""",
    "shapes": """
vec4 original(vec2 at) {
    int kind = int(detail.x) & KIND_MASK;
    return straight(shape(kind, kind == POLYGON ? box.xy + at * box.zw : (at - 0.5) * box.zw));
}
""",
    "layers": """
vec4 original(vec2 at) {
    bool is_whole = (int(detail.x) & WHOLE_VIEW) != 0;
    if (is_whole) at = clamp(at, 0.0, 1.0);
    vec2 seen = seen_at(at);
    vec2 texel = vec2(seen.x, screen.y - seen.y) / screen.xy * canvas.xy;
    if ((int(detail.x) & CUT_OFF) != 0) texel = clamp(texel, vec2(0.5), canvas.xy - 0.5);
    texel += entry.zw;
    vec2 inside = clamp(texel, source.xy + 0.5, source.xy + source.zw - 0.5);
    vec4 found = textureLod(pictures, inside / vec2(textureSize(pictures, 0)), 0.0);
    return is_whole || distance(inside, texel) < 1.0 ? straight(found) : vec4(0.0);
}
""",
}

_FRAGMENT_MAIN = """
void main() {
    int flags = int(detail.x);
    sharpness = fwidth(point) * source.zw;
#ifdef INTO_CELLS
    if (any(notEqual(clamp(gl_FragCoord.xy, trim.xy, trim.xy + trim.zw), gl_FragCoord.xy))) discard;
#endif
#if !defined(HAS_FRAME)
    result = drawn(flags, sharpness);
#elif defined(HAS_PLAIN_QUADS)
    result = links.x < 0.0 ? drawn(flags, sharpness) : premultiplied(LAST(uv));
#else
    result = premultiplied(LAST(uv));
#endif
    if ((flags & ADDITIVE) != 0) {
        result.a = 0.0;
    } else if (entry.y > 0.0) {
        vec2 at = vec2(on_screen.x, screen.y - on_screen.y) / screen.xy;
        float flash = (flags & KIND_MASK) == PICTURE ? accent.a : 0.0;  // it shows in the dark
        result.rgb *= mix(textureLod(light, at, 0.0).rgb * (255.0 / 128.0), vec3(1.0), flash);
    }
}
"""


def sources_of(variant: Variant) -> tuple[str, str]:
    """The vertex shader and the fragment shader."""
    kind, chain, has_plain_quads = variant
    prefixes = [f"effect{number}_" for number in range(len(chain))]
    pictures = ["original", *(f"{prefix}result" for prefix in prefixes)]
    defines = {
        "ENTRIES": ENTRIES_FOR_A_QUAD,
        "MARGIN": " + ".join(["0.0", *(f"max({prefix}margin(), 0.0)" for prefix in prefixes)]),
        "LAST": pictures[-1],
        **({"HAS_FRAME": 1} if kind in _ORIGINALS else {}),
        **({"INTO_CELLS": 1} if kind == "into cells" else {}),
        **({"HAS_PLAIN_QUADS": 1} if has_plain_quads else {}),
    }
    head = "".join(f"#define {name} {value}\n" for name, value in defines.items())
    vertex = [head, shaders.PLACING, _SHARED, _VARYINGS.replace("VARYING", "out")]
    fragment = [head, shaders.COLORING, _SHARED, _VARYINGS.replace("VARYING", "in")]
    fragment += [_FRAGMENT_HEAD, _ORIGINALS.get(kind, "")]
    for number, (shader, prefix) in enumerate(zip(chain, prefixes, strict=True)):
        value = f"vec4 $value(int n) {{ return fetch(values, int(links[{number}]) + n); }}\n"
        for_margin = [value, _NO_SAMPLING, shader.text]
        for_pixels = [
            value,
            _inputs(shader, chain[:number], pictures[number]),
            shader.text,
            _RESULT,
        ]
        vertex.append("".join(for_margin).replace("$", prefix))
        fragment.append("".join(for_pixels).replace("$", prefix))
    return "".join([*vertex, _VERTEX_MAIN]), "".join([*fragment, _FRAGMENT_MAIN])


# The margin is worked out in the vertex shader, which samples nothing.
_NO_SAMPLING = """\
vec4 $picture(vec2 at) { return vec4(0.0); }
vec4 $image(int number, vec2 at) { return vec4(0.0); }
"""
# `max` before `min`, so that what is not a number becomes 0 on most drivers.
_RESULT = """
vec4 $result(vec2 at) {
    return min(max($shade($picture(at), at, frame.zw, world_at(at), screen_at(at)), 0.0), 1.0);
}
"""


def _inputs(shader: Shader, earlier: Sequence[Shader], picture: str) -> str:
    """An instance's values are its numbers, and then the region of each of its images."""
    first_unit, first_region = sum(it.images for it in earlier), -(-shader.numbers // 4)
    slots = [(number, f"image{first_unit + number}") for number in range(shader.images)]
    return "\n".join(
        [
            *(f"uniform sampler2D {page};" for _, page in slots),
            f"vec4 $picture(vec2 at) {{ return {picture}(at); }}",
            "vec4 $image(int number, vec2 at) {",
            *(
                f"    if (number == {n}) return from_image({page}, $value({first_region + n}), at);"
                for n, page in slots
            ),
            "    return vec4(0.0);",
            "}\n",
        ]
    )
