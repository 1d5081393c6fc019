// Reads VS Code's settings, in the form that the server takes.

import * as vscode from "vscode";
import { resolveNativeCode, type Workspace } from "./paths";

export const section = "mlir-memlint";

export function currentWorkspace(): Workspace {
  return {
    folder: vscode.workspace.workspaceFolders?.[0]?.uri.fsPath,
    isTrusted: vscode.workspace.isTrusted,
  };
}

export function serverPathSetting(): string {
  return vscode.workspace.getConfiguration(section).get("serverPath", "").trim();
}

/** Null leaves a choice to .mlir-memlint.json. */
export function serverSettings(): Record<string, unknown> {
  const settings = vscode.workspace.getConfiguration(section);
  return {
    profile: settings.get("profile") || null,
    algorithm: settings.get("algorithm") || null,
    arenaMode: settings.get("arenaMode") || null,
    unsafe: settings.get("unsafe"),
    timeout: settings.get("timeout"),
    irdlFiles: settings.get("irdlFiles"),
    dialectPlugins: settings
      .get<string[]>("dialectPlugins", [])
      .flatMap((plugin) => resolveNativeCode(plugin, currentWorkspace()) ?? []),
  };
}
