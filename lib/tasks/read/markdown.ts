// The little Markdown parsing that tasks need: how each line starts. hidden.ts finds the fences and comments.
// A full parser would be a dependency, and would not keep each line's position and bytes.
// Every pattern in tasks/ must run in time linear in the line's length, because a line may have megabytes.

import { Failure } from '../../signal';
import type { LineInfo } from './model';

export const BLANK: LineInfo = { kind: 'blank', indent: 0, level: 0, content: '', offset: 0 };

/** The indent, then a bullet (`-`, `*`, `+`, `1.`) or a heading's `#` marks. */
const LEAD = /^(\s*)(?:([-*+]|\d{1,9}[.)]|#{1,6})(?:\s+|$))?/;

export function describeLine(text: string): LineInfo {
  const match = LEAD.exec(text) as RegExpExecArray;
  const space = match[1] ?? '';
  const marker = match[2];
  if (space.length === text.length) return BLANK;
  const indent = columns(space);
  if (indent < 2 && isBreak(text)) {
    return { kind: 'break', indent, level: 0, content: text.slice(space.length), offset: space.length };
  }
  const offset = match[0].length;
  const level = marker?.[0] === '#' ? marker.length : 0;
  return { kind: level ? 'heading' : marker ? 'bullet' : 'text', indent, level, content: text.slice(offset), offset };
}

/** Three or more of one mark, as in `---` and `* * *`. */
function isBreak(text: string): boolean {
  return /^[\s*_=-]+$/.test(text) && /^(?:-{3,}|\*{3,}|_{3,}|={3,})$/.test(text.replace(/\s/g, ''));
}

function columns(space: string): number {
  let width = 0;
  for (const char of space) if (char !== '\ufeff') width += char === '\t' ? 4 - (width % 4) : 1;
  return width;
}

/** The description of a line that may lie past either end of the file. */
export function infoAt(infos: LineInfo[], at: number): LineInfo {
  return infos[at] ?? BLANK;
}

export function isHidden({ kind }: LineInfo): boolean {
  return kind === 'hiddenStart' || kind === 'hiddenRest';
}

/** The position of the first line from `from` on that is not blank, or else the end of the file. */
export function nextNonBlank(infos: LineInfo[], from: number): number {
  let at = from;
  while (at < infos.length && infoAt(infos, at).kind === 'blank') at++;
  return at;
}

export function conflictAt(at: number, name: string): Failure {
  return new Failure(
    `CONFLICT:${at + 1}`,
    `${name} has git conflict markers from line ${at + 1}.`,
    'Run `merge` (the script task:merge) to resolve them.',
  );
}

export function fileError(at: number, name: string, cause: string, cure: string): Failure {
  return new Failure(`FILE:${at + 1}`, `${name} line ${at + 1}: ${cause}.`, `${cure}.`);
}
