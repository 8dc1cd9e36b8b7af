"""What reaches a client, and what runs where."""

from pathlib import Path

import pytest

from support.network import WALKERS, graph_on, relay, table_for, walkers
from support.projects import write_project
from wireplay import Assets, Body, GraphError, Network, Shape, Text, Vec2, parse_graph
from wireplay.network.messages import Snapshot
from wireplay.project.project import Project, assets_of
from wireplay.testing import Game
from wireplay_nodes.running.runtime import Runtime


def thing(graph, more=""):
    scene = f'object Thing {{ Networked {{ }}; Script {{ graph = "a.graph" }} }}\n{more}'
    return {"main.scene": scene, "a.graph": graph}


def test_each_player_moves_only_their_own_and_taps_are_not_lost(tmp_path):
    with table_for(tmp_path) as table:
        one, two = table.join(), table.join()
        table.until(lambda: len(walkers(one.scene)) == len(walkers(two.scene)) == 2)
        assert two.scene.services[Network].players == [1, 2]
        one.input.press("d")
        two.input.tap("space")
        two.input.tap("space")
        two.input.move_pointer((30, 40))
        seen = walkers(two.scene)
        table.until(lambda: seen[1].position.x > 10 and graph_on(seen[2]).jumps == 2)
        assert (seen[2].position, graph_on(seen[1]).jumps) == ((0, 0), 0)
        assert graph_on(seen[2]).target == (30, 40)


def test_bindings_the_camera_and_menus_stay_local(tmp_path):
    scene = WALKERS["main.scene"] + "\nobject Eye { Camera { } }"
    scene += "\nobject Menu { active = false; Panel { modal = true } }"
    with table_for(tmp_path, WALKERS | {"main.scene": scene}) as table:
        client = table.join()
        walker = graph_on(walkers(table.scene)[1])
        client.input.bind("jump", "j")
        client.scene.find("Eye").position = (1000, 0)
        client.input.tap("space")
        client.input.move_pointer((400, 300))
        table.until(lambda: walker.target == (1000, 0))
        client.scene.find("Menu").active = True
        client.input.tap("j")
        client.input.move_pointer((401, 300))
        table.until(lambda: walker.target == (1001, 0))
        assert walker.jumps == 0
        client.scene.find("Menu").active = False
        table.steps(2)
        client.input.tap("j")
        table.until(lambda: walker.jumps == 1)


ROOTS = """
    on start { log("{self.name} plain {is_server}") }
    server on start { log("{self.name} server") }
    client on start { log("{self.name} client") }
"""
SIDES = thing(ROOTS, 'object Hud { Script { graph = "a.graph" } }')


def test_which_roots_run_where(tmp_path):
    with table_for(tmp_path, SIDES) as table:
        client = table.join()
        assert table.log == ["Thing plain true", "Thing server", "Hud plain true", "Hud server"]
        assert client.log == ["Thing client", "Hud plain false", "Hud client"]


@pytest.mark.parametrize("tier", ["python", "native"])
def test_a_plain_update_does_not_move_a_copy(tmp_path, tier):
    files = thing("var n = 0\non update { n += 1 }", 'object B { Script { graph = "a.graph" } }')
    with table_for(tmp_path, files) as table:
        client = table.join(tier=tier)
        table.until(lambda: graph_on(client.scene.find("B")).n > 5)
        assert graph_on(client.scene.find("Thing")).n == 0


def test_alone_it_is_both_sides_with_one_player(tmp_path):
    game = Game(write_project(tmp_path / "sides", SIDES))
    game.step()
    assert game.log[:3] == ["Thing plain true", "Thing server", "Thing client"]
    game = Game(write_project(tmp_path / "walkers", WALKERS))
    game.hold("right", seconds=0.5)
    assert list(walkers(game.scene)) == [1] and walkers(game.scene)[1].position.x > 45


def test_a_snapshot_refreshes_and_validates_the_same_object(tmp_path):
    names = ("awake", "start", "refresh", "validate", "destroy")
    graph = "sync var n = 0\n" + "".join(
        f'client on {it} {{ log("{it} {{n}}") }}\n' for it in names
    )
    with table_for(tmp_path, thing(graph)) as table:
        original = table.scene.find("Thing")
        graph_on(original).n = 1
        client = table.join()
        copy = client.scene.find("Thing")
        graph_on(original).n = 2
        table.until(lambda: graph_on(copy).n == 2)
        original.destroy()
        table.until(lambda: not copy.is_valid)
        first = ["refresh 1", "validate 1", "awake 1", "start 1"]
        assert client.log == [*first, "refresh 2", "validate 2", "destroy 2"]
        assert table.join().log == []


VALUES = """
    use "b.graph" as Other
    enum Mood { calm, wild }
    record Entry { who: object, mood: Mood }
    sync var entries: map[string, list[Entry]] = {}
    sync var other: Other
    sync var shape: Shape
    sync var wall: object
    sync var picture: image
    record Tree { below: list[Tree] }
    sync var woods = grid(2, 1, Tree([]))
    sync global score: list[int] = []
    var secret = 0
    func fill() {
        let made = spawn("b.prefab", vec2(1, 2), 30, find("Wall"))
        made.add_tag("new")
        made.get(Shape).color = color(1, 0, 0)
        made.get(Text).text = "héllo"
        entries["k"] = [Entry(made.find("Child"), Mood.wild)]
        other = made.get(Other)
        shape = made.get(Shape)
        wall = find("Wall")
        picture = image("x.png")
        append(score, 7)
        woods[vec2(1, 0)].below.append(Tree([]))
        secret = 1
    }
"""
OTHER = """object B {
    Networked { fields = ["Shape.color", "Text.text", "Text.enabled"] }
    Shape { }; Text { }; Body { }; Script { graph = "b.graph" }
    object Child { }
}"""


def test_values_of_every_kind_reach_early_and_late_joiners(tmp_path):
    files = thing(VALUES, "object Wall { }") | {"b.prefab": OTHER, "b.graph": "", "x.png": ""}
    with table_for(tmp_path, files) as table:
        early = table.join()
        graph_on(table.scene.find("Thing")).fill()
        table.until(lambda: early.scene.find("B"))
        for scene in (early.scene, table.join().scene):
            copy, made = graph_on(scene.find("Thing")), scene.find("Wall/B")
            assert copy.entries == {"k": [(made.find("Child"), "wild")]}
            assert (copy.other, copy.shape) == (graph_on(made), made.get_component(Shape))
            assert (copy.wall, copy.picture, copy.secret) == (scene.find("Wall"), "x.png", 0)
            assert (made.position, made.rotation, list(made.tags)) == ((1, 2), 30, ["new"])
            assert (copy.shape.color, made.get_component(Text).text) == ((1, 0, 0, 1), "héllo")
            assert scene.services[Runtime].globals.get(None, "score") == [7]
            assert not made.get_component(Body).enabled
            assert copy.woods.at((1, 0)).below == [([],)]
        original, made = table.scene.find("B"), early.scene.find("B")
        graph_on(table.scene.find("Thing")).entries["k"].clear()
        original.get_component(Shape).color = (0, 1, 0, 1)
        original.parent, original.active = None, False
        original.get_component(Text).enabled = False
        table.until(lambda: not made.active)
        assert (made.parent, made.get_component(Shape).color) == (None, (0, 1, 0, 1))
        assert not made.get_component(Text).enabled
        assert graph_on(early.scene.find("Thing")).entries == {"k": []}


def test_states_and_sync_events_follow(tmp_path):
    graph = """
        sync event boom(at: vec2, by: object)
        event quiet()
        state Calm { on quiet { goto Wild }; client on exit { log("left") } }
        state Wild {
            on enter { log("wild"); emit boom(vec2(1, 2), self) to self }
            client on enter { log("entered") }
        }
        client on boom(at, by) { log("boom {at} {by.name} {current_state}") }
        client on quiet { log("leaked") }
    """
    with table_for(tmp_path, thing(graph)) as table:
        client = table.join()
        table.scene.services[Runtime].events.emit("quiet")
        table.until(lambda: len(client.log) == 3)
        assert client.log == ["left", "entered", "boom (1.0, 2.0) Thing Wild"]
        assert table.log == ["wild"]
        assert table.join().log == ["entered"]


def test_a_change_of_scene_follows_and_greets_the_players_again(tmp_path):
    files = WALKERS | {"two.scene": WALKERS["main.scene"] + "\nobject Two { }"}
    files["flag.prefab"] = "object Flag { persistent = true; Networked { } }"
    with table_for(tmp_path, files) as table:
        client = table.join()
        table.scene.services[Assets].spawn("flag.prefab")
        flag, old = table.until(lambda: client.scene.find("Flag")), walkers(client.scene)[1]
        client.scene.services[Assets].change_scene("main.scene")
        table.scene.services[Assets].change_scene("two.scene")
        table.until(lambda: client.scene.find("Two") and walkers(client.scene))
        assert flag.is_valid and not old.is_valid
        late = table.join()
        table.until(lambda: len(client.scene.objects) == 5)
        assert assets_of(late.scene).scene_key == "two.scene"
        names = [sorted(it.name for it in each.scene.objects) for each in (table, client, late)]
        assert names == [["Flag", "Lobby", "Two", "Walker", "Walker"]] * 3


def test_what_a_client_spawns_by_itself_gives_way_to_the_servers(tmp_path):
    files = WALKERS | {"lobby.graph": 'on start { spawn("walker.prefab", vec2(random(), 0)) }'}
    with table_for(tmp_path, files, seed=5) as table:
        client = table.join()
        table.steps(2)
        (copy,) = client.scene.find_all_with_tag("walker")
        assert copy.position == pytest.approx(walkers(table.scene)[0].position)


def test_a_leavers_objects_go_unless_they_are_given_away(tmp_path):
    lobby = (
        WALKERS["lobby.graph"]
        + """
        on player_left(player) { if player == 1 { first_with_tag("walker").player = 0 } }"""
    )
    with table_for(tmp_path, WALKERS | {"lobby.graph": lobby}) as table:
        leavers, stayer = [table.join(), table.join()], table.join()
        for each in leavers:
            table.clients.remove(each)
            each.close()
        table.until(lambda: sorted(walkers(stayer.scene)) == [0, 3])
        assert "Player 2 left: the player quit" in table.said


def test_what_does_not_change_costs_nothing(tmp_path):
    still = 'object Still { Networked { }; Script { graph = "a.graph" } }\n' * 200
    graph = 'sync var n = 1.5\nsync var words = ["a"]\non update { n = 1.5; words = ["a"] }'
    with table_for(tmp_path, thing(graph, still)) as table:
        table.steps(3)
        tracker = table.server._tracker
        tracker.changes(1)
        table.scene.tick(1 / 60)
        assert tracker.changes(2) is None
        table.scene.find("Thing").position = (1, 1)
        changes = tracker.changes(3)
        assert changes == Snapshot(3, transforms={"position": changes.transforms["position"]})
        assert len(changes.transforms["position"]) == 12


def test_moves_are_blended_the_short_way_and_jumps_are_not(tmp_path):
    with table_for(tmp_path, thing("")) as table:
        original, tracker = table.scene.find("Thing"), table.server._tracker
        original.rotation = 350
        client = table.join()
        replica, copy = client._replica, client.scene.find("Thing")
        replica._clock.shown_time = lambda now: now
        for time, position in [(100, (30, 0)), (200, (500, 0))]:
            original.position, original.rotation = position, 10
            replica.receive(tracker.changes(time), 0)
        replica.advance(100 - 1 / 60)
        assert (copy.position.x, copy.rotation) == pytest.approx((15, 360))
        replica.advance(200 - 1 / 60)
        assert (copy.position.x, copy.rotation) == (30, 10)
        replica.advance(200)
        assert copy.position.x == 500


def test_it_converges_through_delay_and_jitter(tmp_path):
    with table_for(tmp_path) as table, relay(table.server.port, 0.1, 0.04) as port:
        client = table.join(port=port)
        original, copy = walkers(table.scene)[1], walkers(client.scene)[1]
        client.input.press("right")
        seen = []
        table.until(lambda: seen.append(copy.position.x) or copy.position.x > 120)
        assert seen == sorted(seen) and original.position.x > copy.position.x
        client.input.release("right")
        client.input.tap("jump")
        table.until(lambda: graph_on(copy).jumps == 1)
        table.until(lambda: (copy.position - original.position).length < 1e-3)
        assert copy.position != Vec2()


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ("Shape.colour", "`Shape` has no field `colour`; did you mean `color`"),
        ("Sprite.color", "no component `Sprite`"),
        ("Shape._row", "no field `_row`"),
    ],
)
def test_a_wrong_field_is_a_check_error(tmp_path, field, message):
    scene = f'object A {{\n    Shape {{ }}\n    Networked {{ fields = ["{field}"] }}\n}}'
    with pytest.raises(GraphError, match=f"main.scene:3:.*{message}"):
        Project(write_project(tmp_path, {"main.scene": scene})).plan("main.scene")


def test_a_clone_cannot_be_sent_and_says_so(tmp_path):
    with table_for(tmp_path, thing("")) as table:
        table.scene.find("Thing").clone()
        (error,) = table.until(lambda: table.scene.errors)
        assert "spawn a prefab instead" in str(error)
        table.scene.errors.clear()


PYTHON = """
from wireplay import Component, DontExecuteOnServer, Network

class Tally(Component):
    joined: list[int] = []

    def on_player_joined(self, player):
        self.joined.append(player)

class Glitter(Component, DontExecuteOnServer):
    side: str = ""

    def on_start(self):
        self.side = f"player {self.scene.services[Network].local_player}"
"""


def test_python_components(tmp_path):
    scene = 'object Thing { Networked { fields = ["Tally.joined"] }; Tally { }; Glitter { } }'
    files = {"game.toml": 'modules = ["parts.net"]', "parts/net.py": PYTHON, "main.scene": scene}
    with table_for(tmp_path, files) as table:
        _, tally, glitter = table.join().scene.find("Thing").components
        table.join()
        table.until(lambda: tally.joined == [1, 2])
        assert (glitter.side, table.scene.find("Thing").components[2].side) == ("player 1", "")


def test_tanks_seats_eight_and_brings_the_bots_back():
    with table_for(Path(__file__).parents[3] / "examples" / "tanks", None) as table:
        client, links = table.join(), [table.raw() for _ in range(8)]

        def seated():
            standings = client.scene.services[Runtime].globals.get(None, "standings")
            return sorted(each.player for each in standings)

        table.until(lambda: seated() == [1, 2, 3, 4, 5, 6, 7, 8])
        for link in links:
            link.close()
        table.until(lambda: seated() == [0, 0, 0, 1])
        table.until(lambda: len(client.scene.find_all_with_tag("tank")) == 4)


def test_sync_is_kept_in_the_text_and_stays_usable_as_a_name():
    text = "sync global score: int = 0\nsync event sync(sync: int)\nsync var sync: int = 0\n"
    assert parse_graph(text).to_text() == text
