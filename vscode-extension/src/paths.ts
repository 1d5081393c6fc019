// Turns the paths in settings into files. It does not import VS Code, so that
// it can be tested alone.

import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";

export const serverName = "mlir-memlint-server";

export interface Workspace {
  folder: string | undefined;
  isTrusted: boolean;
}

/**
 * The absolute path of native code that a setting names. VS Code withholds an
 * untrusted workspace's own settings, but a relative path in the user's
 * settings would still run that workspace's files, so it gives undefined.
 */
export function resolveNativeCode(setting: string, workspace: Workspace): string | undefined {
  const expanded = setting.replace(/^~(?=\/)/, homedir).replace(/^\$\{workspaceFolder\}/, ".");
  if (path.isAbsolute(expanded)) return expanded;
  if (!workspace.isTrusted || workspace.folder === undefined) return undefined;
  return path.resolve(workspace.folder, expanded);
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

function searchPath(name: string): string | undefined {
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, name))
    .find(isProgram);
}

/** The server that the setting names, or else ours, or else one on PATH. */
export function findServer(
  setting: string,
  workspace: Workspace,
  extensionPath: string,
): { program: string } | { problem: string } {
  const found = (program: string | undefined, problem: string) =>
    program !== undefined && isProgram(program) ? { program } : { problem };
  const advice =
    "Correct the setting mlir-memlint.serverPath, or clear it to use the extension's own server.";

  if (setting !== "" && !setting.includes("/")) {
    return found(searchPath(setting), `There is no program named ${setting} on PATH. ${advice}`);
  }
  const named = setting === "" ? undefined : resolveNativeCode(setting, workspace);
  if (named !== undefined) return found(named, `There is no program at ${named}. ${advice}`);

  const bundled = path.join(extensionPath, "server", serverName);
  return found(
    isProgram(bundled) ? bundled : searchPath(serverName),
    `${serverName} was not found. Build it with scripts/build, then put it on PATH or set mlir-memlint.serverPath.`,
  );
}
