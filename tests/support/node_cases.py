"""The right value of every node. `tests/nodes/library/test_values.py` runs these."""

import math

from wireplay_engine.world.values import Color, Vec2

_CONTROLS = ("Slider", "Toggle", "Dropdown", "TextField", "Scroll")

# What machine code can run: statements, and an expression's value after them. The graph is on
# `Thing`, at 3, 4 with a Crowd of radius 2. `other` is at 6, 8, turned by 90 and twice as large,
# with a radius of 4 and the tag "foe". `child` is under it at 1, 0. "right" has just been pressed
# and "jump" let go. It is the second frame of 0.125 s, at half speed, with seed 0.
NATIVE = [
    ("is_server", True),
    ("local_player", 1),
    ("other.player", 0),
    ("other.is_mine", False),
    ("any([1 > 2, 2 > 1]) and not any([1 > 2])", True),
    ("all([2 > 1, 3 > 1]) and not all([2 > 1, 1 > 2])", True),
    ("rect_at(vec2(1, 2), vec2(3, 4)) == Rect(1, 2, 4, 6)", True),
    ("rect_around(vec2(1, 2), vec2(2, 4)) == Rect(0, 0, 2, 4)", True),
    ("let r = Rect(1, 2, 4, 8)", "r.top_left * 100 + r.size * 10 + r.center", Vec2(132.5, 265)),
    ("Rect(-3, 2, 0, 5).center_cell", Vec2(-2, 3)),
    ("let r = Rect(1, 2, 3, 4)", "r.has_point(vec2(1, 2)) and not r.has_point(vec2(3, 2))", True),
    ("let r = Rect(0, 0, 2, 2)", "r.overlaps(r.grown(1)) != r.overlaps(r.moved(vec2(2, 0)))", True),
    ("let r = Rect(0, 0, 4, 4)", "r.encloses(r.grown(-1)) and not r.encloses(r.grown(1))", True),
    ("intersection(Rect(0, 0, 3, 3), Rect(1, 5, 9, 9)) == Rect(1, 5, 3, 5)", True),
    ("union(Rect(0, 0, 3, 3), Rect(1, 5, 9, 8)) == Rect(0, 0, 9, 8)", True),
    ("Rect(0, 0, 3, 3).nearest_point(vec2(9, 1))", Vec2(3, 1)),
    ("cells(Rect(0.5, 1, 3, 2)) == [vec2(1, 1), vec2(2, 1)]", True),
    ("let g = grid(3, 2, 7)", "g.columns * 100 + g.rows * 10 + g[vec2(2, 1)]", 327),
    ("grid([[1, 2], [3, 4]]) == grid([1, 2, 3, 4], 2)", True),
    ('grid(["ab", "cd"]).values() == ["a", "b", "c", "d"]', True),
    ("let g = grid(2, 1, 5)", "g.get(vec2(1, 0), 0) * 10 + g.get(vec2(2, 0), 1)", 51),
    (
        "let g = grid(3, 2, 1); let old = copy(g); g.fill(5, g.bounds.moved(vec2(1, 1)))",
        "sum(g.values()) * 10 + sum(old.values())",
        146,
    ),
    ("grid(2, 2, 0).neighbors(vec2(0, 0)) == [vec2(1, 0), vec2(0, 1)]", True),
    ("line_cells(vec2(0, 0), vec2(2, 1)) == [vec2(0, 0), vec2(1, 1), vec2(2, 1)]", True),
    ("grid([[0, 1], [0, 0]]).distances(vec2(0, 0), [1]) == grid([[0, -1], [1, 2]])", True),
    ("length(grid([[0, 0, 1, 0]]).field_of_view(vec2(0, 0), 9, [1]))", 3),
    ("grid([[0, 1, 0]]).can_see(vec2(0, 0), vec2(2, 0), [1])", False),
    ("length(choices(Mode)) * 10 + int(choices(Mode)[1])", 21),
    ('to_enum(Mode, 1) == Mode.Hard and to_enum(Mode, "Easy") == Mode.Easy', True),
    ("smallest([7, 8, 9], [2, 1, 1]) * 10 + largest([7, 8, 9], [2, 1, 2])", 87),
    ("smallest([7, 8], [0.5, 1.5]) * 10 + largest([7, 8], [0.5, 1.5])", 78),
    ("floor(vec2(1.5, -1.5)) * 10 + ceil(vec2(1.5, -1.5))", Vec2(12, -21)),
    ("round(vec2(1.5, -1.4))", Vec2(2, -1)),
    ("grid(vec2(3, 2), 0).size", Vec2(3, 2)),
    (
        "let r = Rect(0.5, 1, 3, 3); let all = [random_cell(r) for _ in range(60)]",
        "[it for it in r.grown(1).cells() if it in all] == r.cells()",
        True,
    ),
    ("pi", math.pi),
    ("tau", math.tau),
    ("abs(-3)", 3),
    ("abs(-3.5)", 3.5),
    ("abs(vec2(-1, 2))", Vec2(1, 2)),
    ("sign(-3) * 100 + sign(0) * 10 + sign(7)", -99),
    ("sign(-0.5)", -1.0),
    ("min(2, 3) * 10 + max(2, 3)", 23),
    ("min(2.5, 3) * 10 + max(2.5, 3)", 28.0),
    ("min(vec2(1, 5), vec2(3, 2)) * 10 + max(vec2(1, 5), vec2(3, 2))", Vec2(13, 25)),
    ("clamp(9, 0, 5)", 5),
    ("clamp(-1.5, 0, 5)", 0.0),
    ("clamp(vec2(-1, 9), vec2(0, 0), vec2(5, 5))", Vec2(0, 5)),
    ("lerp(2, 6, 0.25)", 3.0),
    ("lerp(vec2(0, 4), vec2(4, 0), 0.25)", Vec2(1, 3)),
    ('lerp(color("black"), color("white"), 0.5)', Color(0.5, 0.5, 0.5, 1)),
    ("inverse_lerp(2, 6, 3)", 0.25),
    ("remap(5, 0, 10, 100, 300)", 200.0),
    ("smoothstep(0, 4, 1) + smoothstep(0, 4, 9)", 1.15625),
    ("move_toward(1, 5, 3) * 10 + move_toward(1, 0, 3)", 40.0),
    ("move_toward(vec2(0, 0), vec2(6, 8), 5)", Vec2(3, 4)),
    ("damp(0, 8, ln(2), 2)", 6.0),
    ("damp(vec2(0, 8), vec2(8, 0), ln(2), 2)", Vec2(6, 2)),
    ("damp(color(0, 0, 0), color(1, 0, 0), ln(2), 1)", Color(0.5, 0, 0, 1)),
    ("wrap(-1, 0, 5)", 4),
    ("wrap(5.5, 1, 5)", 1.5),
    ("wrap(vec2(-1, 12), vec2(0, 0), vec2(10, 10))", Vec2(9, 2)),
    ("ping_pong(5, 4)", 3.0),
    ("snap(13, 5) + snap(-13, 10)", 5.0),
    ("floor(-1.5)", -2),
    ("ceil(-1.5) + ceil(2.1) * 10", 29),
    ("round(2.5) * 10 + round(-2.5) + round(0.49)", 27),
    ("int(7) + int(-2.9) * 10 + int(1 < 2) * 100", 87),
    ("float(3) / 2", 1.5),
    ("sqrt(6.25)", 2.5),
    ("pow(2, 10)", 1024.0),
    ("exp(1)", math.e),
    ("vec2(sin(pi / 6), cos(pi / 3))", Vec2(0.5, 0.5)),
    ("tan(pi / 4)", 1.0),
    ("vec2(asin(0.5), acos(0.5))", Vec2(math.pi / 6, math.pi / 3)),
    ("degrees(atan2(1, -1))", 135.0),
    ("radians(90)", math.pi / 2),
    ("angle_difference(350, 10)", 20.0),
    ("turn_toward(10, 350, 5)", 5.0),
    ('vec2(ease(0.25), ease(0.25, "linear"))', Vec2(0.15625, 0.25)),
    ('vec2(ease(0.25, curve("")), ease(7, curve("")))', Vec2(0.25, 1)),
    ('vec2(ease(0.5, "in"), ease(0.5, "out"))', Vec2(0.125, 0.875)),
    ('vec2(ease(0.25, "in_out"), ease(2, "out_bounce"))', Vec2(0.0625, 1)),
    ('ease(0.2, "in_back") < 0 and ease(0.8, "out_back") > 1', True),
    ('ease(0.15, "out_elastic") > 1 and ease(1, "out_elastic") == 1', True),
    ("dot(vec2(1, 2), vec2(3, 4))", 11.0),
    ("cross(vec2(2, 0), vec2(0, 3))", 6.0),
    ("length(vec2(3, 4))", 5.0),
    ("distance(vec2(1, 1), vec2(4, 5))", 5.0),
    ("normalize(vec2(3, 4)) + normalize(vec2(0, 0))", Vec2(0.6, 0.8)),
    ("direction_to(vec2(1, 1), vec2(1, 9))", Vec2(0, 1)),
    ("limit_length(vec2(6, 8), 5) + limit_length(vec2(1, 0), 5)", Vec2(4, 4)),
    ("angle(vec2(0, 2))", 90.0),
    ("from_angle(90)", Vec2(0, 1)),
    ("rotate(vec2(2, 1), 90)", Vec2(-1, 2)),
    ("perpendicular(vec2(2, 1))", Vec2(-1, 2)),
    ("reflect(vec2(2, 3), vec2(0, -1))", Vec2(2, -3)),
    ('with_alpha(color("#ff0000"), 0.5)', Color(1, 0, 0, 0.5)),
    ("hsv(210, 0.5, 0.8)", Color(0.4, 0.6, 0.8, 1)),
    ("chance(1) and not chance(0)", True),
    ("random_direction().length()", 1.0),
    ("floor(random(2, 3)) * 10 + random_int(7, 7)", 27),
    ("let p = random_point(vec2(1, 5), vec2(2, 6))", "floor(p.x) * 10 + floor(p.y)", 15),
    ("abs(noise(0.5, 3) - noise(0.501, 3)) < 0.01 and noise(0.5) != noise(7.5)", True),
    ("vec2(time.delta, time.now)", Vec2(0.0625, 0.125)),
    ("vec2(time.real_delta, time.real_now)", Vec2(0.125, 0.25)),
    ("time.frame", 2),
    ('input.down("right") and not input.down("left")', True),
    ('input.pressed("right") and input.any_pressed and not input.pressed("jump")', True),
    ('input.released("jump") and not input.released("right")', True),
    ('vec2(input.value("right"), input.axis("right", "left"))', Vec2(1, -1)),
    ("input.direction", Vec2(1, 0)),
    ("input.pointer + input.pointer_world", Vec2(20, 40)),
    ("input.wheel", 2.0),
    ("self.position.x += 1", "self.position", Vec2(4, 4)),
    ("self.rotation = 90", "self.forward", Vec2(0, 1)),
    ("self.scale = vec2(2, 3)", "self.scale", Vec2(2, 3)),
    ("child.world_position", Vec2(6, 10)),
    ("child.world_scale * child.world_rotation", Vec2(180, 180)),
    ("child.world_position = vec2(0, 8)", "child.position", Vec2(0, 3)),
    ("child.world_rotation = 100", "child.rotation", 10.0),
    ("child.world_scale = vec2(1, 4)", "child.scale", Vec2(0.5, 2)),
    ("self.direction_to(other) * self.distance_to(other)", Vec2(3, 4)),
    ("self.look_at(vec2(3, 9))", "self.rotation", 90.0),
    ("self.move_toward(vec2(3, 9), 2)", "self.position", Vec2(3, 6)),
    ("self.teleport(vec2(7, 1))", "self.position", Vec2(7, 1)),
    ("child.parent == other and other.parent == none", True),
    ('other.has_tag("foe") and not self.has_tag("foe")', True),
    ("other.get(Crowd).radius", 4.0),
    ("for i in range(0, 3) { cooldown(1) { ready { n += 10 } busy { n += 1 } } }", "n", 12),
    ("for i in range(0, 3) { once() { first { n += 10 } again { n += 1 } } }", "n", 12),
    ("for i in range(0, 5) { timer(0.125) { tick { n += 1 } } }", "n", 2),
    (
        "for i in range(0, 4) { when_changed(i == 1) { on { n += i * 10 } off { n += i } } }",
        *("n", 12),
    ),
    ('crowd.overlap("foe") == other', True),
    ('crowd.overlap("foe", vec2(6, 12)) == other', True),
    ('crowd.overlap("foe", vec2(6, 14), 1.9) == none', True),
    ('crowd.count("foe", vec2(6, 14), 2)', 1),
    ('crowd.nearest("foe", vec2(900, 0)) == other', True),
    ('crowd.nearest("foe", vec2(6, 0), 7) == none', True),
    ('crowd.for_each("foe", vec2(0, 0), 9) { each(it) { n = round(it.position.y) } }', "n", 8),
    ('crowd.separation("foe")', Vec2(-0.4, -1.6 / 3)),
]

WORLD = """
object Thing { Script { graph = "case.graph" } }
object Wall { position = vec2(100, 0); tags = ["a"]; Collider { size = vec2(20, 20) } }
object Far { position = vec2(300, 0); tags = ["a"]; Crowd {}; object Near {} }
object Map { position = vec2(0, 1000); TileMap { file = "maps/level.tmx" } }
object Grid { NavGrid { columns = 3; rows = 1; cell_size = vec2(10, 10) } }
"""
_MAP = 'let m = find("Map").get(TileMap); '
_GRID = 'let g = find("Grid").get(NavGrid); let a = vec2(5, 5); let b = vec2(25, 5); '

# The rest: the body of an `on start` in WORLD, and what it logs, with `|` between lines.
LOGGED = [
    ("self.player = 1; log(all_players); log([self.player]); log(self.is_mine)", "[1]|[1]|true"),
    ('log(int("12") + int("2.7")); log(float("1.5")); log(string(1) + "x")', "14|1.5|1x"),
    ('log("ab".length()); log("".is_empty()); log("aB".upper() + "aB".lower())', "2|true|ABab"),
    ('log(" a ".trim()); log("ab".starts_with("a")); log("ab".ends_with("a"))', "a|true|false"),
    ('log("abc".index_of("c")); log("abc".slice(1)); log("aba".replace("a", "x"))', "2|bc|xbx"),
    ('log("a b".split()); log(["a", "b"].join("-"))', '["a", "b"]|a-b'),
    ('let n = "x"; log(image(n)); log(sound(n)); log(prefab(n)); log(scene(n))', "x|x|x|x"),
    ('let n = "x"; log(font(n))', "x"),
    ("log(range(2)); log(range(5, 1, -2)); log(repeat(7, 2))", "[0, 1]|[5, 3]|[7, 7]"),
    ("let a = [1]; a.append(3); a.insert(1, 2); log(a); log(a.length())", "[1, 2, 3]|3"),
    ("let a = [1, 2, 3]; let r = a.remove(1); let p = a.pop(); log([a, [p]])", "[[2], [3]]"),
    ("let a = [1]; let b = a.copy(); a.clear(); log(a.is_empty()); log(b)", "true|[1]"),
    ("log([4, 5].index_of(5)); log([4, 5, 6].slice(1, 2)); log([4, 5].reversed())", "1|[5]|[5, 4]"),
    ('log([2, 1].sorted()); log(["a", "b"].sorted([2.0, 1.0]))', '[1, 2]|["b", "a"]'),
    ("log([1, 2].sum()); log([0.5, 2.0].sum())", "3|2.5"),
    ('let m = {"a": 1}; log(m.keys()); log(m.values()); log(m.get("b", 4))', '["a"]|[1]|4'),
    ('let m = {"a": 1, "b": 2}; m.remove("a"); log(m); log(m.length())', '{"b": 2}|1'),
    ("let m = {1: 2}; let c = m.copy(); m.clear(); log(m.is_empty()); log(c)", "true|{1: 2}"),
    ("log(pick([4])); log(pick_weighted([1, 2, 3], [0.0, 5.0, 0.0]))", "4|2"),
    ("let a = shuffled(range(9)); log(a != range(9) and a.sorted() == range(9))", "true"),
    ("seed_random(3); let a = random(); seed_random(3); log(a == random())", "true"),
    ("wait(2 / 60); log(time.frame); wait_frames(2); log(time.frame)", "3|5"),
    ("wait_until(time.frame == 4); log(time.frame)", "4"),
    ("tween(self.rotation, 8, 2 / 60); log(self.rotation); log(time.frame)", "8.0|3"),
    ("tween(self.position, vec2(1, 2), 0.01); log(self.position)", "(1.0, 2.0)"),
    ('tween(self.rotation, 8, 0.01, curve("0 0, 1 0.5")); log(self.rotation)', "4.0"),
    ('tween(self.scale, vec2(2, 3), 0.01, curve("0 0, 1 2")); log(self.scale)', "(3.0, 5.0)"),
    ('tween(screen.background, color("red"), 0, curve("")); log(screen.background.r)', "1.0"),
    ('screen.ambient = color("red"); log(screen.ambient.g)', "0.0"),
    ('tween(screen.background, color("black"), 0.01); log(screen.background.b)', "0.0"),
    ("let t = start nap(); log(t.is_running()); t.cancel(); log(t.is_running())", "true|false"),
    ("total = 5; reset_globals(); log(total)", "1"),
    ("time.scale = 0.5; log(time.scale); time.paused = true; log(time.paused)", "0.5|true"),
    ('self.name = "N"; log(find("N") == self); log(find("Far").find("Near").name)', "true|Near"),
    (
        'let f = find("Far"); f.active = false; log(f.children[0].active); '
        "log(f.children[0].active_in_hierarchy)",
        "true|false",
    ),
    ('let f = find("Far"); log(f.is_valid); f.destroy(); log(f.is_valid)', "true|false"),
    ("log(component.is_valid); log(self.get(Shape).is_valid)", "true|false"),
    ('log(find("Nobody").is_valid)', "false"),
    ("self.persistent = true; log(self.persistent); log(self.run_when_paused)", "true|false"),
    ("log(component.object == self); log(component.active and component.enabled)", "true|true"),
    ("let s = self.add(Shape); log(s != none); s.destroy(); log(self.get(Shape))", "true|none"),
    ('self.add_tag("x"); self.add_tag("y"); self.remove_tag("x"); log(self.tags)', '["y"]'),
    ('log(all_with_tag("a")[1].name); log(first_with_tag("a").name)', "Far|Wall"),
    ('log(count_with_tag("a")); log(nearest_with_tag("a", vec2(290, 0)).name)', "2|Far"),
    ('log(crowd.within("a", vec2(0, 0), 999)[0].name)', "Far"),
    ('let o = spawn("dot.prefab", vec2(1, 2)); log("{o.name} {o.position}")', "Dot (1.0, 2.0)"),
    ('let o = create_object("O", parent = self); log(o.parent.name)', "Thing"),
    ('let o = find("Far").clone(); log(o.children[0].name); destroy(o); log(o)', "Near|none"),
    ('if total == 1 { total = 2; load_scene("main.scene") } else { log("again") }', "again"),
    ('if total == 1 { total = 2; reload_scene() } else { log("again") }', "again"),
    (
        "physics.gravity.y = 9; log(physics.gravity); log(physics.show_colliders)",
        "(0.0, 9.0)|false",
    ),
    (
        'raycast(vec2(0, 0), vec2(200, 0)) { hit(o, p, n, d) { log("{o.name} {p} {n} {d}") } }',
        "Wall (90.0, 0.0) (-1.0, 0.0) 90.0",
    ),
    ('raycast(vec2(0, 0), vec2(200, 0), ["x"]) { hit { log(1) } miss { log(0) } }', "0"),
    ("let r = ray_hit(vec2(0, 0), vec2(200, 0)); log(r.hit); log(r.object.name)", "true|Wall"),
    ("log(overlap_circle(vec2(80, 0), 11)[0].name); log(overlap_point(vec2(80, 0)))", "Wall|[]"),
    ("log(overlap_box(vec2(80, 0), vec2(2, 30), 90).length())", "1"),
    (
        'save("v", [vec2(1, 2)]); log(saved("v", [vec2()])); log(saved("v", 7)); '
        'save("n", 2); log(saved("n", 0.5)); log(saved("n", "none")); log(saved("x", true))',
        "[(1.0, 2.0)]|7|2.0|none|true",
    ),
    ('save("a", 1); save("b", 1); delete_saved("a"); log(has_saved("a"))', "false"),
    (
        "save_game(); log(has_saved_game()); delete_saved_game(); log(has_saved_game())",
        "true|false",
    ),
    ("log(saved_games()); if has_saved_game() { load_game() }", "[]"),
    ('save("a", 1); log(has_saved("a")); clear_saved(); log(has_saved("a"))', "true|false"),
    ("audio.volume = 2; audio.muted = true; log(audio.volume); log(audio.muted)", "1.0|true"),
    ("audio.music_volume = 0.5; log([audio.music_volume, audio.sound_volume])", "[0.5, 1.0]"),
    (
        'let v = start_sound("", loop = true); v.volume = 0.5; v.pitch = 2; v.move_to(vec2()); '
        "v.stop(); log([v.volume, v.pitch]); log(v.is_looping); log(v == Voice()); "
        'let other = play_sound_at("", vec2()); log(other.number)',
        "[0.0, 1.0]|false|false|2",
    ),
    (
        'let n = input.assign(["pad_2"], 2); log(n); log(input.devices(2)); log(all_players); '
        "input.unassign(2); log(all_players); log(input.joining); log(input.gamepads)",
        '2|["pad_2"]|[1, 2]|[1]|[]|[]',
    ),
    ("screen.fullscreen = true; log(screen.fullscreen); log(screen.size)", "true|(800.0, 600.0)"),
    ("log(screen.fps + screen.tick_milliseconds); log(screen.camera)", "0.0|none"),
    (
        "let c = self.add(Camera); screen.camera.zoom = 2; log(screen.to_world(vec2(0, 0))); "
        "log(screen.from_world(vec2(1, 0))); log(screen.shows(vec2(201, 0))); "
        "log(screen.shows(vec2(201, 0), 2))",
        "(-200.0, -150.0)|(402.0, 300.0)|false|true",
    ),
    ('input.bind("jump", ["z"]); log(input.bindings("jump"))', '["z"]'),
    (
        'input.bind("click", ["z"]); input.reset_bindings(); log(input.bindings("click")[0])',
        "mouse_left",
    ),
    ('input.rebind("jump"); log(input.rebinding); log(input.pointer_over_ui)', "jump|false"),
    (
        "let b = self.add(Button); b.focus(); wait_frames(2); log(input.focused_button == b); "
        "log([b.is_focused, b.is_hovered, b.is_pressed]); b.click()",
        "true|[true, false, false]",
    ),
    *[
        (
            f'let w = self.add({kind}); w.markup = true; let name = escape_markup("[b]"); '
            'w.text = "[b]{name}[/b]!"; log(w.character_count)',
            "4",
        )
        for kind in ("Text", "Label", "Button", "Toggle")
    ],
    ("let b = self.add(Bar); b.value = b.maximum / 4; log(b.fraction)", "0.25"),
    *[
        (
            f'let w = self.add({widget}); w.anchor = "center"; w.size = vec2(40, 20); '
            "log(w.screen_center); log(w.screen_rect)",
            "(400.0, 300.0)|(380.0, 290.0, 420.0, 310.0)",
        )
        for widget in (
            "Label",
            "Button",
            "Bar",
            "Panel",
            "Picture",
            "Row",
            "Column",
            "Grid",
            *_CONTROLS,
        )
    ],
    *[
        (
            f"let w = self.add({control}); w.focusable = true; w.focus(); wait_frames(2); "
            "log([w.is_focused, w.is_hovered])",
            "[true, false]",
        )
        for control in _CONTROLS
    ],
    ("let r: Rect = Rect(1, 2, 3, 4); log(r.right)", "3.0"),
    ("let s = self.add(Slider); s.minimum = -1; s.value = -0.5; log(s.fraction)", "0.25"),
    (
        'let d = self.add(Dropdown); d.options = ["a", "b"]; d.selected = 1; '
        "log(d.selected_text); log(d.is_open)",
        "b|false",
    ),
    (
        'let f = self.add(TextField); f.text = "ab"; f.edit(select_all = true); wait_frames(2); '
        "log(f.selected_text); log(f.is_editing); f.stop_editing(); log(f.is_editing)",
        "ab|true|false",
    ),
    (
        "let s = self.add(Scroll); s.size = vec2(50, 50); s.padding = 0; "
        'let row = find("Far"); row.position = vec2(0, 0); row.parent = self; '
        "let bar = row.add(Bar); bar.size = vec2(9, 80); s.scrolled = vec2(0, 99); "
        "log(s.scroll_limit); s.scroll_to(row); log(s.scrolled)",
        "(0.0, 30.0)|(0.0, 0.0)",
    ),
    (
        'let s = self.add(Sprite); let a = self.add(Animator); a.clips = {"c": [3, 4]}; '
        'a.fps = 60; a.play("c", false); wait_frames(4); log(a.is_finished); log(s.frame); '
        'a.play("c"); a.stop(); wait_frames(1); log(s.frame)',
        "true|4|3",
    ),
    (
        'let s = self.add(Sprite); s.image = "hero.json"; log(s.frame_named("hero 2")); '
        "let a = self.add(Animator); log(a.clip_names)",
        '2|["run"]',
    ),
    ('let c = self.add(Camera); c.target = find("Far"); c.snap(); log(self.position.x)', "300.0"),
    (
        "let b = self.add(Body); b.mass = 2; b.add_impulse(vec2(4, 0)); log(b.velocity.x); "
        "b.add_force(vec2(120, 0)); wait_frames(3); log(round(b.velocity.x))",
        "2.0|3",
    ),
    (
        "self.position = vec2(0, -900); let b = self.add(Body); let c = self.add(Collider); "
        'c.shape = "circle"; c.radius = 10; b.add_impulse_at(vec2(0, 5), vec2(10, -900)); '
        "log(round(b.angular_velocity)); b.add_torque(3000); wait_frames(2); "
        "log(round(b.angular_velocity))",
        "57|115",
    ),
    (
        "physics.allow_sleep = true; let b = self.add(Body); wait_frames(2); log(b.is_sleeping); "
        "b.grab(self.position); b.drag_to(vec2(50, -50)); wait_frames(2); log(b.velocity.y < 0); "
        "log(b.is_held); b.let_go(); log(b.is_held)",
        "true|true|true|false",
    ),
    (
        "self.position = vec2(7, 0); physics.gravity = vec2(0, 100); self.add(Body); "
        'let j = self.add(Joint); j.kind = "rope"; j.other_anchor = vec2(0, -20); wait_frames(4); '
        "log([round(j.force), round(j.distance), round(j.angle)]); "
        "log([round(j.world_anchor.x), round(j.world_other_anchor.y)])",
        "[100, 20, 0]|[7, -20]",
    ),
    ("let c = self.add(CharacterController); log(c.is_squeezed)", "false"),
    (
        "self.position = vec2(100, -26); let c = self.add(CharacterController); wait_frames(4); "
        "c.drop_through(); log([c.is_on_ground, c.is_on_wall, c.is_on_ceiling]); "
        "log(c.ground.name); log([c.ground_normal.y, c.wall_normal.x, c.time_since_ground])",
        "[true, false, false]|Wall|[-1.0, 0.0, 0.0]",
    ),
    (_MAP + "log(m.first_cell); log(m.top_left)", "(0.0, 0.0)|(0.0, 1000.0)"),
    (
        _MAP + 'm.resize(4, 2); m.add_layer("Fog"); m.fill(3); log(m.tile_at(vec2(3, 1), "Fog"))',
        "3",
    ),
    (_MAP + "log([m.columns, m.rows]); log(m.size / m.cell_size)", "[3, 1]|(3.0, 1.0)"),
    (
        _MAP + "log(m.cell_to_world(vec2(1, 0))); log(m.world_to_cell(vec2(40, 1001)))",
        "(24.0, 1008.0)|(2.0, 0.0)",
    ),
    (
        _MAP + 'm.set_tile(vec2(1, 0), 1, "Ground"); log(m.tile_at(vec2(1, 0))); '
        "log(m.is_solid_at(vec2(1, 0))); log(m.tile_class_at(vec2(1, 0))); "
        'log(m.tile_property_at(vec2(2, 0), "cost"))',
        "1|true|rock|9.0",
    ),
    (
        _MAP + 'log(m.object_position("Spot")); log(m.object_points("Spot").length())',
        "(5.0, 1005.0)|4",
    ),
    (
        _GRID + "log(g.find_path(a, b)[1]); log(g.would_cut_path(vec2(15, 5), a, b)); "
        "g.set_blocked(b); log([g.has_path(a, b), g.is_free(b)]); g.reset(); log(g.is_free(b))",
        "(15.0, 5.0)|true|[false, false]|true",
    ),
    (_GRID + "g.set_cost(a, 3); log(g.cost_at(a)); log(g.contains(b * 2))", "3.0|false"),
    (
        _GRID
        + "log([g.world_to_cell(b), g.cell_to_world(vec2(1, 0)), g.snap_to_cell(vec2(1, 1))])",
        "[(2.0, 0.0), (15.0, 5.0), (5.0, 5.0)]",
    ),
]
