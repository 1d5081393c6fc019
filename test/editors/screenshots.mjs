// Takes the pictures in docs/images from a real VS Code, after scripts/test.
//
//   node test/editors/screenshots.mjs FOLDER [MODEL.mlir...]
//
// Each model given also gets its memory map in every kind of theme.

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { root } from "./support.mjs";
import { Workbench } from "./workbench.mjs";

const [output, ...models] = process.argv.slice(2);
const themes = {
  light: "Default Light Modern",
  dark: "Default Dark Modern",
  contrast: "Default High Contrast",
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
  await arrange(window);
  const top = (await window.page.locator(".part.editor").boundingBox()).y;
  const bottom = (await window.page.locator(".part.statusbar").boundingBox()).y;
  const clip = { x: 0, y: top, width: viewport.width, height: bottom - top };
  await window.page.screenshot({ path: join(output, `${name}.png`), clip });
  await window.close();
}

async function showQuickFixes(window) {
  await window.command("View: Focus Problems");
  await window.problems.filter({ hasText: "missing-dealloc" }).dblclick();
  await window.openQuickFixes();
}

async function showMap(window) {
  await window.command("MLIR Memlint: Show Memory Map");
  await window.map.locator("g.buffer.peak").first().click();
  await window.map.locator("g.buffer.current").waitFor();
  await window.page.mouse.move(0, 0);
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
      await shoot(`${basename(model, ".mlir")}-${theme}`, model, theme, wide, showMap);
    }
  }
} finally {
  await workbench.stop();
}
