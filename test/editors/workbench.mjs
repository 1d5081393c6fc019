// Drives a real VS Code (code-server, in Chromium) with our packaged extension.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { build, findProgram, makeScratch, run } from "./support.mjs";

const baseSettings = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export function writeFiles(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, {
      mode: String(text).startsWith("#!") ? 0o755 : 0o644,
    });
  }
}

/** conda-forge's launcher splits paths at spaces, so go past it to its Node.js. */
function codeServerCommand() {
  const launcher = realpathSync(findProgram("code-server"));
  if (!readFileSync(launcher, "utf8").includes("share/code-server")) return [launcher];
  const prefix = dirname(dirname(launcher));
  return [join(prefix, "bin/node"), join(prefix, "share/code-server/out/node/entry.js")];
}

export class Workbench {
  scratch = makeScratch();
  #server;
  #browser;
  #address;

  /** `otherExtensions` maps paths under the extensions folder to their text. */
  async start(otherExtensions = {}) {
    const [program, ...entry] = codeServerCommand();
    const extensions = join(this.scratch, "extensions");
    const args = [
      ...entry,
      "--user-data-dir",
      join(this.scratch, "data"),
      "--extensions-dir",
      extensions,
    ];
    const env = {
      // Without our build folder, so that only the packaged server can be found.
      PATH: "/usr/bin:/bin",
      HOME: this.scratch,
      EXTENSIONS_GALLERY: "{}",
    };
    writeFiles(extensions, otherExtensions);
    const vsix = readdirSync(join(build, "dist")).find((name) => name.endsWith(".vsix"));
    run(program, [...args, "--install-extension", join(build, "dist", vsix)], { env });

    args.push("--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy");
    args.push(
      "--disable-telemetry",
      "--disable-update-check",
      "--disable-getting-started-override",
    );
    this.#server = spawn(program, args, {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    for await (const line of createInterface({ input: this.#server.stdout })) {
      this.#address = /listening on http:\/\/([\d.:]+)/.exec(line)?.[1];
      if (this.#address) break;
    }
    if (!this.#address) throw new Error("code-server did not start");
    this.#server.stdout.resume();

    this.#browser = await chromium.launch({
      executablePath: findProgram("chromium"),
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
      ],
    });
  }

  /** Opens a new window on a new folder that holds `files`, with the first one shown. */
  async open(name, files, { settings, viewport = { width: 1400, height: 1000 }, scale = 1 } = {}) {
    const folder = join(this.scratch, name);
    writeFiles(folder, files);
    writeFiles(this.scratch, {
      "data/User/settings.json": JSON.stringify({ ...baseSettings, ...settings }),
    });

    const page = await this.#browser.newPage({ viewport, deviceScaleFactor: scale });
    page.setDefaultTimeout(60_000);
    const first = `vscode-remote://${this.#address}${join(folder, Object.keys(files)[0])}`;
    const payload = encodeURIComponent(JSON.stringify([["openFile", first]]));
    await page.goto(`http://${this.#address}/?folder=${folder}&payload=${payload}`);
    await page.locator(".monaco-editor .view-line").first().waitFor();
    return new Window(page, folder);
  }

  async stop() {
    await this.#browser?.close();
    if (this.#server?.exitCode === null) {
      process.kill(-this.#server.pid, "SIGKILL");
      await once(this.#server, "exit");
    }
    rmSync(this.scratch, { recursive: true, maxRetries: 5 });
  }
}

class Window {
  constructor(page, folder) {
    this.page = page;
    this.folder = folder;
    this.problems = page.locator(".markers-panel .monaco-list-row[aria-level='2']");
    this.actions = page.locator(".action-widget .monaco-list-row.action");
    this.map = page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  }

  /** Types into the quick-open box, and takes the row with the given label. */
  async #pick(text, label) {
    await this.page.locator(".command-center-center").click();
    // Its tooltip would cover the tabs.
    await this.page.mouse.move(0, 0);
    await this.page.locator(".quick-input-box input").fill(text);
    await this.page
      .locator(".quick-input-list .monaco-list-row.focused", { hasText: label })
      .waitFor();
    await this.page.keyboard.press("Enter");
  }

  command(title) {
    return this.#pick(`>${title}`, title);
  }

  async openFile(name) {
    await this.#pick(name, name);
    await this.page.locator(`.monaco-editor.focused[data-uri$="${name}"]`).waitFor();
  }

  async goTo(line, column) {
    // A webview reports its focus late, which can make it the active editor again.
    await this.page.locator(".tab.active", { hasText: ".mlir" }).click();
    await this.#pick(`:${line}:${column}`, `line ${line}`);
    await this.cursorAt(line);
  }

  cursorAt(line) {
    return this.page.locator(".statusbar").getByText(`Ln ${line},`).waitFor();
  }

  /** The editor's lines on the screen that hold the text. */
  line(text) {
    return this.page.locator(".monaco-editor .view-line", { hasText: text });
  }

  async openQuickFixes() {
    await this.page
      .locator(".lightBulbWidget, [class*='codicon-gutter-lightbulb']")
      .first()
      .waitFor();
    await this.page.keyboard.press("Control+.");
    await this.actions.first().waitFor();
  }

  async applyQuickFix(title) {
    await this.openQuickFixes();
    await this.chooseAction(title);
  }

  toast(text) {
    return this.page.locator(".notification-toast", { hasText: text });
  }

  async chooseAction(title) {
    // The menu ignores a click until the mouse has moved over it.
    const { x, y, height } = await this.actions.filter({ hasText: title }).first().boundingBox();
    await this.page.mouse.move(x + 40, y + height / 2, { steps: 3 });
    await this.page.mouse.click(x + 40, y + height / 2);
  }

  /** Waits for an edit to the file, saves it, and returns its text. */
  async saveEdited(name) {
    const dirty = this.page.locator(".tab.dirty");
    await dirty.waitFor();
    await this.command("File: Save All");
    await dirty.waitFor({ state: "detached" });
    return readFileSync(join(this.folder, name), "utf8");
  }

  /** A file in the address would take the place of the editors that were open. */
  async reload() {
    await this.page.evaluate(`history.replaceState(null, "", "?folder=${this.folder}")`);
    await Promise.all([this.page.waitForEvent("load"), this.command("Developer: Reload Window")]);
  }

  async close() {
    // Leaving the page is what ends the window's extension host.
    await this.page.goto("about:blank");
    await this.page.close();
  }
}
