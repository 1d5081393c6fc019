// Starts, stops and configures the language server.

import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { DuplicateFilter } from "./duplicateFilter";
import { findServer } from "./paths";
import { revealRefusals } from "./refusals";
import { currentWorkspace, section, serverPathSetting, serverSettings } from "./settings";

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A notification would turn [a](b) into a link. */
export function asPlainText(message: string): string {
  return message.replaceAll("](", "] (");
}

export function showError(message: string, ...buttons: string[]): Thenable<string | undefined> {
  return vscode.window.showErrorMessage(asPlainText(message), ...buttons);
}

/** Asks for the code lenses that open the memory map. */
const memoryMapFeature: lsp.StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { memlintMemoryMap: true };
  },
  initialize() {},
  clear() {},
  getState: () => ({ kind: "static" }),
};

export class Server implements vscode.Disposable {
  private client: lsp.LanguageClient | undefined;
  /** Starts and stops take turns, so that two servers never run at once. */
  private turn = Promise.resolve();
  private readonly duplicates = new DuplicateFilter();
  private readonly analysed = new vscode.EventEmitter<vscode.Uri>();
  private readonly subscriptions: vscode.Disposable[];

  /** Fires when the server has analysed a new version of a file. */
  readonly onDidAnalyse = this.analysed.event;

  constructor(
    private readonly extensionPath: string,
    private readonly output: vscode.LogOutputChannel,
  ) {
    this.subscriptions = [
      this.duplicates,
      this.analysed,
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()),
      vscode.workspace.onDidChangeConfiguration(async (change) => {
        if (change.affectsConfiguration(`${section}.serverPath`)) await this.restart();
        else if (change.affectsConfiguration(section)) await this.sendSettings();
      }),
    ];
  }

  restart(): Promise<void> {
    return (this.turn = this.stop().then(() => this.start()));
  }

  stop(): Promise<void> {
    return (this.turn = this.turn.then(async () => {
      const client = this.client;
      this.client = undefined;
      this.duplicates.clear();
      await client?.dispose().catch((error: unknown) => this.output.warn(messageOf(error)));
    }));
  }

  async request<Result>(
    method: string,
    params: object,
    token?: vscode.CancellationToken,
  ): Promise<Result> {
    await this.turn;
    if (!this.client?.isRunning()) {
      throw new Error('The server is not running. Run "MLIR Memlint: Restart Server".');
    }
    return token
      ? this.client.sendRequest(method, params, token)
      : this.client.sendRequest(method, params);
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  private async start(): Promise<void> {
    const found = findServer(serverPathSetting(), currentWorkspace(), this.extensionPath);
    if ("problem" in found) return this.reportFailure(found.problem);

    this.output.info(`Starting ${found.program}`);
    const client = new lsp.LanguageClient(
      section,
      "MLIR Memlint",
      { command: found.program, args: ["--stdio"] },
      {
        // Not the git: scheme, or a diff would list each problem twice.
        documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "mlir" })),
        outputChannel: this.output,
        revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
        initializationOptions: serverSettings,
        middleware: {
          provideCodeActions: async (document, range, context, token, next) =>
            revealRefusals((await next(document, range, context, token)) ?? [], context),
          handleDiagnostics: (uri, diagnostics, publish) => {
            this.duplicates.publish(uri, diagnostics, (shown) => publish(uri, shown));
            this.analysed.fire(uri);
          },
        },
      },
    );
    client.registerFeature(memoryMapFeature);
    this.client = client;
    await client.start().catch((error: unknown) => {
      this.reportFailure(`${found.program} did not start: ${messageOf(error)}`);
    });
  }

  private async sendSettings(): Promise<void> {
    await this.turn;
    if (!this.client?.isRunning()) return;
    await this.client.sendNotification(lsp.DidChangeConfigurationNotification.type, {
      settings: { [section]: serverSettings() },
    });
  }

  private reportFailure(problem: string): void {
    this.output.error(problem);
    void showError(problem, "Open Settings", "Show Output").then((choice) => {
      if (choice === "Show Output") this.output.show();
      if (choice === "Open Settings") {
        void vscode.commands.executeCommand(
          "workbench.action.openSettings",
          `${section}.serverPath`,
        );
      }
    });
  }
}
