// When another task becomes next, the notice prints it, unless the call's output holds every line of it. No record is
// kept of what the agent has seen before.
//
//   who has made it next    what else is so                                                   form
//   nobody                  it was next before                                                known
//   the agent               the output holds it                                               known
//   the agent               the call has added it as only a title, and has shown its heading  known
//   someone else            the output holds it                                               title
//   someone else            it was watched, and the call cannot have made it next             title
//   anyone                  none of these                                                     all

import { isEmptyAnswer } from '../tasks/note-entries';
import type { Queue } from '../tasks/queue';
import { formatNextAtEachScale } from '../tasks/show/overview';
import type { Change, Comparison, Followed } from './changes';
import { findNext } from './snapshot';
import { hasInOutput, hasToken, idsPutOnTop, type ToolCall } from './tool-call';

/**
 * - `known`: it is no reason for a notice. A notice of another change, such as a Status, may still end with its title.
 * - `title`: there is a notice, which ends with its title.
 * - `all`: there is a notice, which ends with all that was written about it.
 */
type FormOfNext = 'known' | 'title' | 'all';

/** `queue` is what `comparison.after` was taken from, or undefined if active.md cannot be read. */
export function chooseFormOfNext(comparison: Comparison, queue: Queue | undefined): FormOfNext {
  const { before, after, followed, call, isOwnEdit } = comparison;
  const next = findNext(after);
  const isExpected = isNextExpected(comparison);
  // In place of a title, the notice then says that no task is ready.
  if (!next || !queue) return isExpected ? 'known' : 'title';

  const asItWas = followed.find((one) => one.after === next)?.before;
  if (isExpected && asItWas && asItWas === findNext(before)) return 'known';

  const printouts = formatNextAtEachScale(queue);
  const isShown = printouts.some((lines) => hasInOutput(call, lines));
  if (!isExpected) {
    // `complete | head -1` has no token, but may still be why this task's turn has come.
    const mayBeOwnMove = asItWas?.isReady && call.commands.length > 0;
    // What is typed in a watched task is quoted, and would stand twice.
    return isShown || (asItWas?.isWatched && !mayBeOwnMove) ? 'title' : 'all';
  }

  if (isShown) return 'known';
  const isAddedByCall = hasToken(call, ['ADDED'], next.id) || (isOwnEdit && !asItWas);
  const isOnlyTitle = printouts[0]?.length === 1;
  const isHeadingShown = !next.heading || hasInOutput(call, [next.heading]);
  return isAddedByCall && isOnlyTitle && isHeadingShown ? 'known' : 'all';
}

/** Whether the same task is still next, or the agent's own call explains which one is. */
export function isNextExpected({ after, followed, call, own, isOwnEdit }: Comparison): boolean {
  const next = findNext(after);
  const hasSwitched = [...own].some(({ part }) => part === 'current project');
  if (isOwnEdit || hasSwitched) return true;
  if (hasLostTaskOnTop(followed, call)) return false;
  const firstLeft = followed.find((one) => one.before.isReady && !hasRemovedFromQueue(one, own, call));
  if (!next) return !firstLeft;
  if (next === firstLeft?.after) return true;
  const isOnlyTask = !firstLeft && hasToken(call, ['ADDED'], next.id);
  if (isOnlyTask || idsPutOnTop(call).has(next.id)) return true;
  return followed.some((one) => one.after === next && hasMadeReady(one, own));
}

/** A task that the call has put first is no longer in the file, although the agent has not completed it. */
function hasLostTaskOnTop(followed: Followed[], call: ToolCall): boolean {
  const present = new Set(followed.map(({ after }) => after?.id));
  return [...idsPutOnTop(call)].some((id) => !present.has(id) && !hasToken(call, ['COMPLETE'], id));
}

/** The agent has completed the task, or asked about it. */
function hasRemovedFromQueue({ before, after, changes }: Followed, own: Set<Change>, call: ToolCall): boolean {
  const isRemoval = ({ part, now = '' }: Change) => part === 'Status' || isEmptyAnswer(now);
  if (!after?.isReady) return changes.some((change) => own.has(change) && isRemoval(change));
  // If it was reopened right after `complete`, no change is left to see.
  return hasToken(call, ['COMPLETE'], before.id);
}

/** The agent has recorded the answer to the task's question, and nobody else has changed the task. */
function hasMadeReady({ before, changes }: Followed, own: Set<Change>): boolean {
  return !before.isReady && changes.length > 0 && changes.every((change) => own.has(change));
}
