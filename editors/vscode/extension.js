// Starts `wireplay lsp`, and starts it again when its program or the workspace's trust changes.
const fs = require("node:fs");
const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const IN_VENV = process.platform === "win32" ? ".venv/Scripts/wireplay.exe" : ".venv/bin/wireplay";

let client;
let restarting = Promise.resolve();

function program() {
  // In an untrusted workspace, VS Code leaves out the workspace's own value of this setting.
  const chosen = vscode.workspace.getConfiguration("wireplay").get("command");
  const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
  const inFolders = folders.map((folder) => path.join(folder.uri.fsPath, IN_VENV));
  return chosen || inFolders.find((file) => fs.existsSync(file)) || "wireplay";
}

async function start(context) {
  const command = program();
  // Not the workspace's folder, where Windows would look for the program first.
  const server = { command, args: ["lsp"], options: { cwd: context.extensionPath } };
  client = new LanguageClient("wireplay", "Wireplay", server, {
    documentSelector: ["wireplay-graph", "wireplay-scene"].flatMap((language) => [
      { language, scheme: "file" },
      { language, scheme: "untitled" },
    ]),
    initializationOptions: { trusted: vscode.workspace.isTrusted },
  });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(
      `Cannot run "${command} lsp". Install Wireplay with its lsp extra, or set wireplay.command.`,
    );
  }
}

async function stop() {
  if (client?.isRunning()) await client.stop();
}

function activate(context) {
  const again = () => start(context);
  const restart = () => (restarting = restarting.then(stop).then(again, again));
  context.subscriptions.push(
    vscode.commands.registerCommand("wireplay.restart", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("wireplay.command")) restart();
    }),
  );
  return restart();
}

module.exports = { activate, deactivate: stop };
