// Commands that convert between MLIR's text and its bytecode.

import * as vscode from "vscode";
import type { Server } from "./server";

const filters = { "MLIR bytecode": ["mlirbc"], "All files": ["*"] };

export async function openBytecode(server: Server, file?: vscode.Uri): Promise<void> {
  file ??= (await vscode.window.showOpenDialog({ filters }))?.[0];
  if (!file) return;
  const { output } = await server.request<{ output: string }>("mlir/convertFromBytecode", {
    uri: file.toString(),
  });
  await vscode.window.showTextDocument(
    await vscode.workspace.openTextDocument({ language: "mlir", content: output }),
  );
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
