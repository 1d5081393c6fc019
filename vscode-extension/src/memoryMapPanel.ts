// The panel that shows the memory map of the function at the cursor. The server
// describes the map; this keeps it in step with the editor.

import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { memoryMapPage } from "./memoryMapPage";
import type { FromPage, MapTarget, Scene, ToPage, View } from "./messages";
import { messageOf, showError, type Server } from "./server";
import { trackSpans, type Span } from "./trackedSpans";

export const viewType = "mlir-memlint.memoryMap";

/** The answer to memlint/memoryMap. It has no scene if the function has no map. */
interface MemoryMap {
  function: string;
  range: lsp.Range;
  isBroken?: boolean;
  scene?: Scene;
  buffers: { name: string; range: lsp.Range }[];
  apply: lsp.Command | null;
  refusal: string | null;
}

/** A map, with its places in the text as that is now. */
interface Shown {
  map: MemoryMap;
  extent: Span;
  buffers: (Span & { name: string })[];
}

const valueName = /%[\w$.-]+/;
const noFile = "Open an MLIR file to see its memory map.";
const emptyView: View = {
  subject: "",
  target: undefined,
  scene: undefined,
  note: "",
  isStale: false,
  canApply: false,
};

function isMlir(editor: vscode.TextEditor | undefined): editor is vscode.TextEditor {
  return editor?.document.languageId === "mlir";
}

function toPosition({ line, character }: lsp.Position): vscode.Position {
  return new vscode.Position(line, character);
}

function toSpan(document: vscode.TextDocument, { start, end }: lsp.Range): Span {
  return { start: document.offsetAt(toPosition(start)), end: document.offsetAt(toPosition(end)) };
}

function touchesLine(document: vscode.TextDocument, span: Span, line: number): boolean {
  return document.positionAt(span.start).line <= line && line <= document.positionAt(span.end).line;
}

function findEditor(document: vscode.TextDocument): vscode.TextEditor | undefined {
  return [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors].find(
    (editor) => editor?.document === document,
  );
}

function isStale(error: unknown): boolean {
  return error instanceof lsp.ResponseError && error.code === lsp.LSPErrorCodes.ContentModified;
}

export class MemoryMapPanel implements vscode.Disposable, vscode.WebviewPanelSerializer {
  private panel: vscode.WebviewPanel | undefined;
  private cursor: { document: vscode.TextDocument; position: vscode.Position } | undefined;
  /** Always of the cursor's document. */
  private shown: Shown | undefined;
  private view = emptyView;
  private pending: vscode.CancellationTokenSource | undefined;
  private readonly assets: vscode.Uri;

  constructor(
    extensionUri: vscode.Uri,
    private readonly server: Server,
  ) {
    this.assets = vscode.Uri.joinPath(extensionUri, "out");
  }

  async show(target?: MapTarget): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const document = target
      ? await vscode.workspace.openTextDocument(vscode.Uri.parse(target.uri))
      : editor?.document;
    const position = target?.position ?? editor?.selection.active;
    if (document?.languageId !== "mlir" || !position) {
      void showError(noFile);
      return;
    }
    const textColumn = findEditor(document)?.viewColumn ?? vscode.ViewColumn.One;
    const column = this.panel?.viewColumn;
    const beside = column && column !== textColumn ? column : textColumn.valueOf() + 1;
    if (this.panel) this.panel.reveal(beside);
    else this.adopt(vscode.window.createWebviewPanel(viewType, "Memory Map", beside));
    await this.moveCursor(document, toPosition(position));
  }

  /** VS Code calls this for a panel that was open before a reload. */
  async deserializeWebviewPanel(
    panel: vscode.WebviewPanel,
    state: { target?: MapTarget } | undefined,
  ): Promise<void> {
    if (this.panel) return void panel.dispose();
    this.adopt(panel);
    const editor = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors].find(
      isMlir,
    );
    const target = state?.target;
    if (!editor) return this.clear(noFile);
    const isSame = editor.document.uri.toString() === target?.uri;
    await this.moveCursor(
      editor.document,
      isSame ? toPosition(target.position) : editor.selection.active,
    );
  }

  dispose(): void {
    this.pending?.cancel();
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    panel.webview.options = {
      enableScripts: true,
      enableForms: false,
      localResourceRoots: [this.assets],
    };
    panel.webview.html = memoryMapPage(panel.webview, this.assets);

    const follow = async (editor: vscode.TextEditor | undefined) => {
      if (isMlir(editor) && editor === vscode.window.activeTextEditor)
        await this.moveCursor(editor.document, editor.selection.active);
    };
    const subscriptions = vscode.Disposable.from(
      panel.webview.onDidReceiveMessage((message: FromPage) => this.receive(message)),
      vscode.window.onDidChangeActiveTextEditor(follow),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => follow(textEditor)),
      vscode.workspace.onDidChangeTextDocument((event) => this.track(event)),
      vscode.workspace.onDidCloseTextDocument((document) => {
        if (document !== this.cursor?.document) return;
        this.cursor = undefined;
        this.clear(noFile);
      }),
      this.server.onDidAnalyse(async (uri) => {
        if (uri.toString() === this.cursor?.document.uri.toString()) await this.refresh();
      }),
    );
    panel.onDidDispose(() => {
      subscriptions.dispose();
      this.pending?.cancel();
      this.panel = this.cursor = this.shown = undefined;
      this.view = emptyView;
    });
  }

  /** An edit above the function must not turn the cursor's line into another function's. */
  private track({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (document !== this.cursor?.document || !this.shown || contentChanges.length === 0) return;
    this.pending?.cancel();
    trackSpans([this.shown.extent, ...this.shown.buffers], contentChanges);
    if (!touchesLine(document, this.shown.extent, this.cursor.position.line))
      this.cursor.position = document.positionAt(this.shown.extent.start);
  }

  private async moveCursor(
    document: vscode.TextDocument,
    position: vscode.Position,
  ): Promise<void> {
    const isOtherFile = document !== this.cursor?.document;
    this.cursor = { document, position };
    if (isOtherFile) this.clear("");
    if (this.shown && touchesLine(document, this.shown.extent, position.line))
      this.markCurrentBuffer();
    else await this.refresh();
  }

  private async refresh(): Promise<void> {
    this.pending?.cancel();
    // A hidden page is discarded, and says when it is ready again.
    if (!this.cursor || !this.panel?.visible) return;
    const { document, position } = this.cursor;
    const { token } = (this.pending = new vscode.CancellationTokenSource());
    const target = {
      uri: document.uri.toString(),
      position: { line: position.line, character: position.character },
    };
    const params = {
      textDocument: { uri: target.uri },
      position: target.position,
      format: "scene",
    };
    const { version } = document;
    // After an edit, the next analysis asks again.
    const isWanted = () => !token.isCancellationRequested && document.version === version;
    try {
      const map = await this.server.request<MemoryMap | null>("memlint/memoryMap", params, token);
      if (isWanted()) this.draw(document, target, map);
    } catch (error) {
      if (isWanted()) this.clear(messageOf(error));
    }
  }

  private draw(document: vscode.TextDocument, target: MapTarget, map: MemoryMap | null): void {
    if (!map) return this.clear("No function in this file allocates.");
    const subject = `${target.uri} @${map.function}`;
    const note = map.refusal ? map.refusal.charAt(0).toUpperCase() + map.refusal.slice(1) : "";
    const extent = toSpan(document, map.range);
    if (map.isBroken && this.shown && subject === this.view.subject) {
      this.shown.extent = extent;
      const old = `${note}. This is its last map.`;
      return this.setView({ ...this.view, note: old, isStale: true, canApply: false });
    }
    if (!map.scene) return this.clear(`${note}.`);

    const buffers = map.buffers.map(({ name, range }) => ({ name, ...toSpan(document, range) }));
    this.shown = { map, extent, buffers };
    if (this.panel) this.panel.title = `Memory Map: @${map.function}`;
    const canApply = map.apply !== null;
    this.setView({ subject, target, scene: map.scene, note, isStale: false, canApply });
    this.markCurrentBuffer();
  }

  private clear(note: string): void {
    this.pending?.cancel();
    this.shown = undefined;
    if (this.panel) this.panel.title = "Memory Map";
    this.setView({ ...emptyView, note });
  }

  private setView(view: View): void {
    this.view = view;
    this.post({ kind: "view", ...view });
  }

  /** Marks the buffer whose name is under the cursor, or else whose alloc is on its line. */
  private markCurrentBuffer(): void {
    if (!this.shown || !this.cursor) return;
    const { document, position } = this.cursor;
    const word = document.getWordRangeAtPosition(position, valueName);
    const isInside = touchesLine(document, this.shown.extent, position.line);
    const name = word && isInside ? document.getText(word) : undefined;
    const line = toSpan(document, document.lineAt(document.validatePosition(position)).range);
    const buffers = this.shown.buffers
      .map((buffer, index) => ({ ...buffer, index }))
      .filter(({ start }) => start <= line.end);
    // Sibling regions may reuse a name, so take its latest definition.
    const named = buffers.filter((each) => each.name === name).sort((a, b) => b.start - a.start)[0];
    const current = named ?? buffers.find(({ end }) => end >= line.start);
    this.post({ kind: "current", buffer: current?.index ?? null });
  }

  private async receive(message: FromPage): Promise<void> {
    switch (message.kind) {
      case "ready":
        this.setView(this.view);
        return this.refresh();
      case "reveal": {
        const span = this.shown?.buffers[message.buffer];
        return span && this.focusText(span.start);
      }
      case "apply":
        return this.apply();
    }
  }

  /** Never in the map's own column. */
  private async focusText(offset?: number): Promise<void> {
    if (!this.cursor) return;
    const { document } = this.cursor;
    const { One, Two } = vscode.ViewColumn;
    const viewColumn =
      findEditor(document)?.viewColumn ?? (this.panel?.viewColumn === One ? Two : One);
    const at = offset === undefined ? undefined : document.positionAt(offset);
    await vscode.window.showTextDocument(document, {
      viewColumn,
      ...(at && { selection: new vscode.Range(at, at) }),
    });
  }

  private async apply(): Promise<void> {
    const command = this.shown?.map.apply;
    if (!command || this.view.isStale) return;
    try {
      await this.server.request("workspace/executeCommand", {
        command: command.command,
        arguments: command.arguments,
      });
      await this.focusText();
    } catch (error) {
      if (!isStale(error)) return void showError(`The plan was not applied: ${messageOf(error)}`);
      // The second half of a double click: the first has changed the file.
      await this.focusText();
      await this.refresh();
    }
  }

  private post(message: ToPage): void {
    void this.panel?.webview.postMessage(message);
  }
}
