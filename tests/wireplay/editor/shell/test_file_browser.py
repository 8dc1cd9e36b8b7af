from support.editor import headless_editor
from support.projects import write_files, write_project
from wireplay.editor.ui.file_browser import FileBrowser, ask_for_files


def test_files_are_chosen_by_clicking_and_by_their_path(tmp_path):
    art = write_files(tmp_path / "art", dict.fromkeys(["a.PNG", "b.png", "c.txt", "d/e.png"], ""))
    with headless_editor(write_project(tmp_path / "game", {})) as ui:
        chosen = []

        def ask():
            browser = FileBrowser(tmp_path / "gone", (".png",), several=True)
            ask_for_files(ui.editor, "Import", "Take", browser, chosen.extend)
            ui.settle()

        ask()
        ui.double_click("browse art")
        ui.click("Take")
        assert ui.editor.questions[0].refusal and not ui.has("browse c.txt")
        ui.click("browse b.png")
        with ui.holding("shift"):
            ui.click("browse d")
        ui.click("Take")
        assert chosen == [art / "b.png", art / "a.PNG", art / "d"]
        ask()
        for typed in (f"{art}/nowhere", "art/d/e.png"):
            assert ui.editor.questions
            ui.click("Path")
            ui.type(f"{typed}\n")
        assert chosen[3:] == [art / "d/e.png"] and not ui.editor.questions
