// An aside is a passage that belongs to the file. It stays when a task moves, and is not shown with any task.
//
//   <!-- parked:             [^1]: A footnote goes on       -[ ] A mistyped task,         - Status: done
//   - [ ] Add sound -->          while it is indented.        with its indented lines     (of no task)
//
// The last two kinds get a warning, from show/strays.ts.

import { type Line, textAt } from '../lines';
import { infoAt, nextNonBlank } from './markdown';
import type { LineInfo } from './model';
import { resemblance } from './syntax';

/** These two say how the line above them is read, so they stay with that line. */
export const LABEL_COMMENT = '<!-- label -->';
export const TEXT_COMMENT = '<!-- not a label -->';

export const COMMENT = '<!--';

/** A copy of `infos`, with `aside` set on each line of an aside. Only the `unindented` lines can start one. */
export function withAsides(lines: Line[], infos: LineInfo[], unindented: number[]): LineInfo[] {
  const marked = infos.slice();
  for (const start of unindented) {
    const found = readAside(lines, infos, start);
    for (let at = start; found && at < found.end; at++) marked[at] = { ...infoAt(infos, at), aside: found.aside };
  }
  return marked;
}

function readAside(
  lines: Line[],
  infos: LineInfo[],
  at: number,
): (Pick<LineInfo, 'aside'> & { end: number }) | undefined {
  const info = infoAt(infos, at);
  if (opensComment(info)) {
    const end = endOfComment(lines, infos, at);
    return end === undefined ? undefined : { aside: 'comment', end };
  }
  // Lines that are indented under a Status would read differently without it, so then it is ordinary text.
  const isLoneStatus = info.kind === 'bullet' && resemblance(info) === 'status' && endOfIndented(infos, at) === at + 1;
  if (isLoneStatus) return { aside: 'mistyped', end: at + 1 };
  if (info.kind !== 'text') return undefined;
  if (/^\[\^[^\]\s]{1,99}\]:/.test(info.content)) return { aside: 'footnote', end: endOfIndented(infos, at) };
  return resemblance(info) === 'task' ? { aside: 'mistyped', end: endOfIndented(infos, at) } : undefined;
}

/** Only an unindented one counts. An indented comment is part of the text above it. */
export function opensComment({ kind, indent, content }: LineInfo): boolean {
  return kind === 'hiddenStart' && indent < 2 && content.startsWith(COMMENT);
}

/** Undefined for a comment that is no aside: one of the two above, or one with text after it on its last line. */
function endOfComment(lines: Line[], infos: LineInfo[], start: number): number | undefined {
  if ([LABEL_COMMENT, TEXT_COMMENT].includes(textAt(lines, start).trim())) return undefined;
  let end = start + 1;
  while (infoAt(infos, end).kind === 'hiddenRest') end++;
  return hasTextAfterComment(textAt(lines, end - 1)) ? undefined : end;
}

export function hasTextAfterComment(text: string): boolean {
  return /-->\s*(?!<!--)\S/.test(text);
}

function endOfIndented(infos: LineInfo[], start: number): number {
  const goesOn = ({ kind, indent }: LineInfo) => indent >= 2 || kind === 'hiddenRest';
  let end = start + 1;
  while (goesOn(infoAt(infos, nextNonBlank(infos, end)))) end = nextNonBlank(infos, end) + 1;
  return end;
}
