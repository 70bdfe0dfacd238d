// Describes every line of a file, and finds those that a fence, a comment or front matter hides. They hold no task.

import { isBlank, type Line, textAt, trimmedEnd } from '../lines';
import { COMMENT, withAsides } from './asides';
import { BLANK, conflictAt, describeLine, fileError, infoAt } from './markdown';
import { CONFLICT_MARKER, findConflictMarker } from './markers';
import type { LineInfo, TaskFile } from './model';
import { looksLikeTask } from './syntax';

const HIDDEN_REST: LineInfo = { ...BLANK, kind: 'hiddenRest' };
const CANONICAL_TASK: LineInfo = { ...BLANK, kind: 'canonicalTask' };

/** A line such as ```` ```js ````. One that closes its own backticks is inline code. */
export const FENCE = /^(?:`{3,}(?!`)(?=[^`]*$)|~{3,})/;

/** The number of lines that front matter takes up. */
export function frontMatterLength(lines: Line[]): number {
  const opener = textAt(lines, 0).trimEnd();
  if (opener !== '---' && opener !== '+++') return 0;
  const length = lines.findIndex(({ text }, i) => i > 0 && [opener, '...'].includes(text.trimEnd())) + 1;
  if (!isBlank(lines[1])) return length;
  // With a blank line under it, `---` may be a thematic break. It opens front matter if a key follows, and no task.
  const texts = lines.slice(1, length).flatMap(({ text }) => text.trim() || []);
  const startsWithKey = /^[\w.-]+\s?[:：=]/.test(texts.find((text) => !text.startsWith('#')) ?? '');
  return startsWithKey && !texts.some((text) => /^\S{1,6}\s[\s*_`]{0,9}(?:\[.?\]|P\d|next[:：])/i.test(text))
    ? length
    : 0;
}

/** NUL bytes come from UTF-16 that was appended, as by PowerShell's `>>`, or from a crash while the file was written. */
const NUL_CURE =
  'Copy the file aside, and convert any UTF-16 text in it to UTF-8. Where NUL bytes stand in place of text, copy that text back from git. Delete any NUL bytes that are left';

/**
 * Throws on conflict markers, NUL bytes, or a fence or comment that is never closed.
 * `readCanonical` is tried at each visible line that starts with a dash, and returns how many lines it has read.
 */
export function describeLines(lines: Line[], name: string, readCanonical = (_at: number) => 0): LineInfo[] {
  const infos = new Array<LineInfo>(lines.length).fill(BLANK);
  const front = frontMatterLength(lines);
  /** The indents of the list items that the present line is in. */
  const items: number[] = [];
  const unindented: number[] = [];
  for (let at = 0, hiddenUntil = -1; at < lines.length; at++) {
    const { text } = lines[at] as Line;
    if (text === '' && at > hiddenUntil) continue;
    const count = text[0] === '-' && at > hiddenUntil && at >= front ? readCanonical(at) : 0;
    if (count > 0) {
      infos.fill(CANONICAL_TASK, at, at + count);
      at += count - 1;
    } else if (text.includes('\0')) {
      throw fileError(at, name, 'it holds NUL bytes', NUL_CURE);
    } else if (at <= hiddenUntil) {
      infos[at] = HIDDEN_REST;
    } else {
      if (CONFLICT_MARKER.test(text)) throw conflictAt(at, name);
      const info = describeLine(text);
      while (info.kind !== 'blank' && info.indent <= (items.at(-1) ?? -1)) items.pop();
      if (info.kind === 'bullet') items.push(info.indent);
      if (info.indent < 2) unindented.push(at);
      const opener = readOpener(info);
      if (at < front) hiddenUntil = front - 1;
      else if (opener) hiddenUntil = findLastHiddenLine(lines, at, opener, items.at(-1), name);
      infos[at] = at <= hiddenUntil ? { ...info, kind: 'hiddenStart' } : info;
    }
  }
  return withAsides(lines, infos, unindented);
}

/** The marks with which a line opens a comment or a fence, if it does. */
function readOpener({ kind, content }: LineInfo): string | undefined {
  if (kind !== 'bullet' && kind !== 'heading' && content.startsWith(COMMENT)) return COMMENT;
  return kind === 'heading' ? undefined : FENCE.exec(content)?.[0];
}

function findLastHiddenLine(lines: Line[], start: number, opener: string, item: number | undefined, name: string) {
  const last = opener === COMMENT ? findCommentEnd(lines, start) : findFenceEnd(lines, start, opener, item);
  if (last !== undefined) return last;
  if (findConflictMarker(lines) >= 0) throw conflictAt(findConflictMarker(lines), name);
  const what = opener === COMMENT ? 'comment' : 'fence';
  const cause = `this ${what} is never closed, so it would hide every task below`;
  throw fileError(start, name, cause, 'Close it where its text ends, above the next task');
}

function findCommentEnd(lines: Line[], start: number): number | undefined {
  for (let at = start; at < lines.length; at++) if (textAt(lines, at).includes('-->')) return at;
  return undefined;
}

/**
 * A fence in a list item, whose indent is `item`, ends with that item. But people paste code into one without indenting
 * it, so a closing line still counts if it comes before the next task or fence.
 */
function findFenceEnd(lines: Line[], start: number, fence: string, item: number | undefined): number | undefined {
  const { offset, indent } = describeLine(textAt(lines, start));
  let itemEnd: number | undefined;
  for (let at = start + 1; at < lines.length; at++) {
    const line = describeLine(textAt(lines, at));
    if (closesFence(line, fence, Math.max(offset, indent))) return at;
    if (item !== undefined && line.kind !== 'blank' && line.indent <= item) itemEnd ??= at;
    if (itemEnd !== undefined && (looksLikeTask(line) || readOpener(line))) break;
  }
  return item === undefined ? undefined : trimmedEnd(lines, itemEnd) - 1;
}

/**
 * Whether a line closes the fence that `opener`, such as `~~~`, has opened at `column`. It has nothing but such marks,
 * at least as many, and is indented less than four columns further.
 */
export function closesFence({ kind, content, indent }: LineInfo, opener: string, column: number): boolean {
  const marks = kind === 'text' ? content.trimEnd() : '';
  return marks.startsWith(opener) && /^(?:`+|~+)$/.test(marks) && indent < column + 4;
}

/** Whether the fence or comment that opens here holds a task and a second opener. Its own end was then forgotten. */
export function swallowsTask({ lines, infos }: TaskFile, start: number): boolean {
  const opener = readOpener(infoAt(infos, start));
  const inside: LineInfo[] = [];
  for (let at = start + 1; infoAt(infos, at).kind === 'hiddenRest'; at++) inside.push(describeLine(textAt(lines, at)));
  // A fence's last line is its closer, but a comment may be ended by the very line that opens the next one.
  const reopens = (line: LineInfo) => opener && readOpener(line)?.startsWith(opener);
  return inside.some(looksLikeTask) && (opener === COMMENT ? inside : inside.slice(0, -1)).some(reopens);
}
