// A lock that lets one process write at a time, and that a crash cannot leave stuck.
//
// The lock of `active.md` is the folder `.active.md.lock` beside it. A writer makes a claim there, a folder named for
// its process, and lists the folder: if its claim is the only one, it holds the lock; otherwise it withdraws and waits.
//
// - A dead writer's claim is removed by its own name, so two waiters can never both take over.
// - A writer's temporary file lives inside its claim. Once the claim is gone, it cannot replace the file any more.
// - Git stages no empty folder and nothing under a folder named `.git`, which is where the temporary file goes.

import { existsSync, mkdirSync, readdirSync, readlinkSync, rmdirSync, rmSync, unlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { Failure } from '../signal';
import { elapsed, sleep } from './clock';
import { ignoreSystemError } from './files';
import { isAlive, readProcessStatus } from './processes';

/**
 * Whether a process in another container or machine is running cannot be checked. It counts as dead after this long.
 */
const FOREIGN_CLAIM_TIMEOUT = 2_000;

/** How long we keep trying to delete a dead writer's claim. */
const CLEARING_TIMEOUT = 5_000;

/** How often a claim is retried after a permission error, before that error is reported. */
const ATTEMPTS = 50;

export interface Lock {
  file: string;
  /** The path at which to build the file's replacement. */
  temporary(): string;
  held(): boolean;
  release(): void;
}

/** Identifies this machine and pid namespace. A pid from another one says nothing here. */
function pidSpace(): string {
  return `${hostname()}${ignoreSystemError(() => readlinkSync('/proc/self/ns/pid')) ?? ''}`.replace(/\W/g, '');
}

export function lockFolder(file: string): string {
  return join(dirname(file), `.${basename(file)}.lock`);
}

export function acquireLock(file: string, timeout: number): Lock {
  const folder = lockFolder(file);
  const space = pidSpace();
  const self = readProcessStatus('self');
  const started = self?.pid === process.pid ? self.started : '';
  const firstSeen = new Map<string, number>();
  const cleared = new Set<string>();

  /** Clears a dead writer's claim, and throws LOCKED once any claim has outlasted its timeout. */
  function examine(claim: string): void {
    // A claim's name is `PID-START-SPACE-NONCE`, as in `4242-981234-myhostpid4026531836-53120`.
    const [pid = '', itsStart = '', itsSpace] = claim.split('-');
    if (!firstSeen.has(claim)) firstSeen.set(claim, elapsed());
    const waited = elapsed() - (firstSeen.get(claim) ?? 0);
    const isDead = itsSpace === space ? !isAlive(Number(pid), itsStart) : waited >= FOREIGN_CLAIM_TIMEOUT;
    if (!isDead) {
      if (waited < timeout) return;
      throw new Failure(
        'LOCKED',
        `Process ${pid} holds the lock on ${basename(file)}.`,
        'Wait for it or end it, then try again.',
      );
    }
    // Windows keeps a deleted folder for as long as any program has it open.
    if (cleared.has(claim) && waited >= Math.min(timeout, CLEARING_TIMEOUT)) {
      const cause = `Process ${pid} has ended, but its claim in ${basename(folder)} cannot be deleted.`;
      throw new Failure('LOCKED', cause, 'Close the program that has that folder open, or delete it, then try again.');
    }
    cleared.add(claim);
    ignoreSystemError(() => rmSync(join(folder, claim), { recursive: true, force: true }));
  }

  for (let round = 0, attempts = 0; ; round++) {
    const claims = () => (existsSync(folder) && ignoreSystemError(() => readdirSync(folder), 'ENOENT')) || [];
    const others = claims();
    for (const other of others) examine(other);
    if (others.length === 0) {
      const claim = join(folder, [process.pid, started, space, Math.floor(elapsed() * 1000)].join('-'));
      const lock = lockAt(file, claim);
      try {
        ignoreSystemError(() => mkdirSync(folder), 'EEXIST');
        // The folder may have just been removed by its last user, or be another user's for a moment.
        ignoreSystemError(
          () => mkdirSync(claim),
          ...(attempts++ < ATTEMPTS ? ['ENOENT', 'EACCES', 'EPERM'] : ['ENOENT']),
        );
        if (claims().join() === basename(claim)) return lock;
      } catch (error) {
        lock.release();
        throw error;
      }
      lock.release();
    }
    sleep(1 + Math.random() * Math.min(5 * round, 50));
  }
}

function lockAt(file: string, claim: string): Lock {
  const hidden = join(claim, '.git');
  const temporary = join(hidden, 'new');
  return {
    file,
    temporary() {
      mkdirSync(hidden);
      return temporary;
    },
    held: () => existsSync(claim),
    release() {
      if (existsSync(temporary)) ignoreSystemError(() => unlinkSync(temporary));
      // The lock's folder stays if another writer has a claim in it. That writer removes it in turn.
      for (const folder of [hidden, claim, dirname(claim)]) ignoreSystemError(() => rmdirSync(folder));
    },
  };
}
