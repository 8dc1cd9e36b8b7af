from pathlib import Path

import pytest

from support.sheets import write_sheet
from support.workbench import Workbench
from wireplay.editing.pictures import Slicing, guess_slicing, pixels_of
from wireplay.editing.scenes import clips
from wireplay.editing.scenes.change import Change
from wireplay.editing.scenes.fields import Describer
from wireplay.editing.scenes.fitting import fitted_values
from wireplay.editing.scenes.grips import grips_of
from wireplay.editing.stage import Stage
from wireplay_engine.world.values import Vec2
from wireplay_graphs.editing.refusal import Refusal

PLATFORMER = Path(__file__).parents[3] / "examples" / "platformer"
MAIN, A = "main.scene", ("A",)


@pytest.mark.parametrize(
    ("name", "columns"),
    {
        "fox": 9,
        "coin": 4,
        "beetle": 2,
        "bat": 2,
        "frog": 3,
        "mushroom": 3,
        "heart": 2,
        "home": 1,
        "logo": 1,
    }.items(),
)
def test_the_frames_of_a_sheet_are_found(name, columns):
    assert guess_slicing(pixels_of(PLATFORMER, f"art/{name}.png")) == Slicing(columns, 1)


@pytest.mark.parametrize(
    ("drawn", "kind", "values"),
    [
        # Frame 1 has its art from 5,2 to 15,8 of 24 by 16, and is turned in the sheet.
        (
            'Sprite { image = "hero.json"; frame = 1 }',
            "Collider",
            {"size": (10, 6), "offset": (-2, -3)},
        ),
        (
            'Sprite { image = "hero.json"; frame = 1; flip_x = true; size = vec2(48, 16) }',
            "Collider",
            {"size": (20, 6), "offset": (4, -3)},
        ),
        (
            'Sprite { image = "hero.png"; columns = 4 }',
            "Collider",
            {"size": (10, 6), "offset": (-1, -2)},
        ),
        ('Shape { kind = "circle"; radius = 7 }', "Collider", {"shape": "circle", "radius": 7}),
        (
            "object Look { position = vec2(0, 2); scale = vec2(2, 1)\n"
            "Shape { size = vec2(4, 10) } }",
            "CharacterController",
            {"size": (8, 14)},
        ),
        ('Sprite { image = "gone.png" }', "Collider", {}),
        ("Shape { }", "Body", {}),
    ],
)
def test_a_new_collider_fits_what_is_drawn(tmp_path, drawn, kind, values):
    write_sheet(tmp_path)
    bench = Workbench(tmp_path, {MAIN: f"object A {{ {drawn} }}"})
    assert fitted_values(Change(bench.project), MAIN, A, kind) == values


def test_a_clip_takes_its_speed_and_events_along(tmp_path):
    animator = 'clips = {"a": [0, 1], "b": [2]}; clip = "a"; events = {"a": {0: "lift", 1: "step"}}'
    write_sheet(tmp_path)
    scene = f'object A {{ Sprite {{ image = "hero.json" }}; Animator {{ {animator} }} }}'
    bench = Workbench(tmp_path, {MAIN: scene})

    def now():
        return clips.clips_of(
            Describer(bench.project, MAIN), Change(bench.project).outline(MAIN)[A]
        )

    bench.run(clips.set_rate, MAIN, A, "a", 4)
    bench.run(clips.rename_clip, MAIN, A, "a", "walk")
    bench.run(clips.set_frames, MAIN, A, "walk", [3])
    assert bench.change.notes == ['The event "step" went with its frame']
    assert now() == ({"walk": [3], "b": [2]}, "walk", 10, {"walk": 4}, {"walk": {0: "lift"}})
    with pytest.raises(Refusal, match="already"):
        bench.run(clips.rename_clip, MAIN, A, "walk", "b")
    bench.run(clips.rename_clip, MAIN, A, "walk", None)
    assert 'Animator { clips = {"b": [2]} }' in bench.documents.text(MAIN)


TURNED = "position = vec2(100, 50); rotation = 90; scale = vec2(2, 2)"


@pytest.mark.parametrize(
    "scene",
    [
        f"object A {{ {TURNED}; Collider {{ size = vec2(20, 10); offset = vec2(3, 0) }} }}",
        f'object A {{ {TURNED}; Collider {{ shape = "polygon"; offset = vec2(1, 1)\n'
        "points = [vec2(0, 0), vec2(20, 0), vec2(0, 20)] } }",
        f'object A {{ {TURNED}; Joint {{ kind = "rope"; other = ref("B") }} }}\n'
        "object B { position = vec2(9, 9); rotation = 180 }",
        'object A { Button { anchor = "bottom_right"; size = vec2(200, 60) } }',
        "object A { Panel { size = vec2(200, 60) }; Column { } }",
    ],
)
def test_each_handle_ends_where_it_is_dragged(tmp_path, scene):
    project = Workbench(tmp_path, {MAIN: scene}).project
    stage = Stage(project, MAIN)
    stage.refresh()
    component = stage.components_of(A)[0]
    grips = [it for it in grips_of(component) if it.name not in ("top", "left", "right", "bottom")]
    assert len(grips) >= 2
    for grip in grips:
        goal = grip.at + Vec2(4, -6)
        values = grip.moved(goal, float, False)
        before = {name: getattr(component, name) for name in values}
        for name, value in values.items():
            setattr(component, name, value)
        stage.scene.tick(0)
        moved = {it.name: it.at for it in grips_of(component)}
        assert moved[grip.name.removeprefix("new ")] == pytest.approx(goal)
        if grip.name == "top left":
            assert moved["bottom right"] == pytest.approx(grips[3].at)
        for name, value in before.items():
            setattr(component, name, value)
    stage.close()
