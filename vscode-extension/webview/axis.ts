// The part of an axis that is in view, and its place on the screen.

/** Enough to tell single ops, or single kilobytes of a gigabyte, apart. */
const maxZoom = 2 ** 16;

export class Axis {
  zoom = 1;
  /** Where the view starts, as a share of the whole. */
  start = 0;
  private low = 0;
  private span = 1;
  private pixels = 1;

  /** It keeps the zoom, so that an edit or a new size leaves the view where it was. */
  layOut(low: number, high: number, pixels: number): void {
    this.low = low;
    this.span = Math.max(high - low, 1);
    this.pixels = Math.max(pixels, 1);
  }

  toPixel(value: number): number {
    return ((value - this.low) / this.span - this.start) * this.zoom * this.pixels;
  }

  toValue(pixel: number): number {
    return this.low + (pixel / this.pixels / this.zoom + this.start) * this.span;
  }

  pan(pixels: number): void {
    const start = this.start + pixels / this.pixels / this.zoom;
    this.start = Math.max(0, Math.min(start, 1 - 1 / this.zoom));
  }

  /** The value stays where it is on the screen. */
  zoomBy(factor: number, value: number): void {
    const before = this.toPixel(value);
    this.zoom = Math.max(1, Math.min(this.zoom * factor, maxZoom, this.span));
    this.pan(this.toPixel(value) - before);
  }

  /** Centres the interval unless its middle is in view. */
  reveal(from: number, to: number): void {
    const middle = this.toPixel((from + to) / 2);
    if (middle < 0 || middle > this.pixels) this.pan(middle - this.pixels / 2);
  }

  reset(): void {
    this.zoom = 1;
    this.start = 0;
  }

  /** Values in view that are at least `gap` pixels apart. `round` takes a step up to a round one. */
  ticks(gap: number, round: (step: number) => number): number[] {
    const step = round(Math.max(this.toValue(gap) - this.toValue(0), 1));
    const values = [];
    const last = this.toValue(this.pixels + 0.5);
    for (let value = Math.ceil(this.toValue(0) / step) * step; value <= last; value += step)
      values.push(value + 0);
    return values;
  }
}

export function roundToDecimal(step: number): number {
  const power = 10 ** Math.floor(Math.log10(step));
  return power * ([1, 2, 5].find((factor) => factor * power >= step) ?? 10);
}

export function roundToBinary(step: number): number {
  return 2 ** Math.ceil(Math.log2(step));
}

/** With more decimals where the next tick, `step` away, would read the same. */
export function formatBytes(bytes: number, step = bytes): string {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  const decimals = Math.max(1, Math.ceil(Math.log10(1024 ** power / Math.max(step, 1))));
  return `${Number((bytes / 1024 ** power).toFixed(decimals))} ${units[power]}`;
}
