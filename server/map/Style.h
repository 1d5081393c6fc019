// The memory map's style sheet.

#ifndef MEMLINT_SERVER_MAP_STYLE_H
#define MEMLINT_SERVER_MAP_STYLE_H

#include "llvm/ADT/StringRef.h"

namespace memlint::map {

/// Every selector names the root, since a page that embeds the picture shares
/// its styles. No rule holds a character that XML escapes.
constexpr llvm::StringLiteral styleSheet = R"css(
.memory-map {
  --paper: var(--vscode-editor-background, #ffffff);
  --ink: var(--vscode-editor-foreground, #1f2328);
  --muted: var(--vscode-descriptionForeground, #59636e);
  --blue: var(--vscode-charts-blue, #1a7fe0);
  --green: var(--vscode-charts-green, #2b8a3e);
  --red: var(--vscode-charts-red, #d1242f);
  --amber: #e8590c;
  --focus: var(--vscode-focusBorder, var(--ink));
  --tint: 0.36;
  font: 12px var(--vscode-font-family, system-ui, sans-serif);
}
@media (prefers-color-scheme: dark) {
  .memory-map {
    --paper: var(--vscode-editor-background, #1f1f1f);
    --ink: var(--vscode-editor-foreground, #e6e6e6);
    --muted: var(--vscode-descriptionForeground, #a5a5a5);
    --blue: var(--vscode-charts-blue, #4aa3ff);
    --green: var(--vscode-charts-green, #7fd18a);
    --red: var(--vscode-charts-red, #ff7b72);
    --amber: #ffa657;
  }
}
@media (forced-colors: active) {
  .memory-map { --paper: Canvas; --ink: CanvasText; --muted: CanvasText;
    --blue: LinkText; --green: CanvasText; --red: CanvasText;
    --amber: Highlight; --focus: Highlight; --tint: 0.12; }
}
.vscode-high-contrast .memory-map, .vscode-high-contrast-light .memory-map {
  --muted: var(--ink); --tint: 0.12;
}
.memory-map :is(rect, line, path) { vector-effect: non-scaling-stroke; }
.memory-map text { fill: var(--ink); }
.memory-map .paper { fill: var(--paper); }
.memory-map .code {
  font-family: var(--vscode-editor-font-family, ui-monospace), monospace;
}
.memory-map .title { font-size: 18px; font-weight: 600; }
.memory-map .strong { font-weight: 600; }
.memory-map .muted { fill: var(--muted); }
.memory-map .warning { fill: var(--red); }
.memory-map .middle { text-anchor: middle; }
.memory-map .end { text-anchor: end; }
.memory-map .grid { stroke: var(--muted); stroke-opacity: 0.18; }
.memory-map .axis { stroke: var(--muted); stroke-opacity: 0.7; }
.memory-map .today { fill: var(--muted); fill-opacity: 0.55; }
.memory-map .planned { fill: var(--green); }
.memory-map .live { fill: var(--muted); fill-opacity: 0.25;
  stroke: var(--muted); stroke-linejoin: round; }
.memory-map .summit { fill: var(--amber); }
.memory-map .bank { stroke: var(--muted); stroke-dasharray: 5 4; }
.memory-map .budget { stroke: var(--red); stroke-width: 2; }
.memory-map .overlap { --blue: var(--red); stroke-dasharray: 4 2; }
.memory-map .peak { --blue: var(--amber); }
.memory-map .slot { fill: var(--blue); fill-opacity: var(--tint);
  stroke: var(--blue); }
.memory-map .slot.small { stroke-width: 0.5; }
.memory-map .label { text-anchor: middle; dominant-baseline: central;
  font-size: 11px; pointer-events: none; }
.memory-map .chip { fill: var(--muted); fill-opacity: 0.12;
  stroke: var(--muted); stroke-opacity: 0.6; }
.memory-map [data-buffer] { cursor: pointer; outline: none; }
.memory-map [data-buffer]:hover rect { stroke: var(--ink); stroke-opacity: 1; }
.memory-map [data-buffer].current rect { stroke: var(--ink); stroke-width: 2.5;
  stroke-opacity: 1; }
.memory-map [data-buffer]:focus-visible rect { stroke: var(--focus);
  stroke-width: 4; stroke-opacity: 1; }
)css";

} // namespace memlint::map

#endif // MEMLINT_SERVER_MAP_STYLE_H
