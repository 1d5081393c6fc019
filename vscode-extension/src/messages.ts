// What the extension and the memory map's page say to each other, and the scene
// that the server describes. A buffer is known by its index in the scene.

export interface Buffer {
  name: string;
  /** Its size and its lifetime, in words. */
  description: string;
  /** Missing if it has no bound. */
  bytes?: number;
  size: string;
  /** Alive during [start, end), counted in ops. */
  start: number;
  end: number;
  /** Missing if it is not in an arena. */
  offset?: number;
  /** Why it is not. */
  reason?: string;
  isAtPeak: boolean;
  overlaps: boolean;
}

export interface Bar {
  name: string;
  bytes: number;
  text: string;
}

/** All of a function's buffers in one memory space. */
export interface Chart {
  space: string;
  heading: string;
  verdict: string;
  isAlarming: boolean;
  bars: Bar[];
  budget?: number;
  /** Its buffers are those from `first` to just before `end`. */
  first: number;
  end: number;
  /** The extents of the axes. */
  times: [number, number];
  height: number;
  /** Lines across the arena. */
  marks: { offset: number; kind: string; name: string }[];
  /** The live bytes from each time on. */
  live: [time: number, bytes: number][];
  peakBytes: number;
  peaks: [start: number, end: number][];
}

export interface Scene {
  buffers: Buffer[];
  charts: Chart[];
}

/** What the page keeps, so that the panel can come back after a reload. */
export interface MapTarget {
  uri: string;
  position: { line: number; character: number };
}

export interface View {
  /** Names the file and the function. The zoom starts afresh when it changes. */
  subject: string;
  target: MapTarget | undefined;
  scene: Scene | undefined;
  /** Why there is no scene, why it is old, or why the plan cannot be applied. */
  note: string;
  isStale: boolean;
  canApply: boolean;
}

export type ToPage = ({ kind: "view" } & View) | { kind: "current"; buffer: number | null };

export type FromPage = { kind: "ready" } | { kind: "reveal"; buffer: number } | { kind: "apply" };
