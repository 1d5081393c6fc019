// The script of the memory map's page: its state, the keyboard and the pointer.

import type { Chart, FromPage, MapTarget, Scene, ToPage, View } from "../src/messages";
import { byId, fill, html } from "./dom";
import { showDetail, showLists, showTotals } from "./facts";
import { Plot } from "./plot";

const zoomStep = Math.SQRT2;
/** A press that moves further is a drag, and no click. */
const dragPixels = 4;

/** VS Code keeps it while the page is hidden, and over a reload. */
interface State {
  subject: string;
  target: MapTarget | undefined;
  zooms: { zoom: number; start: number }[];
}

const host = acquireVsCodeApi<State>();
const canvas = byId("canvas");
const spaces = byId("space") as HTMLSelectElement;
const plot = new Plot(canvas);
const axes = [plot.time, plot.offset];

let { subject = "", target } = host.getState() ?? {};
axes.forEach((axis, index) => Object.assign(axis, host.getState()?.zooms?.[index]));
let scene: Scene = { buffers: [], charts: [] };
let chart: Chart | undefined;
let peak = 0;
/** The marked buffer. The cursor and the keyboard both move it. */
let current: number | undefined;
let dragged = 0;

function send(message: FromPage): void {
  host.postMessage(message);
}

function findSlot(index: number | undefined): SVGElement | null {
  return canvas.querySelector(`[data-buffer="${index}"]`);
}

function redraw(): void {
  plot.mark(peak, current);
  plot.draw();
  showDetail(scene.buffers[current ?? -1]);
  // The whole plot is one tab stop, however many buffers it has.
  canvas.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
  (findSlot(current) ?? canvas.querySelector("[data-buffer]"))?.setAttribute("tabindex", "0");
  byId("zoom-reset").textContent = `${Math.round(plot.time.zoom * 100)}%`;
  host.setState({ subject, target, zooms: axes.map(({ zoom, start }) => ({ zoom, start })) });
}

function showChart(shown: Chart | undefined): void {
  const hadFocus = document.hasFocus() && canvas.contains(document.activeElement);
  if (chart && shown && shown.space !== chart.space) axes.forEach((axis) => axis.reset());
  chart = shown;
  byId("map").hidden = !chart;
  byId("next-peak").toggleAttribute("disabled", !chart?.peaks.length);
  if (chart) {
    if (peak >= chart.peaks.length) peak = 0;
    spaces.selectedIndex = scene.charts.indexOf(chart);
    showTotals(chart);
    showLists(chart, scene.buffers, peak);
    plot.show(chart, scene.buffers);
  }
  redraw();
  if (hadFocus) findSlot(current)?.focus();
}

function show(view: View): void {
  // The extension's first view after a reload is empty, and must not cost the zoom.
  if (view.scene && view.subject !== subject) {
    axes.forEach((axis) => axis.reset());
    [subject, peak, current] = [view.subject, 0, undefined];
  }
  target = view.target ?? target;
  scene = view.scene ?? { buffers: [], charts: [] };
  byId("map").classList.toggle("stale", view.isStale);
  byId("note").textContent = view.note;
  byId("apply").toggleAttribute("disabled", !view.canApply);
  spaces.hidden = scene.charts.length < 2;
  fill(
    spaces,
    scene.charts.map(({ space }) => html("option", {}, space ? `Space ${space}` : "Default space")),
  );
  showChart(scene.charts.find(({ space }) => space === chart?.space) ?? scene.charts[0]);
}

function mark(index: number | undefined): void {
  if (index === current) return;
  current = index;
  const buffer = scene.buffers[index ?? -1];
  if (buffer && index !== undefined) {
    const home = scene.charts.find(({ first, end }) => first <= index && index < end);
    if (home !== chart) showChart(home);
    plot.time.reveal(buffer.start, buffer.end);
    if (buffer.offset !== undefined)
      plot.offset.reveal(buffer.offset, buffer.offset + (buffer.bytes ?? 0));
  }
  redraw();
}

function focusBuffer(index: number): void {
  if (!chart) return;
  mark(Math.max(chart.first, Math.min(index, chart.end - 1)));
  (findSlot(current) ?? document.querySelector<HTMLElement>(`[data-row="${current}"]`))?.focus();
}

function goToPeak(step: number): void {
  if (!chart || chart.peaks.length === 0) return;
  peak = (peak + step + chart.peaks.length) % chart.peaks.length;
  const [start, end] = chart.peaks[peak] ?? [0, 0];
  showLists(chart, scene.buffers, peak);
  // The largest there, so that a zoom now stays at this peak.
  focusBuffer(Number(document.querySelector<HTMLElement>("#at-peak .row")?.dataset.row));
  plot.time.reveal(start, end);
  redraw();
}

/** Keeps the marked buffer in view, or else the chosen peak. */
function zoomTime(factor: number): void {
  const buffer = scene.buffers[current ?? -1];
  const [start, end] = buffer ? [buffer.start, buffer.end] : (chart?.peaks[peak] ?? [0, 0]);
  plot.time.reveal(start, end);
  plot.time.zoomBy(factor, (start + end) / 2);
  redraw();
}

function zoomOffset(factor: number): void {
  const { offset = 0, bytes = 0 } = scene.buffers[current ?? -1] ?? {};
  plot.offset.reveal(offset, offset + bytes);
  plot.offset.zoomBy(factor, offset + bytes / 2);
  redraw();
}

function fit(): void {
  axes.forEach((axis) => axis.reset());
  redraw();
}

function reveal(index: number | undefined): void {
  if (index !== undefined) send({ kind: "reveal", buffer: index });
}

function keyAction(key: string, isInPlot: boolean): (() => void) | undefined {
  const move = (step: number) => () => focusBuffer(current === undefined ? 0 : current + step);
  const actions: Record<string, () => void> = {
    "+": () => zoomTime(zoomStep),
    "=": () => zoomTime(zoomStep),
    "-": () => zoomTime(1 / zoomStep),
    "]": () => zoomOffset(2),
    "[": () => zoomOffset(1 / 2),
    "0": fit,
    p: () => goToPeak(1),
    P: () => goToPeak(-1),
    ArrowRight: move(1),
    ArrowDown: move(1),
    ArrowLeft: move(-1),
    ArrowUp: move(-1),
    PageDown: move(20),
    PageUp: move(-20),
    Home: () => focusBuffer(0),
    End: () => focusBuffer(Infinity),
  };
  return isInPlot && (key === "Enter" || key === " ") ? () => reveal(current) : actions[key];
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target === spaces) return;
  const action = keyAction(event.key, !(event.target instanceof HTMLButtonElement));
  if (!action) return;
  event.preventDefault();
  action();
});

canvas.addEventListener("focusin", ({ target: slot }) => {
  // A press marks the buffer that it hits, which may be a sliver beside this one.
  if (slot instanceof SVGElement && slot.dataset.buffer && slot.matches(":focus-visible"))
    mark(Number(slot.dataset.buffer));
});
canvas.addEventListener("pointerdown", () => (dragged = 0));
canvas.addEventListener("pointerleave", () => showDetail(scene.buffers[current ?? -1]));
canvas.addEventListener("pointermove", (event) => {
  if (event.buttons === 1) {
    dragged += Math.hypot(event.movementX, event.movementY);
    plot.time.pan(-event.movementX);
    plot.offset.pan(event.movementY);
    return redraw();
  }
  const index = plot.hit(event);
  canvas.classList.toggle("pointing", index !== undefined);
  showDetail(scene.buffers[index ?? current ?? -1]);
});
canvas.addEventListener("click", (event) => {
  const index = dragged > dragPixels ? undefined : plot.hit(event);
  mark(index ?? current);
  reveal(index);
});

// A pinch on a touchpad arrives as a wheel event with ctrlKey too.
canvas.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    const factor = 2 ** (-event.deltaY / 200);
    if (event.ctrlKey || event.metaKey) plot.time.zoomBy(factor, plot.locate(event).time);
    else if (event.altKey) plot.offset.zoomBy(factor, plot.locate(event).offset);
    else if (plot.offset.zoom === 1) plot.time.pan(event.deltaX + event.deltaY);
    else {
      plot.time.pan(event.deltaX);
      plot.offset.pan(-event.deltaY);
    }
    redraw();
  },
  { passive: false },
);

byId("lists").addEventListener("click", ({ target: part }) => {
  const row = part instanceof Element ? part.closest<HTMLElement>("[data-row]") : null;
  if (row) reveal(Number(row.dataset.row));
});
spaces.addEventListener("change", () => showChart(scene.charts[spaces.selectedIndex]));
byId("next-peak").addEventListener("click", () => goToPeak(1));
byId("zoom-in").addEventListener("click", () => zoomTime(zoomStep));
byId("zoom-out").addEventListener("click", () => zoomTime(1 / zoomStep));
byId("zoom-reset").addEventListener("click", fit);
byId("apply").addEventListener("click", () => send({ kind: "apply" }));
new ResizeObserver(() => plot.draw()).observe(canvas);
window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  if (data.kind === "view") show(data);
  else if (data.kind === "current") mark(data.buffer ?? undefined);
});
send({ kind: "ready" });
