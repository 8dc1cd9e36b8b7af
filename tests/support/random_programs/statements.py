"""Writes random statements."""

from contextlib import contextmanager

from support.random_programs.kinds import RECORDS, is_container, is_list, is_map, item_of, key_of
from support.random_programs.python_nodes import has_annotation, node_name
from support.random_programs.values import TAGS, ValueWriter

_CASES = {
    "string": ('"a"', '""', '"é"', '"🙂"', '"ab"'),
    "int": ("0", "1", "2", "-1"),
    "common.Mood": ("Low", "High", "Calm"),
}
# `made` outlasts it, or a graph that clones itself would double for ever.
_RESET = "let so_far = made; reset_globals(); made = so_far"


class StatementWriter(ValueWriter):
    """Each graph has the same `variables`, and funcs `act` and `slow` that take a `passed`.

    Whatever could set off a chain reaction spends the global `fuel`, which each frame refills.
    """

    def __init__(self, seed):
        super().__init__(seed)
        self.passed = self.pick(self.containers)
        self.events = {f"e{n}": (self.pick(self.containers), self.any_kind()) for n in range(3)}
        self.variables, self.states = [], ()
        self.statements_left = self._names = 0
        self.file = self.ending = ""  # `ending` is the statement that returns from here
        self.may_wait = self.in_loop = self.in_func = False

    def name(self):
        self._names += 1
        return f"x{self._names}"

    @contextmanager
    def scope(self, *local, readable=(), **settings):
        settings |= {"places": [*self.places, *local * 3]}
        settings |= {"readable": [*self.readable, *readable * 3]}
        outer = {name: getattr(self, name) for name in settings}
        vars(self).update(settings)
        yield
        vars(self).update(outer)

    def lines(self, size):
        count = max(1, min(size, self.statements_left))
        return "\n".join(self.statement() for _ in range(count))

    def block(self, *local, first="", **settings):
        with self.scope(*local, **settings):
            return f"{{\n{first}\n{self.lines(self.dice.randint(1, 2))}\n}}"

    def statement(self):
        self.statements_left -= 1
        writers = [self._change] * 7 + [self._log] * 3 + [self._let, self._assign] * 2
        writers += [self._log_text, self._change_copy]
        writers += [self._python, self._emit, self._call, self._scene] * 2
        writers += [self._wait] * 4 * self.may_wait + [self._jump]
        writers += [self._loop, self._loop, self._branch, self._visit] * (self.statements_left > 1)
        return self._failure() if self.chance(self.risk / 2) else self.either(*writers)

    def _when(self, condition, text):
        """`text`, which fails unless `condition` holds. Now and then it is left to fail."""
        return f"if {'true' if self.chance(self.risk) else condition} {{\n{text}\n}}"

    def _fuelled(self, text, probability=1):
        condition = "fuel > 0" + (f" and chance({probability})" if probability < 1 else "")
        return f"if {condition} {{\nfuel -= 1\n{text}\n}}"

    def _place(self, test):
        return self.pick([each for each in self.places if test(each[1])])

    def _result(self, action, kind):
        """Stores or logs what an action gives."""
        places, name = [text for text, its in self.places if its == kind], self.name()
        if places and self.chance(0.5):
            return f"{self.pick(places)} = {action}"
        return f"let {name} = {action}\nlog({name})"

    def _log(self):
        if self.chance(0.2):
            place, kind = self._place(is_container)
            views = ["is_empty", *(["keys", "values"] if is_map(kind) else ["reversed"])]
            holes = " ".join(f"{{{self.call_on(kind, view, place)}}}" for view in views)
            return f'log("{holes}")'
        if self.chance(0.4):
            return f"log({self.interpolation()})"
        return f"log({self.value(self.pick([self.any_kind(), 'string', 'bool', 'int']), 3)})"

    def _log_text(self):
        """Shows what several string nodes make of a text, and of a piece that is often in it."""
        text, piece = self.name(), self.name()
        calls = [(it,) for it in ("length", "is_empty", "upper", "lower", "trim", "split")]
        calls += [(it, piece) for it in ("index_of", "starts_with", "ends_with", "split")]
        calls += [("slice", *self.dice.sample(["-3", "-1", "1", "4"], 2)), ("replace", piece, text)]
        shown = [self.call(f"string/{it}", text, *rest) for it, *rest in self.dice.sample(calls, 4)]
        return (
            f"let {text} = {self.literal('string')} + {self.value('string')}\n"
            f"let {piece} = {self.call('string/slice', text, *self.ends())}\n"
            f'log("{{{"} {".join(shown)}}}")'
        )

    def _let(self):
        name, kind = self.name(), self.any_kind()
        if self.chance(0.15):
            text = f"node {name} = {self.value(kind)}"
            self.readable = [*self.readable, (name, kind)]
            return text
        is_empty = is_container(kind) and self.chance(0.15)
        value = ("[]" if is_list(kind) else "{}") if is_empty else self.value(kind)
        self.places = [*self.places, *[(name, kind)] * 3]
        return f"let {name}: {kind} = {value}"

    def _assign(self):
        return self._store(*self.pick(self.places))

    def _store(self, place, kind):
        if kind in RECORDS and self.chance(0.6):
            field, its_kind = self.pick(list(RECORDS[kind].items()))
            return self._store(f"{place}.{field}", its_kind)
        if kind == "vec2" and self.chance(0.5):
            return f"{place}.x += 1.5"
        if kind == "int" and self.chance(0.6):
            return f"{place} {self.pick(['+=', '-='])} {self.value('int', 1)} % 50"
        if (kind == "string" or is_list(kind)) and self.chance(0.25):
            return f"if length({place}) < 60 {{ {place} += {self.literal(kind)} }}"
        return f"{place} = {self.value(kind)}"

    def _change(self, place=None, kind=None):
        """Changes a list or a map in place."""
        if place is None:
            place, kind = self._place(lambda it: is_container(it) or it == "common.Bag")
        if kind == "common.Bag":
            place, kind = f"{place}.items", "list[int]"
        if self.chance(0.04):
            return self.call_on(kind, "clear", place)
        if self.chance(0.06):
            return self._churn(place, kind)
        return (self._change_list if is_list(kind) else self._change_map)(place, kind)

    def _change_copy(self):
        """Changes what may be an alias of a list or a map or else a copy, and shows both."""
        name, (place, kind) = self.name(), self._place(is_container)
        copies = [("copy",), *[("slice", "0")] * is_list(kind)]
        node, *rest = self.pick(copies)
        source = self.call_on(kind, node, place, *rest) if self.chance(0.6) else place
        return f'let {name} = {source}\n{self._change(name, kind)}\nlog("{{{name}}} {{{place}}}")'

    def _change_item(self, place, kind):
        holds_more = is_container(kind) or kind == "common.Bag"
        return (self._change if holds_more and self.chance(0.7) else self._store)(place, kind)

    def _change_list(self, place, kind):
        item, is_filled = item_of(kind), f"length({place}) > 0"

        def add(path, *where):
            text = self.call(path, place, *where, self.value(item))
            return f"if length({place}) < 40 {{ {text} }}"

        def pop():
            where = [self.index(place)] * self.chance(0.6)
            return self._when(is_filled, self._result(self.call("list/pop", place, *where), item))

        return self.either(
            lambda: add("list/append"),
            lambda: add("list/append"),
            lambda: add("list/insert", self.small(1)),
            lambda: self._result(self.call("list/remove", place, self.value(item, 1)), "bool"),
            lambda: self._when(is_filled, self._change_item(f"{place}[{self.index(place)}]", item)),
            lambda: self._when(is_filled, self._change_item(f"{place}[{self.index(place)}]", item)),
            pop,
        )

    def _change_map(self, place, kind):
        def change_item():
            name, key = self.name(), self.key(place, kind)
            change = self._change_item(f"{place}[{name}]", item_of(kind))
            return f"let {name} = {key}\n{self._when(f'{name} in {place}', change)}"

        return self.either(
            lambda: f"{place}[{self.value(key_of(kind))}] = {self.value(item_of(kind))}",
            lambda: f"{place}[{self.value(key_of(kind), 1)}] = {self.value(item_of(kind), 1)}",
            lambda: self._result(self.call("map/remove", place, self.key(place, kind)), "bool"),
            change_item,
        )

    def _churn(self, place, kind):
        """Grows a list or a map, among much garbage, and then shrinks it."""
        turn, junk, item = self.name(), self.name(), self.value(item_of(kind), 1)
        if is_list(kind):
            grow, shrink = f"append({place}, {item})", f"pop({place}, 1)"
        else:
            keys = {"int": f"{turn} * 64", "string": f'"k{{{turn}}}"', "float": f"{turn} * 0.5"}
            grow = f"{place}[{keys.get(key_of(kind)) or self.value(key_of(kind), 1)}] = {item}"
            shrink = f"remove({place}, keys({place})[1])"
        return (
            f"for {turn} in range(0, {self.pick([9, 20, 35])}) {{\n"
            f"let {junk} = repeat({place}, 2000)\n{grow}\nn += length({junk}[-1]) % 2\n}}\n"
            f"for {self.name()} in range(5, length({place})) {{ {shrink} }}"
        )

    def _loop(self):
        name = self.name()
        if self.chance(0.15):
            body = self.block(first=f"{name} += 1", readable=((name, "int"),), in_loop=True)
            return f"let {name} = 0\nwhile {name} < 3 {body}"
        if self.chance(0.15):
            source, kind, first = self.call("list/range", *self.ends()), "list[int]", ""
        elif self.chance(0.6):
            source, kind = self._place(is_container)
            first = self._change(source, kind) if self.chance(0.6) else ""
            if is_map(kind) and self.chance(0.4):
                source, kind = self.call("map/values", source), f"list[{item_of(kind)}]"
        else:
            kind, first = self.pick([*self.containers, "string", "list[int]", "list[object]"]), ""
            source = f"({self.value(kind)})"
        item = key_of(kind) if is_map(kind) else item_of(kind) if is_list(kind) else kind
        first = f"log({name})\n{first}"
        return f"for {name} in {source} {self.block((name, item), first=first, in_loop=True)}"

    def _branch(self):
        def switch():
            kind = self.pick(["string", *_CASES])
            cases = [f"{it} {self.block()}" for it in self.dice.sample(_CASES[kind], 2)]
            return f"switch({self.value(kind)}) {{\n{' '.join(cases)} else {{ n += 1 }}\n}}"

        def words():
            name, text = self.name(), self.value("string")
            return f"py_words({text}) {{ split({name}) {self.block((name, 'list[string]'))} }}"

        return self.either(
            lambda: f"if {self.value('bool')} {self.block()}",
            lambda: f"if {self.value('bool')} {self.block()} else {self.block()}",
            lambda: f"cooldown(0.3) {{ ready {self.block()} }}",
            lambda: f"once() {{ first {self.block()} }}",
            switch,
            switch,
            words,
        )

    def _instance(self):
        """A new local's name, and the statement that gives it some graph's instance or none."""
        name = self.name()
        return name, f"let {name} = {self.value(self.pick(['G0', 'G0', 'G1']), 1)}"

    def _visit(self):
        """Works on the vars of another instance."""
        name, let = self._instance()
        with self.scope(*((f"{name}.{text}", kind) for text, kind in self.variables)):
            return f"{let}\n{self._when(f'{name} != none', self.lines(2))}"

    def _emit(self):
        event, parameters = self.pick(list(self.events.items()))
        text = f"emit {event}({', '.join(self.value(kind, 1) for kind in parameters)})"
        if self.chance(0.5):
            return self._fuelled(text)
        name = self.name()
        text = self._when(f"{name} != none", f"{text} to {name}")
        return self._fuelled(f"let {name} = {self.value('object', 1)}\n{text}")

    def _call(self):
        owner, let = self._instance() if self.chance(0.4) else ("", "")
        prefix, held = owner and f"{owner}.", self.value(self.passed, 1)
        slow = f"{prefix}slow({self.pick('0012')}, {held})"
        text = self.either(
            lambda: f"{prefix}act({held})",
            lambda: f"{self._place(lambda it: it == 'task')[0]} = start {slow}",
            lambda: self._result(slow, self.passed) if self.may_wait else f"start {slow}",
            lambda: self._result(f"common.exchange({held})", self.passed),
        )
        if self.chance(0.2):
            text += f"\nif chance(0.5) {{ {self.value('task', 1)}.cancel() }}"
        return self._fuelled(f"{let}\n{self._when(f'{owner} != none', text)}" if owner else text)

    def _wait(self):
        def fork():
            count = self.dice.randint(2, 3) if self.statements_left > 3 else 2
            branches = [
                f"branch {self.block(first=self._pause(), in_loop=False, ending='')}"
                for _ in range(count)
            ]
            return f"fork {{\n{' '.join(branches)}\n}}"

        writers = [self._pause, self._pause, self._tween, self._python_wait]
        return self.either(*writers, *[fork] * 2 * (self.statements_left > 1))

    def _pause(self):
        return self.either(
            lambda: f"wait({self.pick(['0', '0.1', '0.125', '0.3'])})",
            lambda: f"wait({self.pick(['0.05', '0.25'])}, real = true)",
            lambda: f"wait_frames({self.pick('0112')})",
            lambda: f"wait_until({self.value('bool')} or time.frame % 4 == 0)",
        )

    def _tween(self):
        """`is_gliding` keeps two tweens off one value. A local is this run's alone."""
        name, curve = self.name(), self.pick(["linear", "smooth", "out_bounce"])
        rest = f'{self.pick(["0", "0.2", "0.4"])}, "{curve}", real = {self.literal("bool")}'
        if self.chance(0.3):
            first, part = self.pick([("1.0", ""), ("[1.0, 2.0]", "[-1]"), ("[vec2()]", "[0].y")])
            return f"let {name} = {first}\ntween({name}{part}, 5, {rest})\nlog({name})"
        aims = ["glide, random(1, 9)", *["self.scale, vec2(random(1, 2), 3)"] * (self.file == "g0")]
        tween = f"tween({self.pick(aims)}, {rest})"
        return f"if not is_gliding {{\nis_gliding = true\n{tween}\nis_gliding = false\n}}"

    def _python_kind(self):
        return self.pick([kind for kind in self.containers if has_annotation(kind)])

    def _on_hoarder(self, text):
        return self._when("self.get(Hoarder) != none", f"self.get(Hoarder).{text}")

    def _python_wait(self):
        if self.chance(0.3):
            return self._on_hoarder(f"trickle({self.value('list[int]', 1)})")
        kind = self._python_kind()
        return self._result(f"{node_name('hold', kind)}({self.leaf(kind)}, {self.small()})", kind)

    def _python(self):
        kind = self._python_kind()
        one, other = self.leaf(kind), self.leaf(kind)
        return self.either(
            lambda: f"{node_name('keep', kind)}({one})",
            lambda: f"{node_name('keep', kind)}({self.value(kind, 1)})",
            lambda: self._result(f"{node_name('swap', kind)}({one})", kind),
            lambda: self._result(f"{node_name('fetch', kind)}({one})", kind),
            lambda: self._result(f"{node_name('change', kind)}({one}, {other}, n)", "bool"),
            lambda: self.pick(["py_stir(time.frame)", "log(py_shelf())", "py_drop()"]),
            lambda: self._on_hoarder(f"adopt({self.value('list[int]', 1)})"),
            lambda: self._on_hoarder(f"table = {self.value('map[string, int]', 1)}"),
            lambda: self._on_hoarder(f"numbers.append({self.value('int', 1)})"),
        )

    def _scene(self):
        name, tag = self.name(), self.pick(TAGS)

        def on(kind, text, condition="true"):
            change = self._when(f"{name} != none and {condition}", f"{name}.{text}")
            return f"let {name} = {self.value(kind, 1)}\n{change}"

        def make(action):
            places = [text for text, kind in self.places if kind == "list[object]"]
            keep = f"{self.pick(places)}.append({name})" if places else f"other = {name}"
            text = f"made += 1\nlet {name} = {action}\n{name}.add_tag({tag})\n{keep}"
            return f"if made < 5 {{\n{text}\n}}"

        component = self.pick(["Sprite", "Hoarder", "Component"])
        return self.either(
            lambda: on("object", "destroy()", f'({name}.has_tag("spare") or chance(0.05))'),
            lambda: on("object", "destroy()", f'({name}.has_tag("spare") or chance(0.05))'),
            lambda: on("object", f"active = {name} == self or chance(0.5)"),
            lambda: on("object", f"{self.pick(['add_tag', 'remove_tag'])}({tag})"),
            lambda: on("object", f"position += {self.literal('vec2')}"),
            lambda: on("object", f"name = {self.value('string', 1)}", "chance(0.2)"),
            lambda: on(component, "destroy()", "chance(0.1)"),
            lambda: on(component, "enabled = chance(0.6)"),
            lambda: make(f'create_object("Made", {self.value("vec2", 1)})'),
            lambda: make("self.clone()"),
            lambda: f"if chance(0.2) {{ time.scale = {self.pick(['0', '0.5', '1', '2'])} }}",
            lambda: f"if chance(0.1) {{ {self.pick(['time.paused = true', _RESET])} }}",
        )

    def _jump(self):
        if self.states and self.chance(0.7):
            return self._fuelled(f"goto {self.pick(self.states)}", 0.4)
        jumps = ["break", "continue"] * 2 * self.in_loop + [self.ending] * bool(self.ending)
        return f"if {self.value('bool', 1)} {{ {self.pick(jumps or ['n += 1'])} }}"

    def _failure(self):
        name = self.name()
        text = self.either(
            lambda: "while true { n += 1; word = string(n) }",
            lambda: f"log(common.dive({self.value(self.passed, 1)}, {self.pick([150, 250])}))",
            lambda: f"n = py_fail({self.small()})",
            lambda: f"log(repeat({self.leaf(self.any_kind())}, 99999999999))",
            lambda: f"let {name}: object = none\nlog({name}.position)",
        )
        return f"if chance(0.3) {{\n{text}\n}}"
