// A file as a list of lines. Each carries its own line end, so a file with mixed ends is written back as it was.

export interface Line {
  readonly text: string;
  /** Empty on a last line with no newline. Absent on a new line, which ends as the line before it does. */
  readonly end?: string;
  /** Present where the line is not UTF-8. */
  readonly bytes?: Buffer;
}

export function splitLines(whole: string): Line[] {
  const ends = whole.includes('\r') ? whole.match(/\r\n?|\n/g) : undefined;
  const texts = whole.split(ends ? /\r\n?|\n/ : '\n');
  const last = texts.pop();
  const lines = texts.map((text, i) => ({ text, end: ends?.[i] ?? '\n' }));
  if (last) lines.push({ text: last, end: '' });
  return lines;
}

export function textAt(lines: Line[], at: number): string {
  return lines[at]?.text ?? '';
}

export function joinLines(lines: Line[]): string {
  return lines.map((line) => line.text).join('\n');
}

export function isBlank(line: Line | undefined): boolean {
  return !line?.text.trim();
}

export function newLines(...texts: string[]): Line[] {
  return texts.map((text) => ({ text }));
}

/** A line from another file, which is to take this file's line ends. */
export function withoutLineEnd({ text, bytes }: Line): Line {
  return { text, bytes };
}

/** The line with other text. It is the same line, with the same bytes, if the text is the same. */
export function withText(line: Line | undefined, text: string): Line {
  return line?.text === text ? line : { text, end: line?.end };
}

/** The position after the last line before `end` that is not blank. */
export function trimmedEnd(lines: Line[], end: number = lines.length): number {
  let at = end;
  while (at > 0 && isBlank(lines[at - 1])) at--;
  return at;
}

/** From `start` up to, but not including, `end`. */
export function positionsBetween(start: number, end: number): number[] {
  return Array.from({ length: end - start }, (_, i) => start + i);
}
