// A change is the agent's own only if its tool call shows that change. There are two ways:
//
//   the output has our token for it       @@OK:COMPLETE:P1-A1@@            explains the Status of P1-A1
//   the input has the changed words,      task:note -- P1-A1 'tried it'    explains the entry `tried it`
//   and could have written them           docker stop web                  does not explain a typed "stop"
//
// Where that is unsure, the change is not the agent's. A needless notice costs little, and a missed one costs an hour.

import { printable } from '../signal';
import { ACTIVE, INTENT } from '../system/root';
import { wordsOf } from '../tasks/compare';
import type { LineEdit } from '../tasks/edits';
import { isEmptyAnswer, isEntryOfGate, withoutAskMark } from '../tasks/note-entries';
import { groupBy } from '../tasks/pairing';
import { type Change, identifyingText } from './changes';
import type { TaskSnapshot } from './snapshot';
import { hasToken, isWritingCommand, mayWrite, namedIds, type ToolCall } from './tool-call';

export function findOwnChanges(changes: Change[], call: ToolCall): Set<Change> {
  const byToken = new Set(changes.filter((change) => isShownByToken(change, call)));
  const writable = changes.filter((change) => !byToken.has(change)).filter(couldHaveWritten(call));
  return new Set([...byToken, ...findShownByInput(writable, call)]);
}

export function hasAdded(call: ToolCall, task: TaskSnapshot): boolean {
  return hasToken(call, ['ADDED', 'EXISTS'], task.id);
}

/** Whether the call has typed or moved the task's block. */
export function hasMoved(call: ToolCall, task: TaskSnapshot): boolean {
  return mayWrite(call, ACTIVE) && hasWords(toPhrase(wordsOf(call.input)), wordsOf(identifyingText(task)));
}

/** A token explains a Status, an order or the gate's own entries, but no other new words. */
function isShownByToken({ part, was = '', now, task }: Change, call: ToolCall): boolean {
  const has = (...names: string[]) => hasToken(call, names, task?.id);
  switch (part) {
    case 'Status':
      return has('COMPLETE') && isCompletionOf(was, now ?? '');
    case 'Note':
      if (has('VERIFY', 'COMPLETE') && isEntryOfGate(now ?? was)) return true;
      return has('VERIFY', 'ASKED', 'ASKED_UNSENT') && isEmptyAnswer(now ?? '');
    case 'heading':
      return has('EXISTS');
    case 'current project':
      return hasToken(call, ['SWITCH'], printable(now ?? ''));
    default:
      return false;
  }
}

/** `complete` keeps the words of the Status that it replaces, as in `COMPLETED (was cancelled) - too costly`. */
function isCompletionOf(was: string, now: string): boolean {
  const [name, ...remark] = wordsOf(now.toLowerCase());
  const known = new Set(['was', ...wordsOf(was.toLowerCase())]);
  return name === 'completed' && remark.every((word) => known.has(word));
}

/** A task command puts the agent's words only in the Note of the task that it names. */
function couldHaveWritten(call: ToolCall): (change: Change) => boolean {
  const writesIntent = mayWrite(call, INTENT);
  const writesActive = mayWrite(call, ACTIVE);
  const noted = isWritingCommand(call) ? namedIds(call) : [];
  return ({ part, task }) =>
    part === 'goal' ? writesIntent : writesActive || (part === 'Note' && noted.includes(task?.id ?? ''));
}

/**
 * Each word of the input explains one change at most, and longer changes come first. So `note 'stop the server'` does
 * not also explain a typed "stop". If two changes have words that the input has only once, neither is explained.
 */
function findShownByInput(changes: Change[], call: ToolCall): Change[] {
  if (changes.length === 0) return [];
  const input = toPhrase(wordsOf(call.input));
  const byPhrase = groupBy(changes, (change) => toPhrase(findChangedWords(change.typed ?? change, input)));
  const phrases = ([...byPhrase.keys()] as string[]).sort((a, b) => b.length - a.length);
  let unused = input;
  return phrases.flatMap((phrase) => {
    const alike = byPhrase.get(phrase) ?? [];
    if (unused.split(phrase).length - 1 < alike.length) return [];
    for (const _ of alike) unused = unused.replace(phrase, USED);
    return alike;
  });
}

/** No word has this character. */
const USED = '|';

/**
 * The words that the input must have, to explain a changed line. For `Status: TODO` and `Status: done`, a search
 * and replace has `TODO` and `done`. An input without `TODO` must have the whole new line.
 */
function findChangedWords({ was = '', now = '' }: LineEdit, input: string): string[] {
  const before = wordsOf(was);
  const after = wordsOf(withoutAskMark(now));
  const start = countCommonWords(before, after);
  const end = countCommonWords(before.slice(start).reverse(), after.slice(start).reverse());
  const removed = before.slice(start, before.length - end);
  const added = after.slice(start, after.length - end);
  if (added.length === 0) return removed.length > 0 ? removed : after;
  return removed.length === 0 || hasWords(input, removed) ? added : after;
}

/** How many words both lists start with. */
function countCommonWords(one: string[], other: string[]): number {
  const firstDifferent = one.findIndex((word, i) => word !== other[i]);
  return firstDifferent < 0 ? one.length : firstDifferent;
}

/** Each word is wrapped, as in `(stop)(the)(server)`, so that one phrase is found in another only by whole words. */
function toPhrase(words: string[]): string {
  return words.map((word) => `(${word})`).join('');
}

function hasWords(phrase: string, words: string[]): boolean {
  return words.length > 0 && phrase.includes(toPhrase(words));
}
