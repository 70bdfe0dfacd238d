// Reads active.md and INTENT.md for the hook, and gives the notice of what has changed. See watch/select-changes.ts.

import { join } from 'node:path';
import { isExpected } from '../signal';
import { versionOfFile } from '../system/files';
import { ACTIVE } from '../system/root';
import { openWorkspace, QUICK, type Workspace } from '../system/workspace';
import { idsOf } from '../tasks/identity';
import { type Queue, toQueue } from '../tasks/queue';
import { type Archive, NO_ARCHIVE } from '../tasks/read/model';
import type { Change } from '../watch/changes';
import { formatNotice } from '../watch/format-notice';
import { addToRepeat } from '../watch/repeat';
import { selectChanges } from '../watch/select-changes';
import { EMPTY_SNAPSHOT, type Snapshot, selectTasks, takeSnapshot } from '../watch/snapshot';
import { namedIds, type ToolCall } from '../watch/tool-call';
import { clipGoal, readGoal } from './intent';
import { readArchive } from './read-archive';
import { readTaskFile } from './store';

/** What the hook keeps between two events. */
export interface Memory {
  snapshot: Snapshot;
  /** Changes that have been reported, but perhaps only to a subagent. */
  toRepeat: Change[];
}

export interface Occasion {
  call: ToolCall;
  /**
   * Who gets the notice. Where a host does not mark its subagents' calls, it is `unknown` after every tool but the one
   * that runs a subagent. See watch/repeat.ts.
   */
  reader: 'agent' | 'unknown' | 'agentAfterSubagent';
  /** The goal and `list` follow the notice, so it need not repeat them. */
  isStart: boolean;
}

/** While active.md cannot be read, only the goal is compared. With no memory yet, there is nothing to report. */
export async function reportChanges(root: string, memory: Memory | undefined, { call, reader, isStart }: Occasion) {
  const workspace = openWorkspace({ ...QUICK, root, readSettings: false });
  const queue = await readQueue(workspace);
  const before = memory?.snapshot ?? EMPTY_SNAPSHOT;
  const read = readGoal(root);
  // An editor may have emptied the file in order to save it.
  const goal = read.length > 0 ? read : before.goal;
  let after = { ...before, goal };
  if (queue) {
    const selected = selectTasks(queue, before, namedIds(call));
    after = takeSnapshot(queue, selected, readNewlyArchived(workspace, before, queue), goal);
  }

  const news = selectChanges(before, after, call);
  if (!memory) return { lines: [], memory: { snapshot: news.snapshot, toRepeat: [] } };
  const toRepeat = addToRepeat(memory.toRepeat, news);
  const changes = reader === 'agentAfterSubagent' ? toRepeat : news.changes;
  const lines = formatNotice(isStart ? changes.filter(({ part }) => part !== 'goal') : changes, {
    queue: isStart ? undefined : queue,
    isNextUnknown: news.isNextUnknown,
    goal: clipGoal(goal),
  });
  return { lines, memory: { snapshot: news.snapshot, toRepeat: reader === 'unknown' ? toRepeat : [] } };
}

async function readQueue(workspace: Workspace): Promise<Queue | undefined> {
  // `readTaskFile` would wait a second for a missing or empty file, and then read it as having no tasks.
  if (!versionOfFile(join(workspace.root, ACTIVE))) return undefined;
  try {
    return toQueue(await readTaskFile(workspace), workspace.projectOverride);
  } catch (error) {
    if (isExpected(error)) return undefined;
    throw error;
  }
}

/** The tasks that were in active.md at the last event, and are now only in archive.md. */
function readNewlyArchived(workspace: Workspace, { tasks }: Snapshot, { file }: Queue): Archive {
  const present = new Set(file.tasks.map(({ id }) => id));
  const missing = new Set(tasks.flatMap(({ id, isGone }) => (id && !isGone && !present.has(id) ? id : [])));
  if (missing.size === 0) return NO_ARCHIVE;
  const archive = readArchive(workspace, () => [...missing]);
  return { ...archive, tasks: archive.tasks.filter((task) => idsOf(task).some((id) => missing.has(id))) };
}
