// The memory map's page. Nothing from the user's file is written into it: the
// scene arrives later, in a message.

import { randomBytes } from "node:crypto";
import * as vscode from "vscode";

export function memoryMapPage(webview: vscode.Webview, assets: vscode.Uri): string {
  const nonce = randomBytes(16).toString("hex");
  const asset = (name: string) =>
    webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy"
        content="default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
  <link rel="stylesheet" nonce="${nonce}" href="${asset("map.css")}">
  <title>Memory map</title>
</head>
<body>
  <header>
    <button id="apply" disabled>Apply plan</button>
    <select id="space" aria-label="Memory space" hidden></select>
    <span class="gap"></span>
    <button id="next-peak" class="quiet" title="Go to the next peak (P)">Next peak</button>
    <button id="zoom-out" class="quiet" title="Zoom out (-)" aria-label="Zoom out">&minus;</button>
    <button id="zoom-reset" class="quiet" title="Fit to the panel (0)">100%</button>
    <button id="zoom-in" class="quiet" title="Zoom in (+)" aria-label="Zoom in">+</button>
  </header>
  <p id="note" role="status"></p>
  <main id="map" hidden>
    <section id="totals">
      <p id="verdict"></p>
      <div id="bars"></div>
      <p id="heading"></p>
    </section>
    <div id="canvas" role="group"
         aria-label="Memory map. Arrow keys move between buffers, and Enter goes to the alloc."></div>
    <p id="detail" aria-live="polite"></p>
    <aside id="lists"></aside>
  </main>
  <script nonce="${nonce}" src="${asset("map.js")}"></script>
</body>
</html>`;
}
