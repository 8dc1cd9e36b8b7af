"""Whatever one side sends, only that connection ends, and with a reason."""

import gc
import math
import random
import re
import socket
import tracemalloc
from contextlib import suppress

import pytest

from support.network import WALKERS, graph_on, table_for, walkers
from support.projects import write_project
from wireplay.network.client import parse_address
from wireplay.network.messages import (
    BadMessage,
    Controls,
    Hello,
    Limits,
    Made,
    Snapshot,
    decode,
    encode,
)
from wireplay_nodes.running.runtime import Runtime


def plays_on(table, client):
    walker = graph_on(table.until(lambda: walkers(client.scene).get(client.player)))
    jumps = walker.jumps
    client.input.tap("jump")
    table.until(lambda: walker.jumps > jumps and list(walkers(client.scene)) == [client.player])
    return not client.ended


def flood(link):
    for _ in range(2000):
        link.send(encode(Controls()))


def flood_with_pings(link):
    for _ in range(2000):
        link.protocol.send_ping(b"")


FAULTS = {
    "garbage": (lambda link: link.send(b"\xc1\xff"), "malformed message"),
    "a pickle": (lambda link: link.send(b"\x80\x04K\x01."), "malformed message"),
    "text": (lambda link: link.protocol.send_text(b"hi"), "it is text"),
    "a broken frame": (lambda link: link.stream.send(b"\xff" * 20), "malformed|invalid|reserved"),
    "no such action": (lambda link: link.send(encode(Controls([("x!", 1)]))), "an action"),
    "not a number": (lambda link: link.send(encode([[["up", float("nan")]]])), "malformed"),
    "a huge list": (lambda link: link.send(b"\x91\xdd\xff\xff\xff\xff"), "malformed"),
    "oversized": (lambda link: link.send(bytes(5000)), "exceeds limit of 4096 bytes"),
    "too frequent": (flood, "too many messages"),
    "too many pings": (flood_with_pings, "too many messages"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_bad_message_ends_that_connection_alone(tmp_path, fault):
    misbehave, reason = FAULTS[fault]
    with table_for(tmp_path) as table:
        good, bad = table.join(), table.raw()
        misbehave(bad)
        assert re.search(reason, table.until(lambda: bad.ended))
        assert plays_on(table, good)
        assert table.said[-1].startswith("Player 2 left: ")


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"password": "guess"}, "wrong password"),
        ({"password": ""}, "it needs a password"),
        ({"protocol": 99}, "another version: the server runs"),
        ({"version": "0.0.1"}, "another version: the server runs"),
        ({"fingerprint": "", "game": "Chess"}, 'another game: the server plays "Walk"'),
        ({"origin": "http://localhost"}, "HTTP 403"),
    ],
)
def test_who_is_refused(tmp_path, changes, reason):
    files = WALKERS | {"game.toml": 'title = "Walk"'}
    with table_for(tmp_path, files, password="sésame") as table:
        good, bad = table.join(password="sésame"), table.raw(**{"password": "sésame"} | changes)
        assert reason in bad.ended
        assert plays_on(table, good)


def test_a_copy_may_differ_in_line_ends_but_not_in_content(tmp_path):
    files = WALKERS | {"game.toml": 'title = "Walk"'}
    windows = write_project(tmp_path / "b", {k: v.replace("\n", "\r\n") for k, v in files.items()})
    edited = write_project(tmp_path / "c", files | {"lobby.graph": ""})
    with table_for(tmp_path / "a", files) as table:
        table.join(folder=windows)
        other = table.connect(folder=edited)
        assert "its files differ" in table.until(lambda: other.ended)


def test_a_full_server_refuses(tmp_path):
    with table_for(tmp_path, limits=Limits(players=1)) as table:
        good = table.join()
        assert "the server is full" in table.raw().ended
        assert plays_on(table, good)


def test_idle_connections_time_out_and_cannot_crowd_players_out(tmp_path):
    with table_for(tmp_path, limits=Limits(newcomers=4, handshake=600)) as table:
        idle = [table.raw(greets=False) for _ in range(10)]
        assert plays_on(table, table.join())
        assert idle[0].ended == "too many connections are waiting"
        assert len(table.server._guests.all) <= 5
        table.server._guests.limits = Limits(handshake=0.1)
        assert "the handshake took over" in table.until(lambda: idle[-1].ended)


@pytest.mark.parametrize("data", [b"\x00\xff\r\n\r\n", b"GET / HTTP/1.1\r\n\r\n", b"x" * 20_000])
def test_what_is_no_websocket_is_refused(tmp_path, data):
    with table_for(tmp_path) as table:
        with socket.create_connection(("127.0.0.1", table.server.port)) as stream:
            stream.sendall(data)
            table.until(lambda: table.said)
        assert "was refused: " in table.said[0]
        assert plays_on(table, table.join())


CHATTY = WALKERS | {
    "main.scene": WALKERS["main.scene"] + '\nobject Chat { Script { graph = "chat.graph" } }',
    "chat.graph": """
        sync global chat: string
        const LINE: string = join(repeat("0123456789", 20000))
        server on update { chat = "{time.frame}{LINE}" }""",
}


def test_one_that_stops_reading_is_dropped_when_its_backlog_is_full(tmp_path):
    with table_for(tmp_path, CHATTY, limits=Limits(backlog=1_000_000, silence=600)) as table:
        good, deaf = table.join(), table.raw()
        table.links.remove(deaf)
        link, backlogs = table.server._guests.all[1].link, []
        table.until(lambda: backlogs.append(link.backlog) or link.ended)
        assert max(backlogs) < 1_500_000 and link.backlog < 250_000
        table.links.append(deaf)
        assert "stopped reading: over 1,000,000 bytes" in table.until(lambda: deaf.ended)
        assert plays_on(table, good)


def test_one_that_stops_reading_in_a_quiet_game_is_dropped_too(tmp_path):
    with table_for(tmp_path, limits=Limits(silence=0.2)) as table:
        deaf = table.raw()
        table.links.remove(deaf)
        table.until(lambda: deaf.send(encode(Controls())) or "left" in table.said[-1])
        table.links.append(deaf)
        assert "stopped reading: no answer" in table.until(lambda: deaf.ended)


def test_a_client_says_when_its_server_has_gone_silent(tmp_path):
    with table_for(tmp_path) as table:
        client = table.join()
        client._limits = Limits(silence=0.1)
        table.server.step = lambda seconds: None
        assert "the server has not answered" in table.until(lambda: client.ended)


def test_memory_stays_flat(tmp_path):
    def misbehave():
        for fault in ("garbage", "oversized", "no such action", "text") * 6:
            link = table.raw()
            FAULTS[fault][0](link)
            table.until(lambda link=link: link.ended)
            table.links.remove(link)
            link.close()
        table.until(lambda: not table.server._guests.all and not table.server._tracker._gone)
        table.said.clear()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    with table_for(tmp_path) as table:
        table.scene.services[
            Runtime
        ].tiers._compiles_at = math.inf  # or the compiler may start at any moment
        misbehave()
        tracemalloc.start()
        try:
            before = misbehave()
            assert misbehave() - before < 24_000  # a thousand bytes a connection
        finally:
            tracemalloc.stop()
        assert len(table.scene.objects) == 1


LIES = {
    "a file outside": Snapshot(0, made=[Made("../secret.prefab", [(0, 99)])]),
    "not a scene": Snapshot(0, scene="game.toml"),
    "not networked": Snapshot(0, made=[Made("walker.prefab", [(1, 99)])]),
    "no such slot": Snapshot(0, values=[(4, 99, 1)]),
    "a wrong type": Snapshot(0, values=[(4, 4, "many")]),
    "its own parent": Snapshot(0, values=[(4, 0, (4, 0))]),
    "no such global": Snapshot(0, globals={"__class__": 1}),
    "no such event": Snapshot(0, events=[("\x1b[2J", [], None)]),
    "garbled": Snapshot(0, transforms={"position": b"12345"}),
    "not finite": Snapshot(0, transforms={"rotation": b"\4\0\0\0\xff\xff\xff\xff"}),
}


@pytest.mark.parametrize("lie", LIES)
def test_a_client_does_not_trust_its_server(tmp_path, lie):
    (tmp_path / "secret.prefab").write_text("object Secret { Networked { } }")
    with table_for(tmp_path / "game") as table:
        client = table.join()
        assert list(client._replica._copies) == [4]
        table.server._guests.all[0].link.send(encode(LIES[lie]))
        assert "the server sent a malformed message" in table.until(lambda: client.ended)
        assert client.ended.isprintable() and not client.scene.find("Secret")


def mutated(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 3)):
        at, size = chance.randrange(len(data)), chance.choice([0, 1, 1, 1, 1, 1, 3])
        data[at : at + size] = chance.randbytes(chance.choice([size, size, size, 1]))
    return bytes(data)


def test_mangled_messages_raise_only_bad_message(tmp_path):
    chance, applied = random.Random(1), 0
    with table_for(tmp_path) as table:
        replica = table.join()._replica
        whole = encode(table.server._tracker.everything(0))
        samples = {Hello: Hello(1, "a", "b"), Controls: Controls([("up", 1)], (1, 2, 3, 4), 1)}
        for _ in range(3000):
            for kind, sample in samples.items():
                with suppress(BadMessage):
                    assert isinstance(decode(mutated(encode(sample), chance), kind), kind)
            with suppress(BadMessage):
                replica._apply(decode(mutated(whole, chance), Snapshot))
                applied += 1
        assert 100 < applied < 2900
        for deep in (b"\x91" * 100_000, b"\x81\xa7globals\x81\xa1a" + b"\x91" * 100_000 + b"\0"):
            with pytest.raises(BadMessage):
                decode(deep, Snapshot)


@pytest.mark.parametrize(
    ("address", "parts"),
    [
        ("localhost", (False, "localhost", 7654)),
        ("[::1]:9", (False, "::1", 9)),
        ("wss://example.org/tanks", (True, "example.org", 443)),
    ],
)
def test_addresses(address, parts):
    uri = parse_address(address)
    assert (uri.secure, uri.host, uri.port) == parts


@pytest.mark.parametrize("address", ["", "a:b", "a:99999", "http://a"])
def test_wrong_addresses(address):
    with pytest.raises(ValueError, match="write it like"):
        parse_address(address)
