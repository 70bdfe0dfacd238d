// Finds the comments and footnotes that belong to the file. They stay when a task moves, and are not shown.
//
//   <!-- parked:                   [^1]: A footnote,
//   - [ ] Add sound -->                which goes on while its lines are indented.

import { type Line, textAt } from '../lines';
import { infoAt, nextNonBlank } from './markdown';
import type { LineInfo } from './model';

/** These two say how the line above them is read, so they stay with that line. */
export const LABEL_COMMENT = '<!-- label -->';
export const TEXT_COMMENT = '<!-- not a label -->';

export const COMMENT = '<!--';

/** A copy of `infos`, with `isAside` set on each line of an unindented comment or a footnote. */
export function withAsides(lines: Line[], infos: LineInfo[]): LineInfo[] {
  const marked = [...infos];
  for (let at = 0; at < infos.length; at++) {
    const info = infos[at] as LineInfo;
    const end = opensComment(info)
      ? endOfComment(lines, infos, at)
      : opensFootnote(info)
        ? endOfFootnote(infos, at)
        : undefined;
    if (end === undefined) continue;
    for (let own = at; own < end; own++) marked[own] = { ...infoAt(infos, own), isAside: true };
  }
  return marked;
}

/** Only an unindented one counts. An indented comment is part of the text above it. */
export function opensComment({ kind, indent, content }: LineInfo): boolean {
  return kind === 'hiddenStart' && indent < 2 && content.startsWith(COMMENT);
}

function opensFootnote({ kind, indent, content }: LineInfo): boolean {
  return kind === 'text' && indent < 2 && /^\[\^[^\]\s]{1,99}\]:/.test(content);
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

function endOfFootnote(infos: LineInfo[], start: number): number {
  const goesOn = ({ kind, indent }: LineInfo) => indent >= 2 || kind === 'hiddenRest';
  let end = start + 1;
  while (goesOn(infoAt(infos, nextNonBlank(infos, end)))) end = nextNonBlank(infos, end) + 1;
  return end;
}
