// The script of the memory map's page: shows the server's drawing, and adds
// zoom, the keyboard and clicks.

import type { FromPage, ToPage, View } from "../src/messages";

const maxZoom = 64;
const zoomStep = Math.SQRT2;
/** From this scale up, the drawing shows the names in small rectangles. */
const detailScale = 2;
/** Dragging the panel's edge asks for a new drawing only every so many pixels. */
const widthStep = 20;

const host = acquireVsCodeApi<{ zoom: number }>();
const canvas = byId("canvas");
const drawingStyle = new CSSStyleSheet();
document.adoptedStyleSheets = [drawingStyle];

let zoom = host.getState()?.zoom ?? 1;
let sentWidth = 0;
let source = "";
let drawing: SVGSVGElement | null = null;
let buffers: SVGElement[] = [];

function byId(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}`);
  return element;
}

function send(message: FromPage): void {
  host.postMessage(message);
}

function bufferAt(target: EventTarget | null): SVGElement | null {
  return target instanceof Element ? target.closest<SVGElement>("[data-buffer]") : null;
}

function reveal(buffer: SVGElement): void {
  send({ kind: "reveal", buffer: Number(buffer.dataset.buffer) });
}

/** The whole map is one tab stop, however many buffers it has. */
function setTabStop(buffer: SVGElement | undefined): void {
  canvas.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
  buffer?.setAttribute("tabindex", "0");
}

function focusBuffer(index: number): void {
  const buffer = buffers[Math.max(0, Math.min(index, buffers.length - 1))];
  setTabStop(buffer);
  buffer?.focus();
}

function draw(svg: string): void {
  const focused = buffers.findIndex((buffer) => buffer === document.activeElement);
  // The content security policy forbids a <style> element, but not a style sheet object.
  const style = /<style>(.*?)<\/style>/s;
  drawingStyle.replaceSync(style.exec(svg)?.[1] ?? "");
  drawing = svg
    ? new DOMParser().parseFromString(svg.replace(style, ""), "image/svg+xml").querySelector("svg")
    : null;

  const { scrollLeft, scrollTop } = canvas;
  canvas.replaceChildren(drawing ?? "");
  buffers = [...canvas.querySelectorAll<SVGElement>("[data-buffer]")];
  resize();
  canvas.scrollTo(scrollLeft, scrollTop);
  if (focused >= 0 && document.hasFocus()) focusBuffer(focused);
  else setTabStop(buffers[0]);
}

function show(view: View): void {
  if (view.svg !== source) draw((source = view.svg));
  canvas.classList.toggle("stale", view.isStale);
  byId("note").textContent = view.note;
  byId("apply").toggleAttribute("disabled", !view.canApply);
}

function markCurrent(index: number | null): void {
  const buffer = buffers.find((candidate) => candidate.dataset.buffer === String(index));
  if (buffer?.classList.contains("current")) return;
  canvas.querySelector(".current")?.classList.remove("current");
  if (!buffer) return;
  buffer.classList.add("current");
  buffer.scrollIntoView({ block: "nearest", inline: "nearest" });
  setTabStop(buffer);
}

function resize(): void {
  byId("zoom-reset").textContent = `${Math.round(zoom * 100)}%`;
  if (!drawing) return;
  canvas.style.setProperty("--zoom", String(zoom));
  const scale = drawing.getBoundingClientRect().width / drawing.viewBox.baseVal.width;
  drawing.classList.toggle("zoomed", scale >= detailScale);
}

/** The point that zooming keeps still: the focused buffer, or the middle of the panel. */
function zoomCentre(): DOMPoint {
  const { x, y, width, height } = (
    bufferAt(document.activeElement) ?? canvas
  ).getBoundingClientRect();
  return new DOMPoint(x + width / 2, y + height / 2);
}

function setZoom(wanted: number, centre = zoomCentre()): void {
  if (!drawing) return;
  const before = drawing.getBoundingClientRect();
  zoom = Math.max(1, Math.min(wanted, maxZoom));
  host.setState({ zoom });
  resize();
  const after = drawing.getBoundingClientRect();
  const growth = after.width / before.width;
  canvas.scrollBy(
    after.x + (centre.x - before.x) * growth - centre.x,
    after.y + (centre.y - before.y) * growth - centre.y,
  );
}

function keyAction(key: string, buffer: SVGElement | null): (() => void) | undefined {
  if (key === "+" || key === "=") return () => setZoom(zoom * zoomStep);
  if (key === "-") return () => setZoom(zoom / zoomStep);
  if (key === "0") return () => setZoom(1);
  if (buffer && (key === "Enter" || key === " ")) return () => reveal(buffer);

  const index = buffer ? buffers.indexOf(buffer) : -1;
  const destinations: Record<string, number> = {
    ArrowRight: index + 1,
    ArrowDown: index + 1,
    ArrowLeft: index - 1,
    ArrowUp: index - 1,
    PageDown: index + 20,
    PageUp: index - 20,
    Home: 0,
    End: buffers.length - 1,
  };
  const destination = destinations[key];
  return destination === undefined ? undefined : () => focusBuffer(destination);
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const action = keyAction(event.key, bufferAt(event.target));
  if (!action) return;
  event.preventDefault();
  action();
});

canvas.addEventListener("click", (event) => {
  const buffer = bufferAt(event.target);
  if (buffer) reveal(buffer);
});

// A pinch on a touchpad arrives as a wheel event with ctrlKey too.
canvas.addEventListener(
  "wheel",
  (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    setZoom(zoom * 2 ** (-event.deltaY / 200), new DOMPoint(event.clientX, event.clientY));
  },
  { passive: false },
);

byId("zoom-in").addEventListener("click", () => setZoom(zoom * zoomStep));
byId("zoom-out").addEventListener("click", () => setZoom(zoom / zoomStep));
byId("zoom-reset").addEventListener("click", () => setZoom(1));
byId("apply").addEventListener("click", () => send({ kind: "apply" }));
new ResizeObserver(() => {
  resize();
  // The server lays the map out for this width, so that its text keeps its size.
  const pixels = Math.ceil(canvas.clientWidth / widthStep) * widthStep;
  if (pixels !== sentWidth) send({ kind: "width", pixels: (sentWidth = pixels) });
}).observe(canvas);
window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  if (data.kind === "view") show(data);
  else if (data.kind === "current") markCurrent(data.buffer);
});
