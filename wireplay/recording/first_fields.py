"""The fields that built-in components had in the first format of recordings.

A field that was added since counts in the state hash only where it differs from its default, so
that older recordings still replay.
"""

from wireplay_engine.inside.components import info_of
from wireplay_engine.scene.component import Component
from wireplay_nodes.catalog import COMPONENTS

_WIDGET = "anchor offset size margin opacity layer"
_FIRST_FIELDS = {
    "Sprite": "image color frame columns rows flip_x flip_y origin size tiled parallax layer "
    "y_sort additive",
    "Shape": "kind size radius points corner_radius origin color outline outline_color glow layer "
    "y_sort additive",
    "Text": "text size color bold align wrap_width outline outline_color layer y_sort",
    "Animator": "clips clip fps clip_fps loop speed progress",
    "Particles": "rate emitting duration start_burst destroy_when_done lifetime speed variation "
    "direction spread radius area gravity drag spin start_color end_color start_size end_size "
    "softness image additive layer",
    "Camera": "target offset smoothing zoom bounds_min bounds_max",
    "Body": "kind velocity angular_velocity mass gravity_scale damping angular_damping "
    "fixed_rotation",
    "Collider": "shape size radius points offset trigger friction bounce one_way layer "
    "collides_with",
    "CharacterController": "size offset velocity gravity max_fall_speed max_slope step_height "
    "push_force layer collides_with",
    "Crowd": "radius",
    "TileMap": "file layer physics_layer",
    "NavGrid": "columns rows cell_size diagonal tile_map",
    "Networked": "fields snap_distance",
    "Label": f"{_WIDGET} text text_size color bold align wrap outline outline_color",
    "Button": f"{_WIDGET} text text_size text_color color focus_color corner_radius clickable "
    "focusable sound",
    "Bar": f"{_WIDGET} value maximum color track_color corner_radius",
    "Panel": f"{_WIDGET} color border_color corner_radius padding modal backdrop_color "
    "blocks_pointer",
    "Picture": f"{_WIDGET} image color frame columns rows",
    "Row": f"{_WIDGET} gap padding align justify",
    "Column": f"{_WIDGET} gap padding align justify",
}


def split_fields(kind: type[Component]) -> tuple[list[str], list[str]]:
    """Those that always count, in their first order, and those that were added since."""
    built_in = next((each for each in kind.__mro__ if each in COMPONENTS), None)
    fields = list(info_of(kind).defaults)
    if built_in is None or built_in.__name__ not in _FIRST_FIELDS:
        return fields, []
    first = _FIRST_FIELDS[built_in.__name__].split()
    heirs = kind.__mro__[: kind.__mro__.index(built_in)]
    own = {name for each in heirs for name in vars(each).get("__annotations__", ())}
    rest = [name for name in fields if name not in first]
    return first + [it for it in rest if it in own], [it for it in rest if it not in own]
