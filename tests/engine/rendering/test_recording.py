from wireplay import Scene, SpriteBatch, parse_graph
from wireplay_engine.rendering.recording import record_frame


def test_graphs_draw_into_the_frame_that_a_window_records():
    scene, batch = Scene(headless=False), SpriteBatch()
    graph = parse_graph("on render { draw.circle(self.position, 3) }")
    for name in ("First", "Second"):
        graph.attach(scene.create_object(name))
    scene.tick(1 / 60)
    authors = record_frame(scene, batch)
    assert not scene.errors
    assert [authors[it.order].game_object.name for it in batch.commands] == ["First", "Second"]
