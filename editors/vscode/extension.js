/** Starts gkdsl's language server, and its studio. All that they know is in gkdsl itself. */

const { homedir } = require("node:os");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {string} */
function program() {
  const path = vscode.workspace.getConfiguration("gkdsl").get("path", "").trim();
  return path.replace(/^~(?=[\\/])/, homedir()) || "gkdsl";
}

async function start() {
  await deactivate();
  // Not in the project's folder, where Windows would look first for a program of that name.
  const server = { command: program(), args: ["lsp"], options: { cwd: homedir() } };
  const starting = new LanguageClient("gkdsl", "gkdsl", server, {
    documentSelector: [
      { language: "gk", scheme: "file" },
      { language: "gk", scheme: "untitled" },
      { pattern: "**/gkdsl.yaml", scheme: "file" },
    ],
    middleware: {
      async provideCompletionItem(document, position, context, token, next) {
        const found = await next(document, position, context, token);
        (Array.isArray(found) ? found : found?.items)?.forEach(suggestAgain);
        return found;
      },
    },
  });
  try {
    await starting.start();
    client = starting;
  } catch {
    void askForPath();
  }
}

/**
 * A field that has been chosen wants its value next.
 * @param {vscode.CompletionItem} item
 */
function suggestAgain(item) {
  if (typeof item.insertText === "string" && item.insertText.endsWith(" ")) {
    item.command = { command: "editor.action.triggerSuggest", title: "" };
  }
}

async function askForPath() {
  const message = `"${program()}" did not start. Install gkdsl, or say where it is.`;
  if (await vscode.window.showErrorMessage(message, "Set the Path")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "gkdsl.path");
  }
}

async function openStudio() {
  if (!client) return askForPath();
  const uri = vscode.window.activeTextEditor?.document.uri;
  /** @type {string | null | undefined} */
  const own =
    uri?.scheme === "file" ? await client.sendRequest("gkdsl/project", { uri: `${uri}` }) : null;
  const project = own ?? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  if (!project) {
    return void vscode.window.showInformationMessage("Open a saved .gk file, or a folder, first.");
  }
  const name = `gkdsl studio: ${project}`;
  const running = vscode.window.terminals.find((one) => one.name === name && !one.exitStatus);
  const command = { shellPath: program(), shellArgs: ["studio", project], cwd: homedir() };
  (running ?? vscode.window.createTerminal({ name, ...command, isTransient: true })).show(true);
}

/** @param {vscode.ExtensionContext} context */
async function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("gkdsl.studio", openStudio),
    vscode.commands.registerCommand("gkdsl.restart", start),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("gkdsl.path")) void start();
    }),
  );
  await start();
}

async function deactivate() {
  const old = client;
  client = undefined;
  if (old?.isRunning()) await old.dispose();
}

module.exports = { activate, deactivate };
