// Bundles the extension and its memory map page into out/, or into the folder given.

import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";

const here = import.meta.dirname;
const outdir = resolve(process.argv[2] ?? join(here, "out"));
const shared = { absWorkingDir: here, outdir, bundle: true, minify: true, logLevel: "warning" };

const [extension] = await Promise.all([
  build({
    ...shared,
    entryPoints: ["src/extension.ts"],
    platform: "node",
    external: ["vscode"],
    metafile: true,
  }),
  build({ ...shared, entryPoints: ["webview/map.ts", "webview/map.css"], platform: "browser" }),
]);
const schema = "mlir-memlint.schema.json";
copyFileSync(join(here, "../server/config", schema), join(outdir, schema));

// The licences of the bundled packages ask to be shipped with them.
const packages = new Set(
  Object.keys(extension.metafile.inputs).flatMap(
    (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
  ),
);
const notices = [...packages].sort().map((folder) => {
  const licence = readdirSync(join(here, folder)).find((name) => /^licen[cs]e/i.test(name));
  return `=== ${folder.split("node_modules/").at(-1)} ===\n\n${readFileSync(join(here, folder, licence), "utf8")}`;
});
writeFileSync(join(outdir, "NOTICE"), notices.join("\n"));
