from support.doc_pictures import IMAGES, draw_all


def test_the_pictures_of_graphs_are_current(tmp_path):
    stale = [
        name
        for name in draw_all(tmp_path)
        if (tmp_path / name).read_text("utf-8") != (IMAGES / name).read_text("utf-8")
    ]
    assert not stale, "run `python tests/support/doc_pictures.py`"
