// Tokenises with the library that VS Code uses.
const assert = require("node:assert");
const fs = require("node:fs");
const path = require("node:path");
const test = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const EXAMPLES = path.join(__dirname, "../../../examples");
const wasm = fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"));
const registry = new textmate.Registry({
  onigLib: oniguruma.loadWASM(wasm).then(() => oniguruma),
  loadGrammar: async (scope) => require(`../syntaxes/${scope.split("-")[1]}.json`),
});

// Each piece of a line that is not blank, with the first word of its innermost scope.
async function pieces(kind, line) {
  const grammar = await registry.loadGrammar(`source.wireplay-${kind}`);
  const { tokens, ruleStack } = grammar.tokenizeLine(line, textmate.INITIAL);
  assert.strictEqual(ruleStack.depth, 1, `something is left open: ${line}`);
  return tokens
    .map((it) => [line.slice(it.startIndex, it.endIndex).trim(), it.scopes.at(-1).split(".")[0]])
    .filter(([text]) => text);
}

test("every word of the examples has a scope", async () => {
  const files = fs.readdirSync(EXAMPLES, { recursive: true }).filter((it) => /\.(graph|scene|prefab)$/.test(it));
  assert.ok(files.length > 100);
  for (const file of files) {
    for (const line of fs.readFileSync(path.join(EXAMPLES, file), "utf8").split(/\r?\n/)) {
      for (const [text, scope] of await pieces(file.endsWith(".graph") ? "graph" : "scene", line)) {
        assert.ok(scope !== "source" || !/\w/.test(text), `${file}: "${text}" in: ${line}`);
      }
    }
  }
});

const CASES = [
  ["graph", "sync var state: int = 0x1f # why", { sync: "storage", state: "variable", int: "support", "0x1f": "constant" }],
  ["graph", "on start { start blink() }", { on: "storage", blink: "entity" }],
  ["graph", "    let to = start + event.state", { to: "variable", start: "variable", state: "variable" }],
  ["graph", "    emit hurt(1.5e3) to other", { emit: "keyword", to: "keyword", "1.5e3": "constant" }],
  ["graph", 'log("# {join(all, ", ")} {t:.1f} {{x") # real', { all: "variable", t: "variable", x: "string", "# real": "comment" }],
  ["graph", 'log("open {a', { a: "variable" }],
  ["scene", 'object Boss from "{a}.prefab" { Script Life { object = -2 } }', { from: "keyword", "{a}.prefab": "string", Script: "entity" }],
];
for (const [kind, line, wanted] of CASES) {
  test(line, async () => {
    const found = Object.fromEntries(await pieces(kind, line));
    for (const [text, scope] of Object.entries(wanted)) assert.strictEqual(found[text], scope, text);
  });
}
