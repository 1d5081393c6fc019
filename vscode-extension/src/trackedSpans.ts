// Keeps places in a text right while the text is edited.

export interface Span {
  start: number;
  end: number;
}

interface Change {
  rangeOffset: number;
  rangeLength: number;
  text: string;
}

/** An offset inside the replaced text goes to its start. Changes apply in order. */
export function trackSpans(spans: Span[], changes: readonly Change[]): void {
  for (const { rangeOffset, rangeLength, text } of changes) {
    const move = (offset: number) =>
      offset >= rangeOffset + rangeLength
        ? offset + text.length - rangeLength
        : Math.min(offset, rangeOffset);
    for (const span of spans) {
      span.start = move(span.start);
      span.end = move(span.end);
    }
  }
}
