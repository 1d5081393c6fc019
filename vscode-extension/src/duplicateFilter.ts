// Keeps a parse error from showing twice when LLVM's MLIR extension runs too.
//
// That extension is often installed with no server, and its server stops at
// the first error of a section. So ours are hidden one by one, and only while
// it really shows an error on the same line.

import * as vscode from "vscode";

/** What mlir-lsp-server calls itself in its diagnostics. */
const stockSource = "mlir";

interface Published {
  all: vscode.Diagnostic[];
  shown: vscode.Diagnostic[];
  show: (diagnostics: vscode.Diagnostic[]) => void;
}

function comesFromMlir({ code }: vscode.Diagnostic): boolean {
  const name = typeof code === "object" ? code.value : code;
  return name === "parse-error" || name === "verify-error";
}

function withoutDuplicates(uri: vscode.Uri, ours: vscode.Diagnostic[]): vscode.Diagnostic[] {
  const taken = new Set(
    vscode.languages
      .getDiagnostics(uri)
      .filter(
        ({ source, severity }) =>
          source === stockSource && severity === vscode.DiagnosticSeverity.Error,
      )
      .map(({ range }) => range.start.line),
  );
  return ours.filter(
    (diagnostic) => !(comesFromMlir(diagnostic) && taken.has(diagnostic.range.start.line)),
  );
}

export class DuplicateFilter implements vscode.Disposable {
  /** Only the files that have an error from MLIR. */
  private readonly files = new Map<string, Published>();
  private readonly subscription = vscode.languages.onDidChangeDiagnostics(({ uris }) => {
    for (const uri of uris) this.review(uri);
  });

  publish(uri: vscode.Uri, all: vscode.Diagnostic[], show: Published["show"]): void {
    const shown = withoutDuplicates(uri, all);
    if (all.some(comesFromMlir)) this.files.set(uri.toString(), { all, shown, show });
    else this.files.delete(uri.toString());
    show(shown);
  }

  clear(): void {
    this.files.clear();
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private review(uri: vscode.Uri): void {
    const file = this.files.get(uri.toString());
    if (!file) return;
    const shown = withoutDuplicates(uri, file.all);
    // Showing fires the event again, so only a real change may be shown.
    if (
      shown.length === file.shown.length &&
      shown.every((one, index) => one === file.shown[index])
    )
      return;
    this.publish(uri, file.all, file.show);
  }
}
