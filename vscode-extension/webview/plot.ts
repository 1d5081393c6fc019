// Draws one chart at the size of the panel. Zoom moves the buffers and the
// ticks, and never scales any text.

import type { Buffer, Chart } from "../src/messages";
import { Axis, formatBytes, roundToBinary, roundToDecimal } from "./axis";
import { fill, setAttributes, svg } from "./dom";

const margin = { left: 76, right: 12, top: 14, bottom: 22 };
const bandGap = 16;
/** Of the labels' font, in pixels. */
const letter = { width: 6.7, height: 13 };
/** The pointer hits a buffer as if it were at least this many pixels each way. */
const leastTarget = 7;

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface Slot {
  index: number;
  buffer: Buffer;
  group: SVGElement;
  rect: SVGElement;
  box: Box;
}

function line(kind: string, x1: number, y1: number, x2: number, y2: number): SVGElement {
  return svg("line", { class: kind, x1, y1, x2, y2 });
}

/** As much as fits of the end of the name, where names differ; lying or upright. */
function label(name: string, { x, y, width, height }: Box): SVGElement[] {
  const fits = (along: number, across: number) =>
    across < letter.height ? 0 : Math.min(name.length, Math.floor((along - 4) / letter.width));
  const [lying, upright] = [fits(width, height), fits(height, width)];
  const length = Math.max(lying, upright);
  if (length < Math.min(name.length, 5)) return [];
  const text = length < name.length ? `…${name.slice(1 - length)}` : name;
  const turn = upright > lying ? -90 : 0;
  const transform = `translate(${x + width / 2} ${y + height / 2}) rotate(${turn})`;
  return [svg("text", { class: "label", transform }, text)];
}

export class Plot {
  readonly time = new Axis();
  readonly offset = new Axis();
  private readonly axes = svg("g");
  private readonly band = svg("svg");
  private readonly below = svg("g");
  private readonly buffers = svg("g");
  private readonly above = svg("g");
  private readonly area = svg("svg", {}, this.below, this.buffers, this.above);
  private readonly root = svg("svg", { class: "plot" }, this.axes, this.band, this.area);
  private chart: Chart | undefined;
  private slots: Slot[] = [];
  private frame: Box = { x: 0, y: 0, width: 0, height: 0 };
  private peak = 0;
  private current: number | undefined;

  constructor(private readonly canvas: HTMLElement) {
    canvas.append(this.root);
  }

  show(chart: Chart, buffers: Buffer[]): void {
    this.chart = chart;
    this.slots = buffers.flatMap((buffer, index) => {
      if (index < chart.first || index >= chart.end || buffer.offset === undefined) return [];
      const rect = svg("rect");
      const attributes = {
        class: `buffer${buffer.isAtPeak ? " peak" : ""}${buffer.overlaps ? " overlap" : ""}`,
        "data-buffer": index,
        "data-name": buffer.name,
        "aria-label": `${buffer.name}, ${buffer.description}`,
        role: "button",
        tabindex: -1,
      };
      return { index, buffer, rect, group: svg("g", attributes, rect), box: this.frame };
    });
    fill(
      this.buffers,
      this.slots.map(({ group }) => group),
    );
    this.draw();
  }

  /** Takes effect at the next `draw`. */
  mark(peak: number, current: number | undefined): void {
    this.peak = peak;
    this.current = current;
  }

  draw(): void {
    const { chart } = this;
    if (!chart) return;
    const { clientWidth, clientHeight } = this.canvas;
    const bandHeight = Math.max(24, Math.min(clientHeight / 7, 70));
    const y = margin.top + bandHeight + bandGap;
    const width = Math.max(clientWidth - margin.left - margin.right, 1);
    const height = Math.max(clientHeight - y - margin.bottom, 1);
    this.frame = { x: margin.left, y, width, height };
    this.time.layOut(...chart.times, width);
    this.offset.layOut(0, chart.height, height);
    setAttributes(this.area, { ...this.frame });
    setAttributes(this.band, { x: margin.left, y: 0, width, height: margin.top + bandHeight });
    this.drawAxes(chart, bandHeight);
    this.drawLiveBytes(chart, bandHeight);
    this.drawSlots(chart);
  }

  /** The time and the offset at a point of the window. */
  locate({ clientX, clientY }: MouseEvent): { time: number; offset: number; x: number; y: number } {
    const corner = this.canvas.getBoundingClientRect();
    const x = clientX - corner.x - this.frame.x;
    const y = clientY - corner.y - this.frame.y;
    return { time: this.time.toValue(x), offset: this.offset.toValue(this.frame.height - y), x, y };
  }

  /** Of the buffers under the pointer or very near, the thinnest, and then the nearest. */
  hit(event: MouseEvent): number | undefined {
    const { x, y } = this.locate(event);
    const reach = leastTarget / 2;
    if (x < -reach || y < -reach || y > this.frame.height + reach) return undefined;
    let best: { index: number; score: number } | undefined;
    for (const { index, box } of this.slots) {
      const dx = Math.max(box.x - x, x - box.x - box.width, 0);
      const dy = Math.max(box.y - y, y - box.y - box.height, 0);
      if (2 * dx > Math.max(leastTarget - box.width, 0)) continue;
      if (2 * dy > Math.max(leastTarget - box.height, 0)) continue;
      const isThin = Math.min(box.width, box.height) < leastTarget;
      const score = (isThin ? 0 : 2 * leastTarget) + dx + dy - 1 / (2 + box.width * box.height);
      if (!best || score < best.score) best = { index, score };
    }
    return best?.index;
  }

  private toY(offset: number): number {
    return this.frame.height - this.offset.toPixel(offset);
  }

  private drawAxes(chart: Chart, bandHeight: number): void {
    const { x, y, width, height } = this.frame;
    const text = (kind: string, left: number, top: number, content: string) =>
      svg("text", { class: kind, x: left, y: top }, content);
    const offsets = this.slots.length > 0 ? this.offset.ticks(34, roundToBinary) : [];
    const step = (offsets[1] ?? Infinity) - (offsets[0] ?? 0);
    fill(this.axes, [
      text("tick end", x - 6, margin.top + 2, formatBytes(chart.peakBytes)),
      text("tick end", x - 6, margin.top + bandHeight - 4, "live"),
      text("tick", 8, y + height + 17, "op"),
      line("axis", x, y + height + 0.5, x + width, y + height + 0.5),
      ...offsets.flatMap((offset) => {
        const at = y + this.toY(offset);
        return [
          line("grid", x, at, x + width, at),
          text("tick end", x - 6, at, formatBytes(offset, step)),
        ];
      }),
      ...this.time.ticks(48, roundToDecimal).flatMap((time) => {
        const at = x + this.time.toPixel(time);
        const kind = at > x + width - 12 ? "tick end" : "tick middle";
        return [
          line("axis", at, y + height, at, y + height + 4),
          text(kind, at, y + height + (kind === "tick end" ? 13 : 17), String(time)),
        ];
      }),
    ]);
  }

  private drawLiveBytes(chart: Chart, bandHeight: number): void {
    const bottom = margin.top + bandHeight;
    const steps = chart.live.map(
      ([time, bytes]) =>
        `H${this.time.toPixel(time)}V${bottom - (bandHeight * bytes) / (chart.peakBytes || 1)}`,
    );
    const d = `M${this.time.toPixel(chart.times[0])} ${bottom}${steps.join("")}`;
    const kind = (number: number) => (number === this.peak ? "summit chosen" : "summit");
    fill(this.band, [
      svg("path", { class: "live", d }),
      ...chart.peaks.map(([start, end], number) => {
        const middle = this.time.toPixel((start + end) / 2);
        return svg("path", { class: kind(number), d: `M${middle} ${margin.top - 1}l-5 -9h10z` });
      }),
    ]);
    fill(
      this.below,
      chart.peaks.map(([start, end], number) => {
        const x = this.time.toPixel(start);
        const width = Math.max(this.time.toPixel(end) - x, 1);
        return svg("rect", { class: kind(number), x, y: 0, width, height: this.frame.height });
      }),
    );
  }

  /** Cut at the frame, so that a label stays in the part that can be seen. */
  private place({ start, end, offset = 0, bytes = 0 }: Buffer): Box {
    const cut = (pixel: number, size: number) =>
      Math.max(-leastTarget, Math.min(pixel, size + leastTarget));
    const x = cut(this.time.toPixel(start), this.frame.width);
    const bottom = cut(this.toY(offset), this.frame.height);
    const width = Math.max(cut(this.time.toPixel(end), this.frame.width) - x, 1);
    const height = Math.max(bottom - cut(this.toY(offset + bytes), this.frame.height), 1);
    return { x, y: bottom - height, width, height };
  }

  private drawSlots(chart: Chart): void {
    const above: SVGElement[] = [];
    for (const slot of this.slots) {
      const box = (slot.box = this.place(slot.buffer));
      setAttributes(slot.rect, { ...box });
      slot.group.classList.toggle("small", Math.min(box.width, box.height) < 4);
      slot.group.classList.toggle("current", slot.index === this.current);
      above.push(...label(slot.buffer.name, box));
    }
    for (const { offset, kind, name } of chart.marks) {
      const y = this.toY(offset);
      if (y < -1 || y > this.frame.height) continue;
      const at = Math.max(y, 1);
      const attributes = {
        x: this.frame.width - 4,
        y: y < 16 || kind === "bank" ? at + 9 : at - 8,
      };
      above.push(
        line(`mark ${kind}`, 0, at, this.frame.width, at),
        svg("text", { class: `mark end ${kind}`, ...attributes }, name),
      );
    }
    const box = this.slots.find(({ index }) => index === this.current)?.box;
    if (box) {
      const { x, y, width, height } = box;
      const ring = { x: x - 2, y: y - 2, width: width + 4, height: height + 4 };
      above.push(svg("rect", { class: "ring", ...ring }));
    }
    fill(this.above, above);
  }
}
