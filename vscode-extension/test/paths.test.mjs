import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { buildSync } from "esbuild";

const scratch = mkdtempSync(join(tmpdir(), "memlint-paths-"));
after(() => rmSync(scratch, { recursive: true }));

const outfile = join(scratch, "paths.mjs");
buildSync({ entryPoints: [join(import.meta.dirname, "../src/paths.ts")], outfile });
const { findServer, resolveNativeCode } = await import(outfile);

function makeFile(name, mode = 0o755) {
  const file = join(scratch, name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, "", { mode });
  return file;
}

const bundled = makeFile("extension/server/mlir-memlint-server");
const built = makeFile("project/build/server");
const onPath = makeFile("bin/mlir-memlint-server");
process.env.PATH = dirname(onPath);
const extension = join(scratch, "extension");
const trusted = { folder: join(scratch, "project"), isTrusted: true };
const untrusted = { ...trusted, isTrusted: false };

test("the bundled server comes before the one on PATH", () => {
  assert.deepEqual(findServer("", trusted, extension), { program: bundled });
  assert.deepEqual(findServer("", trusted, scratch), { program: onPath });
});

test("the setting is a path, a path from the workspace or a name", () => {
  for (const setting of [built, "build/server", "${workspaceFolder}/build/server"]) {
    assert.deepEqual(findServer(setting, trusted, extension), { program: built });
  }
  assert.deepEqual(findServer("mlir-memlint-server", trusted, extension), { program: onPath });
  assert.equal(resolveNativeCode("~/a.so", untrusted), join(homedir(), "a.so"));
});

test("a relative path never reaches into an untrusted workspace", () => {
  for (const setting of ["build/server", "${workspaceFolder}/build/server"]) {
    assert.deepEqual(findServer(setting, untrusted, extension), { program: bundled });
    assert.equal(resolveNativeCode(setting, untrusted), undefined);
  }
});

test("a setting that names no program is a problem, with no fallback", () => {
  for (const setting of ["absent", "build/absent", "./build", makeFile("project/text", 0o644)]) {
    assert.match(
      findServer(setting, trusted, extension).problem,
      /no program .*mlir-memlint\.serverPath/,
    );
  }
});
