// Activates the extension with stand-ins for VS Code and its client.
const assert = require("node:assert");
const fs = require("node:fs");
const Module = require("node:module");
const os = require("node:os");
const path = require("node:path");
const test = require("node:test");

test("nothing of a workspace runs until it is trusted", async (t) => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "wireplay-"));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  for (const file of ["bin/wireplay", "Scripts/wireplay.exe"]) {
    fs.mkdirSync(path.dirname(path.join(folder, ".venv", file)), { recursive: true });
    fs.writeFileSync(path.join(folder, ".venv", file), "");
  }
  let grant;
  const events = [];
  const workspace = {
    isTrusted: false,
    workspaceFolders: [{ uri: { fsPath: folder } }],
    getConfiguration: () => ({ get: () => "" }),
    onDidGrantWorkspaceTrust: (listener) => (grant = listener),
    onDidChangeConfiguration: () => {},
  };
  class LanguageClient {
    constructor(id, name, server, options) {
      this.start = async () => events.push([server.command.startsWith(folder), options.initializationOptions.trusted]);
      this.stop = async () => events.push("stop");
      this.isRunning = () => true;
    }
  }
  const standIns = {
    vscode: { workspace, commands: { registerCommand: () => {} } },
    "vscode-languageclient/node": { LanguageClient },
  };
  const load = Module.prototype.require;
  t.mock.method(Module.prototype, "require", function (name) {
    return standIns[name] ?? load.call(this, name);
  });

  await require("../extension.js").activate({ subscriptions: [], extensionPath: __dirname });
  workspace.isTrusted = true;
  await grant();
  assert.deepStrictEqual(events, [[false, false], "stop", [true, true]]);
});
