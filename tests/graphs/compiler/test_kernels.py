import pytest

from support.graphs import library_of

FILES = {"hero.graph": "var hp = 1\non start { }"}
SECOND_OBJECT = "it writes the same property of a second object"


@pytest.mark.parametrize(
    ("body", "reasons"),
    [
        ("self.get(Shape).radius = 2", []),
        ("self.position = hero.object.position + self.get(Sprite).object.position", []),
        ("hero.hp += 1; hero.hp *= 2", []),
        ("hero.hp = 1; rival.hp = 2", [SECOND_OBJECT]),
        ("for i in range(0, 2) { (hero if i == 0 else rival).hp = 1 }", [SECOND_OBJECT]),
        ("if chance(0.1) { log(1) }", ["`log` runs in Python"]),
    ],
)
def test_where_a_kernel_can_bail_out(body, reasons):
    text = f'use "hero.graph" as Hero\nvar hero: Hero\nvar rival: Hero\non update {{ {body} }}'
    bails = library_of(FILES).parse(text).kernels["update"].source.bails
    assert [each.reason for each in bails if not each.is_error] == reasons
