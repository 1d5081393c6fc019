// Makes the reason for a refused fix visible. VS Code hides a disabled action
// whenever the menu has an enabled one.

import * as vscode from "vscode";

export const showRefusalCommand = "mlir-memlint.showRefusal";

type Action = vscode.CodeAction | vscode.Command;

/** In a menu that the user has opened, each refusal becomes a last row that explains itself. */
export function revealRefusals(actions: Action[], context: vscode.CodeActionContext): Action[] {
  if (context.triggerKind !== vscode.CodeActionTriggerKind.Invoke) return actions;
  const enabled: Action[] = [];
  const refused: Action[] = [];
  for (const action of actions) {
    if (!("disabled" in action) || !action.disabled) {
      enabled.push(action);
      continue;
    }
    const title = `Refused: ${action.title}, as ${action.disabled.reason}`;
    const row = new vscode.CodeAction(title, action.kind);
    row.command = { title, command: showRefusalCommand, arguments: [title] };
    refused.push(row);
  }
  return [...enabled, ...refused];
}
