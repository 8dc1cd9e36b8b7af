"""The start screen, the Help menu and the export's dialogs."""

import subprocess
import sys

import pytest

from support.canvas import on_canvas
from support.display import wait_until
from support.editor import headless_editor, headless_start
from support.projects import write_files, write_project
from wireplay.editor.app.recent import remember_project
from wireplay.editor.help import pages
from wireplay.editor.help.panel import ManualPanel
from wireplay.exporting.background import BackgroundExport
from wireplay.project.project import Project
from wireplay.templates.creating import templates


def test_a_project_is_made_from_a_template_and_comes_back_as_recent(tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, {"Taken/letter.txt": "Dear"}))
    with headless_start(tmp_path / "data") as ui:
        ui.click("template pong")
        for name in ("a/b", "con", "Taken", "Big Pong"):
            assert not ui.shell.has_quit
            ui.click("Name")
            ui.type(f"{name}\n")
        assert ui.shell.chosen == tmp_path / "Big Pong"
        assert Project.find(ui.shell.chosen)[0].title == "Big Pong"
        remember_project(ui.shell.chosen, "Big Pong")
        remember_project(tmp_path / "gone", "Gone")
    with headless_start(tmp_path / "data") as ui:
        ui.menu("Open a project...", "browse Taken", "Open")
        assert not ui.shell.has_quit and not ui.has("recent Gone")
        ui.click("recent Big Pong")
        assert ui.shell.chosen == tmp_path / "Big Pong"
    assert [it.name for it in (tmp_path / "Taken").iterdir()] == ["letter.txt"]


def test_every_template_has_a_picture():
    assert [it for it in templates() if not (pages.FOLDER / f"docs/images/{it}.png").exists()] == []


def test_going_to_the_start_screen_asks_about_unsaved_work(tmp_path):
    with headless_editor(write_project(tmp_path, {})) as ui:
        ui.documents.change("Type", {"new.graph": "var a = 1\n"})
        ui.press("ctrl+o")
        assert not ui.shell.has_quit
        ui.click("Save")
        assert ui.shell.has_quit and ui.shell.goes_to_start and (tmp_path / "new.graph").exists()


def test_help_leads_to_each_nodes_entry_and_through_the_manual(tmp_path):
    text = 'on start { wait(1); if time.now > 1 { self.get(Label).text = "" } }'
    with on_canvas(tmp_path, text) as ui:
        manual = ui.editor.service(ManualPanel)
        for title, words in (
            ("wait", "`wait(seconds: float"),
            ("Set Label.text", "(nodes.md#label)"),
            ("On start", "(lifecycle.md)"),
            ("If", "(language.md#statements)"),
        ):
            ui.menu("tab main.graph", f"box {title}")
            ui.press("f1")
            assert ui.has(f"page {title}") and words in manual.page.text
        ui.menu("Help", "Tutorial", "Pages", "Editor")
        assert ui.has("page The editor")
        ui.click("Back")
        assert ui.has("page Tutorial")
        ui.menu("Help", "Keyboard shortcuts")
        assert manual.page.anchor == "keys" and "\n## Keys\n" in manual.page.text
        ui.press("ctrl+w")
        assert manual not in ui.editor.panels
    listed = {file for files in pages.contents().values() for file in files.values()}
    assert listed == {f"docs/{it.name}" for it in (pages.FOLDER / "docs").glob("*.md")}


def test_an_export_is_refused_for_errors_and_for_a_folder_of_other_things(tmp_path):
    with headless_editor(write_project(tmp_path, {"a.graph": "on start { nope() }"})) as ui:
        ui.press("ctrl+e")
        ui.click("Show the first")
        assert ui.editor.active.key == "a.graph"
        ui.documents.change("Mend", {"a.graph": ""})
        ui.press("ctrl+e")
        ui.click("Folder")
        ui.type(".\n")
        assert "Something else is there" in ui.editor.questions[0].refusal


@pytest.mark.slow
def test_a_failed_export_says_why_without_its_traceback(tmp_path, monkeypatch):
    program = "import sys; print('error: it does not start', flush=True); sys.modules['pymonk']"
    start = subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda _, **it: start([sys.executable, "-c", program], **it)
    )
    with headless_editor(write_project(tmp_path / "game", {})) as ui:
        ui.press("ctrl+e", "enter")
        ui.until(lambda: ui.has("Copy the details"), 60)
        assert ui.editor.questions[0].text.startswith(
            "error: it does not start\nKeyError: 'pymonk'\n"
        )
        assert ui.editor.log.errors == 1 and "Traceback" in ui.editor.log.lines[-1].text


def test_a_cancelled_export_leaves_nothing(tmp_path):
    with headless_editor(write_project(tmp_path / "game", {})) as ui:
        ui.press("ctrl+e", "enter")
        ui.until(lambda: ui.has("step Finding the Python modules"), 90)
        ui.click("Cancel")
        assert not ui.editor.questions and not list((tmp_path / "game/dist").iterdir())
    export = BackgroundExport(tmp_path / "nowhere", tmp_path / "out", lambda: None)
    wait_until(lambda: export.is_over)
    assert export.program is None and "nowhere" in export.messages[0]
