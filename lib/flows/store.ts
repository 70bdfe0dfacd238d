// Reads and saves active.md: tasks/ handles its text, and system/ the file. Only `init` creates it without this module.
// Git can bring a finished task back, or give two tasks one id, without any conflict. So every task
// that is read here is checked for duplicates in active.md and archive.md. The result is its `collision`.
// The code for writing is loaded only when needed, because `list` and `age` mostly just read.

import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Failure } from '../signal';
import { elapsed, formatTime, sleep } from '../system/clock';
import { type Content, readIfPresent, realPath } from '../system/files';
import {
  ACTIVE,
  ARCHIVE,
  findWorkTree,
  formatRootIfElsewhere,
  rejectBrokenLink,
  rejectWrongCase,
} from '../system/root';
import type { Workspace } from '../system/workspace';
import { decode, encode, encodingOf } from '../tasks/encoding';
import { idsOf } from '../tasks/identity';
import { isBlank, type Line, splitLines, withoutLineEnd } from '../tasks/lines';
import { currentProject, needsId, type Queue, toQueue } from '../tasks/queue';
import { fileError } from '../tasks/read/markdown';
import { findConflictMarker } from '../tasks/read/markers';
import type { BothFiles, Project, Task, TaskFile } from '../tasks/read/model';
import { parseTaskFile } from '../tasks/read/parse';
import type { Draft } from '../tasks/write/draft';
import { ACTIVE_TEMPLATE } from '../templates';
import { readArchive } from './read-archive';

const MAX_BYTES = 16 * 1024 * 1024;
/** Each line costs memory, however short. 16 MiB of four-line blocks is still under this. */
const MAX_LINES = 1_000_000;

function tooLong(verb: string): Failure {
  const cure = 'Move finished tasks to archive.md: with `archive` while it is under the limit, else by hand.';
  return new Failure('TOO_LONG', `${ACTIVE} ${verb} over its limit of 16 MiB and 1,000,000 lines.`, cure);
}

function hasTooManyLines(bytes: Buffer): boolean {
  return (
    bytes.length > MAX_LINES && bytes.toString('latin1').split(/\r\0?\n|[\r\n]/, MAX_LINES + 2).length > MAX_LINES + 1
  );
}

function readActive(path: string): Content {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_BYTES) throw tooLong('is');
  return readIfPresent(path);
}

/**
 * Some editors, and git, truncate a file or move it away before they write it. So a file that is empty, or missing
 * although it was there before or is committed, is read again for up to a second.
 */
function readerThatAwaitsSaves(workspace: Workspace): (path: string) => Promise<Content> {
  let existed = false;
  return async (path) => {
    let bytes = readActive(path);
    existed ||= bytes !== undefined || (await headHasTasks(workspace));
    if (bytes?.length || !existed) return bytes;
    const deadline = elapsed() + 1000;
    while (elapsed() < deadline) {
      sleep(50);
      const earlier = bytes;
      bytes = readActive(path);
      // The editor may be half way, so the same content must be read twice.
      if (earlier?.length && bytes?.equals(earlier)) break;
    }
    return bytes;
  };
}

/** The lines of active.md. A new or blank file starts with the text that tells a person how to edit it. */
async function decodeOrUseTemplate(workspace: Workspace, bytes: Content): Promise<Line[]> {
  if (!bytes) rejectWrongCase(workspace.root, ACTIVE);
  if (bytes && hasTooManyLines(bytes)) throw tooLong('is');
  const lines = bytes ? decode(bytes, ACTIVE) : [];
  if (!lines.every(isBlank)) return lines;
  // A new file here would report an empty queue, and give the committed tasks' ids out again.
  if (await headHasTasks(workspace)) {
    const cure =
      'Restore the newest version that has tasks: from an editor, from what is staged, or else from the last commit. Write `# Tasks` in it only to drop every task';
    throw fileError(0, ACTIVE, `the file is ${bytes ? 'empty' : 'missing'}, but its last commit has tasks`, cure);
  }
  return bytes?.length ? [...lines, ...splitLines(ACTIVE_TEMPLATE).map(withoutLineEnd)] : splitLines(ACTIVE_TEMPLATE);
}

async function headHasTasks({ root, git }: Workspace): Promise<boolean> {
  const path = realPath(join(root, ACTIVE));
  if (!findWorkTree(dirname(path))) return false;
  const { runGit, GitError } = await import('../system/git.js');
  try {
    const committed = await runGit(git, dirname(path), 'cat-file', 'blob', `HEAD:./${basename(path)}`);
    return parseTaskFile(decode(committed, ACTIVE)).tasks.length > 0;
  } catch (error) {
    if (error instanceof GitError) return false;
    if (error instanceof Failure) return true; // A copy that cannot be read is still worth restoring.
    throw error;
  }
}

async function parseActive(workspace: Workspace, lines: Line[], { wholeArchive = false } = {}): Promise<TaskFile> {
  const archiveFor = (tasks: Task[]) => readArchive(workspace, wholeArchive ? undefined : () => tasks.flatMap(idsOf));
  const file = parseTaskFile(lines, ACTIVE, archiveFor);
  if (findConflictMarker(lines) >= 0) await (await import('./conflict.js')).rejectConflictInFence(workspace, lines);
  return file;
}

/** If the file's `next` comments are gone, the ids in archive.md are reserved, so that none is given out again. */
export async function parseToEdit(workspace: Workspace, lines: Line[]): Promise<TaskFile> {
  const file = await parseActive(workspace, lines);
  const { missingCounters } = await import('../tasks/write/counters.js');
  if (missingCounters(file).length > 0)
    for (const id of readArchive(workspace).tasks.flatMap(idsOf)) file.ids.reserveId(id);
  return file;
}

export async function readTaskFile(workspace: Workspace, { wholeArchive = false } = {}): Promise<TaskFile> {
  rejectBrokenLink(workspace.root, ACTIVE);
  const bytes = await readerThatAwaitsSaves(workspace)(join(workspace.root, ACTIVE));
  return parseActive(workspace, await decodeOrUseTemplate(workspace, bytes), { wholeArchive });
}

/** The bytes to save, in the encoding that the file had. Undefined if the lines are unchanged. */
function encodeIfChanged(before: Line[], after: Line[], bytes: Content): Content {
  return after === before ? undefined : encode(after, encodingOf(bytes));
}

function withinLimit(bytes: Content): Content {
  if (bytes && (bytes.length > MAX_BYTES || hasTooManyLines(bytes))) throw tooLong('would be');
  return bytes;
}

/**
 * Applies one change to active.md under the lock. `change` also gets the current project, if the file has one.
 * It runs again if an editor saves meanwhile, so it must change nothing but its draft.
 * `timeout` is how many milliseconds to wait for other writers. `notices` say where a new file is.
 */
export async function editTaskFile<T>(
  workspace: Workspace,
  change: (draft: Draft, project: Project | undefined) => T,
  timeout?: number,
): Promise<{ result: T; written: boolean; queue: Queue; notices: string[] }> {
  const { applyChange } = await import('../tasks/write/draft.js');
  const { rewrite, clearDeadLock } = await import('../system/rewrite.js');
  const { root, now, projectOverride } = workspace;
  rejectBrokenLink(root, ACTIVE);
  clearDeadLock(join(root, ARCHIVE));
  const active = { path: join(root, ACTIVE), read: readerThatAwaitsSaves(workspace) };
  const changeBytes = async ([bytes]: Content[]) => {
    const onDisk = await parseToEdit(workspace, await decodeOrUseTemplate(workspace, bytes));
    const { file, isChanged, result } = applyChange(onDisk, formatTime(now), (draft) =>
      change(draft, currentProject(draft.file, projectOverride)),
    );
    const contents = [withinLimit(encodeIfChanged(onDisk.lines, file.lines, bytes))];
    const queue = { ...toQueue(file, projectOverride), gaveIds: onDisk.tasks.some(needsId) };
    const notices = isChanged && !bytes ? formatRootIfElsewhere(root, `Created ${ACTIVE}`) : [];
    return { contents, result: { result, written: isChanged, queue, notices } };
  };
  return rewrite([active], changeBytes, timeout);
}

/**
 * For a command that shows no warnings otherwise. Tasks that have just got their ids may be only part of a pasted plan.
 */
export async function warnIfIdsWereGiven(queue: Queue): Promise<string[]> {
  return queue.gaveIds ? (await import('../tasks/show/warnings.js')).formatAllWarnings(queue) : [];
}

/**
 * Like `editTaskFile`, for both files. archive.md is saved first, so a crash leaves a block in both, never in neither.
 */
export async function editBothFiles<T>(
  workspace: Workspace,
  change: (before: BothFiles<Line[]>) => Promise<BothFiles<Line[]> & { result: T }>,
): Promise<T> {
  const { rewrite } = await import('../system/rewrite.js');
  const { root } = workspace;
  for (const name of [ACTIVE, ARCHIVE]) rejectBrokenLink(root, name);
  const files = [{ path: join(root, ARCHIVE) }, { path: join(root, ACTIVE), read: readerThatAwaitsSaves(workspace) }];
  return rewrite(files, async ([archiveBytes, activeBytes]) => {
    const active = await decodeOrUseTemplate(workspace, activeBytes);
    const archive = archiveBytes ? decode(archiveBytes, ARCHIVE) : [];
    const after = await change({ active, archive });
    const contents = [
      encodeIfChanged(archive, after.archive, archiveBytes),
      withinLimit(encodeIfChanged(active, after.active, activeBytes)),
    ];
    return { contents, result: after.result };
  });
}
