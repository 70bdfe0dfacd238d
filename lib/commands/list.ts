import { staleLines } from '../age/fact';
import { listReport } from '../flows/reports';
import { readNamed } from '../flows/store';
import { ok, printableJson, type Reply, toFailure } from '../signal';
import { openWorkspace, QUICK } from '../system/workspace';
import { normalId } from '../tasks/ids';
import { currentProject, findTask } from '../tasks/queue';
import { asData, everything, listToken, whole } from '../tasks/view';
import { warningsOf } from '../tasks/warnings';
import { type Args, misuse } from './table';

export async function run({ words: [word], flags }: Args): Promise<Reply> {
  const all = word?.trim().toLowerCase() === 'all';
  const id = normalId(word ?? '');
  if (word !== undefined && !all && !id) throw misuse('list', `"${word}" is neither \`all\` nor an id like P1-A1.`);
  if (flags.has('json') && id) throw misuse('list', '--json gives all tasks, so it takes no id.');
  if (flags.has('json')) return json();
  const workspace = openWorkspace(QUICK);
  if (word === undefined) return listReport(workspace);

  const { board, notices, written } = await readNamed(workspace);
  const project = currentProject(board, workspace.project);
  const shown = id ? whole(board, findTask(board, id)) : [...everything(board), ...warningsOf(board, project)];
  const lines = [...shown, ...notices, ...(await staleLines(workspace, written))];
  return id ? ok(`TASK:${id}`, lines) : { lines, token: listToken(project) };
}

/** A failure is JSON too. It has no `tasks`, so that no script takes it for an empty list. */
async function json(): Promise<Reply> {
  const object = (token: string, key: string, data: unknown) =>
    `{"token":"${token}","${key}":${printableJson(data)}}\n`;
  try {
    const workspace = openWorkspace(QUICK);
    const { board } = await readNamed(workspace);
    return { output: object(listToken(currentProject(board, workspace.project)), 'tasks', board.tasks.map(asData)) };
  } catch (error) {
    const { token, lines } = toFailure(error);
    return { output: object(token, 'error', lines.join(' ')), failed: true };
  }
}
