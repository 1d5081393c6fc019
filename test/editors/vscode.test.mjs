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
    "typing.mlir": [
      "func.func private @rt.init()",
      "func.func @f() -> memref<4xf32> {",
      "  %c-1_i32 = arith.constant -1 : i32",
      "  %out = memref.alloc() : memref<4xf32>",
      "  ",
      "  return %out : memref<4xf32>",
      "}\n",
    ].join("\n"),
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

    step("completes whole names, and leaves Enter alone after a whole word", async (window) => {
      const { keyboard } = window.page;
      const offered = (label) =>
        window.page
          .locator(".suggest-widget .monaco-list-row.focused", { hasText: label })
          .waitFor();
      await window.openFile("typing.mlir");
      await window.goTo(5, 3);
      await keyboard.type("%n = arith.index_cast %c-");
      await offered("%c-1_i32");
      await keyboard.press("Enter");
      await keyboard.type(" : i32 to index");
      await offered("index");
      await keyboard.press("Enter");
      await keyboard.type("call @r");
      await offered("@rt.init");
      await keyboard.type("t.");
      await offered("@rt.init");
      await keyboard.press("Tab");
      await keyboard.type("() : () -> ()");
      const text = await window.saveEdited("typing.mlir");
      assert.match(text, /index_cast %c-1_i32 : i32 to index\n {2}call @rt\.init\(\)/);
    });

    step("says why a refactoring is refused", async (window) => {
      await window.goTo(4, 12);
      await window.command("Refactor...");
      await window.chooseAction(/Refused: .*global/);
      await window.toast(/Refused: .*, as /).waitFor();
      await window.command("Notifications: Clear All Notifications");
    });

    step("closes an edited file without an error", async (window) => {
      await window.goTo(1, 1);
      await window.page.keyboard.type("// ");
      await window.page.locator(".tab.active.dirty").click({ button: "middle" });
      await window.page.getByRole("button", { name: "Don't Save" }).click();
      await window.openFile("arena.mlir");
      assert.equal(await window.toast(/not open/).count(), 0);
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
      await window.page.locator(".tab.active", { hasText: "elevate-2.mlir" }).waitFor();
      await window.page.keyboard.press("Control+s");
      await window.page.locator(".explorer-item", { hasText: "elevate-2.mlir" }).waitFor();
      assert.equal(await window.toast(/not open/).count(), 0);
    });

    step("says what to do about a missing server", async (window) => {
      writeFiles(window.folder, {
        ".vscode/settings.json": '{ "mlir-memlint.serverPath": "build/absent" }',
      });
      await window.toast(/no program at .*build\/absent/).waitFor();
    });
  });

  const markup = '@"<img src=x>"';
  const models = {
    "model.mlir": clean.replaceAll("@classify", markup),
    "twin.mlir": clean,
    "half.mlir": "func.func @half() {\n  memref.alloc(\n}\n",
  };
  inWindow("map", models, {}, (step) => {
    const arenaLens = (window) =>
      window.page.locator(".codelens-decoration a", { hasText: /Apply arena/ });
    const buffer = (window, name, state = "") =>
      window.map.locator(`g.buffer[data-name="${name}"]${state}`);

    step("opens from the lens, and keeps names as text", async (window) => {
      await window.page.locator(".codelens-decoration a", { hasText: /peak/ }).first().click();
      await buffer(window, "%stem").waitFor();
      assert.equal(await window.map.locator("g.buffer").count(), count(clean, "memref.alloc("));
      await window.page.locator(".tab", { hasText: "<img src=x>" }).waitFor();
      assert.equal(await window.page.locator(".editor-group-container").count(), 2);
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

      assert.match(await window.map.locator("#detail").innerText(), /%stem .*KiB.*alive from/);

      const width = async () =>
        Number(await buffer(window, "%stem").locator("rect").getAttribute("width"));
      const fitted = await width();
      await window.page.keyboard.type("++");
      assert.equal(Math.round((100 * (await width())) / fitted), 200);
      await window.map.locator("#totals").getByText("Peak now").waitFor();
      await window.page.keyboard.press("0");
      assert.equal(await width(), fitted);

      await window.page.keyboard.press("Enter");
      await window.cursorAt(lineOf(clean, "%stem ="));
    });

    step("lists the buffers at the peak, and has no text under 11 px", async (window) => {
      await window.map.getByRole("button", { name: "Next peak" }).click();
      await window.map.locator("g.buffer.peak.current").waitFor();
      assert.ok((await window.map.locator("#at-peak .row").count()) > 1);
      const sizes = await window.map
        .locator("body *")
        .evaluateAll((all) => all.map((one) => one.computedStyleMap().get("font-size").value));
      assert.ok(Math.min(...sizes) >= 11);
    });

    step("keeps a broken function's map, which still leads to the right line", async (window) => {
      await window.goTo(lineOf(clean, "// Stem."), 1);
      await window.page.keyboard.insertText("%oops = arith.addi\n\n");
      await window.map.locator("#map.stale").waitFor();
      assert.ok(await window.map.getByRole("button", { name: "Apply plan" }).isDisabled());
      await buffer(window, "%b2_expand").click();
      await window.cursorAt(lineOf(clean, "%b2_expand =") + 2);
      await window.command("File: Revert File");
      await window.map.locator("#map:not(.stale)").waitFor();
    });

    step("drops the map for a broken file", async (window) => {
      await window.openFile("half.mlir");
      await window.map.getByText("@half has an error").waitFor();
      assert.ok(await window.map.locator("#map").isHidden());
      await window.openFile("model.mlir");
      await buffer(window, "%stem").waitFor();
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
      assert.equal(count(text, "memref.alloc("), count(text, "memref.dealloc %arena"));
      assert.equal(count(text, "memref.view"), count(clean, "memref.alloc("));
      assert.equal(await window.page.locator(".notification-toast .codicon-error").count(), 0);
    }

    step("applies the plan once on a double click on its button", async (window) => {
      await window.goTo(lineOf(clean, "func.func"), 1);
      await arenaLens(window).waitFor();
      await window.map.getByRole("button", { name: "Apply plan" }).dblclick();
      await window.page.locator(".monaco-editor.focused").waitFor();
      await assertOneArena(window, "model.mlir");
      await window.map.getByText(/applied arena/).waitFor();
    });

    step("comes back after a reload", async (window) => {
      await window.reload();
      await buffer(window, "%stem").waitFor();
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
