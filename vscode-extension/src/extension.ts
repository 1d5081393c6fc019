// The entry point: wires commands to the server and the memory map.

import * as vscode from "vscode";
import { openBytecode, saveBytecode } from "./bytecode";
import { MemoryMapPanel, viewType } from "./memoryMapPanel";
import type { MapTarget } from "./messages";
import { showRefusalCommand } from "./refusals";
import { asPlainText, Server } from "./server";

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const output = vscode.window.createOutputChannel("MLIR Memlint", { log: true });
  const current = (server = new Server(context.extensionPath, output));
  const map = new MemoryMapPanel(context.extensionUri, current);
  const { registerCommand } = vscode.commands;

  context.subscriptions.push(
    output,
    current,
    map,
    vscode.window.registerWebviewPanelSerializer(viewType, map),
    registerCommand("mlir-memlint.restart", () => current.restart()),
    registerCommand(showRefusalCommand, (reason: string) => {
      void vscode.window.showInformationMessage(asPlainText(reason));
    }),
    registerCommand("mlir-memlint.showOutput", () => output.show()),
    registerCommand("mlir-memlint.showMemoryMap", (target?: MapTarget | vscode.Uri) =>
      // The editor's title bar passes a Uri, and means the cursor.
      map.show(target instanceof vscode.Uri ? undefined : target),
    ),
    registerCommand("mlir-memlint.openBytecode", (file?: vscode.Uri) =>
      openBytecode(current, file),
    ),
    registerCommand("mlir-memlint.saveBytecode", () => saveBytecode(current)),
  );
  await current.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
