// The parts of the page that are text: the totals, and the lists of buffers.

import type { Buffer, Chart } from "../src/messages";
import { formatBytes } from "./axis";
import { byId, fill, html } from "./dom";

export function showTotals(chart: Chart): void {
  byId("verdict").textContent = chart.verdict;
  byId("verdict").classList.toggle("alarm", chart.isAlarming);
  byId("heading").textContent = chart.heading;
  const most = Math.max(1, chart.budget ?? 0, ...chart.bars.map(({ bytes }) => bytes));
  const sized = (kind: string, bytes: number) => {
    const element = html("span", { class: kind });
    element.style.width = `${(100 * bytes) / most}%`;
    return element;
  };
  fill(
    byId("bars"),
    chart.bars.flatMap(({ name, bytes, text }, number) => {
      const isOver = chart.budget !== undefined && bytes > chart.budget;
      const kind = number < chart.bars.length - 1 ? "bar before" : isOver ? "bar over" : "bar";
      const track = html("span", { class: "track" }, sized(kind, bytes));
      if (chart.budget !== undefined) track.append(sized("budget", chart.budget));
      return [html("span", {}, name), track, html("span", {}, text)];
    }),
  );
}

export function showLists(chart: Chart, buffers: Buffer[], peak: number): void {
  const own = buffers.map((buffer, index) => ({ ...buffer, index })).slice(chart.first, chart.end);
  const list = (id: string, title: string, members: typeof own, withReason = false) => {
    if (members.length === 0) return [];
    const rows = document.createElement("div");
    fill(
      rows,
      members
        .sort((a, b) => (b.bytes ?? Number.MAX_VALUE) - (a.bytes ?? Number.MAX_VALUE))
        .map(({ index, name, size, reason }) =>
          html(
            "button",
            { class: "row", "data-row": index, "data-name": name },
            html("code", {}, name),
            html("span", { class: "size" }, size),
            ...(withReason ? [html("span", { class: "reason" }, reason ?? "")] : []),
          ),
        ),
    );
    return [html("section", { id }, html("h2", {}, title), rows)];
  };
  const time = chart.peaks[peak]?.[0] ?? NaN;
  const which = chart.peaks.length > 1 ? `peak ${peak + 1} of ${chart.peaks.length}` : "the peak";
  const overlapping = own.filter(({ overlaps }) => overlaps);
  const skipped = own.filter(({ offset }) => offset === undefined);
  const alive = own.filter(({ isAtPeak, start, end }) => isAtPeak && start <= time && time < end);
  fill(byId("lists"), [
    ...list("overlapping", `Overlapping slots: ${overlapping.length}`, overlapping),
    ...list("at-peak", `At ${which}: ${formatBytes(chart.peakBytes)}, op ${time}`, alive),
    ...list("skipped", `Not in an arena: ${skipped.length}`, skipped, true),
  ]);
}

export function showDetail(buffer: Buffer | undefined): void {
  const parts = buffer
    ? [html("code", {}, buffer.name), ` ${buffer.description}`]
    : ["Point at a buffer, or move with the arrow keys."];
  byId("detail").replaceChildren(...parts);
}
