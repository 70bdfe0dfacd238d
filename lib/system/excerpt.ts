// Cuts a command's output down to what an agent needs: the first failure, and the end.
// The end alone is not enough, since test runners go on to list the tests that pass.

import { clip, redactedLines } from '../signal';

export interface Excerpt {
  lines: string[];
  /** The first line that reports a failure, or else the last line. */
  summary: string | undefined;
}

/** How test runners and compilers start such a line: `not ok`, `✖`, `--- FAIL:`, `FAILED`, `a.ts(1,2): error`. */
const FAILURE = /^[\s-]{0,40}(?:not ok\b|[✖✕✗×] |FAIL(?:ED)?\b)|^(?:\S+: )?error\b/;

const MOST_LINES = 40;
/** `go test -v` prints the reason above the line that says FAIL. */
const LINES_ABOVE_FAILURE = 3;
const LONGEST_LINE = 400;

const COLOURS = new RegExp(`${String.fromCharCode(27)}\\[[\\d;?]{0,30}[A-Za-z]`, 'g');

export function excerptOf(output: string): Excerpt {
  const all = output.trim() ? redactedLines(output.trimEnd()).map((line) => line.replace(COLOURS, '')) : [];
  const failure = all.findIndex((line) => FAILURE.test(line));
  const firstShown = Math.max(failure - LINES_ABOVE_FAILURE, 0);
  const isFarFromEnd = failure >= 0 && firstShown < all.length - MOST_LINES;
  const half = MOST_LINES / 2;
  const lines = isFarFromEnd
    ? [
        ...leftOut(firstShown),
        ...all.slice(firstShown, firstShown + half),
        ...leftOut(all.length - firstShown - MOST_LINES),
        ...all.slice(-half),
      ]
    : [...leftOut(all.length - MOST_LINES), ...all.slice(-MOST_LINES)];
  return { lines: lines.map((line) => clip(line, LONGEST_LINE)), summary: (all[failure] ?? all.at(-1))?.trim() };
}

function leftOut(count: number): string[] {
  return count > 0 ? ['… (some output is left out)'] : [];
}
