import gc
import time
import weakref
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from support.live_games import live_game, with_texts
from support.projects import png, write_files, write_project
from wireplay.editor.state.log import Log
from wireplay.editor.state.play import PlaySession
from wireplay.project.project import Project, assets_of
from wireplay.reloading.live import LiveEditing
from wireplay.reloading.swapping import swap_in
from wireplay.reloading.versions import freeze
from wireplay.testing import Game
from wireplay_engine.input.service import Input

COUNTER = 'var n: int = 0\non start { log("start") }\non update { n += 1 }\n'
BY_TEN = COUNTER.replace("+= 1", "+= 10")
FILES = {
    "main.scene": 'object A from "a.prefab" {}\nobject B from "a.prefab" {}\n',
    "a.prefab": 'object Thing { Script { graph = "a.graph" } }\n',
    "a.graph": COUNTER,
}


@pytest.fixture(params=["python", "native"])
def start(request, tmp_path):
    def start_with(files):
        game = live_game(tmp_path, FILES | files, request.param)
        game.step(3)
        return game

    return start_with


def test_every_instance_runs_the_edit_from_the_next_frame_and_start_does_not_rerun(start):
    game = start({})
    spawned = game.spawn("a.prefab")
    game.step()
    game.save({"a.graph": BY_TEN})
    game.step()
    assert [game.graph(it).n for it in ("A", "B", spawned)] == [14, 14, 11]
    assert game.log == ["start"] * 3
    assert game.graph("A")._loaded.linked.is_native == (game.scene.tier == "native")
    game.save({"a.graph": COUNTER})
    game.step()
    assert game.graph("A").n == 15


def test_a_broken_edit_leaves_the_last_good_version_running_and_spawnable(start):
    game = start({"b.prefab": "object Old {}"})
    for broken in ("on update {", "on update { nope() }", b"\xff\xfe\xff"):
        assert game.save({"a.graph": broken}) == ["a.graph"]
    assert game.save({"a.graph": "on {", "b.prefab": "object New {}"}) == ["a.graph"]
    spawned = game.spawn("a.prefab")
    game.step()
    assert (game.graph("A").n, game.graph(spawned).n, game.spawn("b.prefab").name) == (4, 1, "New")
    assert game.save({"a.graph": COUNTER}) == []


def test_variables_keep_their_values_where_name_and_type_match(start):
    def graph(declarations):
        return {"a.graph": f"record P {{ x: int }}\nenum E {{ X, Y }}\n{declarations}"}

    kept = "var p: P = P(1); var e: E = E.X; var items: list[int] = [1]; var o: object = none\n"
    changing = "on start { p.x = 2; e = E.Y; items += [2]; o = self; a = 5; b = 6 }"
    game = start(graph(f"{kept}var a: int = 0; var b: int = 0\n{changing}"))
    assert not game.save(graph(f"{kept}var c: int = 7; var b: float = 0.5; var d: list[int] = [3]"))
    it = game.graph("A")
    assert (it.p.x, it.e, it.items, it.o.name) == (2, "Y", [1, 2], "A")
    assert (it.c, it.b, it.d, hasattr(it, "a")) == (7, 0.5, [3], False)
    game.save(graph("var a: int = 1"))
    assert game.graph("A").a == 1


def test_a_waiting_run_finishes_on_the_old_code(start):
    text = 'on update { wait_frames(5); log("old") }'
    game = start({"a.graph": text, "main.scene": 'object A from "a.prefab" {}'})
    game.save({"a.graph": text.replace("old", "new")})
    game.step(10)
    assert game.log == ["old", "new"]


def test_roots_come_and_go_and_the_state_is_kept_by_name(start):
    game = start({"a.graph": "var n: int = 0\nstate X { on update { goto Y } }\nstate Y {}"})
    game.save({"a.graph": "var n: int = 0\nstate W {}\nstate Y { on late_update { n += 1 } }"})
    game.step()
    assert (game.graph("A").current_state, game.graph("A").n) == ("Y", 1)
    game.save(
        {"a.graph": 'var n: int = 0\non start { log("x") }\nstate Z { on update { n += 10 } }'}
    )
    game.step()
    assert (game.graph("A").current_state, game.graph("A").n, game.log) == ("Z", 11, [])


def test_users_of_a_file_follow_it_and_can_hold_it_back(start):
    user = 'use "lib.graph"\nglobal total: int = 0\non update { total += lib.size() }'
    game = start({"a.graph": user, "lib.graph": "func size() -> int { return 1 }"})
    game.save({"lib.graph": "func size() -> int { return 10 }"})
    game.step()
    assert game.globals.total == 26
    assert game.save({"lib.graph": "func amount() -> int { return 100 }"}) == ["a.graph"]
    assert game.save({"a.graph": user.replace("size", "amount")}) == []
    game.step()
    assert game.globals.total == 226


def test_a_graph_follows_the_record_of_a_global_that_it_names_without_use(start):
    shared = "record Purse { gold: int = 0, gems: int = 50 }\nglobal purse = Purse()"
    game = start({"a.graph": "on update { purse.gold += 1 }", "shared.graph": shared})
    assert game.save({"shared.graph": shared.replace("{ gold", "{ keys: int = 9, gold")}) == []
    game.step()
    assert game.globals.purse == (9, 2, 50)


def test_a_graph_follows_the_defaults_of_an_event_that_it_names_without_use(start):
    user = "var n = 0\non update { emit paid() to self }\non paid(gold) { n += gold }"
    game = start({"a.graph": user, "shared.graph": "event paid(gold: int = 1)"})
    assert game.save({"shared.graph": "event paid(gold: int = 10)"}) == []
    game.step()
    assert game.graph("A").n == 13


def test_a_graph_on_one_hook_and_an_event_handler_follow(start):
    scene = 'object A { Shape { on_component_update = "a.graph" } }\nobject B from "a.prefab" {}'
    handler = "event hit()\non hit { n += 100 }\n"
    game = start({"main.scene": scene, "a.graph": COUNTER + handler})
    game.save({"a.graph": BY_TEN + handler.replace("100", "1000")})
    game.step()
    game.emit("hit")
    assert (game.graph("A").n, game.graph("B").n) == (13, 1013)


def test_a_prefabs_values_reach_the_objects_that_still_have_the_old_ones(start):
    def prefab(values, layer):
        script = f'Script {{ graph = "a.graph"; {values} }}'
        return {
            "a.prefab": f"object T {{ {script}; object Kid {{ Shape {{ layer = {layer} }} }} }}"
        }

    scene = 'object A from "a.prefab" {}\nobject B from "a.prefab" { Script { speed = 2 } }'
    graph = "prop speed: float = 1\nprop lives: int = 3"
    game = start({"a.graph": graph, "main.scene": scene} | prefab("speed = 2", 1))
    plain, own = game.spawn("a.prefab"), game.spawn("a.prefab", speed=9)
    assert not game.save(prefab("speed = 5; lives = 4", 6))
    everyone = [game.find("A"), game.find("B"), plain, own, game.spawn("a.prefab")]
    assert [game.graph(it).speed for it in everyone] == [5, 2, 5, 9, 5]
    assert {game.graph(it).lives for it in everyone} == {4}
    assert {game.component(it.children[0], "Shape").layer for it in everyone} == {6}


def test_what_the_scene_file_made_is_freed_when_it_is_destroyed(start):
    game = start({})
    references = [weakref.ref(it) for it in (game.find("A"), *game.find("A").components)]
    game.find("A").destroy()
    game.step(2)
    gc.collect()
    assert [it() for it in references] == [None, None]
    built = assets_of(game.scene).built
    assert sum(it is not None for it in (*built.objects, *built.components)) == 2


def test_saved_files_are_noticed_and_errors_are_shown_over_the_game(tmp_path):
    game = Game(write_project(tmp_path, FILES))
    banner, forgotten, said = SimpleNamespace(message=""), [], []

    def save_until(files, condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline
            write_files(tmp_path, files)
            time.sleep(0.15)
            live.update()
            game.scene.tick(0.01)

    cache = SimpleNamespace(forget=forgotten.append)
    with closing(LiveEditing(game.scene, banner, [cache], said.append)) as live:
        save_until({"art/a.png": png()}, lambda: "art/a.png" in forgotten)
        save_until({"a.graph": "on update { nope() }"}, lambda: "nope" in banner.message)
        save_until({"a.graph": BY_TEN}, lambda: "Reloaded a.graph." in said)
        assert banner.message == ""
        save_until({"game.toml": 'title = "T"'}, lambda: "restart" in banner.message)
        failing = "var n: int = 1\non update { n //= n - n }"
        save_until({"a.graph": failing}, lambda: "zero" in banner.message)
        assert "^" not in banner.message
        both = {"game.toml": 'title = "U"', "main.scene": "# edited\n" + FILES["main.scene"]}
        save_until(both, lambda: "Reloaded main.scene." in said)
        save_until({"a.graph": "on update { a(); b() }"}, lambda: "first of 2" in banner.message)


def test_the_editors_play_takes_edits_goes_back_and_replays_with_a_change(tmp_path):
    def n():
        return session.scene.find("A").components[0]._attachments[0].n

    def edit(text):
        write_files(tmp_path, {"a.graph": text})
        session.files_changed(["a.graph"])

    def arrive():
        while session.timeline.is_seeking:
            session.advance(0.01)

    session = PlaySession(Project(write_project(tmp_path, FILES)), "main.scene", log := Log(), 1)
    session.scene.services[Input].press("left")
    for text in (COUNTER, COUNTER, BY_TEN, "on {"):
        edit(text)
        session.advance(0.01)
    assert n() == 22 and "a.graph:1" in session.message
    session.is_paused = True
    session.timeline.seek(1)
    arrive()
    session.step()
    session.advance(0.01)
    assert (n(), session.timeline.length) == (2, 4)
    edit(COUNTER.replace("+= 1", "+= 7"))
    session.replay_with_changes()
    arrive()
    assert n() == 14 and sum(it.count for it in log.lines if it.text == "start") == 2
    session.is_paused = False
    session.advance(0.01)
    assert (n(), session.timeline.length) == (21, 3)
    assert not session.scene.services[Input].down("left")
    session.stop()


def test_reloading_every_file_with_only_a_comment_added_leaves_a_game_on_its_course():
    def final_hash(is_reloaded):
        project = freeze(Project(Path(__file__).parents[3] / "examples" / "breakout"))
        game = Game(project)
        game.click("Play")
        game.play_randomly(200, actions=["left", "right", "fire"])
        if is_reloaded:
            texts = {key: f"{text}\n# edited\n" for key, text in project.files.overlay.items()}
            swap_in(game.scene, with_texts(project, texts))
        game.play_randomly(200, actions=["left", "right", "fire"])
        return game.state_hash()

    assert final_hash(True) == final_hash(False)


def test_each_different_error_gets_a_turn_on_the_banner(tmp_path, monkeypatch):
    graph = "var n: int = 0\non start { n //= n }\non update { log([1][n + 1]) }"
    game = Game(write_project(tmp_path, FILES | {"a.graph": graph}))
    banner, shown = SimpleNamespace(message=""), []
    live = LiveEditing(game.scene, banner, [], print)
    monkeypatch.setattr(live, "_start_watching", lambda: None)
    for seconds in (0, 1, 5, 10):
        monkeypatch.setattr("wireplay.reloading.live.monotonic", lambda now=seconds: now)
        game.scene.tick(0.01)
        live.update()
        shown.append(banner.message.partition(":")[2][:1])
    assert shown == ["2", "2", "3", ""]


def test_printing_does_not_push_an_error_out_of_the_editors_log():
    log = Log()
    log.write("boom", is_error=True)
    for number in range(6000):
        log.write(str(number))
    assert (len(log.lines), log.lines[0].text, log.lines[-1].text) == (5000, "boom", "5999")


def test_a_saved_table_reaches_the_graphs_that_use_it_and_a_broken_one_is_held_back(start):
    library = 'record Step { by: int }\nconst STEPS: list[Step] = data("steps.csv")\n'
    graph = 'use "lib.graph"\n' + COUNTER.replace("+= 1", "+= lib.STEPS[0].by")
    game = start({"a.graph": graph, "lib.graph": library, "steps.csv": "by\n1\n"})
    assert game.save({"steps.csv": "by\n10\n", "unused.csv": '"'}) == []
    game.step()
    assert game.save({"steps.csv": "by\nmany\n"}) == ["steps.csv"]
    game.step()
    assert game.graph("A").n == 23
    assert game.save({"steps.csv": "by\n10\n"}) == []
    assert game.save({"lib.graph": library.replace("steps.csv", "new.json")}) == ["lib.graph"]
    assert game.save({"new.json": '[{"by": 100}]'}) == []
    game.step()
    assert game.graph("A").n == 123
