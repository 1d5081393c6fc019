// What the extension and the memory map's page say to each other. A buffer is
// known by its index, which is data-buffer in the drawing.

export interface View {
  /** The server's drawing, or empty. */
  svg: string;
  /** Why there is no drawing, why it is old, or why the plan cannot be applied. */
  note: string;
  isStale: boolean;
  canApply: boolean;
}

export type ToPage = ({ kind: "view" } & View) | { kind: "current"; buffer: number | null };

/** The page gives its width when it loads, and again when that changes. */
export type FromPage =
  { kind: "width"; pixels: number } | { kind: "reveal"; buffer: number } | { kind: "apply" };
