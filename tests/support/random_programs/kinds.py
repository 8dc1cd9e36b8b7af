"""The types that random programs use. A type is its text, such as `map[string, list[int]]`."""

PLAIN = ("int", "float", "bool", "string", "vec2", "common.Mood", "common.Pair")
REFERENCES = ("object", "G0", "G1", "Sprite", "Hoarder", "Component", "task")
RECORDS = {
    "common.Pair": {"n": "int", "word": "string", "at": "vec2"},
    "common.Bag": {"label": "string", "items": "list[int]", "owner": "object"},
}
KEYS = ("int", "string", "int", "string", *PLAIN, *REFERENCES)
ITEMS = (*KEYS, "object", "color", "common.Bag", "common.Bag")
ORDERED = ("int", "float", "string", "common.Mood")


def is_list(kind):
    return kind.startswith("list[")


def is_map(kind):
    return kind.startswith("map[")


def is_container(kind):
    return kind.endswith("]")


def key_of(kind):
    return kind[4:].partition(", ")[0]


def item_of(kind):
    """A list's item, or a map's value."""
    return kind[5:-1] if is_list(kind) else kind[:-1].partition(", ")[2]


def parts_of(kind):
    """The type itself, and every type inside it."""
    if is_container(kind):
        return [kind, *([key_of(kind)] if is_map(kind) else []), *parts_of(item_of(kind))]
    return [kind, *(part for field in RECORDS.get(kind, {}).values() for part in parts_of(field))]


def can_be_const(kind):
    return not any(part in REFERENCES for part in parts_of(kind))


def random_container(dice, depth=2):
    is_nested = depth > 0 and dice.random() < 0.3
    item = random_container(dice, depth - 1) if is_nested else dice.choice(ITEMS)
    return f"list[{item}]" if dice.random() < 0.6 else f"map[{dice.choice(KEYS)}, {item}]"
