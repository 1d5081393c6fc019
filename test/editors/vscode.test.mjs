// The packaged extension in a real VS Code, with no server path set.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { buildSync } from "esbuild";
import { build, findProgram, root, run, skipWithout } from "./support.mjs";
import { Workbench, writeFiles } from "./workbench.mjs";

const example = (name) => readFileSync(join(root, "examples", name), "utf8");
const leaky = example("leaky-classifier.mlir");
const clean = example("classifier.mlir");
const lineOf = (text, part) => text.split("\n").findIndex((line) => line.includes(part)) + 1;
const count = (text, part) => text.split(part).length - 1;
const assertVerifies = (input) => run("mlir-opt", [], { input });

function stockExtension() {
  const { outputFiles } = buildSync({
    entryPoints: [join(import.meta.dirname, "stockExtension.mjs")],
    define: { STOCK_SERVER: JSON.stringify(findProgram("mlir-lsp-server")) },
    external: ["vscode"],
    platform: "node",
    bundle: true,
    write: false,
  });
  return {
    "stock/main.js": outputFiles[0].text,
    "stock/package.json": JSON.stringify({
      name: "stock",
      publisher: "test",
      version: "1.0.0",
      engines: { vscode: "^1.91.0" },
      main: "main.js",
      activationEvents: ["workspaceContains:broken.mlir"],
    }),
  };
}

const skip = skipWithout("code-server", "chromium");

describe("VS Code", () => {
  let workbench;
  before(async () => {
    if (skip) return;
    workbench = new Workbench();
    await workbench.start(stockExtension());
  });
  after(() => workbench?.stop());

  /** Steps that share a window, since opening one takes seconds. */
  function inWindow(name, files, options, defineSteps) {
    describe(name, () => {
      let window;
      before(async () => {
        if (!skip) window = await workbench.open(name, files, options);
      });
      after(() => window?.close());
      defineSteps((title, step) =>
        test(title, { skip }, async () => {
          try {
            await step(window);
          } catch (error) {
            await window.page.screenshot({ path: join(build, `failed ${title}.png`) });
            throw error;
          }
        }),
      );
    });
  }

  const files = {
    "arena.mlir": leaky,
    "elevate.mlir": leaky,
    "broken.mlir": "func.func @f() {\n  arith.typo\n}\n\nfunc.func @g() {\n  arith.typo\n}\n",
    "team/.mlir-memlint.json": '{ "profile": "harsh" }\n',
    ".vscode/settings.json": "{}",
  };
  inWindow("fixes", files, {}, (step) => {
    step("shows the three diagnostics", async (window) => {
      await window.command("View: Focus Problems");
      for (const [code, buffer] of [
        ["missing-dealloc", "%hidden1"],
        ["cross-block-dealloc", "%sums2"],
        ["ineligible-group", "%full"],
      ]) {
        const row = window.problems.filter({ hasText: code });
        assert.match(await row.innerText(), new RegExp(`Ln ${lineOf(leaky, `${buffer} =`)},`));
      }
      assert.equal(await window.problems.count(), 3);
    });

    step("shows each alloc's size", async (window) => {
      await window.line(/%sums1.=.memref.alloc.*128.KiB/).waitFor();
    });

    step("applies arena from the quick-fix menu", async (window) => {
      await window.goTo(lineOf(leaky, "%sums1 ="), 14);
      await window.applyQuickFix(/arena/i);
      const text = await window.saveEdited("arena.mlir");
      assertVerifies(text);
      for (const name of ["%sums1", "%hidden1", "%sums2", "%hidden2"]) {
        assert.ok(text.includes(`${name} = memref.view`), name);
      }
      await window.problems.filter({ hasText: "missing-dealloc" }).waitFor({ state: "detached" });
    });

    step("applies elevate from the quick-fix menu", async (window) => {
      await window.openFile("elevate.mlir");
      await window.goTo(lineOf(leaky, "%hidden2 ="), 16);
      await window.applyQuickFix(/%hidden2.*global/i);
      const text = await window.saveEdited("elevate.mlir");
      assertVerifies(text);
      assert.match(text, /%hidden2 = memref\.get_global @global_alloc /);
      assert.doesNotMatch(text, /dealloc %hidden2/);
    });

    step("shows a parse error once beside the stock server", async (window) => {
      await window.command("View: Close All Editors");
      await window.openFile("broken.mlir");
      const onLine = (line) => window.problems.filter({ hasText: `Ln ${line},` });
      // The stock server stops at the first error, so the second is ours to show.
      await onLine(6).filter({ hasText: "parse-error" }).waitFor();
      await onLine(2).filter({ hasNotText: "mlir-memlint" }).waitFor();
      await onLine(2).filter({ hasText: "mlir-memlint" }).waitFor({ state: "detached" });
    });

    step("checks .mlir-memlint.json against its schema", async (window) => {
      await window.openFile(".mlir-memlint.json");
      await window.problems.filter({ hasText: /Valid values.*strict/ }).waitFor();
    });

    step("converts to bytecode and back", async (window) => {
      await window.openFile("elevate.mlir");
      await window.command("MLIR Memlint: Save as Bytecode");
      await window.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
      await window.page.locator(".explorer-item", { hasText: "elevate.mlirbc" }).waitFor();
      assert.match(run("mlir-opt", [join(window.folder, "elevate.mlirbc")]), /@global_alloc/);

      await window.command("MLIR Memlint: Open Bytecode as Text");
      await window.page.locator(".quick-input-list").getByText("elevate.mlirbc").click();
      await window.line(/^module.\{/).waitFor();
    });

    step("says what to do about a missing server", async (window) => {
      writeFiles(window.folder, {
        ".vscode/settings.json": '{ "mlir-memlint.serverPath": "build/absent" }',
      });
      await window.page
        .locator(".notification-toast", { hasText: /no program at .*build\/absent/ })
        .waitFor();
    });
  });

  const markup = '@"<img src=x>"';
  const models = { "model.mlir": clean.replaceAll("@classify", markup), "twin.mlir": clean };
  inWindow("map", models, {}, (step) => {
    const arenaLens = (window) =>
      window.page.locator(".codelens-decoration a", { hasText: /Apply arena/ });
    const buffer = (window, name, state = "") =>
      window.map.locator(`g.buffer[data-name="${name}"]${state}`);

    step("opens from the lens, and keeps names as text", async (window) => {
      await window.page.locator(".codelens-decoration a", { hasText: /peak/ }).first().click();
      await buffer(window, "%stem").waitFor();
      assert.equal(await window.map.locator("g.buffer").count(), count(clean, "memref.alloc("));
      assert.match(await window.map.locator("svg").textContent(), /<img src=x>/);
      assert.equal(await window.map.locator("img").count(), 0);
    });

    step("goes to the alloc on a click", async (window) => {
      await buffer(window, "%b2_expand").click();
      await window.cursorAt(lineOf(clean, "%b2_expand ="));
    });

    step("follows the cursor", async (window) => {
      await window.goTo(lineOf(clean, "memref.dealloc %b3_pad"), 20);
      await buffer(window, "%b3_pad", ".current").waitFor();
    });

    step("works by keyboard", async (window) => {
      await buffer(window, "%b3_pad").press("Home");
      await window.page
        .locator(".editor-group-container.active .tab", { hasText: "Map" })
        .waitFor();
      await window.page.keyboard.press("ArrowRight");
      await buffer(window, "%stem", ":focus").waitFor();

      const width = async () => (await window.map.locator("svg").boundingBox()).width;
      const fitted = await width();
      await window.page.keyboard.type("++");
      assert.equal(Math.round((100 * (await width())) / fitted), 200);
      await window.page.keyboard.press("0");
      assert.equal(await width(), fitted);

      await window.page.keyboard.press("Enter");
      await window.cursorAt(lineOf(clean, "%stem ="));
    });

    step("updates on an edit", async (window) => {
      await window.goTo(lineOf(clean, "// Stem."), 1);
      await window.page.keyboard.insertText("%extra = memref.alloc() : memref<65536xi8>");
      await buffer(window, "%extra").waitFor({ state: "attached" });
      await window.command("File: Revert File");
      await buffer(window, "%extra").waitFor({ state: "detached" });
    });

    /** The lens goes once the server has the new text, and so has answered both clicks. */
    async function assertOneArena(window, name) {
      await arenaLens(window).waitFor({ state: "detached" });
      const text = await window.saveEdited(name);
      assertVerifies(text);
      assert.equal(count(text, "memref.alloc("), 1);
      assert.equal(count(text, "memref.view"), count(clean, "memref.alloc("));
      assert.equal(await window.page.locator(".notification-toast .codicon-error").count(), 0);
    }

    step("applies the plan once on a double click on its button", async (window) => {
      await window.goTo(lineOf(clean, "func.func"), 1);
      await arenaLens(window).waitFor();
      await window.map.getByRole("button", { name: "Apply plan" }).dblclick();
      await assertOneArena(window, "model.mlir");
    });

    step("applies the plan once on a double click on its lens", async (window) => {
      await window.command("View: Close All Editors");
      await window.openFile("twin.mlir");
      await window.goTo(lineOf(clean, "func.func"), 1);
      await arenaLens(window).dblclick();
      await assertOneArena(window, "twin.mlir");
    });
  });

  const untrusted = {
    "model.mlir": leaky,
    "tools/server": '#!/bin/sh\ntouch "$0.ran"\n',
    ".vscode/settings.json":
      '{ "mlir-memlint.serverPath": "tools/server", "mlir-memlint.profile": "strict" }',
  };
  inWindow(
    "untrusted",
    untrusted,
    { settings: { "security.workspace.trust.enabled": true } },
    (step) => {
      step("lints, and runs none of the workspace's programs", async (window) => {
        await window.page.locator(".statusbar").getByText("Restricted Mode").waitFor();
        // An error, since the workspace's harmless settings still count.
        await window.page.locator(".squiggly-error").first().waitFor({ state: "attached" });
        assert.ok(!existsSync(join(window.folder, "tools/server.ran")));
      });
    },
  );
});
