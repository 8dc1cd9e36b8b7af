"""The game's Python: one component and three nodes. game.toml lists this module.

Graphs use all of it as they use what is built in, and `wireplay check` checks their types.
"""

from collections.abc import Iterator
from itertools import pairwise

from wireplay import Component, GameObject, Hook, Scene, Vec2, node, pure


class Bug(Component):
    """Follows a route, and can be hurt and chilled.

    speed: pixels a second.
    health: what it can still take.
    armor: how much less each hit does.
    route: the points that it has yet to pass.
    """

    # Annotated fields can be set in prefabs, in the inspector and by graphs.
    speed: float = 60.0
    health: float = 10.0
    armor: float = 0.0
    route: list[Vec2] = []
    _chilled_until = 0.0

    # Each hook is a root for the graphs on the same object: `on hurt(amount) { }`.
    on_hurt = Hook("It was hit, and lives.", amount=float)
    on_beaten = Hook("Its health ran out.")
    on_arrived = Hook("It reached the end of its route.")

    # Public properties and methods are nodes: `other.get(Bug).hit(3)`.
    @property
    def is_chilled(self) -> bool:
        """Whether it moves at half its speed."""
        return self.scene.time.now < self._chilled_until

    def chill(self, seconds: float) -> None:
        """Halves its speed for a while."""
        self._chilled_until = max(self._chilled_until, self.scene.time.now + seconds)

    def hit(self, damage: float, pierces: bool = False) -> None:
        """Hurts it. Armor takes off at most three quarters, and nothing if the hit pierces."""
        if self.health <= 0:
            return
        amount = damage if pierces else max(damage - self.armor, damage / 4)
        self.health -= amount
        if self.health > 0:
            self.fire("on_hurt", amount)
        else:
            self.fire("on_beaten")

    @pure
    def distance_left(self) -> float:
        """How far it has yet to go."""
        points = [self.game_object.position, *self.route]
        return sum((end - start).length for start, end in pairwise(points))

    def on_update(self, dt: float) -> None:
        step = self.speed * dt * (0.5 if self.is_chilled else 1)
        while self.route:
            gap = self.route[0] - self.game_object.position
            if gap.length > step:
                self.game_object.position += gap.normalized() * step
                return
            step -= gap.length
            self.game_object.position = self.route.pop(0)
            if not self.route:
                self.fire("on_arrived")


def bugs_near(scene: Scene, point: Vec2, reach: float) -> list[Bug]:
    near = [it for it in scene.find_all_with_tag("bug") if (it.position - point).length <= reach]
    return [bug for it in near if (bug := it.get_component(Bug))]


# A pure node may stand in an expression. The engine fills in `scene`, so that is no pin.
@node("bugs/chain_from", pure=True)
def chain_from(scene: Scene, first: Bug, count: int, gap: float = 90) -> list[Bug]:
    """Up to `count` bugs, each the nearest to the one before and within `gap` of it."""
    chain = [first]
    while len(chain) < count:
        last = chain[-1].game_object.position
        others = [bug for bug in bugs_near(scene, last, gap) if bug not in chain]
        if not others:
            break
        chain.append(min(others, key=lambda bug: (bug.game_object.position - last).length))
    return chain


# A node with outputs is a branch. It returns the output to take, with that output's values.
@node("bugs/find_target", outputs={"found": {"bug": Bug}, "nothing": {}})
def find_target(scene: Scene, point: Vec2, reach: float) -> tuple[str, Bug] | str:
    """Takes `found` with the bug in reach that is closest to the end of its route."""
    bugs = bugs_near(scene, point, reach)
    return ("found", min(bugs, key=Bug.distance_left)) if bugs else "nothing"


# A generator is a node that waits. Each `yield` lasts a frame. A game cannot be saved in its
# middle, so this one is used only once the game is won.
@node("motion/lob")
def lob(scene: Scene, thing: GameObject, to: Vec2, seconds: float, height: float) -> Iterator[None]:
    """Throws an object in an arc, and goes on when it lands."""
    start, began = thing.position, scene.time.now
    while (share := (scene.time.now - began) / seconds) < 1:
        lift = 4 * height * share * (1 - share)
        thing.position = start + (to - start) * share - Vec2(0, lift)
        yield
    thing.position = to
