// The outputs of `list` and `age`. They are built here because the hook delivers them too.

import { ageFact, staleLines } from '../age/fact';
import { isExpected, type Signal, toFailure } from '../signal';
import type { Workspace } from '../system/workspace';
import { needsId, type Queue, toQueue } from '../tasks/queue';
import { isUnfinished } from '../tasks/read/model';
import { formatOverview, formatReadyElsewhere, listToken } from '../tasks/show/overview';
import { formatIdsGiven } from '../tasks/show/view';
import { findWarnings } from '../tasks/show/warnings';
import { templateNotice } from './intent';
import { editTaskFile, readTaskFile } from './store';

/** `list` does not wait long for the lock. After this many milliseconds it shows the tasks without their ids. */
const LIST_LOCK_TIMEOUT = 250;

/** Reads the file to show it. Hand-typed tasks get their ids if those can be saved at once, and a notice says so. */
export async function readAndAssignIds(
  workspace: Workspace,
): Promise<{ queue: Queue; notices: string[]; written: boolean }> {
  const queue = toQueue(await readTaskFile(workspace), workspace.projectOverride);
  if (!queue.file.tasks.some(needsId)) return { queue, notices: [], written: false };
  try {
    const edit = await editTaskFile(workspace, (draft) => draft.onDisk.tasks.filter(needsId).length, LIST_LOCK_TIMEOUT);
    return { queue: edit.queue, notices: edit.written ? [formatIdsGiven(edit.result)] : [], written: edit.written };
  } catch (error) {
    if (!isExpected(error)) throw error;
    const notice = `New tasks have no id until they can be saved. ${toFailure(error).lines[0]}`;
    return { queue, notices: [notice], written: false };
  }
}

/** The lines about the watched files, for every form of `list`. */
export async function watchNotices(workspace: Workspace, { written }: { written: boolean }): Promise<string[]> {
  return [...templateNotice(workspace.root), ...(await staleLines(workspace, { written }))];
}

export async function listReport(workspace: Workspace): Promise<Signal> {
  const { queue, notices, written } = await readAndAssignIds(workspace);
  return {
    lines: formatOverview(queue, [...notices, ...(await watchNotices(workspace, { written }))]),
    token: listToken(queue),
  };
}

export async function ageReport(workspace: Workspace): Promise<Signal & { stale: boolean }> {
  // The file first: while an editor has it truncated, it would look freshly changed.
  const aboutQueue = await describeQueue(workspace);
  const fact = await ageFact(workspace);
  return { ...fact, lines: [...fact.lines, ...templateNotice(workspace.root), ...aboutQueue] };
}

/** If active.md cannot be read, these lines are left out, and the age is still reported. */
async function describeQueue(workspace: Workspace): Promise<string[]> {
  const file = await readTaskFile(workspace).catch((error) => {
    if (!isExpected(error)) throw error;
  });
  if (!file) return [];
  const queue = toQueue(file, workspace.projectOverride);
  const isEmpty = !queue.project?.tasks.some(isUnfinished) && findWarnings(queue).length === 0;
  return [...(isEmpty ? ['The queue is empty.'] : []), ...formatReadyElsewhere(queue)];
}
