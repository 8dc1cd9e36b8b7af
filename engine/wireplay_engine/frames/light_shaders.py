"""The programs that draw a view's light: half of its brightness, so that it can go up to 2.

`lamps` has three entries for each light:

    x, y, radius, falloff
    red, green, blue, softness
    the way that it shines, and the cosines of the angles where it ends and where it is whole

`edges` has an entry for each edge that casts a shadow, from one end to the other.
"""

from wireplay_engine.frames.shaders import COMMON

SAMPLERS = ("light", "lamps", "edges")

_PLACING = (
    COMMON
    + """
uniform sampler2D lamps, edges;
uniform vec4 camera, screen;
out vec2 point;  // from the light

vec2 corner() { return vec2((0x16 >> gl_VertexID % 6) & 1, (0x34 >> gl_VertexID % 6) & 1); }

mat2 turning(float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)); }

void show(vec2 lamp) {
    vec2 seen = turning(-camera.w) * (lamp - camera.xy + point) * camera.z;
    gl_Position = vec4(seen / screen.xy * vec2(2.0, -2.0), 0.0, 1.0);
}
"""
)

LAMP = (
    _PLACING
    + """
flat out vec4 place, color, cone;
uniform vec2 lamp_pixel;  // in the world

void main() {
    int first = gl_VertexID / 6 * 3;
    place = fetch(lamps, first);
    color = fetch(lamps, first + 1);
    cone = fetch(lamps, first + 2);
    // Upright on the screen, and over all that its shadows were clipped to.
    point = turning(camera.w) * ((corner() * 2.0 - 1.0) * (place.z + 3.0 * lamp_pixel));
    show(place.xy);
}
""",
    """
in vec2 point;
flat in vec4 place, color, cone;
out vec4 result;

void main() {
    float away = max(length(point), 1e-6), near = 1.0 - away / place.z;
    float fade = pow(max(near, 1e-6), place.w) * clamp(near / max(fwidth(near), 1e-6), 0.0, 1.0);
    fade *= smoothstep(cone.z, cone.w, dot(point, cone.xy) / away);
    // Too little noise to see hides the steps between eight-bit values.
    float noise = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    result = vec4(color.rgb * fade * (128.0 / 255.0) + noise * (0.98 / 255.0), 0.0);
}
""",
)

# A lamp is a line that faces the pixel. Each edge adds to alpha the share of it that it hides.
SHADOW = (
    _PLACING
    + """
uniform vec4 lamp;  // x, y, radius, softness
flat out vec4 edge;

// Along the outer side of the soft shadow of an end, but never back through the edge.
vec2 outwards(vec2 end, float side, vec2 along) {
    float away = max(length(end), 1e-6), sine = min(lamp.w / away + 0.01, 1.0);
    vec2 way = (end * sqrt(1.0 - sine * sine) + vec2(end.y, -end.x) * side * sine) / away;
    if (sine == 1.0) return -along * side;
    return dot(way, vec2(along.y, -along.x)) >= 0.0 ? way : along * sign(dot(way, along));
}

void main() {
    edge = fetch(edges, gl_VertexID / 9);
    vec2 along = normalize(edge.zw - edge.xy);
    vec2 first = outwards(edge.xy, 1.0, along), last = outwards(edge.zw, -1.0, along);
    vec2 middle = normalize(first + last + vec2(along.y, -along.x) * 1e-3);
    float far = lamp.z * 4.0;
    vec2 fan[5] = vec2[5](
        edge.xy, edge.zw, edge.zw + last * far,
        (edge.xy + edge.zw) * 0.5 + middle * far * 1.5, edge.xy + first * far
    );
    int vertex = gl_VertexID % 9;
    point = fan[vertex % 3 == 0 ? 0 : vertex / 3 + vertex % 3];
    show(lamp.xy);
}
""",
    """
uniform vec4 lamp;
in vec2 point;
flat in vec4 edge;
out vec4 result;

// How much of the lamp lies to one side of a point, which is so far ahead and so far across.
float beside(vec2 end, float away) {
    return smoothstep(-1.0, 1.0, end.y / end.x * away / max(lamp.w, 1e-3));
}

void main() {
    float away = max(length(point), 1e-2);
    vec2 ahead = -point / away, across = vec2(ahead.y, -ahead.x);
    vec2 a = vec2(dot(edge.xy - point, ahead), dot(edge.xy - point, across));
    vec2 b = vec2(dot(edge.zw - point, ahead), dot(edge.zw - point, across));
    // Only what lies between the pixel and the lamp hides anything.
    vec2 ends = clamp(vec2(a.x, b.x), 1e-3, away), sides = vec2(a.y, b.y);
    if (abs(b.x - a.x) > 1e-4) sides += (ends - vec2(a.x, b.x)) * (b.y - a.y) / (b.x - a.x);
    float hidden = beside(vec2(ends.y, sides.y), away) - beside(vec2(ends.x, sides.x), away);
    bool is_between = max(a.x, b.x) > 1e-3 && min(a.x, b.x) < away;
    result = vec4(0.0, 0.0, 0.0, is_between ? max(hidden, 0.0) : 0.0);
}
""",
)

BACKGROUND = (
    _PLACING
    + """
void main() {
    point = corner();
    gl_Position = vec4(point * 2.0 - 1.0, 0.0, 1.0);
}
""",
    """
uniform sampler2D light;
uniform vec4 background;
in vec2 point;
out vec4 result;

void main() {
    result = vec4(background.rgb * textureLod(light, point, 0.0).rgb * (255.0 / 128.0), 1.0);
}
""",
)
