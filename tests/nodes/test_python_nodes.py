from collections.abc import Generator, Iterator
from typing import Literal, NamedTuple

import pytest

from support.graphs import Stage, library_of, problems_of, run
from wireplay import Component, Context, GameObject, Scene, Vec2, node, pure


class Loot(NamedTuple):
    at: Vec2
    gold: int


@node("test/falloff", pure=True)
def falloff(damage: float, distance: float, *, reach: float = 200.0) -> float:
    return damage * max(0.0, 1.0 - distance / reach)


@node
def drop(where: GameObject, kind: Literal["coin", "gem"] = "coin") -> Loot:
    return Loot(where.position, len(kind))


@node("test/tally")
def tally(context: Context, scene: Scene) -> int:
    context.memory["n"] = context.memory.get("n", 0) + (context.scene is scene)
    return context.memory["n"]


@node("test/fuse")
def fuse(seconds: float) -> Generator[float | None, None, str]:
    yield seconds
    yield None
    return "bang"


@node("test/parity", outputs={"even": {"half": int}, "odd": {}})
def parity(n: int):
    return "odd" if n % 2 else ("even", n // 2)


@node("test/fill")
def fill(items: list[Vec2]) -> None:
    items.append(Vec2(1, 2))


@node("test/crash")
def crash() -> None:
    raise KeyError("oops")


@node("test/give_text")
def give_text(n: int) -> str:
    return [None, 5][n]


@node("test/give_number")
def give_number(n: int) -> float:
    return [None, "1.5"][n]


@node("test/give_points")
def give_points(n: int) -> list[Vec2]:
    return [None, [(1, 2)]][n]


class Health(Component):
    points: int = 3
    team: Literal["red", "blue"] = "red"
    rival: "Health | None" = None
    _secret: int = 0

    @property
    def is_dead(self) -> bool:
        return self.points <= 0

    @pure
    def share(self, of: int = 6) -> float:
        return self.points / of

    def hurt(self, amount: int) -> None:
        self.points -= amount

    def recover(self) -> Iterator[float]:
        yield 0.1
        self.points = 9


class Armour(Health):
    def hurt(self, amount: int) -> None:
        self.points -= 1


THINGS = [falloff, drop, tally, fuse, parity, fill, crash, give_text, give_number, give_points]
THINGS += [Health, Armour]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("log(falloff(10, 100) + falloff(4, 1, reach = 2))", "7.0"),
        ('let loot = drop(self, "gem"); log(loot.gold + loot.at.x)', "3.0"),
        ("for i in range(0, 2) { let a = tally(); let b = tally(); log(a * 10 + b) }", "11 22"),
        ('let word = fuse(0.25); log("{word} {time.frame}")', "bang 4"),
        ('for n in [4, 5] { parity(n) { even(h) { log(h) } odd { log("odd") } } }', "2 odd"),
        ("let a: list[vec2] = []; fill(a); log(a[0].y)", "2.0"),
        (
            "let h = self.add(Health); h.points += 3; log(h.share()); h.hurt(6); log(h.is_dead)",
            "1.0 true",
        ),
        ("self.add(Armour); self.get(Health).hurt(9); log(self.get(Armour).points)", "2"),
        ("let h = self.add(Health); h.recover(); log(h.points)", "9"),
        ("let h = self.add(Health); h.rival = h; h.destroy(); log(h == none)", "true"),
    ],
)
def test_functions_and_components_are_nodes(body, expected):
    assert " ".join(run(f"on start {{ {body} }}", 4, things=THINGS)) == expected


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('drop(self, "gme")', "not one of the choices"),
        ("log(tally())", "is an action"),
        ("self.get(Health).is_dead = true", "read-only"),
        ("log(self.get(Health)._secret)", "has no `_secret`"),
        ('self.get(Health).team = "green"', "not one of the choices"),
    ],
)
def test_their_use_is_checked(body, message):
    (problem,) = problems_of(f"on start {{ {body} }}", things=THINGS)
    assert message in problem.message


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("crash()", "KeyError: 'oops' (in the node `crash`)"),
        ('drop(find("Nobody"))', "is none"),
        ('let kind = "gme"; drop(self, kind)', "not one of the choices"),
        ('let h = self.add(Health); let team = "green"; h.team = team', "not one of the choices"),
        ("give_text(0)", "expected string, not none"),
        ("give_text(1)", "expected string, not 5"),
        ("give_number(0)", "expected float, not none"),
        ("give_number(1)", 'expected float, not "1.5"'),
        ("give_points(0)", "expected list[vec2], not none"),
    ],
)
def test_their_failures_name_the_node(body, message):
    stage = Stage(things=THINGS)
    stage.add(f"on start {{\n{body}; log(1) }}")
    assert stage.tick() == []
    (error,) = stage.scene.errors
    assert message in error.message
    assert error.line == 2


def test_a_function_that_cannot_be_a_node_says_why():
    @node
    def vague(amount) -> None: ...

    with pytest.raises(TypeError, match=r"`vague` cannot be a node: annotate `amount`"):
        library_of(things=[vague])


class Vague(Component):
    seen: set[int]
    speed = 3

    @property
    def mood(self):
        return "fine"

    def heal(self, amount):
        pass


@pytest.mark.parametrize("use", ["log(it.seen)", "log(it.speed)", "log(it.mood)", "it.heal(1)"])
def test_a_member_that_graphs_cannot_use_says_why(use):
    (problem,) = problems_of(f"on start {{ let it = self.get(Vague); {use} }}", things=[Vague])
    assert "with a type that graphs have" in problem.message
