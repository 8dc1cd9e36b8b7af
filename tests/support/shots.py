"""A gun that spawns shots, played on both tiers."""

from support.continuing import require_equal, state_of
from support.projects import png, write_project
from wireplay.testing import Game

SHORT_LIFE = "on start { wait_frames(3); self.destroy() }"
SCRIPT = 'Script { graph = "shot.graph" }'


def files(pins="", graph="", body=SCRIPT, life=SHORT_LIFE, root="update"):
    return {
        "a.png": png(),
        "spin.graph": "prop turn = 1\non update { self.rotation += turn; log(self.rotation) }",
        "gun.graph": f'on {root} {{ for i in range(3) {{ spawn("shot.prefab"{pins}) }} }}',
        "shot.graph": f"{graph}\n{life}",
        "shot.prefab": f"object Shot {{\n{body}\n}}",
        "main.scene": 'object Gun { position = vec2(7, 0); Script { graph = "gun.graph" } }',
        "empty.scene": "",
    }


def started(folder, tier, is_strict=False):
    game, lines = Game(folder, tier=tier), []
    game._runtime.on_log, game.scene._log.strict = lines.append, is_strict
    return game, lines


def history(folder, tier, frames=12):
    game, lines = started(folder, tier)
    for _ in range(frames):
        game.scene.tick(1 / 50)
    lines += [f"{it.object_name} {it.message} {it.count}" for it in game.scene.errors]
    lines += [f"{it.name} {it.render_position}" for it in game.scene.objects]
    return lines + state_of(game)


def on_both_tiers(tmp_path, game_files, play=history):
    folder = write_project(tmp_path, game_files)
    require_equal(lines := play(folder, "python"), play(folder, "native"))
    assert not [line for line in lines if "has errors" in line]
    return lines


EVERY_ROOT = "\n".join(
    f'on {root} {{ log("{root} {{self.get(Sprite) != none}}") }}'
    for root in ("validate", "awake", "enabled", "start", "disabled", "destroy")
)
TWO_AND_A_CHILD = f"Sprite {{}}\n{SCRIPT}\n{SCRIPT}\nSprite {{}}\nobject Trail {{ {SCRIPT} }}"
