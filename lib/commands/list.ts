// `list`: the current project, every task, one task, or all tasks as JSON.

import { findTaskOrExplain } from '../flows/edit-task';
import { listReport, readAndAssignIds, watchNotices } from '../flows/reports';
import { Failure, ok, printableJson, type Reply, toFailure } from '../signal';
import { openWorkspace, QUICK, type Workspace } from '../system/workspace';
import { normalizeId } from '../tasks/ids';
import type { TaskFile } from '../tasks/read/model';
import { formatReadyElsewhere, listToken } from '../tasks/show/overview';
import { formatAllTasks, formatTask, formatUnusedHeadings, toJson } from '../tasks/show/view';
import { findMergeWarnings, findWarnings, formatWarning } from '../tasks/show/warnings';
import { type Args, usageError } from './table';

export async function run({ words: [word], flags }: Args): Promise<Reply> {
  const all = word?.trim().toLowerCase() === 'all';
  const id = normalizeId(word ?? '');
  if (word !== undefined && !all && !id) throw usageError('list', `"${word}" is neither \`all\` nor an id like P1-A1.`);
  if (flags.has('json') && id) throw usageError('list', '--json gives all tasks, so it takes no id.');
  if (flags.has('json')) return listAsJson();
  const workspace = openWorkspace(QUICK);
  if (word === undefined) return listReport(workspace);

  const { queue, notices, written } = await readAndAssignIds(workspace);
  const { file } = queue;
  const shown = id
    ? showTask(workspace, file, id, notices)
    : [...formatAllTasks(file), ...formatUnusedHeadings(file), ...formatReadyElsewhere(queue)];
  const warnings = all ? findWarnings(queue) : findMergeWarnings(queue);
  const lines = [
    ...shown,
    ...warnings.map((one) => formatWarning(one)),
    ...notices,
    ...(await watchNotices(workspace, { written })),
  ];
  return id ? ok(`TASK:${id}`, lines) : { lines, token: listToken(queue) };
}

/** The file may already have been saved with new ids, so a failure includes the notices too. */
function showTask(workspace: Workspace, file: TaskFile, id: string, notices: string[]): string[] {
  try {
    return formatTask(file, findTaskOrExplain(workspace, file, id, { withBlock: true }));
  } catch (error) {
    if (error instanceof Failure) error.lines.unshift(...notices);
    throw error;
  }
}

/** A failure is JSON too. It has no `tasks`, so that no script reads it as an empty list. */
async function listAsJson(): Promise<Reply> {
  const format = (token: string, key: string, data: unknown) =>
    `{"token":"${token}","${key}":${printableJson(data)}}\n`;
  try {
    const { queue } = await readAndAssignIds(openWorkspace(QUICK));
    return { output: format(listToken(queue), 'tasks', queue.file.tasks.map(toJson)) };
  } catch (error) {
    const { token, lines } = toFailure(error);
    return { output: format(token, 'error', lines.join(' ')), failed: true };
  }
}
