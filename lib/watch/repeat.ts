// Where a host does not mark its subagents' calls, any notice may have gone to a subagent. So the reported changes are
// kept, and the agent is told of them again when a subagent returns. Only those that are still true are kept.

import { type Change, endsTask } from './changes';
import type { Selection } from './select-changes';

/** The earlier changes that the later ones have not outdated, followed by the new ones. */
export function addToRepeat(earlier: Change[], { toReport, own }: Selection): Change[] {
  const ended = new Set(own.filter(endsTask).map(({ subject }) => subject));
  const later = [...toReport, ...own];
  const isOutdated = (old: Change) => ended.has(old.subject) || later.some((change) => replaces(change, old));
  return [...earlier.filter((old) => !isOutdated(old)), ...toReport.map(withWholeEntry)];
}

/** Whether a change edits the line that an older one reported, or undoes that one. */
function replaces(change: Change, old: Change): boolean {
  if (change.part !== old.part || change.subject !== old.subject) return false;
  return (!!change.was && change.was === old.now) || (!!change.now && change.now === old.was);
}

/** A notice quotes only what was appended to a Note's entry. The agent may have missed the entry's start too. */
function withWholeEntry(change: Change): Change {
  return change.part === 'Note' && change.now ? { ...change, was: undefined } : change;
}
