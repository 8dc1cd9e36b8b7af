"""What someone making their first multiplayer game does wrong, and is told."""

import os
import socket

import pytest

from support.commands import wireplay as wireplay
from support.display import grab_screen, virtual_display, wait_until, xdotool
from support.network import WALKERS, Process, table_for, walkers
from support.projects import run_wireplay, write_project
from wireplay.network.client import Client, JoinError, parse_address
from wireplay.network.messages import Limits
from wireplay.project.project import Project

PLAIN_WALKER = 'object Walker { Script { graph = "walker.graph" } }'
SCORE = {
    "main.scene": WALKERS["main.scene"] + '\nobject Score { Script { graph = "score.graph" } }',
    "score.graph": "sync var points = 0",
}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (WALKERS, []),
        ({"main.scene": "object Alone { }"}, ["nothing in main.scene is `Networked`"]),
        (WALKERS | SCORE, ['`sync var points` of score.graph is not sent, as "Score" has no']),
        (
            WALKERS | {"walker.prefab": PLAIN_WALKER, "walker.graph": "sync global n = 0"},
            ['a player owns "Walker", but it has no `Networked`'],
        ),
    ],
)
def test_the_server_warns_once_of_a_missing_networked(tmp_path, files, expected):
    with table_for(tmp_path, files) as table:
        table.join(), table.join()
        warnings = [line for line in table.said if line.startswith("warning: ")]
        assert len(warnings) == len(expected), warnings
        assert all(part in line for part, line in zip(expected, warnings, strict=True))


def test_saving_a_file_changes_neither_side_of_a_running_game(tmp_path):
    files = WALKERS | {
        "game.toml": 'title = "Walk"',
        "lobby.graph": 'on player_joined(player) { load_scene("next.scene") }',
        "next.scene": "object Before { Networked { } }",
    }
    with table_for(tmp_path, files) as table:
        client = table.connect()
        (tmp_path / "next.scene").write_text("object After { Networked { } }")
        sides = table.scene, client.scene
        table.until(lambda: not any(it.find("Lobby") for it in sides) and client.is_playing)
        assert [[each.name for each in side.objects] for side in sides] == [["Before"]] * 2


def test_a_persistent_object_counts_once_towards_the_limit(tmp_path):
    files = WALKERS | {
        "walker.prefab": WALKERS["walker.prefab"].replace("tags", "persistent = true; tags"),
        "walker.graph": 'on update { if input.pressed("jump") { load_scene("next.scene") } }',
        "next.scene": "object Next { }",
    }
    with table_for(tmp_path, files) as table:
        client = table.join(limits=Limits(objects=1))
        table.until(lambda: walkers(client.scene))
        client.input.tap("jump")
        table.until(lambda: client.ended or client.scene.find("Next"))
        assert not client.ended and list(walkers(client.scene)) == [1]


def test_a_server_with_no_password_takes_any(tmp_path):
    with table_for(tmp_path) as table:
        assert table.join(password="that of another server").player == 1


def test_an_address_with_no_server(tmp_path):
    client = Client(Project(write_project(tmp_path, WALKERS)), headless=True)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        port = held.getsockname()[1]
        with pytest.raises(JoinError, match=f"no server is listening there on port {port}"):
            client.connect(parse_address(f"127.0.0.1:{port}"))
    client.close()


def test_a_port_that_is_taken(tmp_path):
    with table_for(tmp_path) as table:
        result = run_wireplay("serve", tmp_path, "--port", table.server.port)
    assert result.returncode == 1
    assert result.stderr.endswith("in use, perhaps by another server; choose another --port\n")


def test_an_address_in_place_of_the_project():
    result = run_wireplay("join", "localhost:7654")
    assert result.returncode == 1 and "wireplay join . localhost:7654" in result.stderr


def test_a_refusal_stays_in_the_window(tmp_path):
    def has_banner():
        red, green, _ = grab_screen(window).getpixel((2, 2))
        return red > 2 * green

    folder = write_project(tmp_path, WALKERS | {"game.toml": 'title = "Refused"'})
    with virtual_display(keys=True), socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{held.getsockname()[1]}"
        with Process(
            "-m", "wireplay", "join", folder, address, DISPLAY=os.environ["DISPLAY"]
        ) as client:
            client.wait_for("error: cannot join")
            window = xdotool("search", "--sync", "--onlyvisible", "--name", "Refused").split()[0]
            wait_until(has_banner)


@pytest.mark.parametrize(
    "unused",
    [
        "sync global n = 0\non start { lgo(1) }",
        "sync global n: itn = 0",
        "sync global shared: string",
        'use "gone.graph" as Gone\nsync global n = 0',
    ],
)
def test_an_unused_graph_with_a_sync_global_and_an_error_is_refused_first(
    wireplay, tmp_path, unused
):
    write_project(tmp_path, WALKERS | {"a.graph": "global shared = 0", "unused.graph": unused})
    status, _, errors = wireplay("serve", "--port", "0")
    assert status == 1 and errors.startswith("unused.graph:") and "Serving" not in errors


@pytest.mark.parametrize(
    "unused", ["sync event e()\non start { lgo(1) }", "sync global n = 0\non start { lgo(1) }", "{"]
)
def test_an_unused_graph_that_nothing_is_sent_from_may_have_errors(tmp_path, unused):
    files = WALKERS | {"a.graph": "sync global n = 0", "unused.graph": unused}
    with table_for(tmp_path, files) as table:
        assert table.join().is_playing
