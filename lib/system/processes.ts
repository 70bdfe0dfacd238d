// Whether a process is still running. The lock asks this before it clears another writer's claim.

import { readFileSync } from 'node:fs';
import { systemCode } from '../signal';
import { ignoreSystemError } from './files';

interface Status {
  pid: number;
  parent: number;
  session: number;
  /** Distinguishes a process from a later one with the same pid. */
  started: string;
  zombie: boolean;
}

/** Linux only: elsewhere there is no /proc. */
export function readProcessStatus(pid: number | string): Status | undefined {
  const stat = ignoreSystemError(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  if (!stat) return undefined;
  // As in `42 (node) S 1 42 42 …`. The name in brackets may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [state, parent, , session] = fields;
  return {
    pid: Number.parseInt(stat, 10),
    parent: Number(parent),
    session: Number(session),
    started: fields[19] ?? '',
    zombie: state === 'Z',
  };
}

/** `started` is the start time that the process had, where the system reports one. */
export function isAlive(pid: number, started: string): boolean {
  const status = started ? readProcessStatus(pid) : undefined;
  if (status) return !status.zombie && status.started === started;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    // EPERM means that it is running, under another user.
    if (systemCode(error) === 'EPERM') return true;
    if (systemCode(error) === 'ESRCH') return false;
    throw error;
  }
}
