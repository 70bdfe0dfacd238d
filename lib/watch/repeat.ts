// Where a host does not mark its subagents' calls, any notice may have gone to a subagent. So the reported changes are
// kept, and the agent is told of them again when a subagent returns. Only those that are still true are kept.

import { groupBy } from '../tasks/pairing';
import { type Change, endsTask } from './changes';
import type { Selection } from './select-changes';

/** The earlier changes that the later ones have not outdated, followed by the new ones. */
export function addToRepeat(earlier: Change[], { toReport, own }: Selection): Change[] {
  const ended = new Set(own.filter(endsTask).map(({ subject }) => subject));
  const later = groupBy([...toReport, ...own], (change) => [
    keyOf(change, 'from', change.was),
    keyOf(change, 'to', change.now),
  ]);
  const isEditedAgain = (old: Change) => later.has(keyOf(old, 'from', old.now));
  const isUndone = (old: Change) => later.has(keyOf(old, 'to', old.was));
  const kept = earlier.filter((old) => !ended.has(old.subject) && !isEditedAgain(old) && !isUndone(old));
  return [...kept, ...toReport.map(withWholeEntry)];
}

function keyOf({ part, subject }: Change, side: 'from' | 'to', line: string | undefined): string | undefined {
  return line && `${part} of ${subject} ${side} ${line}`;
}

/** A notice quotes only what was appended to a Note's entry. The agent may have missed the entry's start too. */
function withWholeEntry(change: Change): Change {
  return change.part === 'Note' && change.now ? { ...change, was: undefined } : change;
}
