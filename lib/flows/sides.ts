// Reads both files as each side of a merge had them. Git's index has only the conflicted file, but a task that is
// missing from it may be in the other one.

import { join } from 'node:path';
import type { MergeHistory } from '../merge/match';
import { readVersion } from '../merge/stages';
import { ACTIVE, ARCHIVE } from '../system/root';
import { TrackedFile } from '../system/unmerged';
import type { Workspace } from '../system/workspace';
import { decode } from '../tasks/encoding';
import type { Line } from '../tasks/lines';
import type { BothFiles, TaskFile } from '../tasks/read/model';
import { parseOrEmpty } from '../tasks/read/parse';
import type { Conflict } from './conflict';

async function readCommit({ root, git }: Workspace, commit: string): Promise<BothFiles<TaskFile>> {
  const read = async (name: string) =>
    readVersion(decode(await new TrackedFile(git, join(root, name)).at(commit), name));
  return { active: await read(ACTIVE), archive: await read(ARCHIVE) };
}

/**
 * The files as this clone had them before the git operation that is under way, whose ids an agent may remember.
 * With no conflict the operation may be over, and only ORIG_HEAD is left of its start.
 */
export async function readStartOfOperation(
  workspace: Workspace,
  conflicts: BothFiles<Conflict | undefined>,
): Promise<BothFiles<TaskFile>> {
  const rebaseStart = await new TrackedFile(workspace.git, join(workspace.root, ACTIVE)).findRebaseStart();
  if (rebaseStart) return readCommit(workspace, rebaseStart);
  if (!conflicts.active && !conflicts.archive) return readCommit(workspace, 'ORIG_HEAD');
  const merge = await findMerge(workspace, conflicts);
  // A stash, such as that of `pull --autostash`, was made before HEAD moved.
  return readCommit(workspace, merge?.theirs === 'stash' ? merge.base : 'HEAD');
}

function findMerge({ git, root }: Workspace, { active, archive }: BothFiles<Conflict | undefined>) {
  const name = archive && !active ? ARCHIVE : ACTIVE;
  return new TrackedFile(git, join(root, name)).findMerge((active ?? archive)?.theirBytes);
}

/** Whether the merge that `readHistory` reads has been committed. */
export async function isMergeCommitted(
  workspace: Workspace,
  conflicts: BothFiles<Conflict | undefined>,
): Promise<boolean> {
  return (await findMerge(workspace, conflicts))?.theirs === 'HEAD^2';
}

/** Undefined where no merge is under way or has just been made. */
export async function readHistory(
  workspace: Workspace,
  conflicts: BothFiles<Conflict | undefined>,
  onDisk: BothFiles<Line[]>,
): Promise<MergeHistory | undefined> {
  const commits = await findMerge(workspace, conflicts);
  if (!commits && !conflicts.active && !conflicts.archive) return undefined;
  const committed = commits && {
    base: await readCommit(workspace, commits.base),
    ours: await readCommit(workspace, commits.ours),
    theirs: await readCommit(workspace, commits.theirs),
  };
  const readSide = (version: keyof MergeHistory) => {
    const active = conflicts.active && readVersion(conflicts.active.versions[version]);
    const archive = conflicts.archive && readVersion(conflicts.archive.versions[version]);
    // A squash records no commits. The file that merged cleanly is then used for both sides, without the tasks that
    // this side has in the conflicted file.
    const standIn = (lines: Line[]) => {
      const merged = parseOrEmpty(version === 'base' ? [] : lines);
      const inConflicted = new Set((active ?? archive)?.tasks.map(({ id }) => id));
      return { ...merged, tasks: merged.tasks.filter(({ id }) => !inConflicted.has(id)) };
    };
    return {
      active: active ?? committed?.[version].active ?? standIn(onDisk.active),
      archive: archive ?? committed?.[version].archive ?? standIn(onDisk.archive),
    };
  };
  return { base: readSide('base'), ours: readSide('ours'), theirs: readSide('theirs') };
}
