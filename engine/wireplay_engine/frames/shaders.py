"""The plain GPU program. It draws every kind of quad, so mixing kinds costs no draw calls.

There are no vertex buffers: each quad is one record (see `quads.py`) that its six vertices
fetch from data textures. Colours leave it premultiplied, so zero alpha is additive blending.
`effect_shaders.py` gives the same two halves other mains. All is valid as GLSL 3.30 and ES 3.00.
"""

from wireplay_engine.frames import quads

_CONSTANTS = (
    *("TEXTURE_WIDTH", "PICTURE", "GLYPH", "RECT", "ELLIPSE", "POLYGON", "DOT", "KIND_MASK"),
    *("FLIP_X", "FLIP_Y", "FLIP_DIAGONAL", "ADDITIVE", "SCREEN_SPACE", "CRISP", "MOST_LEVELS"),
)
COMMON = (
    "".join(f"const int {name} = {getattr(quads, name)};\n" for name in _CONSTANTS)
    + """
vec4 fetch(sampler2D data, int index) {
    return texelFetch(data, ivec2(index % TEXTURE_WIDTH, index / TEXTURE_WIDTH), 0);
}
"""
)

PLACING = (
    COMMON
    + """
uniform sampler2D places, boxes, colors, sources, accents, styles, sequence, corners;
uniform vec4 camera;  // centre, zoom, radians
uniform vec4 screen;  // logical size, pixels per logical unit, whether it is pixel art
uniform vec2 scroll;  // how far the camera is from where parallax has no effect

out vec2 point;  // pictures: 0 to 1 across the frame; shapes: world units
flat out vec4 color, source, accent;
flat out vec4 detail;  // flags, world units per pixel, and two numbers for the kind
flat out float level;  // of a picture's mipmaps; 0 is the picture itself

vec2 turned(vec2 v, float angle) {
    if (angle == 0.0) return v;
    return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * v;
}

// From the middle of the logical screen.
vec2 seen(vec2 position, bool on_screen, float parallax) {
    if (on_screen) return position - screen.xy * 0.5;
    return turned(position + scroll * (1.0 - parallax) - camera.xy, -camera.w) * camera.z;
}

// A clipped quad is upright, so moving its vertices cuts it at no cost for each pixel.
vec2 clipped(vec2 local, vec4 place) {
    int first = int(place.w) - 1;
    vec2 low = fetch(corners, first).xy, high = fetch(corners, first + 1).xy;
    return clamp(local, low - place.xy, high - place.xy);
}

// A picture that is squeezed along only one axis stays sharp along the other.
float level_for(vec2 texels, vec2 pixels) {
    vec2 levels = log2(max(texels / max(pixels, 1e-6), 1e-6));
    float wanted = min(max(levels.x, levels.y) - 0.5, min(levels.x, levels.y));
    // At the last level, a whole texel still lies inside the frame.
    float last = floor(log2((min(source.z, source.w) + 1.0) * 0.5));
    return max(0.0, min(wanted, min(last, float(MOST_LEVELS))));
}

// Where this vertex of a quad is seen. `local` is the same around its place, with the margin.
vec2 placed(int index, vec2 margin, out vec2 local) {
    int vertex = gl_VertexID % 6;
    vec2 corner = vec2((0x16 >> vertex) & 1, (0x34 >> vertex) & 1);
    vec4 place = fetch(places, index), box = fetch(boxes, index), style = fetch(styles, index);
    color = clamp(fetch(colors, index), 0.0, 1.0);
    accent = clamp(fetch(accents, index), 0.0, 1.0);
    source = fetch(sources, index);
    int flags = int(style.x), kind = flags & KIND_MASK;
    bool on_screen = (flags & SCREEN_SPACE) != 0;
    float pixel = 1.0 / (screen.z * (on_screen ? 1.0 : camera.z));
    detail = vec4(style.x, pixel, style.zw);
    level = 0.0;
    if (kind <= GLYPH) {
        if (margin != vec2(0.0)) corner += (corner * 2.0 - 1.0) * margin / max(abs(box.zw), 1e-6);
        local = box.xy + box.zw * corner;
        point = corner;
        if (place.w > 0.0 && box.z * box.w != 0.0) {
            local = clipped(local, place);
            point = (local - box.xy) / box.zw;
        }
        if ((flags & FLIP_X) != 0) point.x = 1.0 - point.x;
        if ((flags & FLIP_Y) != 0) point.y = 1.0 - point.y;
        if ((flags & FLIP_DIAGONAL) != 0) point = point.yx;
        point *= style.zw;
        vec2 pixels = abs((flags & FLIP_DIAGONAL) != 0 ? box.wz : box.zw) / pixel;
        level = level_for(source.zw * style.zw, pixels);
    } else {
        vec2 reach = abs(box.zw) * 0.5;
        point = (corner * 2.0 - 1.0) * (reach + max(source.z, 0.0) + pixel * 0.75 + margin);
        if (min(reach.x, reach.y) <= 0.0) point = vec2(0.0);
        local = box.xy + box.zw * 0.5 + point;
        if (place.w > 0.0) {
            local = clipped(local, place);
            point = local - box.xy - box.zw * 0.5;
        }
        if (kind == POLYGON) point = local; else detail.zw = reach;
    }
    vec2 position = seen(place.xy + turned(local, radians(place.z)), on_screen, style.y);
    if ((flags & CRISP) != 0) {
        vec2 pixels = (seen(place.xy, on_screen, style.y) + screen.xy * 0.5) * screen.z;
        position += (floor(pixels + 0.501) - pixels) / screen.z;
    }
    return position;
}
"""
)

VERTEX = (
    PLACING
    + """
void main() {
    vec2 local;
    vec2 position = placed(int(fetch(sequence, gl_VertexID / 6).r), vec2(0.0), local);
    gl_Position = vec4(position / screen.xy * vec2(2.0, -2.0), 0.0, 1.0);
}
"""
)

COLORING = (
    COMMON
    + """
uniform sampler2D pictures, glyphs, corners;
uniform vec4 screen;

in vec2 point;
flat in vec4 color, source, accent, detail;
flat in float level;
out vec4 result;

vec4 premultiplied(vec4 c) { return vec4(c.rgb * c.a, c.a); }

// Hard texels, blended over one screen pixel only where they meet.
vec2 hardened(vec2 texel, vec2 texels_per_pixel) {
    vec2 seam = floor(texel + 0.5);
    return seam + clamp((texel - seam) / clamp(texels_per_pixel, 1e-5, 1.0), -0.5, 0.5);
}

vec4 tinted(vec4 found) {
    return vec4(mix(found.rgb * color.rgb, accent.rgb * found.a, accent.a), found.a) * color.a;
}

// It takes only texels that lie wholly inside the frame, so that no neighbour bleeds in.
vec4 shrunk(vec2 texel, float whole_level) {
    float side = exp2(whole_level);
    vec2 low = ceil(source.xy / side) + 0.5, high = floor((source.xy + source.zw) / side) - 0.5;
    texel = clamp(source.xy + texel, low * side, max(low, high) * side);
    return textureLod(pictures, texel / vec2(textureSize(pictures, 0)), whole_level);
}

vec4 picture(vec2 point, vec2 texels_per_pixel) {
    vec2 texel = (point - clamp(floor(point), vec2(0.0), ceil(detail.zw) - 1.0)) * source.zw;
    if (level > 0.0) {
        float finer = floor(level);
        return tinted(mix(shrunk(texel, finer), shrunk(texel, finer + 1.0), level - finer));
    }
    if (screen.w > 0.0) texel = hardened(texel, texels_per_pixel);
    texel = source.xy + clamp(texel, vec2(0.5), source.zw - 0.5);
    return tinted(textureLod(pictures, texel / vec2(textureSize(pictures, 0)), 0.0));
}

float polygon_distance(vec2 point) {
    int first = int(detail.z), count = int(detail.w);
    float nearest = 1e30, side = 1.0;
    vec2 start = fetch(corners, first + count - 1).xy;
    for (int n = 0; n < count; n++) {
        vec2 end = fetch(corners, first + n).xy, edge = end - start, to_point = point - start;
        float along = clamp(dot(to_point, edge) / max(dot(edge, edge), 1e-12), 0.0, 1.0);
        vec2 gap = to_point - edge * along;
        nearest = min(nearest, dot(gap, gap));
        bool straddles = (start.y > point.y) != (end.y > point.y);
        if (straddles && to_point.x < edge.x * to_point.y / edge.y) side = -side;
        start = end;
    }
    return side * sqrt(nearest);
}

float distance_to_edge(int kind, vec2 point) {
    if (kind == POLYGON) return polygon_distance(point);
    vec2 reach = detail.zw;
    float shorter = min(reach.x, reach.y);
    if (kind == RECT) {
        float radius = clamp(source.x, 0.0, shorter);
        vec2 beyond = abs(point) - reach + radius;
        return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - radius;
    }
    float level = length(point / reach), slope = length(point / (reach * reach));
    return slope > 0.0 ? level * (level - 1.0) / slope : -shorter;
}

vec4 shape(int kind, vec2 point) {
    float away = distance_to_edge(kind, point);
    float pixel = detail.y, outline = source.y, glow = source.z;
    float inside = clamp(0.5 - away / pixel, 0.0, 1.0);
    vec4 fill = premultiplied(color);
    if (kind == DOT) {
        return fill * smoothstep(0.0, max(source.x * detail.z, pixel), pixel * 0.5 - away);
    }
    vec4 body = fill * inside;
    if (outline > 0.0) {
        float border = inside - clamp(0.5 - (away + outline) / pixel, 0.0, 1.0);
        body += border * (premultiplied(accent) - fill * accent.a);
    }
    if (glow > 0.0) {
        float fade = 1.0 - clamp(max(away, -away - outline) / glow, 0.0, 1.0);
        vec4 light = outline > 0.0 ? premultiplied(accent) : fill;
        float covered = outline > 0.0 ? body.a : inside;
        body += light * (0.55 * fade * fade * fade) * (1.0 - covered);
    }
    return body;
}

vec4 drawn(int flags, vec2 texels_per_pixel) {
    int kind = flags & KIND_MASK;
    if (kind == PICTURE) return picture(point, texels_per_pixel);
    if (kind != GLYPH) return shape(kind, point);
    vec2 texel = point * source.zw;
    if ((flags & CRISP) != 0) texel = hardened(texel, texels_per_pixel);
    texel = (source.xy + texel) / vec2(textureSize(glyphs, 0));
    return tinted(textureLod(glyphs, texel, 0.0));
}
"""
)

FRAGMENT = (
    COLORING
    + """
void main() {
    int flags = int(detail.x);
    result = drawn(flags, fwidth(point) * source.zw);
    if ((flags & ADDITIVE) != 0) result.a = 0.0;
}
"""
)
