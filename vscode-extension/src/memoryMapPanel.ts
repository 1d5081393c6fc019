// The panel that shows the memory map of the function at the cursor. The server
// draws the map; this keeps it in step with the editor.

import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { memoryMapPage } from "./memoryMapPage";
import type { FromPage, ToPage, View } from "./messages";
import { messageOf, showError, type Server } from "./server";

/** The argument that a code lens gives to mlir-memlint.showMemoryMap. */
export interface MapTarget {
  uri: string;
  position: lsp.Position;
}

/** The answer to memlint/memoryMap. */
interface MemoryMap {
  function: string;
  range: lsp.Range;
  svg: string;
  buffers: { name: string; range: lsp.Range }[];
  apply: lsp.Command | null;
  refusal: string | null;
}

const valueName = /%[\w$.-]+/;
const emptyView: View = { svg: "", note: "", isStale: false, canApply: false };

function coversLine(range: lsp.Range, line: number): boolean {
  return range.start.line <= line && line <= range.end.line;
}

function hasErrors(document: vscode.TextDocument): boolean {
  return vscode.languages
    .getDiagnostics(document.uri)
    .some(({ severity }) => severity === vscode.DiagnosticSeverity.Error);
}

function isStale(error: unknown): boolean {
  return error instanceof lsp.ResponseError && error.code === lsp.LSPErrorCodes.ContentModified;
}

export class MemoryMapPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private cursor: { document: vscode.TextDocument; position: vscode.Position } | undefined;
  /** Always of the cursor's document. */
  private map: MemoryMap | undefined;
  private view = emptyView;
  /** Unknown until the page has loaded. */
  private width: number | undefined;
  private pending: vscode.CancellationTokenSource | undefined;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly server: Server,
  ) {}

  async show(target?: MapTarget): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const document = target
      ? await vscode.workspace.openTextDocument(vscode.Uri.parse(target.uri))
      : editor?.document;
    const position = target?.position ?? editor?.selection.active;
    if (document?.languageId !== "mlir" || !position) {
      void showError("Open an MLIR file to see its memory map.");
      return;
    }
    if (this.panel) this.panel.reveal();
    else this.panel = this.createPanel();
    await this.moveCursor(document, new vscode.Position(position.line, position.character));
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private createPanel(): vscode.WebviewPanel {
    const assets = vscode.Uri.joinPath(this.extensionUri, "out");
    const panel = vscode.window.createWebviewPanel(
      "mlir-memlint.memoryMap",
      "Memory Map",
      vscode.ViewColumn.Beside,
      {
        enableScripts: true,
        enableForms: false,
        localResourceRoots: [assets],
      },
    );
    panel.webview.html = memoryMapPage(panel.webview, assets);

    const follow = async (editor: vscode.TextEditor | undefined) => {
      if (editor?.document.languageId !== "mlir" || editor !== vscode.window.activeTextEditor)
        return;
      await this.moveCursor(editor.document, editor.selection.active);
    };
    const subscriptions = vscode.Disposable.from(
      panel.webview.onDidReceiveMessage((message: FromPage) => this.receive(message)),
      vscode.window.onDidChangeActiveTextEditor(follow),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => follow(textEditor)),
      this.server.onDidAnalyse(async (uri) => {
        if (uri.toString() === this.cursor?.document.uri.toString()) await this.refresh();
      }),
    );
    panel.onDidDispose(() => {
      subscriptions.dispose();
      this.pending?.cancel();
      this.panel = this.cursor = this.map = this.width = undefined;
      this.view = emptyView;
    });
    return panel;
  }

  private async moveCursor(
    document: vscode.TextDocument,
    position: vscode.Position,
  ): Promise<void> {
    if (document !== this.cursor?.document) this.map = undefined;
    this.cursor = { document, position };
    if (this.map && coversLine(this.map.range, position.line)) this.markCurrentBuffer();
    else await this.refresh();
  }

  private async refresh(): Promise<void> {
    this.pending?.cancel();
    // A hidden page is discarded, and gives its width when it is shown again.
    if (!this.cursor || !this.panel?.visible || !this.width) return;
    const { document, position } = this.cursor;
    if (document.isClosed) return this.clear("Open an MLIR file to see its memory map.");

    const { token } = (this.pending = new vscode.CancellationTokenSource());
    const params = {
      textDocument: { uri: document.uri.toString() },
      position: { line: position.line, character: position.character },
      width: this.width,
    };
    const { version } = document;
    try {
      const map = await this.server.request<MemoryMap | null>("memlint/memoryMap", params, token);
      if (token.isCancellationRequested) return;
      if (map) this.draw(map);
      else if (!hasErrors(document)) this.clear("No function in this file allocates.");
      else
        this.setView({
          ...this.view,
          note: "The file has errors.",
          isStale: true,
          canApply: false,
        });
    } catch (error) {
      // After an edit, the next analysis asks again.
      if (!token.isCancellationRequested && document.version === version)
        this.clear(messageOf(error));
    }
  }

  private draw(map: MemoryMap): void {
    this.map = map;
    if (this.panel) this.panel.title = `Memory Map: @${map.function}`;
    this.setView({
      svg: map.svg,
      note: map.refusal ?? "",
      isStale: false,
      canApply: map.apply !== null,
    });
    this.markCurrentBuffer();
  }

  private clear(note: string): void {
    this.map = undefined;
    if (this.panel) this.panel.title = "Memory Map";
    this.setView({ ...emptyView, note });
  }

  private setView(view: View): void {
    this.view = view;
    this.post({ kind: "view", ...view });
  }

  /** Marks the buffer whose name is under the cursor, or else whose alloc is on its line. */
  private markCurrentBuffer(): void {
    if (!this.map || !this.cursor) return;
    const { document, position } = this.cursor;
    const word = document.getWordRangeAtPosition(position, valueName);
    const name =
      word && coversLine(this.map.range, position.line) ? document.getText(word) : undefined;
    const buffers = this.map.buffers.map((buffer, index) => ({ ...buffer, index }));
    // Sibling regions may reuse a name, so take its latest definition.
    const named = buffers
      .filter((buffer) => buffer.name === name && buffer.range.start.line <= position.line)
      .sort((a, b) => b.range.start.line - a.range.start.line)[0];
    const current = named ?? buffers.find(({ range }) => coversLine(range, position.line));
    this.post({ kind: "current", buffer: current?.index ?? null });
  }

  private async receive(message: FromPage): Promise<void> {
    switch (message.kind) {
      case "width":
        this.width = message.pixels;
        this.setView(this.view);
        return this.refresh();
      case "reveal":
        return this.reveal(message.buffer);
      case "apply":
        return this.apply();
    }
  }

  private async reveal(buffer: number): Promise<void> {
    const start = this.map?.buffers[buffer]?.range.start;
    if (!start || !this.cursor) return;
    const { document } = this.cursor;
    const editor = vscode.window.visibleTextEditors.find(
      (visible) => visible.document === document,
    );
    const position = new vscode.Position(start.line, start.character);
    await vscode.window.showTextDocument(document, {
      viewColumn: editor?.viewColumn ?? vscode.ViewColumn.One,
      selection: new vscode.Range(position, position),
    });
  }

  private async apply(): Promise<void> {
    const command = this.map?.apply;
    if (!command) return;
    try {
      await this.server.request("workspace/executeCommand", {
        command: command.command,
        arguments: command.arguments,
      });
    } catch (error) {
      // The second half of a double click: the first has changed the file.
      if (isStale(error)) return this.refresh();
      void showError(`The plan was not applied: ${messageOf(error)}`);
    }
  }

  private post(message: ToPage): void {
    void this.panel?.webview.postMessage(message);
  }
}
