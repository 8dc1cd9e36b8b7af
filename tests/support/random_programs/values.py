"""Writes a random expression of a given type."""

import random

from support.random_programs import kinds
from support.random_programs.kinds import RECORDS, is_container, is_list, is_map, item_of, key_of
from support.random_programs.python_nodes import has_annotation, node_name

TAGS = ('"red"', '"blue"', '"spare"')
NAMES = ('"Thing0"', '"Thing2"', '"Spare1"', '"Spare3"', '"Made"', '"Thing0/Spare0"', '"Nobody"')
WORDS = (
    *("", "a", "a", "b", "ab", "a b", " pad ", "A,b,,c", "12", "-3.5", "é", "Straße", "İǆ", "ΟΔΟΣ"),
    *("日本語", "🙂", "a🙂b🙂", "\uffee", "e\u0301", "\u2003x\u00a0", r"\"q\"\\", r"x\ny"),
    "a longer text, of more than thirty-two bytes",
)
_LITERALS = {
    "int": ("0", "1", "1", "2", "3", "7", "(-1)", "(-2)", "40"),
    "float": ("0.0", "0.5", "1.0", "0.1", "(-2.25)", "90.0", "1e-7", "1e16"),
    "bool": ("true", "false"),
    "string": tuple(f'"{word}"' for word in WORDS),
    "vec2": ("vec2(0, 0)", "vec2(1, 2)", "vec2(1, -0.5)"),
    "color": ("color(1, 0.5, 0)", 'color("red")'),
    "common.Mood": ("common.Mood.Low", "common.Mood.High", "common.Mood.Calm"),
    "object": ("self", "other", *(f"find({name})" for name in NAMES)),
    "G0": ("self.get(G0)", "peer", "common.g0_of(other)"),
    "G1": ("self.get(G1)", "common.g1_of(other)"),
    "Sprite": ("self.get(Sprite)", "common.sprite_of(other)"),
    "Hoarder": ("self.get(Hoarder)", "common.hoarder_of(other)"),
    "Component": ("component",),
    "task": ("job",),
}
_HUGE_INTS = ("9223372036854775807", "(-9223372036854775807)", "4294967296")
_ODD_FLOATS = ("(-0.0)", "common.HUGE", "(-common.HUGE)")
_FORMATS = {
    "int": ("03d", "+d", ",", "x", ">6", "08b", ".1f"),
    "float": (".1f", ".0f", "8.3f", "+.2e", ".0%", "g", ",.2f"),
}
_TEXT_FORMATS = (">8", "<5", "*^9", ".2")


class ValueWriter:
    """`places` are the (text, type) of what may be assigned here, and `readable` of what may not.

    No float that it writes is NaN, and only with `has_odd_floats` is one -0.0 or infinite.
    `used` collects the paths of the nodes that it has called.
    """

    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.risk = self.pick([0, 0.01, 0.03, 0.12])
        self.has_odd_floats = seed % 4 == 3
        self.chosen = [kinds.random_container(self.dice) for _ in range(3)]
        self.chosen.append(self.pick(["list[int]", "list[string]", "map[string, int]"]))
        self.kinds = list(dict.fromkeys(it for each in self.chosen for it in kinds.parts_of(each)))
        self.containers = [kind for kind in self.kinds if is_container(kind)]
        self.places, self.readable, self.funcs = [], [], []
        self.used = set()

    def pick(self, options):
        return self.dice.choice(options)

    def chance(self, probability):
        return self.dice.random() < probability

    def either(self, *writers):
        return self.pick(writers)()

    def call(self, path, *arguments):
        self.used.add(path)
        name = path.partition("/")[2]
        # `a.string()` is refused, as `string` is also a type.
        if arguments[0].isidentifier() and name != "string" and self.chance(0.5):
            return f"{arguments[0]}.{name}({', '.join(arguments[1:])})"
        return f"{name}({', '.join(arguments)})"

    def call_on(self, kind, name, *arguments):
        """Calls a node that lists, maps and strings each have."""
        return self.call(f"{kind.partition('[')[0]}/{name}", *arguments)

    def guarded(self, text, condition, otherwise):
        """`text`, which fails unless `condition` holds. Now and then it is left to fail."""
        return text if self.chance(self.risk) else f"({text} if {condition} else {otherwise})"

    def any_kind(self):
        return self.pick([*self.kinds, *self.containers, "int", "string", "float", "object"])

    def named(self, test):
        """The (text, type) of some variable, local or const whose type passes, or None."""
        found = [each for each in self.places + self.readable if test(each[1])]
        return self.pick(found) if found else None

    def literal(self, kind, part=None):
        part = part or self.literal
        if is_list(kind):
            return f"[{', '.join(part(item_of(kind)) for _ in range(self.dice.randint(1, 3)))}]"
        if is_map(kind):
            keys = dict.fromkeys(part(key_of(kind)) for _ in range(self.dice.randint(1, 3)))
            return f"{{{', '.join(f'({key}): {part(item_of(kind))}' for key in keys)}}}"
        if kind in RECORDS:
            return f"{kind}({', '.join(map(part, RECORDS[kind].values()))})"
        if kind == "int" and self.chance(self.risk / 2):
            return self.pick(_HUGE_INTS)
        if kind == "float" and self.has_odd_floats and self.chance(0.3):
            return self.pick(_ODD_FLOATS)
        return self.pick(_LITERALS[kind])

    def leaf(self, kind):
        found = self.named(lambda it: it == kind)
        return found[0] if found and self.chance(0.7) else self.literal(kind)

    def small(self, depth=0):
        """An int near zero, which as an index may be negative or out of range."""
        if depth > 0 and self.chance(0.4):
            return f"({self.value('int', depth - 1)} % 9 - 4)"
        return self.pick(["0", "1", "2", "3", "-1", "-2", "-7", "9", "random_int(-3, 4)"])

    def index(self, holder):
        """An index that is in range if the list or string is not empty."""
        if self.chance(self.risk):
            return self.small()
        turn = f"{self.leaf('int')} % length({holder})"
        return self.pick(["0", "-1", turn, f"-1 - {turn}"])

    def key(self, holder, kind):
        """A key that the map may well have."""
        if self.chance(0.5):
            return self.value(key_of(kind), 1)
        keys = self.call("map/keys", holder)
        otherwise = self.leaf(key_of(kind))
        return f"({keys}[{self.index(holder)}] if length({holder}) > 0 else {otherwise})"

    def value(self, kind, depth=2):
        if depth <= 0 or self.chance(0.15):
            return self.leaf(kind)
        found = self._taken_out(kind, depth - 1) if self.chance(0.35) else None
        if found:
            return found

        def part(of=kind):
            return self.value(of, depth - 1)

        funcs = [name for name, its_kind in self.funcs if its_kind == kind]
        if funcs and self.chance(0.2):
            return f"{self.pick(funcs)}({part()})"
        if self.chance(0.07):
            return f"({part()} if {part('bool')} else {part()})"
        if is_container(kind):
            if has_annotation(kind) and kind in self.containers and self.chance(0.1):
                return f"{node_name('fetch', kind)}({part()})"
            return (self._list if is_list(kind) else self._map)(kind, part)
        if kind in ("int", "float", "bool", "string", "vec2", "object"):
            return getattr(self, f"_{kind}")(part)
        return self.literal(kind, part) if kind in RECORDS else self.leaf(kind)

    def _taken_out(self, kind, depth):
        """An item of some list or map, or a field of some record."""
        found = self.named(
            lambda it: (
                item_of(it) == kind if is_container(it) else kind in RECORDS.get(it, {}).values()
            )
        )
        if not found:
            return None
        holder, its_kind = found
        if its_kind in RECORDS:
            return f"{holder}.{next(it for it, of in RECORDS[its_kind].items() if of == kind)}"
        otherwise = self.value(kind, depth)
        if is_map(its_kind):
            if self.chance(0.5):
                return self.call("map/get", holder, self.key(holder, its_kind), otherwise)
            key = self.leaf(key_of(its_kind))
            return self.guarded(f"{holder}[{key}]", f"{key} in {holder}", otherwise)
        item = self.either(
            lambda: f"{holder}[{self.index(holder)}]",
            lambda: f"{holder}[{self.index(holder)}]",
            lambda: self.call("random/pick", holder),
            lambda: self.call("random/pick_weighted", holder, f"repeat(1.5, length({holder}))"),
        )
        return self.guarded(item, f"length({holder}) > 0", otherwise)

    def _some(self, test, fallback):
        return self.pick([kind for kind in self.containers if test(kind)] or [fallback])

    def ends(self):
        return [self.small(1) for _ in range(self.dice.randint(1, 2))]

    def _list(self, kind, part):
        item = item_of(kind)

        def sorted_by():
            items = self.leaf(kind)
            count = self.small() if self.chance(self.risk) else f"length({items})"
            ranks = f"slice(shuffled([2.0, 1.0, 1.0]) + repeat(1.5, {count}), 0, {count})"
            return self.call("list/sorted", items, ranks)

        writers = [
            lambda: self.literal(kind, part),
            lambda: self.call("list/copy", part()),
            lambda: self.call("list/reversed", part()),
            lambda: self.call("random/shuffled", part()),
            lambda: self.call("list/slice", part(), *self.ends()),
            lambda: self.call("list/slice", f"{part()} + {part()}", "-9"),
            lambda: self.call("list/repeat", part(item), self.small()),
            sorted_by,
        ]
        has_order = all(is_list(it) or it in kinds.PLAIN for it in kinds.parts_of(kind))
        if has_order or self.chance(self.risk):
            writers.append(lambda: self.call("list/sorted", part()))
        for its in filter(is_map, self.containers):
            for name, of in (("keys", key_of(its)), ("values", item_of(its))):
                if of == item:
                    writers.append(lambda name=name, its=its: self.call(f"map/{name}", part(its)))
        if item == "int":
            step = "0" if self.chance(self.risk) else self.pick(["1", "2", "-1", "-3"])
            writers += [
                lambda: self.call("list/range", *self.ends()),
                lambda: self.call("list/range", self.small(), self.small(), step),
                lambda: self._of_hoarder(self.pick(["numbers", "hoard()"]), part()),
            ]
        if item == "string":
            writers += [
                lambda: self.call("string/split", part("string")),
                lambda: self.call("string/split", part("string"), self.leaf("string")),
                lambda: self.call("string/split", part("string"), self.pick(['""', '","', '"🙂"'])),
                lambda: "self.tags",
            ]
        if item == "object":
            writers += [lambda: self.call("tag/all_with_tag", self.pick(TAGS))] * 3
            writers.append(lambda: "self.children")
        return self.either(*writers)

    def _of_hoarder(self, member, otherwise):
        return self.guarded(f"self.get(Hoarder).{member}", "self.get(Hoarder) != none", otherwise)

    def _map(self, kind, part):
        if kind == "map[string, int]" and self.chance(0.3):
            return self._of_hoarder("table", part())
        return self.either(lambda: self.literal(kind, part), lambda: self.call("map/copy", part()))

    def _int(self, part):
        sized, items = self.pick([*self.containers, "string"]), self._some(is_list, "list[int]")
        divisor = part if self.chance(self.risk * 3) else lambda: self.pick(["3", "(-2)"])
        return self.either(
            lambda: f"({part()} {self.pick('+-')} {part()})",
            lambda: f"({part()} * {part()} % 1000)",
            lambda: f"({part()} {self.pick(['//', '%'])} {divisor()})",
            lambda: self.call_on(sized, "length", part(sized)),
            lambda: self.call_on(sized, "length", part(sized)),
            lambda: self.call("list/index_of", part(items), part(item_of(items))),
            lambda: self.call("string/index_of", part("string"), self.leaf("string")),
            lambda: self.call("list/sum", part("list[int]")),
            lambda: self.call("tag/count_with_tag", self.pick(TAGS)),
            lambda: f"int({part('string') if self.chance(self.risk * 3) else 'string(7)'})",
            lambda: self.pick(["time.frame", "random_int(0, 99)"]),
        )

    def _float(self, part):
        text = self.either(
            lambda: f"{part()} {self.pick('+-*')} {part(self.pick(['float', 'int']))}",
            lambda: f"{part()} / {part() if self.chance(self.risk * 3) else '3'}",
            lambda: self.call("list/sum", part("list[float]")),
            lambda: f"{part('vec2')}.x",
            lambda: self.pick(["time.now", "time.delta", "time.real_now", "random()", "glide"]),
        )
        return f"common.tame({text})"

    def _vec2(self, part):
        return self.either(
            lambda: f"vec2({self.small(1)}, common.finite({part('float')}))",
            lambda: f"({part()} + {self.literal('vec2')})",
            lambda: "self.position",
        )

    def _object(self, part):
        return self.either(
            lambda: self.call("tag/first_with_tag", self.pick(TAGS)),
            lambda: self.call("tag/nearest_with_tag", self.pick(TAGS), part("vec2")),
            lambda: self.call("tag/nearest_with_tag", self.pick(TAGS), part("vec2"), "3"),
            lambda: f'find("Spare{{{self.small()} % 5}}")',
            lambda: self.pick(["self.parent", 'self.find("Spare0")', 'self.find("..")']),
            lambda: self.guarded("peer.other", "peer != none", "self"),
        )

    def _bool(self, part):
        kind, ordered = self.any_kind(), self.pick(kinds.ORDERED)
        sized, within = self.pick([*self.containers, "string"]), self.pick(["in", "not in"])
        sought = key_of(sized) if is_map(sized) else item_of(sized) if is_list(sized) else sized
        return self.either(
            lambda: f"({part(kind)} {self.pick(['==', '!='])} {part(kind)})",
            lambda: f"({part(ordered)} {self.pick(['<', '<=', '>', '>='])} {part(ordered)})",
            lambda: f"({part('string')} {self.pick(['<', '>=', '=='])} {part('string')})",
            lambda: f"({part(sought)} {within} {part(sized)})",
            lambda: f"({part(sought)} {within} {part(sized)})",
            lambda: f"({part()} {self.pick(['and', 'or', 'and not'])} {part()})",
            lambda: f"({part(self.pick(kinds.REFERENCES))} != none)",
            lambda: self.call_on(sized, "is_empty", part(sized)),
            lambda: self.call("string/starts_with", part("string"), self.leaf("string")),
            lambda: self.call("string/ends_with", part("string"), self.leaf("string")),
            lambda: self.pick([f"{self.leaf('task')}.is_running()", "chance(0.5)"]),
            lambda: self.guarded(f"other.has_tag({self.pick(TAGS)})", "other != none", "false"),
        )

    def _string(self, part):
        def cut(text):  # so that no string doubles for ever
            return self.call("string/slice", text, "0", "48")

        def character():
            text = self.leaf("string")
            is_filled = f"not {self.call('string/is_empty', text)}"
            return self.guarded(f"{text}[{self.index(text)}]", is_filled, '"?"')

        return self.either(
            lambda: cut(f"{part()} + {part()}"),
            lambda: cut(self.interpolation()),
            lambda: cut(self.call("string/string", part(self.any_kind()))),
            lambda: cut(self.call("string/replace", part(), self.leaf("string"), part())),
            lambda: cut(self.call("string/join", part("list[string]"), self.leaf("string"))),
            lambda: cut(self.call("string/upper", part())),
            lambda: self.call("string/lower", part()),
            lambda: self.call("string/trim", part()),
            lambda: self.call("string/slice", part(), *self.ends()),
            character,
        )

    def interpolation(self):
        holes = [self._hole() for _ in range(self.dice.randint(1, 3))]
        return f'"{self.pick(["", "é ", "{{"])}{self.pick([" ", "🙂", "|"]).join(holes)}"'

    def _hole(self):
        kind, used = self.pick([self.any_kind(), self.pick(kinds.ITEMS)]), set(self.used)
        text = self.value(kind, 1)
        if '"' in text or "{" in text:  # neither may stand inside the braces
            self.used = used
            text, kind = self.named(lambda it: it == kind) or self.named(lambda it: True)
        if kind == "float" and self.chance(0.2):
            text = f"{text} * {self.pick(_ODD_FLOATS)}"
        form = f":{self.pick(_FORMATS.get(kind, _TEXT_FORMATS))}" if self.chance(0.35) else ""
        return f"{{{text}{form}}}"
