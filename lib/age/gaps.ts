// The intent file over the whole history: its gaps, and whether stale cues were followed.

import { dirname, resolve } from 'node:path';
import { MINUTE } from '../system/clock';
import { realPath } from '../system/files';
import { allInOrder, GitError } from '../system/git';
import { findWorkTree, portablePath } from '../system/root';
import type { Workspace } from '../system/workspace';
import { Commits, changesFile } from './commits';
import { formatHours, limitOf } from './fact';
import { unignoredPaths } from './history';
import type { Cue } from './transcript';

/** From one change of the file to the last work commit before the next. */
export interface Gap {
  from: number;
  to: number;
  commits: number;
}

interface Audit {
  /** Longest first. */
  gaps: Gap[];
  workCommits: number;
  staleCommits: number;
  staleCues: number;
  followed: number;
  cutOff: boolean;
}

const WINDOW = 30 * MINUTE;

export async function audit(workspace: Workspace, file: string, cues: Cue[]): Promise<Audit> {
  const path = realPath(resolve(workspace.root, file));
  const top = findWorkTree(dirname(path));
  if (!top) throw new GitError('there is no git repository here');
  const commits = new Commits(workspace.git);
  const name = portablePath(top, path);
  const [touching, work] = await allInOrder([
    commits.log(top, '-c', '--full-history', 'HEAD', '--', `:(literal)${name}`),
    commits.touching(workspace.root, 'HEAD', ...unignoredPaths(workspace)),
  ]);
  const edits = touching.filter((commit) => changesFile(commit, name));
  const oldest = edits.at(-1);
  if (!oldest) throw new GitError('git has no history of it');

  const limit = limitOf(workspace, file);
  const changed = new Set(edits.map(({ hash }) => hash));
  const gaps: Gap[] = [];
  let staleCommits = 0;
  // Where the times are equal, a change of the file sorts before work.
  const events = [...edits, ...work.filter(({ hash }) => !changed.has(hash))].sort((a, b) => a.time - b.time);
  for (const { hash, time } of events) {
    const gap = gaps.at(-1);
    if (changed.has(hash)) {
      gaps.push({ from: time, to: time, commits: 0 });
    } else if (gap) {
      gap.to = time;
      gap.commits++;
      if (Number(formatHours(time - gap.from)) >= limit) staleCommits++;
    }
  }

  const stale = cues.filter(
    (cue) => cue.hours >= limit && work.some(({ time }) => Math.abs(time - cue.time) <= WINDOW),
  );
  return {
    gaps: gaps.filter((gap) => gap.commits > 0).sort((a, b) => b.to - b.from - (a.to - a.from)),
    workCommits: work.length,
    staleCommits,
    staleCues: stale.length,
    followed: stale.filter((cue) => edits.some(({ time }) => isSoonAfter(time, cue.time))).length,
    cutOff: await commits.isCutOff(top, oldest),
  };
}

/** Git keeps whole seconds, so a commit in the cue's own second counts as after it. */
function isSoonAfter(commit: number, cue: number): boolean {
  return commit > cue - 1000 && commit <= cue + WINDOW;
}
