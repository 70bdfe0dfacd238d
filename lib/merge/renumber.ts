// Replaces every id that could mean two tasks. Each task that has it gets a new one, and records the old.
// If one of them kept it, an agent that remembers the id could complete the wrong task. Now it gets NOT_FOUND.
//
//   - P1-A2: Dig … as P1-A2            - P1-A3: Dig … as P1-A3, was P1-A2
//   - P1-A2: Mow … as P1-A2      →     - P1-A4: Mow … as P1-A4, was P1-A2
//
// An archived task keeps its id against an open one: no command can change it, and commit messages may name it.

import { findInLaterVersion, findPasted, findSameIds } from '../tasks/identity';
import { IdAllocator, splitId } from '../tasks/ids';
import type { Line } from '../tasks/lines';
import { needsId } from '../tasks/queue';
import type { BothFiles, Task, TaskFile } from '../tasks/read/model';
import { formatIdsGiven } from '../tasks/show/view';
import { type Changes, rewriteBlock } from '../tasks/write/block-lines';
import { withCounters } from '../tasks/write/counters';
import { applyChange } from '../tasks/write/draft';
import { applySplices, replacementOfBlock } from '../tasks/write/splice';
import { tasksOf } from './match';

export interface Doubts {
  /** The ids that both sides gave out. */
  disputedIds: string[];
  /**
   * The tasks as this clone had them before the merge. A rebase drops merge commits, and with them the ids that `merge`
   * announced there, but an agent still knows those.
   */
  remembered: Task[];
}

interface Renumbering {
  task: Task;
  changes: Changes;
}

export function renumber(
  files: BothFiles<TaskFile>,
  doubts: Doubts,
  now: string,
): BothFiles<Line[]> & { report: string[] } {
  const { active, archive } = files;
  const successors = findInLaterVersion(doubts.remembered, tasksOf(files));
  const retiredIds = findRetiredIds(tasksOf(files), doubts, successors);
  const rememberedIds = new Map([...successors].map(([old, task]) => [task, old.id]));
  const withId = (task: Task, id: string): Renumbering => {
    const formerIds = [...task.formerIds, rememberedIds.get(task), task.id].filter((former) => former !== undefined);
    return { task, changes: { id, formerIds: [...new Set(formerIds)] } };
  };

  const ids = new IdAllocator();
  ids.reserveAll(active.ids);
  ids.reserveAll(archive.ids);
  const inArchive = findSameIds(archive.tasks)
    .flat()
    .map((task) => withId(task, ids.takeId(splitId(task.id as string)[0])));
  const splices = inArchive.map(({ task, changes }) =>
    replacementOfBlock(task, rewriteBlock(archive.lines, task, changes, now)),
  );

  const pasted = new Set(findPasted(active.tasks));
  const counted = { ...active, ids, lines: inArchive.length > 0 ? withCounters(active, ids) : active.lines };
  const { file, result: inActive } = applyChange(counted, now, (draft) =>
    active.tasks.flatMap((task, i) => {
      if (!retiredIds.has(task.id)) return [];
      const { changes } = withId(task, draft.ids.takeId(task.project.number));
      // The draft has the same tasks in the same order. A pasted block must not record its original's id, or it would
      // be taken for a copy as soon as either is finished.
      draft.update(draft.file.tasks[i] as Task, pasted.has(task) ? { id: changes.id } : changes);
      return { task, changes };
    }),
  );

  const typed = active.tasks.filter(needsId).length;
  return {
    active: file.lines,
    archive: splices.length > 0 ? applySplices(archive.lines, splices) : archive.lines,
    report: [
      ...[...inArchive, ...inActive].map(({ task, changes }) => `${task.id} is now ${changes.id}: ${task.title}`),
      ...(typed > 0 ? [formatIdsGiven(typed)] : []),
    ],
  };
}

/** The ids that no task of active.md may keep. `successors` has what each remembered task has become. */
function findRetiredIds(tasks: Task[], doubts: Doubts, successors: Map<Task, Task>): Set<string | undefined> {
  const hasLostItsId = (old: Task) => {
    const successor = successors.get(old);
    // A task with no date cannot be found after a rewording, so it may still be there.
    return successor ? successor.id !== old.id : old.added !== undefined;
  };
  return new Set([
    ...doubts.disputedIds,
    ...tasks.flatMap(({ formerIds }) => formerIds),
    ...[...findSameIds(tasks).flat(), ...doubts.remembered.filter(hasLostItsId)].flatMap(({ id }) => id ?? []),
  ]);
}
