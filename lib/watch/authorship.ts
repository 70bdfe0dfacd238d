// A change is the agent's own only if its tool call proves that. There are two kinds of proof:
//
//   replaying an edit reproduces the file    every change in that file (see replay.ts)
//   a task command has given its token       what the token says, and the command's text in the Note of that task
//
// Words that are merely in a call's input prove nothing. A needless notice costs little; a missed one costs an hour.

import { printable } from '../signal';
import { wordsOf } from '../tasks/compare';
import { isEmptyAnswer, isEntryOfGate, withoutAskMark } from '../tasks/note-entries';
import { groupBy } from '../tasks/pairing';
import { type Change, fileOfChange } from './changes';
import { hasToken, idsPutOnTop, TOKENS_OF, type ToolCall } from './tool-call';

export function findOwnChanges(changes: Change[], call: ToolCall, reproduced: string[]): Set<Change> {
  const proven = changes.filter((change) => reproduced.includes(fileOfChange(change)) || isShownByToken(change, call));
  return new Set([...proven, ...findOwnEntries(changes, call)]);
}

/** A token explains what its command does besides saving text. `add --top` may move a task to another heading. */
function isShownByToken({ part, was = '', now, task }: Change, call: ToolCall): boolean {
  const has = (...names: string[]) => hasToken(call, names, task?.id);
  switch (part) {
    case 'Status':
      return has('COMPLETE') && !task?.isFinishedByHand && isCompletionOf(was, now ?? '');
    case 'Note':
      if (has('VERIFY', 'COMPLETE') && isEntryOfGate(now ?? was)) return true;
      return has('VERIFY', 'ASKED', 'ASKED_UNSENT') && !was && isEmptyAnswer(now ?? '');
    case 'heading':
      return idsPutOnTop(call).has(task?.id);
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

const TEXT_IS_SAVED = ['NOTED', 'ASKED', 'ASKED_UNSENT', 'COMPLETE', 'ALREADY_COMPLETE'];

/** Each `note`, `ask` or `complete` that has succeeded explains one new entry, which has exactly its words. */
function findOwnEntries(changes: Change[], call: ToolCall): Change[] {
  const phraseOf = (text: string) => wordsOf(text).join(' ');
  const newEntries = changes.filter(({ part, was }) => part === 'Note' && (!was || isEmptyAnswer(was)));
  const byPhrase = groupBy(newEntries, ({ now = '' }) => phraseOf(withoutAskMark(now)));
  const own = new Set<Change>();
  for (const { name, id, text } of call.commands) {
    const tokens = TEXT_IS_SAVED.filter((token) => TOKENS_OF[name]?.includes(token));
    const isInItsTask = ({ task }: Change) => (!id || id === task?.id) && hasToken(call, tokens, task?.id);
    const entry = byPhrase.get(phraseOf(text))?.findLast((change) => isInItsTask(change) && !own.has(change));
    if (entry) own.add(entry);
  }
  return [...own];
}
