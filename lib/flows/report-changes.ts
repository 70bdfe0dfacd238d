// Reads active.md and INTENT.md for the hook, and gives the notice of what has changed since its last event.
// commands/hook.ts calls conversation.ts, which holds the saved files and calls this one. The steps are in watch/:
//
//   tool-call.ts        what the agent's call has run, with the help of:
//     script.ts           its commands, as words
//     git-effect.ts       what its git commands can do
//   snapshot.ts         what the files say
//   replay.ts           which files the call's edit reproduces
//   select-changes.ts   what the agent is told, with the help of:
//     changes.ts          what differs between two snapshots
//     added.ts            what has changed in the tasks that the call has added
//     authorship.ts       which of those changes are the agent's own
//     next-task.ts        whether the notice prints the next task
//     git-losses.ts       what a git command may have taken away
//   repeat.ts           what is told again, because a subagent may have got it
//   intent-notice.ts    the lines that say that INTENT.md has changed
//   format-notice.ts    the other changes, in words

import { join } from 'node:path';
import { isExpected } from '../signal';
import { versionOfFile } from '../system/files';
import { ACTIVE, INTENT } from '../system/root';
import { hash } from '../system/temporary';
import { openWorkspace, QUICK, type Workspace } from '../system/workspace';
import { idsOf } from '../tasks/identity';
import { joinLines } from '../tasks/lines';
import { type Queue, toQueue } from '../tasks/queue';
import { type Archive, NO_ARCHIVE } from '../tasks/read/model';
import type { Change } from '../watch/changes';
import { formatNotice } from '../watch/format-notice';
import { formatIntentChange } from '../watch/intent-notice';
import { addToRepeat } from '../watch/repeat';
import { isReproduced, toReplayText } from '../watch/replay';
import { markFirstSnapshot, selectChanges } from '../watch/select-changes';
import { EMPTY_SNAPSHOT, type Snapshot, takeSnapshot } from '../watch/snapshot';
import type { ToolCall } from '../watch/tool-call';
import { goalOf } from './goal';
import { formatIntentConflict, hasConflict, parseVersions, readIntent } from './intent';
import { readArchive } from './read-archive';
import { readTaskFile } from './store';

interface Reading {
  snapshot: Snapshot;
  /** The text of active.md and of INTENT.md when the snapshot was taken, by name. The next edit is replayed on it. */
  fileTexts: Record<string, string>;
}

/** What the hook keeps between two events. If its shape changes, raise `MEMORY_FORMAT` in conversation.ts. */
export interface Memory extends Reading {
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
  /** The goal and `list` come with the notice, so it need not repeat them. */
  isStart: boolean;
  /** The path of the host's log of the conversation, if it gives one. */
  transcript?: string;
}

/** What to keep where there is nothing to compare with. */
export async function startMemory(root: string, call: ToolCall): Promise<Memory> {
  const { snapshot, fileTexts } = await readFiles(root, { snapshot: EMPTY_SNAPSHOT, fileTexts: {} }, call);
  return { snapshot: markFirstSnapshot(snapshot, call), fileTexts, toRepeat: [] };
}

export async function reportChanges(root: string, earlier: Memory, { call, reader, isStart }: Occasion) {
  const { queue, snapshot, fileTexts } = await readFiles(root, earlier, call);
  const reproduced = [ACTIVE, INTENT].filter((name) =>
    isReproduced(call.input, join(root, name), earlier.fileTexts[name] ?? '', fileTexts[name] ?? ''),
  );
  const selection = selectChanges(earlier.snapshot, snapshot, { call, reproduced, queue });
  const toRepeat = addToRepeat(earlier.toRepeat, selection);
  const changes = reader === 'agentAfterSubagent' ? toRepeat : selection.toReport;
  // A conflict is named once, when it appears.
  const isConflictKnown = isStart || hasConflict(earlier.fileTexts[INTENT] ?? '');
  const conflict = isConflictKnown ? [] : formatIntentConflict(fileTexts[INTENT] ?? '');
  const isInStartText = ({ part }: Change) => isStart && (part === 'goal' || part === 'next');
  const toTell = changes.filter((change) => !isInStartText(change));
  const lines = formatNotice(toTell, {
    losses: selection.losses,
    queue: isStart ? undefined : queue,
    titleOnly: selection.titleOnly,
    goal: snapshot.goal,
    aboutIntent: [...formatIntentChange(changes, call.gitEffect), ...conflict],
  });
  const memory = { snapshot: selection.snapshot, fileTexts, toRepeat: reader === 'unknown' ? toRepeat : [] };
  return { lines, memory };
}

/**
 * While active.md cannot be read, it counts as unchanged, so what is typed meanwhile is reported afterwards. The same
 * goes for either file while it is missing or empty, as when an editor saves it, unless git may have removed it.
 */
async function readFiles(
  root: string,
  earlier: Reading,
  { gitEffect }: ToolCall,
): Promise<Reading & { queue?: Queue }> {
  const text = readIntent(root);
  const { goal, intentHash } = earlier.snapshot;
  let intent = { goal, intentHash };
  const fileTexts = { ...earlier.fileTexts };
  if (text || gitEffect) {
    intent = { goal: goalOf(parseVersions(text), () => goal), intentHash: hash(text) };
    fileTexts[INTENT] = toReplayText(`${text}\n`);
  }

  const isMissing = !versionOfFile(join(root, ACTIVE));
  if (isMissing && gitEffect)
    return { snapshot: { ...EMPTY_SNAPSHOT, ...intent }, fileTexts: { ...fileTexts, [ACTIVE]: '' } };
  const workspace = openWorkspace({ ...QUICK, root, readSettings: false });
  // `readTaskFile` would wait a second for a missing or empty file, and then read it as having no tasks.
  const queue = isMissing ? undefined : await readQueue(workspace);
  if (!queue) return { snapshot: { ...earlier.snapshot, ...intent }, fileTexts };

  const snapshot = takeSnapshot(queue, readNewlyArchived(workspace, earlier.snapshot, queue), intent);
  return { queue, snapshot, fileTexts: { ...fileTexts, [ACTIVE]: toReplayText(`${joinLines(queue.file.lines)}\n`) } };
}

async function readQueue(workspace: Workspace): Promise<Queue | undefined> {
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
