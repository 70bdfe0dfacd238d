// Whether the next task is the one that the agent expects, after its task commands. If not, it is told.

import { isEmptyAnswer } from '../tasks/note-entries';
import type { Change, Followed } from './changes';
import type { TaskSnapshot } from './snapshot';
import { hasToken, idsPutOnTop, type ToolCall } from './tool-call';

/** `followed` is in the earlier order of the file, and `own` has the agent's own changes. */
export function isNextExpected(
  next: TaskSnapshot | undefined,
  followed: Followed[],
  own: Set<Change>,
  call: ToolCall,
): boolean {
  const hasSwitched = [...own].some(({ part }) => part === 'current project');
  if (hasSwitched) return true;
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
