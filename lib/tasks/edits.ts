// The one place that answers "was this task edited, and how?", for the hook and for the merge.
// A new id, a new date or another place is not an edit. Neither is anything that a formatter does:
//
//   before                       after                          edits
//   * Keep *all* of              - Keep _all_ of the logs.      none
//     the logs.
//   Export as JSON.              Export as CSV.                 { was: 'Export as JSON.', now: 'Export as CSV.' }
//   Ask Sam.                     Never push.                    { now: 'Never push.' }, { was: 'Ask Sam.' }

import { redact } from '../secrets';
import { exactKey, hasPartOfCode, literalKey, sharesMostWords, wordsOf } from './compare';
import { entriesOf, unescapeBars } from './note-entries';
import { groupBy, pairByRules, subtract } from './pairing';
import { closesFence, FENCE } from './read/hidden';
import { describeLine } from './read/markdown';
import type { BlockWithText, Source } from './read/model';
import { formatStatus } from './show/view';
import { allTextOf } from './show/written';

/** What a task says, without secrets. The lines of a Note are its entries. */
export interface Content {
  title: string;
  Status: string;
  Note: string[];
  text: string[];
}

/** A line that is new, gone or reworded. One that has only moved has the same text on both sides. */
export interface LineEdit {
  was?: string;
  now?: string;
}

export interface Edit extends LineEdit {
  part: keyof Content;
}

export function contentOf(source: Source, task: BlockWithText): Content {
  return {
    title: redact(task.title),
    Status: redact(formatStatus(task)),
    Note: entriesOf(redact(task.note)),
    text: allTextOf(source, task),
  };
}

export function findEdits(before: Content, after: Content): Edit[] {
  const inPart = (part: Edit['part'], edits: LineEdit[]): Edit[] => edits.map((edit) => ({ part, ...edit }));
  return [
    ...inPart('title', compareValues(before.title, after.title)),
    ...inPart('Status', compareValues(before.Status, after.Status)),
    ...inPart('Note', compareEntries(before.Note, after.Note)),
    ...inPart('text', compareLines(before.text, after.text)),
  ];
}

function compareValues(was: string, now: string): LineEdit[] {
  return was === now || exactKey(was) === exactKey(now) ? [] : [{ was, now }];
}

function compareEntries(before: string[], after: string[]): LineEdit[] {
  if (before.join('\n') === after.join('\n')) return [];
  const toLine = (text: string): TextLine => ({ text, content: text, isCode: false });
  const editsSince = (entries: string[]) => findLineEdits(entries.map(toLine), after.map(toLine), ' | ');
  // `note` writes a backslash before each `|`. Removing that is no edit, but adding a backslash is.
  return editsSince(before.map(unescapeBars)).length === 0 ? [] : editsSince(before);
}

/** The new and reworded lines in their order, then those that are gone, then those that have moved. */
export function compareLines(before: string[], after: string[]): LineEdit[] {
  if (before.join('\n') === after.join('\n')) return [];
  return findLineEdits(readTextLines(before), readTextLines(after), ' ');
}

interface TextLine {
  text: string;
  /** What is compared. It is never printed. */
  content: string;
  /** It is in a fence, so every character counts. */
  isCode: boolean;
}

interface Fence {
  opener: string;
  column: number;
  /** It is in a block quote, so each of its lines starts with `>`. */
  isQuoted: boolean;
}

function readTextLines(lines: string[]): TextLine[] {
  let fence: Fence | undefined;
  return lines.map((text) => {
    const content = withoutMarkers(text);
    if (!fence) {
      const opener = FENCE.exec(content)?.[0];
      if (opener) fence = { opener, column: text.length - content.length, isQuoted: /^\s*>/.test(text) };
    } else if (closesFence(describeLine(fence.isQuoted ? content : text), fence.opener, fence.column)) {
      fence = undefined;
    } else {
      return { text, content: keyOfCode(text, fence.column), isCode: true };
    }
    // A formatter may change the marks of a fence.
    return { text, content: content.replace(FENCE, '```'), isCode: false };
  });
}

/** Formatters change bullets, renumber lists, and repeat a quote's `>` on each line that they wrap. */
function withoutMarkers(line: string): string {
  return line.replace(/^[\s>]*(?:(?:[-*+]|\d{1,9}[.)])\s+)?/, '').replace(/^\[X\]/, '[x]');
}

/** The indent is measured from the fence's column, since a formatter may move the whole fence. */
function keyOfCode(line: string, column: number): string {
  const code = line.trim();
  const indent = line.indexOf(code) - column;
  return code && indent !== 0 ? `(indent ${indent}) ${code}` : code;
}

/** `separator` joins wrapped lines. */
function findLineEdits(before: TextLine[], after: TextLine[], separator: string): LineEdit[] {
  if (keyOfAll(before, separator) === keyOfAll(after, separator)) return [];
  // Where code in backticks spans several lines, a line alone does not show whether it is code.
  const keyOfProse = [...before, ...after].some(({ text }) => hasPartOfCode(text)) ? literalKey : exactKey;
  const keyOf = ({ content, isCode }: TextLine) => (isCode ? content : keyOfProse(content));
  const gone = subtract(before.filter(keyOf), after, keyOf);
  const added = subtract(after.filter(keyOf), before, keyOf);
  const earlierForm = pairReworded(added, gone);
  const reworded = new Set(earlierForm.values());
  return [
    ...added.map((line) => ({ was: earlierForm.get(line)?.text, now: line.text })),
    ...gone.filter((line) => !reworded.has(line)).map((line) => ({ was: line.text })),
    ...findMoved(before, after, keyOf).map(({ text }) => ({ was: text, now: text })),
  ];
}

/** It stays the same however the prose is wrapped. */
function keyOfAll(lines: TextLine[], separator: string): string {
  const contents = (some: TextLine[]) => some.map(({ content }) => content).filter(Boolean);
  return [exactKey(contents(lines).join(separator)), ...contents(lines.filter(({ isCode }) => isCode))].join('\n');
}

/**
 * The lines that are in another order, as when two steps are swapped. A repeated line has no one place, so it is
 * skipped.
 */
function findMoved(before: TextLine[], after: TextLine[], keyOf: (line: TextLine) => string): TextLine[] {
  const versions = [before, after].map((lines) => groupBy(lines, keyOf));
  const isOnceInBoth = (line: TextLine) => versions.every((lines) => lines.get(keyOf(line))?.length === 1);
  const oldOrder = before.filter(isOnceInBoth).map(keyOf);
  const lines = after.filter(isOnceInBoth);
  const hasMoved = (line: TextLine, i: number) => keyOf(line) !== oldOrder[i];
  return lines.slice(lines.findIndex(hasMoved), lines.findLastIndex(hasMoved) + 1);
}

/** A new line rewords an old one if they start or end alike, and one of them has most of its words in the other. */
function pairReworded(added: TextLine[], gone: TextLine[]): Map<TextLine, TextLine> {
  const words = ({ text }: TextLine) => wordsOf(withoutMarkers(text).replace(/^\[.\]/, ''));
  const pairs = pairByRules(added, gone, [
    [(line) => words(line).join(' ')],
    [(line) => words(line)[0]],
    [(line) => words(line).at(-1)],
  ]);
  return new Map([...pairs].filter(([now, was]) => sharesMostWords(words(now), words(was))));
}
