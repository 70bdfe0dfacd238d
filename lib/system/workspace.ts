// The context of one command: the root, the settings, the time and its calls to git.
// All of it is validated when the workspace is opened, so a bad setting is reported before any file changes.

import { now } from './clock';
import { findRoot } from './root';
import { parseSettings, readManifest, type Settings } from './settings';

/** What the git calls of one command share. */
export interface GitSession {
  /** How long they may take in all. The time between calls, in which a user's command may run, does not count. */
  seconds: number;
  /** The milliseconds that they have taken so far. Calls that run in parallel count once. */
  spent?: number;
  answers: Map<string, Promise<Buffer>>;
}

export interface Workspace {
  root: string;
  settings: Settings;
  now: number;
  /** TASK_PROJECT, which overrides the file's current project. */
  projectOverride?: string;
  git: GitSession;
}

/** A shorter git timeout, for the commands that an agent runs most: `list`, `complete` and `hook`. */
export const QUICK = { gitSeconds: 2 };

export function readProjectOverride(): string | undefined {
  return process.env.TASK_PROJECT?.trim() || undefined;
}

export function openWorkspace({ root = findRoot(), gitSeconds = 10, readSettings = true } = {}): Workspace {
  return {
    root,
    settings: parseSettings(readSettings ? readManifest(root) : {}),
    now: now(),
    projectOverride: readProjectOverride(),
    git: { seconds: gitSeconds, answers: new Map() },
  };
}
