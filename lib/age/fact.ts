// The age fact: how long ago each watched file changed, and whether work has gone on since.
// A general reminder relies on the agent noticing that a file is out of date. Stating the file's age does not. So this
// reports facts, gives no instructions, and never guesses where git cannot answer.

import { accessSync, constants, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { Failure, ok, type Signal, systemCode } from '../signal';
import { HOUR } from '../system/clock';
import { ignoreSystemError, isFile, realPath } from '../system/files';
import { allInOrder, GitError } from '../system/git';
import { ACTIVE, findWorkTree, INTENT, rejectWrongCase } from '../system/root';
import { DEFAULT_HOURS } from '../system/settings';
import type { Workspace } from '../system/workspace';
import { FileHistory } from './history';

interface Age {
  file: string;
  state: 'FRESH' | 'STALE' | 'IDLE' | 'UNKNOWN';
  hours: string;
  /** Absent outside any repository. */
  commits?: number;
  atLeast?: boolean;
}

/** The printed hours, which are also compared with the limit. */
export function formatHours(milliseconds: number): string {
  return (Math.round(Math.max(0, milliseconds) / (HOUR / 10)) / 10).toFixed(1);
}

function formatSentence({ file, hours, commits, atLeast }: Age): string {
  const since = commits === undefined ? '' : ` and ${commits} commits`;
  return `${file} last changed ${atLeast ? 'at least ' : ''}${hours} hours${since} ago.`;
}

export function limitOf({ settings }: Workspace, file: string): number {
  return settings.watch.get(file) ?? DEFAULT_HOURS;
}

/** INTENT.md, or else active.md. If only one of them is watched, that one. */
export function findIntentFile({ root, settings }: Workspace): string {
  rejectWrongCase(root, INTENT);
  const present = [INTENT, ACTIVE].filter((file) => isFile(resolve(root, file)));
  const file = present.find((name) => settings.watch.has(name)) ?? present[0];
  if (file) return file;
  rejectWrongCase(root, ACTIVE);
  throw new Failure('NO_INTENT', 'There is neither an INTENT.md nor an active.md.', 'Run `init`, or write INTENT.md.');
}

function isReadable(path: string): boolean {
  const tryAccess = () => {
    accessSync(path, constants.R_OK);
    return true;
  };
  return isFile(path) && ignoreSystemError(tryAccess) === true;
}

/** The age of `intent` whatever its state, and of each of `watched` that has reached its limit. */
async function measureAges(workspace: Workspace, watched: string[], intent?: string): Promise<Age[]> {
  const { root, now } = workspace;
  const others = watched.filter((file) => file !== intent && isReadable(resolve(root, file)));
  const files = intent ? [intent, ...others] : others;
  const paths = files.map((file) => realPath(resolve(root, file)));
  const history = files.length > 0 && findWorkTree(root) ? new FileHistory(workspace, paths) : undefined;

  const ages = files.map(async (file, i): Promise<Age[]> => {
    const path = paths[i] as string;
    const change = (await history?.lastChange(path)) ?? { time: statSync(path).mtimeMs };
    const hours = formatHours(now - change.time);
    const due = Number(hours) >= limitOf(workspace, file);
    if (!due && file !== intent) return [];
    if (!history) return [{ file, hours, state: due ? 'STALE' : 'FRESH' }];

    const commits = await history.workCommitsSince(change);
    const stale = due && (commits > 0 || (await history.hasUncommittedWorkSince(path, change)));
    const state = stale ? 'STALE' : change.cutOff ? 'UNKNOWN' : due ? 'IDLE' : 'FRESH';
    return [{ file, hours, commits, state, atLeast: change.cutOff }];
  });
  return (await allInOrder(ages)).flat();
}

function staleLinesOf(ages: Age[]): string[] {
  return ages.filter(({ state }) => state === 'STALE').map((age) => `STALE: ${formatSentence(age)}`);
}

/**
 * For a command whose own work is done, so on an error of git or of a file these lines are only left out.
 * If it has `written` active.md, that is fresh.
 */
export async function staleLines(workspace: Workspace, { written }: { written: boolean }): Promise<string[]> {
  const watched = [...workspace.settings.watch.keys()].filter((file) => !(written && file === ACTIVE));
  return measureAges(workspace, watched).then(staleLinesOf, (error: unknown) => {
    if (error instanceof GitError || systemCode(error)) return [];
    throw error;
  });
}

/** `stale` is whether any watched file is. */
export async function ageFact(workspace: Workspace): Promise<Signal & { stale: boolean }> {
  const intent = findIntentFile(workspace);
  try {
    const ages = await measureAges(workspace, [...workspace.settings.watch.keys()], intent);
    const [age, ...others] = ages as [Age, ...Age[]];
    const stale = staleLinesOf(others);
    const why =
      age.commits === undefined ? ['There is no git repository here, so this goes by modification time.'] : [];
    const count = age.commits === undefined ? 'NOGIT' : `${age.commits}c`;
    return {
      ...ok(`AGE:${age.state}:${age.hours}h:${count}`, [formatSentence(age), ...stale, ...why]),
      stale: stale.length > 0 || (age.state === 'STALE' && workspace.settings.watch.has(intent)),
    };
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    return { ...ok('AGE:UNKNOWN', [`The age of ${intent} is unknown: ${error.message}`]), stale: false };
  }
}
