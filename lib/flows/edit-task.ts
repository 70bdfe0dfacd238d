// Finds the one task that a command names, and changes it. If its id is missing or ambiguous, the failure says why.

import { clip, Failure } from '../signal';
import { ACTIVE, ARCHIVE } from '../system/root';
import type { Workspace } from '../system/workspace';
import { idsOf } from '../tasks/identity';
import { findTask, notFound, type Queue } from '../tasks/queue';
import type { Task, TaskFile } from '../tasks/read/model';
import { formatAsTyped, formatTitle } from '../tasks/show/as-typed';
import type { Draft } from '../tasks/write/draft';
import { readArchive } from './read-archive';
import { editTaskFile } from './store';

/**
 * Like `findTask`, but the failure says if the task was archived or renumbered. `withBlock` also shows an archived
 * task.
 */
export function findTaskOrExplain(workspace: Workspace, file: TaskFile, id: string, { withBlock = false } = {}): Task {
  if (file.tasks.some((task) => task.id === id)) return findTask(file, id);
  const subjectOf = (task: Task) => (task.id === id ? id : `${id} is now ${task.id}, which`);
  const hadId = (task: Task) => idsOf(task).includes(id);
  const renumbered = file.tasks.filter(hadId).map((task) => `${id} is now ${clip(formatTitle(task), 120)}`);
  const archive = readArchive(workspace, () => [id]);
  const archived = archive.tasks
    .filter(hadId)
    .map((task) => [
      `${subjectOf(task)} is in ${ARCHIVE}, at line ${task.start + 1}: ${clip(task.title, 120)}`,
      ...(withBlock ? formatAsTyped(archive, task) : []),
    ]);
  if (renumbered.length + archived.length === 0) throw notFound(id);
  const cure =
    renumbered.length > 0 ? 'Use the new id of the task that you mean.' : 'For more work on it, add a new task.';
  throw new Failure(`NOT_FOUND:${id}`, ...[...archived, ...renumbered].slice(0, 5).flat(), cure);
}

/** The task that a command may change. An id that another task has or had could mean either, and is refused. */
export function findTaskToChange(workspace: Workspace, file: TaskFile, id: string): Task {
  const task = findTaskOrExplain(workspace, file, id);
  if (task.collision?.kind !== 'sameId') return task;
  const { other, inArchive } = task.collision;
  const quote = ({ title }: Task) => `"${clip(title, 120)}"`;
  throw new Failure(
    `DUPLICATE_ID:${id}`,
    `${id} is ${quote(task)} in ${ACTIVE}, but ${other.id === id ? '' : 'was '}${quote(other)} in ${inArchive ? ARCHIVE : ACTIVE}.`,
    'Run `merge` to give the open one a new id.',
  );
}

/** Changes one task under the lock, and returns the queue as it is afterwards. */
export function editTask<T>(
  workspace: Workspace,
  id: string,
  change: (draft: Draft, task: Task) => T,
): Promise<{ result: T; written: boolean; queue: Queue }> {
  return editTaskFile(workspace, (draft) => {
    // The id is looked up on disk, so that a guessed id cannot match a typed task that gets it in this write.
    const index = draft.onDisk.tasks.indexOf(findTaskToChange(workspace, draft.onDisk, id));
    return change(draft, draft.file.tasks[index] as Task);
  });
}
