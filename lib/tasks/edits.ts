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
import { entriesOf } from './note-entries';
import { groupBy, pairByRules, subtract } from './pairing';
import { FENCE } from './read/hidden';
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
  const inValue = (part: 'title' | 'Status'): Edit[] =>
    isSame(before[part], after[part]) ? [] : [{ part, was: before[part], now: after[part] }];
  const inLines = (part: 'Note' | 'text', separator: string): Edit[] =>
    compareLines(before[part], after[part], separator).map((edit) => ({ part, ...edit }));
  return [...inValue('title'), ...inValue('Status'), ...inLines('Note', ' | '), ...inLines('text', ' ')];
}

/**
 * The new and reworded lines in their order, then those that are gone, then those that have moved. `separator` joins
 * wrapped lines.
 */
export function compareLines(before: string[], after: string[], separator = ' '): LineEdit[] {
  if (before.join('\n') === after.join('\n')) return [];
  const code = new Set([...linesInFences(before), ...linesInFences(after)]);
  const textOf = (line: string) => (code.has(line) ? line : withoutMarkers(line));
  const keyOfAll = (lines: string[]) => exactKey(lines.map(textOf).filter(Boolean).join(separator));
  if (keyOfAll(before) === keyOfAll(after)) return [];
  // Where code spans several lines, a line alone does not show whether it is code.
  const keyOf = [...before, ...after].some(hasPartOfCode) ? literalKey : exactKey;
  const keyOfLine = (line: string) => keyOf(textOf(line));
  const gone = without(before, after, keyOfLine);
  const added = without(after, before, keyOfLine);
  const earlierForm = pairReworded(added, gone);
  const reworded = new Set(earlierForm.values());
  return [
    ...added.map((line) => ({ was: earlierForm.get(line)?.text, now: line.text })),
    ...gone.filter((line) => !reworded.has(line)).map((line) => ({ was: line.text })),
    ...findMoved(before, after, keyOfLine),
  ];
}

function isSame(one: string, other: string): boolean {
  return one === other || exactKey(one) === exactKey(other);
}

/** Formatters change bullets, renumber lists, and repeat a quote's `>` on each line that they wrap. */
function withoutMarkers(line: string): string {
  return line.replace(/^[\s>]*(?:(?:[-*+]|\d{1,9}[.)])\s+)?/, '').replace(/^\[X\]/, '[x]');
}

/** There a leading `-` or `>` is code, which no formatter changes. */
function linesInFences(lines: string[]): string[] {
  let isInFence = false;
  return lines.filter((line) => {
    const isFence = FENCE.test(withoutMarkers(line));
    if (isFence) isInFence = !isInFence;
    return isInFence && !isFence;
  });
}

type KeyOfLine = (line: string) => string;

/** It is an object, so that two lines with the same text can be told apart. */
interface TextLine {
  text: string;
}

/** The lines that the others lack. Those with no text do not count. */
function without(lines: string[], others: string[], keyOfLine: KeyOfLine): TextLine[] {
  return subtract(lines.filter(keyOfLine), others, keyOfLine).map((text) => ({ text }));
}

/**
 * The lines that are in another order, as when two steps are swapped. A repeated line has no one place, so it is
 * skipped.
 */
function findMoved(before: string[], after: string[], keyOfLine: KeyOfLine): LineEdit[] {
  const versions = [before, after].map((lines) => groupBy(lines, keyOfLine));
  const isOnceInBoth = (line: string) => versions.every((lines) => lines.get(keyOfLine(line))?.length === 1);
  const oldOrder = before.filter(isOnceInBoth).map(keyOfLine);
  const lines = after.filter(isOnceInBoth);
  const hasMoved = (line: string, i: number) => keyOfLine(line) !== oldOrder[i];
  return lines.slice(lines.findIndex(hasMoved), lines.findLastIndex(hasMoved) + 1).map((now) => ({ was: now, now }));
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
