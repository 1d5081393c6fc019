// Commands that convert between MLIR's text and its bytecode.

import { existsSync } from "node:fs";
import * as vscode from "vscode";
import type { Server } from "./server";

const filters = { "MLIR bytecode": ["mlirbc"], "All files": ["*"] };

/** A new file beside the bytecode, which exists only once it is saved. */
function nameText(bytecode: vscode.Uri): vscode.Uri {
  const stem = bytecode.path.replace(/\.mlirbc$/, "");
  for (let number = 1; ; ++number) {
    const path = `${stem}${number === 1 ? "" : `-${number}`}.mlir`;
    const isOpen = vscode.workspace.textDocuments.some(({ uri }) => uri.path === path);
    if (!isOpen && !existsSync(path)) return vscode.Uri.from({ scheme: "untitled", path });
  }
}

export async function openBytecode(server: Server, file?: vscode.Uri): Promise<void> {
  file ??= (await vscode.window.showOpenDialog({ filters }))?.[0];
  if (!file) return;
  const { output } = await server.request<{ output: string }>("mlir/convertFromBytecode", {
    uri: file.toString(),
  });
  const editor = await vscode.window.showTextDocument(nameText(file));
  const start = new vscode.Position(0, 0);
  await editor.edit((edit) => edit.insert(start, output));
  editor.selection = new vscode.Selection(start, start);
}

export async function saveBytecode(server: Server): Promise<void> {
  const uri = vscode.window.activeTextEditor?.document.uri;
  if (!uri) return;
  const { output } = await server.request<{ output: string }>("mlir/convertToBytecode", {
    uri: uri.toString(),
  });
  const defaultUri =
    uri.scheme === "file"
      ? uri.with({ path: uri.path.replace(/(\.mlir)?$/, ".mlirbc") })
      : undefined;
  const file = await vscode.window.showSaveDialog({ defaultUri, filters });
  if (file) await vscode.workspace.fs.writeFile(file, Buffer.from(output, "base64"));
}
