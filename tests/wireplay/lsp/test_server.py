"""`wireplay lsp` as a process, driven over its standard streams."""

import random
import subprocess
import sys

import pytest

from support.language import CODE, ENEMY, FILES, HERO, edited, language_server, position, write_game

pytest.importorskip("pygls")
pytestmark = pytest.mark.slow

NOISY = 'import os\nprint("hello", flush=True)\nos.write(1, b"raw")\nos.read(0, 1)\n'


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = write_game(tmp_path_factory.mktemp("a game é"), {"combat.py": NOISY + CODE})
    log = tmp_path_factory.mktemp("log") / "errors"
    with log.open("wb") as errors, language_server(folder, True, errors) as client:
        yield client
    assert log.read_text().replace("hello\nraw", "") == ""


@pytest.fixture
def client(server):
    server.open("hero.graph")
    yield server
    server.close("hero.graph")


@pytest.mark.parametrize("start, end", [("", "\n"), ("\ufeff", "\r\n")])
def test_positions_after_emoji_a_mark_and_either_line_end(client, start, end):
    first = 'on start { log("🙂\u2028\f{strng(1)}") }\n\n'
    text = start + (first + HERO).replace("\n", end)
    client.change("hero.graph", text)
    (problem,) = client.problems("hero.graph", 1)
    wanted = {"start": position(text, "|strng"), "end": position(text, "strng|")}
    assert (problem["range"], problem["code"]) == (wanted, "unknown-node")
    (fix,) = client.ask("codeAction", "hero.graph", range=wanted, context={"diagnostics": []})
    mended = edited(text, fix["edit"]["changes"][client.uri("hero.graph")])
    assert mended == text.replace("strng", "string")
    client.change("hero.graph", text := mended)
    client.problems("hero.graph", 0)

    at = position(text, "; foe.hea|lth")
    hover = client.ask("hover", "hero.graph", position=at)
    assert hover["range"]["start"] == position(text, "; foe.|health")
    assert "hits that it can take" in hover["contents"]["value"]
    offered = client.ask("completion", "hero.graph", position=at)
    assert offered[0]["textEdit"] == {"range": hover["range"], "newText": "health"}
    changes = client.ask("rename", "hero.graph", position=at, newName="life")["changes"]
    assert edited(text, changes[client.uri("hero.graph")]) == text.replace("health", "life")
    assert edited(ENEMY, changes[client.uri("enemy.graph")]) == ENEMY.replace("health", "life")
    canonical = edited(text, client.ask("formatting", "hero.graph", options=_OPTIONS))
    assert canonical == text.replace("; foe", f"{end}    foe")

    numbers = client.ask("semanticTokens/full", "hero.graph")["data"]
    legend = client.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]
    assert numbers[:3] == [0, len(start), 2] and numbers[15:22] == [0, 4, 6, *numbers[18:20], 0, 6]
    assert [legend[it] for it in numbers[3:20:5]] == ["keyword", "event", "function", "string"]


_OPTIONS = {"tabSize": 4, "insertSpaces": True}


def test_finding_things(client):
    at = position(HERO, "pace = |2")
    help_ = client.ask("signatureHelp", "hero.graph", position=at)
    (form,) = help_["signatures"]
    assert (
        form["label"][slice(*form["parameters"][help_["activeParameter"]]["label"])]
        == "pace: float = 1"
    )
    at, context = position(HERO, "emit h|urt"), {"includeDeclaration": False}
    found = client.ask("references", "hero.graph", position=at, context=context)
    assert [it["range"]["start"] for it in found] == [
        position(ENEMY, "on |hurt"),
        position(HERO, "|hurt"),
    ]
    names = [it["name"] for it in client.ask("documentSymbol", "hero.graph")]
    assert names == ["Enemy", "best", "on collision_start"]
    found = client.reply_to("workspace/symbol", {"query": "flee"})["result"]
    assert [it["name"] for it in found] == ["flee", "Fleeing"]
    params = {"textDocument": {"uri": client.uri("hero.graph")}, "position": position(HERO, "|log")}
    assert "built in" in client.reply_to("textDocument/prepareRename", params)["error"]["message"]


def test_moving_files_changes_the_paths_to_them(client):
    moves = {"hero.graph": "player.graph", "art": "pictures"}
    files = [{"oldUri": client.uri(old), "newUri": client.uri(new)} for old, new in moves.items()]
    changes = client.reply_to("workspace/willRenameFiles", {"files": files})["result"]["changes"]
    wanted = FILES["main.scene"].replace("hero.graph", "player.graph").replace("art/", "pictures/")
    assert edited(FILES["main.scene"], changes[client.uri("main.scene")]) == wanted
    (client.folder / "hero.graph.layout").touch()
    reply = client.reply_to("workspace/willRenameFiles", {"files": files})
    scene, layout = reply["result"]["documentChanges"]
    assert edited(FILES["main.scene"], scene["edits"]) == wanted
    assert scene["textDocument"] == {"uri": client.uri("main.scene"), "version": None}
    assert (layout["kind"], layout["newUri"]) == ("rename", client.uri("player.graph.layout"))


def test_problems_follow_other_files_open_or_on_the_disk(client):
    client.open("enemy.graph", ENEMY.replace("prop target", "prop aim"))
    assert "target" in client.problems("main.scene", 1)[0]["message"]
    client.close("enemy.graph")
    client.problems("main.scene", 0)
    (client.folder / "combat.py").write_text(NOISY + CODE.replace("def dent", "def bend"))
    assert "dent" in client.problems("enemy.graph", 1)[0]["message"]
    (client.folder / "combat.py").write_text("import nothing_of_that_name")
    client.problems("combat.py", 1)
    assert client.ask("completion", "hero.graph", position=position(HERO, "self.|position"))
    (client.folder / "combat.py").write_text(NOISY + CODE)
    client.problems("combat.py", 0)
    client.problems("enemy.graph", 0)


def test_files_of_no_project_and_with_no_name(client, tmp_path):
    for key in (str(tmp_path / "not saved yet" / "a.graph"), "untitled:Untitled-1"):
        client.open(key, "on start { lgo(1) }")
        assert "lgo" in client.problems(key, 1)[0]["message"]
        client.close(key)
        client.problems(key, 0)


@pytest.mark.parametrize("is_elsewhere", [False, True])
def test_an_untrusted_project_runs_no_python_and_has_no_false_errors(tmp_path, is_elsewhere):
    ran = tmp_path / "ran"
    folder = write_game(tmp_path / "game", {"combat.py": f"open({str(ran)!r}, 'w')\n{CODE}"})
    workspace = tmp_path / "trusted" if is_elsewhere else None
    with language_server(folder, is_elsewhere, workspace=workspace) as client:
        client.open("enemy.graph", ENEMY + "on cracked(left) { lgo(left) }")
        assert "lgo" in client.problems("enemy.graph", 1)[0]["message"]
        assert client.problems("game.toml", 1)[0]["severity"] == 2
        assert client.ask("completion", "enemy.graph", position=position(ENEMY, "-= |amount"))
        assert len([it for it in client.diagnostics.values() if it]) == 2
    assert not ran.exists()


_SCRAPS = [*'{}[]()"\\#.,:;=\n\r\t\0_1 ', "🙂", "\ud83d", "\ufeff", "e\u0301", "{{", "\u2028", "->"]
_SCRAPS += ["on ", "object ", "if ", " for a in ", "use ", "start ", "(" * 70, '"{' * 70, "9" * 30]


def test_it_survives_any_text(server):
    dice = random.Random(1)
    for _ in range(60):
        key = dice.choice(["hero.graph", "enemy.graph", "main.scene", "enemy.prefab"])
        text = FILES[key]
        for _ in range(dice.choice([1, 1, 2, 9])):
            at, other = dice.randrange(len(text) + 1), dice.randrange(len(FILES[key]))
            scrap = dice.choice(["", dice.choice(_SCRAPS), FILES[key][other : other + 20]])
            text = text[:at] + scrap + text[at + dice.choice([0, 0, 1, 5, 999]) :]
        server.open(key, text)
        near = {"line": text.count("\n", 0, at), "character": max(at - text.rfind("\n", 0, at), 0)}
        for where in (near, {"line": dice.randrange(14), "character": dice.randrange(60)}):
            for method in ("completion", "hover", "signatureHelp", "definition"):
                server.ask(method, key, position=where)
            server.ask("references", key, position=where, context={"includeDeclaration": True})
            params = {"textDocument": {"uri": server.uri(key)}, "position": where, "newName": "z"}
            refusal = server.reply_to("textDocument/rename", params).get("error")
            assert refusal is None or refusal["code"] == -32803, refusal
        server.ask(
            "codeAction", key, range={"start": near, "end": near}, context={"diagnostics": []}
        )
        server.ask("documentSymbol", key)
        server.ask("formatting", key, options=_OPTIONS)
        assert min(server.ask("semanticTokens/full", key)["data"], default=0) >= 0
        server.close(key)
    assert server.messages == []


def test_no_other_command_imports_the_protocol(tmp_path):
    code = """if True:
        import atexit, sys
        from wireplay.cli import main
        atexit.register(lambda: print({"pygls", "lsprotocol", "wireplay.lsp"} & set(sys.modules)))
        main(sys.argv[1:])"""
    for arguments in (["--help"], ["run", write_game(tmp_path), "--headless", "--frames", "1"]):
        done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True)
        assert done.stdout.strip().endswith(b"set()")
