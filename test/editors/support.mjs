// What the editor tests share.

import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";

export const root = resolve(import.meta.dirname, "../..");
export const build = process.env.MEMLINT_BUILD_DIR ?? join(root, "build");

export function findProgram(name) {
  return [...process.env.PATH.split(delimiter), join(root, ".tools/bin")]
    .map((folder) => join(folder, name))
    .find(existsSync);
}

/** Why to skip a test that needs these programs, or false. CI never skips. */
export function skipWithout(...programs) {
  const missing = programs.filter((name) => !findProgram(name)).join(" and ");
  if (!missing) return false;
  const reason = `${missing} not found; scripts/test installs editors with micromamba, and chromium with apt`;
  if (process.env.CI === "true") throw new Error(reason);
  console.log(`skipped: ${reason}`);
  return reason;
}

export function makeScratch() {
  return mkdtempSync(join(tmpdir(), "memlint-editors-"));
}

/** Runs a program to its end, and throws unless it succeeds. */
export function run(program, args, options) {
  const result = spawnSync(program, args, { encoding: "utf8", ...options });
  if (result.status !== 0) {
    throw new Error(`${program} failed: ${result.error ?? result.stdout + result.stderr}`);
  }
  return result.stdout;
}
