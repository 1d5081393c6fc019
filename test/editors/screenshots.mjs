// Takes the pictures in docs/images from a real VS Code, after scripts/test.
//
//   node test/editors/screenshots.mjs FOLDER [MODEL.mlir...]
//
// Each model given also gets its memory map on a laptop's screen, in a light and
// a dark theme: as it is, zoomed, over a budget, and after its plan is applied.

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { root } from "./support.mjs";
import { Workbench, writeFiles } from "./workbench.mjs";

const [output, ...models] = process.argv.slice(2);
const themes = {
  light: "Default Light Modern",
  dark: "Default Dark Modern",
};
const workbench = new Workbench();

async function shoot(name, file, theme, viewport, arrange) {
  const settings = {
    "breadcrumbs.enabled": false,
    "editor.fontSize": 13,
    "editor.guides.indentation": false,
    "editor.occurrencesHighlight": "off",
    "editor.stickyScroll.enabled": false,
    "workbench.activityBar.location": "hidden",
    "workbench.colorTheme": themes[theme],
  };
  const files = { [basename(file)]: readFileSync(file, "utf8") };
  const window = await workbench.open(name, files, { settings, viewport });
  await window.command("View: Toggle Primary Side Bar Visibility");
  // A lens is drawn only while its line is on the screen.
  const lines = files[basename(file)].split("\n");
  const first = lines.findIndex((line) => line.includes("func.func")) + 1;
  if (first > 30) await window.goTo(first, 1);
  await window.page.locator(".codelens-decoration a").first().waitFor();
  await arrange(window, (suffix = "") => capture(window, name + suffix, viewport));
  await window.close();
}

async function capture(window, name, viewport) {
  const top = (await window.page.locator(".part.editor").boundingBox()).y;
  const bottom = (await window.page.locator(".part.statusbar").boundingBox()).y;
  const clip = { x: 0, y: top, width: viewport.width, height: bottom - top };
  await window.page.screenshot({ path: join(output, `${name}.png`), clip });
}

async function showQuickFixes(window, snap) {
  await window.command("View: Focus Problems");
  await window.problems.filter({ hasText: "missing-dealloc" }).dblclick();
  await window.openQuickFixes();
  await snap();
}

async function showMap(window, snap) {
  await window.command("MLIR Memlint: Show Memory Map");
  await window.map.getByRole("button", { name: "Next peak" }).click();
  await window.map.locator("g.buffer.current").waitFor();
  await window.page.mouse.move(0, 0);
  await snap();
}

async function showMapStates(window, snap) {
  await showMap(window, snap);
  await window.page.keyboard.type("++++++++");
  await snap("-zoomed");
  await window.page.keyboard.type("0");

  const setBudget = async (memoryBudget, verdict) => {
    writeFiles(window.folder, { ".mlir-memlint.json": JSON.stringify({ memoryBudget }) });
    await window.map.locator("#verdict", { hasText: verdict }).waitFor();
  };
  const [, size, unit] = /planned in ([\d.]+) (\w+)/.exec(
    await window.map.locator("#heading").innerText(),
  );
  const [planned] = /[\d.]+ \w+/.exec(await window.map.locator("#bars > :last-child").innerText());
  await setBudget(`${Math.floor(size * 0.8)} ${unit}`, "over");
  await snap("-over");
  await setBudget(
    planned.replace(/[\d.]+/, (number) => Math.ceil(number * 1.2)),
    "Fits",
  );
  await window.map.getByRole("button", { name: "Apply plan" }).click();
  await window.map.getByText(/applied arena/).waitFor();
  await snap("-applied");
}

try {
  await workbench.start();
  const example = (name) => join(root, "examples", name);
  const wide = { width: 1500, height: 760 };
  await shoot(
    "diagnostics",
    example("leaky-classifier.mlir"),
    "dark",
    { width: 1000, height: 760 },
    showQuickFixes,
  );
  await shoot("memory-map", example("classifier.mlir"), "dark", wide, showMap);
  for (const model of models) {
    for (const theme of Object.keys(themes)) {
      const laptop = { width: 1280, height: 720 };
      await shoot(`${basename(model, ".mlir")}-${theme}`, model, theme, laptop, showMapStates);
    }
  }
} finally {
  await workbench.stop();
}
