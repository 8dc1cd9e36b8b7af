"""What people type into the palette, and its tree."""

import pytest

from support.editing import opened
from support.projects import write_project
from wireplay.authoring.choices import Chooser
from wireplay.authoring.palette import for_hosts, tree
from wireplay.authoring.vocabulary import ALIASES
from wireplay.project.project import Project
from wireplay_graphs.editing import palette
from wireplay_graphs.editing.searching import search

GRAPH = "var score = 0\nprop speed = 1.0\nevent died\nstate Idle { }\nfunc heal() { }\n"
SEARCHES = """
delay: wait | begin play: On start | BeginPlay: On start | tick: On update | branch: If
sequence: Fork | print: log | restart: reload_scene | visible: Set self.active | to string: string
key: input.pressed | key: input.down | print string: log | debug.log: log | _ready: On start
_process: On update | FixedUpdate: On fixed_update | OnTriggerEnter: On trigger_enter
begin overlap: On trigger_enter | on collision: On collision_start | for loop: For
foreach: For each | do once: once | set timer: timer | timeline: tween | instantiate: spawn
spawn actor: spawn | queue_free: destroy | destroy: destroy | open level: load_scene
change scene: load_scene | quit: quit_game | pause: Set time.paused | delta time: time.delta
deltatime: time.delta | mouse position: input.pointer_world | mouse: input.pointer_world
GetKeyDown: input.pressed | is key down: input.down | axis: input.axis | wasd: input.direction
play sound: play_sound | music: play_music | play animation: Animator.play
set text: Set Label.text | label: Set Label.text | get position: self.position
set location: Set self.position | move: Add to self.position | rotate: Add to self.rotation
look at: self.look_at | hide: Set self.active | line trace: raycast | impulse: Body.add_impulse
set velocity: Set Body.velocity | is on floor: CharacterController.is_on_ground | random: random
random range: random | random int: random_int | lerp: lerp | clamp: clamp | make vector: vec2
array: Make list | greater than: Greater (>) | less than: Less (<) | equals: Equal (==)
plus: Add (+) | *: Multiply (*) | get score: Get score | set score: Set score
increment score: Add to score | custom event: New event | send died: Emit died | call heal: heal
go to idle: Go to Idle | compare tag: self.has_tag | screen shake: shake | save game: save
flip: Set Sprite.flip_x | distnace: distance | dealy: wait | get sprite: Get Sprite
wait seconds: wait | button click: On clicked | set color: Set Sprite.color
animation curve: curve | absolute: abs | sine: sin | coin flip: chance | change text: Set Label.text
find by tag: first_with_tag | nearest zombie: nearest_with_tag | left click: input.pressed
jump: Set CharacterController.velocity.y | walk: Set CharacterController.velocity.x
face left: Set Sprite.flip_x | fade out: tween | distance between: distance | spawn a bullet: spawn
destroy self: destroy | get distance: distance | remove from list: remove | array contains: In
when clicked: On clicked | on key: input.pressed | cast to: self.get | subtract score: Add to score
broadcast: Emit died | call died: Emit died
"""
ROWS = [it.strip().split(": ") for line in SEARCHES.strip().split("\n") for it in line.split(" | ")]


@pytest.fixture(scope="module")
def entries(tmp_path_factory):
    scene = 'object A { Sprite { }; Script { graph = "main.graph" } }'
    return entries_on(tmp_path_factory.mktemp("game"), scene)


def entries_on(folder, scene, text=GRAPH):
    write_project(folder, {"main.graph": text, "main.scene": scene})
    graph = opened(text)
    return for_hosts(palette.entries(graph), Chooser(Project.find(folder)[0], graph).hosts)


def test_each_search_has_its_node_among_the_first_three(entries):
    firsts = {query: [it.title for it in search(entries, query)[:3]] for query, _ in ROWS}
    assert len(ROWS) >= 60
    assert {query: firsts[query] for query, title in ROWS if title not in firsts[query]} == {}


def test_every_alias_is_of_a_node(entries):
    assert ALIASES.keys() - {each.title for each in entries} == set()


@pytest.mark.parametrize("component", ["Shape", "Label", "Button"])
@pytest.mark.parametrize("mistake", ["", "on start { wait(_) }"])
def test_what_the_object_has_comes_first(tmp_path, component, mistake):
    scene = f'object A {{ {component} {{ }}; Script {{ graph = "main.graph" }} }}'
    found = entries_on(tmp_path, scene, GRAPH + mistake)
    assert search(found, "set color")[0].title == f"Set {component}.color"
    first = tree(found)[0]
    assert first.name == "This object" and component in [each.name for each in first.branches]


def test_a_component_that_the_object_lacks_comes_later(tmp_path):
    scene = 'object A { CharacterController { }; Script { graph = "main.graph" } }'
    found = entries_on(tmp_path, scene)
    assert search(found, "axis")[0].title == "input.axis"
    assert all("CharacterController" in it.title for it in search(found, "set velocity")[:3])
    assert search(found, "set body velocity")[0].title == "Set Body.velocity"


def test_the_tree_has_every_entry_once(entries):
    assert sum(each.size for each in tree(entries)) == len(entries)
    assert [each.name for each in tree(entries)][1:4] == ["This graph", "Events", "Flow"]
