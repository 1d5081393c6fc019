// Runs headless Neovim with the set-up that docs/editors.md gives.

import assert from "node:assert/strict";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { findProgram, makeScratch, root, run, skipWithout } from "./support.mjs";

test("Neovim shows a leak and repairs it", { skip: skipWithout("nvim") }, (t) => {
  const scratch = makeScratch();
  t.after(() => rmSync(scratch, { recursive: true }));
  const setup = join(scratch, "init.lua");
  writeFileSync(
    setup,
    /```lua\n(.*?)```/s.exec(readFileSync(join(root, "docs/editors.md"), "utf8"))[1],
  );
  const file = join(scratch, "my model.mlir");
  copyFileSync(join(root, "examples/leaky-classifier.mlir"), file);
  const lines = readFileSync(file, "utf8").split("\n");

  const script = join(import.meta.dirname, "neovim.lua");
  const output = run(
    findProgram("nvim"),
    ["--clean", "--headless", "-n", "-l", script, setup, file],
    {
      env: { ...process.env, XDG_STATE_HOME: scratch },
    },
  );

  const leak = JSON.parse(output).find(({ code }) => code === "missing-dealloc");
  assert.match(lines[leak.lnum], /%hidden1 = memref\.alloc/);
  const added = readFileSync(file, "utf8")
    .split("\n")
    .filter((line) => !lines.includes(line));
  assert.deepEqual(added, ["  memref.dealloc %hidden1 : memref<64x512xf32>"]);
  run("mlir-memlint", ["check", file]);
});
