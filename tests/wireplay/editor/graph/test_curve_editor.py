"""Drawing a curve, on a pin and in the Inspector."""

from support.canvas import along, on_canvas
from support.editor import headless_editor
from support.projects import write_project


def test_a_tweens_curve_is_drawn_and_named_again(tmp_path):
    with on_canvas(tmp_path, 'on start { tween(self.rotation, 90, 1, "in") }') as ui:
        ui.menu("field tween.curve", "Draw a curve...")
        assert 'curve("0 0, 0.6 1.2, 1 1")' in ui.text()
        ui.right_click("curve point 1")
        assert 'curve("0 0, 1 1")' in ui.text()
        (left, bottom), (right, top) = ui.point("curve point 0"), ui.point("curve point 1")
        steps = len(ui.documents.history.done)
        ui.drag(along(ui, "curve point 0", "curve point 1"), (left + (right - left) / 4, top))
        assert 'curve("0 0, 0.25 1, 1 1")' in ui.text()
        assert len(ui.documents.history.done) == steps + 1
        ui.drag("curve point 1", (right + 40, bottom))
        ui.click("Sharp corner")
        assert 'curve("0 0, 0.99 0 sharp, 1 1")' in ui.text() and not ui.document.problems
        ui.menu("Use a named curve", "out_back")
        assert ui.text() == 'on start { tween(self.rotation, 90, 1, "out_back") }'


def test_a_curve_is_promoted_and_wired(tmp_path):
    text = 'on start { tween(self.rotation, 90, 1, curve("0 1")); log(ease(0.5, "in")) }'
    with on_canvas(tmp_path, text) as ui:
        ui.right_click("in tween.curve")
        ui.click("Promote to prop")
        ui.type("punch\n")
        ui.drag("out punch.value", "in ease.curve")
        assert 'punch: curve = curve("0 1")' in ui.text()
        assert "ease(0.5, punch)" in ui.text() and not ui.document.problems


def test_a_particles_curve_is_picked_in_the_inspector(tmp_path):
    write_project(tmp_path, {"main.scene": "object A { Particles { } }"})
    with headless_editor(tmp_path, (1600, 1200)) as ui:
        ui.menu("object A", "Particles.size_curve", "There and back")
        assert 'size_curve = curve("0 0, 0.3 1, 1 0")' in ui.documents.text("main.scene")
        ui.drag("curve point 2", (ui.point("curve point 2")[0], ui.point("curve point 1")[1]))
        assert 'size_curve = curve("0 0, 0.3 1, 1 1")' in ui.documents.text("main.scene")
