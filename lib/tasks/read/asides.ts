// Finds the comments and footnotes that belong to the file. Nobody's task moves them, and the agent is not shown them.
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

/** The descriptions, with `isAside` set on each line of an unindented comment or a footnote. */
export function withAsides(lines: Line[], infos: LineInfo[]): LineInfo[] {
  const marked = [...infos];
  for (let at = 0; at < infos.length; at++) {
    const { kind, indent, content } = infos[at] as LineInfo;
    let end = at;
    if (kind === 'hiddenStart' && indent < 2 && content.startsWith(COMMENT)) end = endOfComment(lines, infos, at);
    else if (kind === 'text' && indent < 2 && /^\[\^[^\]\s]{1,99}\]:/.test(content)) end = endOfFootnote(infos, at);
    for (let own = at; own < end; own++) marked[own] = { ...infoAt(infos, own), isAside: true };
  }
  return marked;
}

/** A comment is no aside if text follows it on its last line. Then this gives its start. */
function endOfComment(lines: Line[], infos: LineInfo[], start: number): number {
  if ([LABEL_COMMENT, TEXT_COMMENT].includes(textAt(lines, start).trim())) return start;
  let end = start + 1;
  while (infoAt(infos, end).kind === 'hiddenRest') end++;
  return hasTextAfterComment(textAt(lines, end - 1)) ? start : end;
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
