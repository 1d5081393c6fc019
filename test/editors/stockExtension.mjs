// Stands in for LLVM's extension: it runs the stock server on broken.mlir.

import { LanguageClient } from "vscode-languageclient/node";

export function activate() {
  const documentSelector = [{ pattern: "**/broken.mlir" }];
  // eslint-disable-next-line no-undef -- The test defines it while bundling.
  return new LanguageClient("stock", { command: STOCK_SERVER }, { documentSelector }).start();
}
