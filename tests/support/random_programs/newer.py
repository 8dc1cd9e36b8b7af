"""Writes what the first release lacks: grids, trees, enum nodes, bits and the newer `for`s."""

from support.random_programs.files import Program
from support.random_programs.kinds import is_container, is_list, is_map, item_of, key_of

_TREE = "record Tree { n: int, word: string, below: list[Tree] }\n"
_TREE += "func size(tree: Tree) -> int { return 1 + sum([size(it) for it in tree.below]) }\n"


class NewerProgram(Program):
    def _common(self):
        self.cell_kind = self.any_kind()
        own = f"global board: grid[{self.cell_kind}]\nglobal tree: Tree\n".replace("common.", "")
        return f"{super()._common()}{_TREE}{own}"

    def _report(self):
        return f"{super()._report()}\non late_update {{ log(board); log(tree) }}"

    def _names_for(self, kind):
        """The heading's names, each with its type."""
        first = key_of(kind) if is_map(kind) else "int"
        last = item_of(kind) if is_container(kind) else kind
        return [(self.name(), first), (self.name(), last)]

    def value(self, kind, depth=2):
        writers = {
            "int": [self._bits, self._bits, lambda: f"int({self._choice()})"],
            "bool": [self._any_or_all, lambda: f"({self._cell()} in board)"],
            "common.Mood": [self._choice],
        }.get(kind, [lambda: self._collect(kind)] * is_list(kind))
        if kind in self.kinds:
            writers.append(lambda: self._best(kind))
        if kind == self.cell_kind:
            writers.append(lambda: self.call("grid/get", "board", self._cell(), self.leaf(kind)))
        if depth > 1 and writers and self.chance(0.25):
            return self.either(*writers)
        return super().value(kind, depth)

    def _best(self, kind):
        items = f"[{self.leaf(kind)}, {self.leaf(kind)}]"
        by = [self.small(), self.pick(["0.5", "1"])][: 2 - self.chance(self.risk)]
        return self.call(self.pick(["list/smallest", "list/largest"]), items, f"[{', '.join(by)}]")

    def _bits(self):
        symbol, bits = self.pick(["&", "|", "^", "<<", ">>"]), self.value("int", 1)
        counts = ["0", "3", "-1", "63", "70"][: 5 if self.chance(self.risk * 3) else 2]
        other = self.pick(counts) if len(symbol) == 2 else f"~{self.value('int', 1)}"
        return f"(({bits} {symbol} {other}) % 1000)"

    def _any_or_all(self):
        return self.call(self.pick(["list/any", "list/all"]), self._collect("list[bool]"))

    def _choice(self):
        given = self.pick([self.small(1), self.pick(['"Low"', '"Calm"', '"low"'])])
        default = [self.literal("common.Mood")] * (not self.chance(self.risk * 3))
        self.used |= {"enum/to_enum", "enum/choices"}
        converted = f"to_enum({', '.join(['common.Mood', given, *default])})"
        return self.pick([converted, converted, "pick(choices(common.Mood))"])

    def _collect(self, kind):
        walked = self.pick([*self.containers, "string"])
        source, names = self.value(walked, 1), self._names_for(walked)
        if self.chance(0.5):
            del names[is_map(walked)]
        with self.scope(readable=tuple(names)):
            value, condition = self.value(item_of(kind), 1), f" if ({self.value('bool', 1)})"
        heading = f"for {', '.join(name for name, _ in names)} in ({source})"
        return f"[{value} {heading}{condition * self.chance(0.6)}]"

    def _hole(self):
        return f"{{ {self.value(self.any_kind(), 1)}}}" if self.chance(0.3) else super()._hole()

    def statement(self):
        if self.chance(0.75):
            return super().statement()
        self.statements_left -= 1
        loops = [self._loop_with_two_names] * 2 * (self.statements_left > 1)
        return self.either(self._new_board, self._dig, self._look, self._look, self._grow, *loops)

    def _loop_with_two_names(self):
        if self.chance(0.3):
            source, first = "board", self._dig()
            names = [(self.name(), "vec2"), (self.name(), self.cell_kind)]
        else:
            source, kind = self._place(is_container)
            names, first = self._names_for(kind), self._change(source, kind)
        (key, _), (item, _) = names
        first = f'log("{{{key}}} {{{item}}}")\n{first}'
        return f"for {key}, {item} in {source} {self.block(*names, first=first, in_loop=True)}"

    def _cell(self):
        return f"vec2({self.pick(['0', '1', '1.5', '2', '-1'])}, random_int(0, 2))"

    def _new_board(self):
        item, values = self.leaf(self.cell_kind), self.literal(f"list[{self.cell_kind}]")
        made = self.either(
            lambda: self.call("grid/grid", self.pick("234"), self.pick("23"), item),
            lambda: self.call("grid/grid", f"[repeat({item}, 3) for _ in range(2)]"),
            lambda: self.call("grid/grid", f"{values}", "1"),
            lambda: self.call("grid/copy", "board"),
        )
        return f"board = {made}"

    def _dig(self):
        cell, area = self.name(), f"rect_at({self._cell()}, vec2(2, 1.5))"
        if self.chance(0.3):
            return self.call("grid/fill", "board", self.value(self.cell_kind, 1), area)
        change = self._change_item(f"board[{cell}]", self.cell_kind)
        return f"let {cell} = {self._cell()}\n{self._when(f'{cell} in board', change)}"

    def _look(self):
        cell, walls = self.name(), f"[{self.leaf(self.cell_kind)}]"
        calls = [
            ("neighbors", "board", cell, self.literal("bool")),
            ("field_of_view", "board", cell, self.pick(["1.5", "9"]), walls),
            ("can_see", "board", cell, "vec2()", walls),
            ("distances", "board", cell, walls, self.literal("bool")),
            ("line_cells", cell, self._cell()),
            ("values", "board"),
        ]
        shown = [self.call(f"grid/{name}", *rest) for name, *rest in self.dice.sample(calls, 3)]
        logs = "\n".join(f"log({each})" for each in shown)
        return f"let {cell} = {self._cell()}\n{self._when(f'{cell} in board', logs)}"

    def _grow(self):
        leaf = f"common.Tree({self.small()}, {self.value('string', 1)}, [])"
        added = "tree" if self.chance(self.risk * 3) else leaf
        text = self.either(
            lambda: f"tree.below.append({added})",
            lambda: f"tree = common.Tree(n, word, [tree, {leaf}])",
            lambda: f"if length(tree.below) > 0 {{ tree.below[0].below.insert(0, {added}) }}",
            lambda: f"log(tree == {leaf} or {leaf} in tree.below)",
        )
        return f"if common.size(tree) < 12 {{\n{text}\n}}"
