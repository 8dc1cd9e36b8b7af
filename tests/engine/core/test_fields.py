"""The ways in which people write component classes."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import ClassVar

import pytest

from wireplay_engine.scene.column_component import ColumnComponent
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.errors import DestroyedError
from wireplay_engine.scene.fields import watched
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.world.values import Color, Vec2


@pytest.fixture
def owner(rig):
    return rig.scene.create_object()


class Plain(Component):
    speed: float = 2.0
    items: list[str] = ["sword"]
    lives: int
    path: list[Vec2] | None
    target: GameObject | None = None
    limit: ClassVar[int] = 3
    _secret: int = 0

    def on_awake(self):
        self.speed_at_awake = self.speed


def test_fields_and_their_defaults(owner):
    a, b = owner.add_component(Plain, speed=4.0), owner.add_component(Plain)
    a.items.append("shield")
    assert (a.speed_at_awake, b.speed, b.items, b.lives, b.path) == (4, 2, ["sword"], 0, None)
    assert list(Plain._info.defaults) == ["speed", "items", "lives", "path", "target"]
    assert Plain._info.types["target"] == GameObject | None


@pytest.mark.parametrize(
    ("name", "message"), [("sped", "no property"), ("on_update", "hook is on_component_update")]
)
def test_a_wrong_keyword_adds_nothing(owner, name, message):
    with pytest.raises(TypeError, match=message):
        owner.add_component(Plain, **{name: 1})
    assert owner.components == []


def test_misuse_is_explained(owner):
    with pytest.raises(TypeError, match=r"add_component\(Plain\)"):
        Plain()
    with pytest.raises(TypeError, match="subclass of Component"):
        owner.add_component(dict)
    with pytest.raises(TypeError, match=r"hides Component\.scene"):
        type("Portal", (Component,), {"scene": "cave"})


@pytest.mark.parametrize("calls_super", [False, True])
def test_an_own_init_runs_before_keywords_and_for_clones(rig, owner, calls_super):
    class Counter(Plain):
        def __init__(self):
            if calls_super:
                super().__init__()
            self.speed, self.ticks = 7.0, []

        def on_update(self, dt):
            self.ticks.append(self.speed)

    a = owner.add_component(Counter, speed=1.0)
    twin = owner.clone().get_component(Counter)
    rig.tick()
    assert a.ticks == twin.ticks == [1.0]


def test_a_failed_init_leaves_no_member_behind(rig, owner):
    class Broken(Component):
        def __init__(self):
            self.enabled = True
            raise ValueError("no")

        def on_update(self, dt): ...

    with pytest.raises(ValueError, match="no"):
        owner.add_component(Broken)
    assert len(rig.scene.update_set) == 0


def test_a_dataclass_is_a_component_like_any_other(rig, owner):
    @dataclass
    class Data(Component):
        ticks: int
        speed: float = field(default=3.0)
        items: list[int] = field(default_factory=lambda: [1])

        def __post_init__(self):
            self.ready = True

        def on_update(self, dt):
            self.ticks += 1

    class Faster(Data):
        speed = 9.0

    a, b, c = (owner.add_component(kind) for kind in (Data, Data, Faster))
    rig.tick()
    b.destroy()
    assert owner.components == [a, c] and a.ready and c.ready and a.items is not b.items
    assert [(it.ticks, it.speed, it.items) for it in (a, c)] == [(1, 3, [1]), (1, 9, [1])]


def test_a_watched_field_stays_watched_under_a_new_default(owner):
    class Lamp(Component):
        power: float = watched(1.0)

        def _field_changed(self, name):
            changes.append((name, self.power))

    class Bright(Lamp):
        power = 5.0

    changes = []
    owner.add_component(Lamp, power=2.0)
    bright = owner.add_component(Bright)
    bright.power += 1
    assert changes == [("power", 6.0)]


class Dot(ColumnComponent):
    size: float = 1.0
    hits: int
    offset: Vec2 = Vec2(1, 2)
    color: Color = Color()
    title: str = "dot"


def test_column_fields_live_in_columns_that_grow(rig):
    dots = [rig.scene.create_object().add_component(Dot, size=n, hits=n) for n in range(100)]
    columns = Dot._table_in(rig.scene).columns
    columns["size"].array[:] *= 2
    dots[3].enabled = False
    assert [(dot.size, dot.hits) for dot in dots] == [(2 * n, n) for n in range(100)]
    assert columns["active"].array.sum() == 99 and columns["hits"].array.sum() == 4950
    assert "title" not in columns
    assert dots[5].game_object.clone().get_component(Dot).size == 10


@pytest.mark.parametrize(("name", "value"), [("size", "big"), ("hits", 0.5), ("offset", (1,))])
def test_a_column_refuses_the_wrong_type(owner, name, value):
    dot = owner.add_component(Dot)
    with pytest.raises(TypeError, match=f"Dot.{name} is of type"):
        setattr(dot, name, value)
    assert getattr(dot, name) == Dot._info.defaults[name]


def test_a_reused_row_is_clean_and_the_next_component_inherits_the_handle(rig, owner):
    first, second = owner.add_component(Dot, offset=Vec2(9, 9)), owner.add_component(Dot)
    first.destroy()
    rig.tick()
    handle = rig.scene.tables["objects"].columns[Dot._table_name].cells[owner._row]
    assert handle == second._table.handles.cells[second._row]
    third = owner.add_component(Dot)
    assert third._row == first._row and third.offset == (1, 2)
    with pytest.raises(DestroyedError):
        first.size = 3


def test_subclasses_share_the_table_and_inherit_new_defaults(owner):
    class Big(Dot):
        size = 8.0

    class BigToo(Big):
        pass

    dots = [owner.add_component(kind) for kind in (Dot, Big, BigToo)]
    assert [dots[0]._table.columns["size"].cells[dot._row] for dot in dots] == [1, 8, 8]


def test_a_class_defined_again_gets_its_own_table(owner):
    for name in ("x", "y"):
        kind = type("Again", (ColumnComponent,), {"__annotations__": {name: float}, name: 2.0})
        assert getattr(owner.add_component(kind), name) == 2
