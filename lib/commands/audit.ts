// `audit`: a chart of the intent file's longest gaps, and how many stale cues were followed.

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { findIntentFile, formatHours, limitOf } from '../age/fact';
import { audit, type Gap } from '../age/gaps';
import { readCues } from '../age/transcript';
import { Failure, ok, type Signal } from '../signal';
import { formatTime } from '../system/clock';
import { ignoreSystemError, isFile } from '../system/files';
import { GitError } from '../system/git';
import { openWorkspace } from '../system/workspace';
import { type Args, usageError } from './table';

export async function run({ words }: Args): Promise<Signal> {
  if (words.some((word) => !word.trim())) throw usageError('audit', 'The name of a transcript is empty.');
  const workspace = openWorkspace();
  const file = findIntentFile(workspace);
  const transcripts = words.length > 0 ? [...new Set(words)] : sessionsIn(join(workspace.root, 'sessions'));
  const cues = transcripts.flatMap((path) => readCues(path, file));
  const result = await audit(workspace, file, cues).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    throw new Failure(
      'NO_GIT',
      `${file} cannot be audited: ${error.message}.`,
      `Check that git works and that ${file} is committed.`,
    );
  });
  const { gaps, workCommits, staleCommits, staleCues, followed, cutOff } = result;
  const longest = gaps[0] ? gaps[0].to - gaps[0].from : 0;
  return ok(`AUDIT:${formatHours(longest)}h:${followed}/${staleCues}`, [
    gaps.length > 0 ? `Longest gaps of ${file}:` : `${file} has no gap.`,
    ...gaps.slice(0, 5).map((gap) => bar(gap, longest)),
    `${staleCommits} of ${workCommits} work commits were made while it was stale (${limitOf(workspace, file)} hours or more).`,
    `${followed} of ${staleCues} stale cues were followed, in ${transcripts.length} transcripts.`,
    ...(cutOff ? ['This clone is shallow, so older history is missing. `git fetch --unshallow` brings it.'] : []),
  ]);
}

function sessionsIn(folder: string): string[] {
  const names = ignoreSystemError(() => readdirSync(folder), 'ENOENT', 'ENOTDIR') ?? [];
  return names
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(folder, name))
    .filter(isFile);
}

function bar({ from, to, commits }: Gap, longest: number): string {
  const marks = '#'.repeat(Math.ceil(((to - from) / (longest || 1)) * 20));
  return `${formatHours(to - from).padStart(6)}h ${marks.padEnd(20)} from ${formatTime(from)}, ${commits} commits`;
}
