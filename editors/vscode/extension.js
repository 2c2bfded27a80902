// Starts `ruleset lsp`, which itself decides which of these files belong to a game.

const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("ruleset").get("command");
  client = new LanguageClient("ruleset", "Ruleset", { command, args: ["lsp"] }, {
    documentSelector: [{ scheme: "file", pattern: "**/*.{yaml,yml,csv,tsv}" }],
    synchronize: { fileEvents: workspace.createFileSystemWatcher("**/*.{yaml,yml,csv,tsv,xlsx,xlsm,ods}") },
  });
  return client.start();
};

exports.deactivate = () => client?.stop();
