// A note is one line of entries joined by ` | `. A question is two of them, and a person answers at the line's end:
//
//   - Note: tried a retry | ASK(decide): 12 or 24 months? | ANSWER:

import { comparisonKey } from './compare';

export type QuestionKind = 'decide' | 'configure' | 'urgent';

export interface Question {
  kind: QuestionKind;
  text: string;
}

export const MAX_ROUNDS = 5;

// A Chinese or Japanese keyboard types the full-width colon.
const ASK = /^ASK\((\w*)\)[:：]?\s*/;
const ANSWER = /^ANSWER[:：]/;
const ROUND = /^VERIFY[:：] ?failed (\d{1,9})\/\d+$/;

/** Only a `|` with space around it separates entries. One in the text given to a command is stored as `\|`. */
const SEPARATOR = /(?<!\S)\|(?!\S)/;
/** A person types the `|` in `ls | head` as it is. A stray backtick must not hide a question, an answer or a count. */
const CODE = /(?<![^\s(])`(?:(?!\|\s+(?:ASK|ANSWER|VERIFY))[^`]){1,999}(?<!\s)`/;
const CODE_OR_SEPARATOR = new RegExp(`${CODE.source}|${SEPARATOR.source}`, 'g');

export function entriesOf(note: string): string[] {
  const entries = note.replace(CODE_OR_SEPARATOR, (found) => (found === '|' ? '\n' : found)).split('\n');
  return entries.map((entry) => entry.trim()).filter(Boolean);
}

export function isQuestion(entry: string): boolean {
  return ASK.test(entry);
}

/** An entry as it was given to `ask`. Any other entry is unchanged. */
export function withoutAskMark(entry: string): string {
  return entry.replace(ASK, '');
}

export function isAnswer(entry: string): boolean {
  return ANSWER.test(entry);
}

export function isEmptyAnswer(entry: string): boolean {
  return entry === 'ANSWER:' || entry === 'ANSWER：';
}

/** The answers that have been given. */
export function answersOf(note: string): string[] {
  return entriesOf(note).filter((entry) => isAnswer(entry) && !isEmptyAnswer(entry));
}

export function isWaiting(note: string): boolean {
  return note.includes('ANSWER') && entriesOf(note).some(isEmptyAnswer);
}

/** An entry, or a question with its answer. */
export interface Item {
  text: string;
  /** A question's `ANSWER:` entry, empty or not. */
  answer?: string;
}

export function itemsOf(note: string): Item[] {
  const items: Item[] = [];
  /** Where the latest question starts in `items`, until its answer is met. */
  let asked: number | undefined;
  for (const entry of entriesOf(note)) {
    if (isQuestion(entry)) asked = items.length;
    if (asked === undefined || !isAnswer(entry)) {
      items.push({ text: entry });
    } else {
      // A question may span entries, because remark writes its `\|` as `|`.
      items.push({ text: formatItems(items.splice(asked)), answer: entry });
      asked = undefined;
    }
  }
  return items;
}

export function formatItems(items: Item[]): string {
  return items.flatMap(({ text, answer }) => (answer ? [text, answer] : text)).join(' | ');
}

export function isOpen({ text, answer }: Item): boolean {
  return isEmptyAnswer(answer ?? text);
}

/** What a person is asked. An `ANSWER:` typed by hand asks about the entry before it. */
export function openQuestions(note: string): Question[] {
  return itemsOf(note).flatMap((item, i, items) => {
    if (!isOpen(item)) return [];
    const asked = item.answer ? item.text : (items[i - 1]?.text ?? '');
    const kind = ASK.exec(asked)?.[1];
    return { kind: kind === 'configure' || kind === 'urgent' ? kind : 'decide', text: withoutAskMark(asked) };
  });
}

/** The last entry, with its question if it is an answer. */
export function lastEntry(note: string): string {
  return formatItems(itemsOf(note).slice(-1));
}

function escapeBars(text: string): string {
  return text.replaceAll('|', '\\|');
}

export function unescapeBars(entry: string): string {
  return entry.replaceAll('\\|', '|');
}

/** Whether `withEntry` has added that text to the note, even if a formatter has rewritten it since. */
export function hasEntry(note: string, text: string): boolean {
  return hasEntries(note, escapeBars(text));
}

/** A run of entries counts as one too, because remark writes `\|` as `|`. */
function hasEntries(note: string, entries: string): boolean {
  const keyOf = (text: string) => {
    const joined = unescapeBars(entriesOf(text).map(comparisonKey).join('|'));
    return `|${joined.replace(/ ?\| ?/g, '|')}|`;
  };
  return keyOf(note).includes(keyOf(entries));
}

/** Adds an entry ahead of any open question, so that a person can still answer at the end of the line. */
export function withEntry(note: string, text: string): string {
  const items = itemsOf(note);
  const entry = escapeBars(text);
  const open = items.find(isOpen);
  if (!open) items.push({ text: entry });
  else if (!isAnswer(entry)) items.splice(items.indexOf(open), 0, { text: entry });
  else if (open.answer) open.answer = entry;
  else open.text = entry;
  return formatItems(items);
}

/** Adds a question, unless the same one is open already. */
export function withQuestion(note: string, { kind, text }: Question): string {
  const question = `ASK(${kind}): ${escapeBars(text)} | ANSWER:`;
  return hasEntries(note.replaceAll('ANSWER：', 'ANSWER:'), question)
    ? note
    : [...entriesOf(note), question].join(' | ');
}

export function failedRounds(note: string): number {
  return entriesOf(note).reduce((most, entry) => Math.max(most, Number(ROUND.exec(entry)?.[1] ?? 0)), 0);
}

/** Sets the one entry that counts the failures of `verify`. Zero drops it. */
export function withRounds(note: string, rounds: number): string {
  const others = entriesOf(note).filter((entry) => !ROUND.test(entry));
  const rest = failedRounds(note) > 0 ? others.join(' | ') : note;
  return rounds > 0 ? withEntry(rest, `VERIFY: failed ${rounds}/${MAX_ROUNDS}`) : rest;
}

/** What the last failure of `verify` asks. */
export function questionOfGate(reason: string): Question {
  return { kind: 'decide', text: `verify failed ${MAX_ROUNDS} times (${reason}). How should this task go on?` };
}

/** Whether the entry is the count of failures, or that question. */
export function isEntryOfGate(entry: string): boolean {
  return (
    ROUND.test(entry) || /^ASK\(decide\): verify failed \d+ times \(.*\)\. How should this task go on\?$/.test(entry)
  );
}
