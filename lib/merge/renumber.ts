// Retires every id that could mean two tasks. Each holder gets a new one, and records the old.
// If one of them kept it, an agent that remembers the id could complete the wrong task. Now it gets NOT_FOUND.
//
//   - P1-A2: Dig … as P1-A2            - P1-A3: Dig … as P1-A3, was P1-A2
//   - P1-A2: Mow … as P1-A2      →     - P1-A4: Mow … as P1-A4, was P1-A2
//
// An archived task keeps its id against an open one: no command can change it, and commit messages may name it.

import { findInLaterVersion, findPasted, findSameIds } from '../tasks/identity';
import { splitId } from '../tasks/ids';
import type { Line } from '../tasks/lines';
import { needsId } from '../tasks/queue';
import type { BothFiles, Task, TaskFile } from '../tasks/read/model';
import { formatIdsGiven } from '../tasks/show/view';
import { type Changes, rewriteBlock } from '../tasks/write/block-lines';
import { withCounters } from '../tasks/write/counters';
import { applyChange } from '../tasks/write/draft';
import { applySplices, replacementOfBlock } from '../tasks/write/splice';
import { tasksOf } from './match';

/**
 * `remembered` is the tasks as this clone had them before the merge. A rebase drops merge commits, and with them the ids
 * that `merge` announced there, but an agent still knows those.
 */
export function renumber(
  files: BothFiles<TaskFile>,
  disputedIds: string[],
  remembered: Task[],
  now: string,
): BothFiles<Line[]> & { report: string[] } {
  const { active, archive } = files;
  const tasks = tasksOf(files);
  const followed = findInLaterVersion(remembered, tasks);
  const rememberedAs = new Map([...followed].map(([old, task]) => [task, old.id]));
  // A task with no date cannot be followed through a rewording, so its absence proves nothing.
  const hasLostItsId = (old: Task) => (followed.has(old) ? followed.get(old)?.id !== old.id : old.added);
  const retired = new Set([
    ...disputedIds,
    ...tasks.flatMap(({ formerIds }) => formerIds),
    ...[...findSameIds(tasks).flat(), ...remembered.filter(hasLostItsId)].flatMap(({ id }) => id ?? []),
  ]);

  const report: string[] = [];
  const retire = (task: Task, id: string): Changes => {
    report.push(`${task.id} is now ${id}: ${task.title}`);
    return { id, formerIds: [...new Set([...task.formerIds, rememberedAs.get(task) ?? [], task.id ?? []].flat())] };
  };
  active.ids.reserveAll(archive.ids);

  const splices = findSameIds(archive.tasks)
    .flat()
    .map((task) => {
      const changes = retire(task, active.ids.takeId(splitId(task.id as string)[0]));
      return replacementOfBlock(task, rewriteBlock(archive.lines, task, changes, now));
    });
  const counted = splices.length > 0 ? { ...active, lines: withCounters(active, active.ids) } : active;

  const pasted = new Set(findPasted(active.tasks));
  const { file } = applyChange(counted, now, (draft) => {
    // The draft has the same tasks in the same order, and has given the hand-typed ones their ids.
    for (const [i, task] of active.tasks.entries()) {
      if (!retired.has(task.id ?? '')) continue;
      const changes = retire(task, draft.ids.takeId(task.project.number));
      // If a pasted block recorded its original's id, it would pass for a copy as soon as either is finished.
      draft.update(draft.file.tasks[i] as Task, pasted.has(task) ? { id: changes.id } : changes);
    }
  });
  const typed = active.tasks.filter(needsId).length;
  if (typed > 0) report.push(formatIdsGiven(typed));
  return {
    active: file.lines,
    archive: splices.length > 0 ? applySplices(archive.lines, splices) : archive.lines,
    report,
  };
}
