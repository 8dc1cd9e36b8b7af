from pathlib import Path

import pytest

from wireplay_engine.scene.component import Component
from wireplay_nodes import catalog
from wireplay_nodes.manual import page

REGISTRY = catalog.standard_registry()


def test_the_page_is_current():
    saved = (Path(__file__).parents[3] / page.FILE).read_text(encoding="utf-8")
    assert saved == page.write_up(REGISTRY), "run `python -m wireplay_nodes.manual.page`"


def test_every_type_is_known_before_a_node_is_declared():
    registry = catalog._built_in.__wrapped__()
    known = list(registry.types)
    assert list(registry)
    assert list(registry.types) == known


def test_every_node_and_root_has_a_docstring():
    assert [node.path for node in REGISTRY if not node.doc] == []
    assert [root.name for root in REGISTRY.roots.values() if not root.doc] == []


@pytest.mark.parametrize("python", catalog.COMPONENTS)
def test_every_public_member_of_a_component_is_a_node(python):
    names = {*dir(python), *python._info.types} - set(dir(Component))
    public = {name for name in names if not name.startswith(("_", "on_"))}
    nodes = {node.name for node in REGISTRY if node.category == f"components/{python.__name__}"}
    assert nodes == public
