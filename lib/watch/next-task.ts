// Whether the next task is the one that the agent expects, after what it has done in this call. If not, it is told.

import { hasAdded, hasMoved } from './authorship';
import type { Change, Followed } from './changes';
import type { TaskSnapshot } from './snapshot';
import { hasToken, isWritingCommand, type ToolCall } from './tool-call';

/** `followed` is in the earlier order of the file, and `own` has the agent's own changes. */
export function isNextExpected(
  next: TaskSnapshot | undefined,
  followed: Followed[],
  own: Set<Change>,
  call: ToolCall,
): boolean {
  const hasSwitched = [...own].some(({ part }) => part === 'current project');
  if (hasSwitched) return true;
  const firstLeft = followed.find((one) => one.before.isReady && !hasRemovedFromQueue(one, own, call));
  if (!next) return !firstLeft;
  if (next === firstLeft?.after) return true;

  const hasPutItFirst = hasAdded(call, next) || hasMoved(call, next);
  const hasMovedFirstDown = !!firstLeft?.after?.isReady && hasMoved(call, firstLeft.before);
  return hasPutItFirst || hasMovedFirstDown || followed.some((one) => one.after === next && hasMadeReady(one, own));
}

/** The agent has finished the task, asked about it, held it or deleted it. */
function hasRemovedFromQueue({ before, after, changes }: Followed, own: Set<Change>, call: ToolCall): boolean {
  if (!after?.isReady) return changes.some((change) => own.has(change));
  // If it was reopened right after `complete`, no change is left to see.
  return isWritingCommand(call) && hasToken(call, ['COMPLETE'], before.id);
}

/** The agent alone has answered the task's question, lifted its hold or reopened it. */
function hasMadeReady({ before, changes }: Followed, own: Set<Change>): boolean {
  return !before.isReady && changes.length > 0 && changes.every((change) => own.has(change));
}
