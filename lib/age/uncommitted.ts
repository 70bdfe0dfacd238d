// Whether work that is not committed was done after a watched file changed.
// Old uncommitted files must not count, or a repository with one forgotten file would be STALE for ever. So each entry
// of `git status` is dated: a file by its own time, a deletion by its folder's, and a nested repository by its own
// work.

import { lstatSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ignoreSystemError } from '../system/files';
import { findWorkTree, isTopOfWorkTree } from '../system/root';
import type { Commits } from './commits';

export interface EditTime {
  /** Work from this time on counts. */
  since: number;
  /** When an editor renamed the saved file into place, which also touched its folder. */
  renamed: number;
}

/** A file is edited some time before it is committed. Git keeps whole seconds, so we take the end of that second. */
export function editTimeOf(file: string, changed: number): EditTime {
  const { mtimeMs, ctimeMs } = statSync(file);
  return { since: Math.min(changed + 999, mtimeMs), renamed: ctimeMs };
}

export async function hasUncommittedWork(
  commits: Commits,
  folder: string,
  pathspecs: string[],
  edit: EditTime,
): Promise<boolean> {
  const options = ['--porcelain', '-z', '--no-branch', '--no-renames', '-uall', '--ignore-submodules=none'];
  const entries = (await commits.ask(folder, 'status', ...options, ...pathspecs)).split('\0').filter(Boolean);
  const top = findWorkTree(folder) ?? folder;
  const nested: string[] = [];
  for (const entry of entries) {
    const path = join(top, entry.slice('XY '.length));
    const stats = ignoreSystemError(() => lstatSync(path));
    if (stats?.isDirectory() && isTopOfWorkTree(path)) nested.push(path);
    else if (stats ? stats.mtimeMs >= edit.since : wasDeletedSince(path, edit)) return true;
  }
  // A worktree under .claude/worktrees/, or a submodule, is one entry whatever has happened in it.
  for (const path of nested) {
    if ((await commits.countAfter(path, edit.since, pathspecs)) > 0) return true;
    if (await hasUncommittedWork(commits, path, pathspecs, edit)) return true;
  }
  return false;
}

/** A deletion touches its folder, so it is no newer than that folder's modification time. */
function wasDeletedSince(path: string, edit: EditTime): boolean {
  const folder = ignoreSystemError(() => statSync(dirname(path)));
  if (!folder) return wasDeletedSince(dirname(path), edit);
  return folder.mtimeMs > edit.since && folder.mtimeMs !== edit.renamed;
}
