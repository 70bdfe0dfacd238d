// A stamp is a JSON file in which the hook remembers something of a conversation from one event to the next.

import { readFileSync } from 'node:fs';
import { isExpected } from '../signal';
import type { Lock } from './lock';
import { claimFolder, privatePath, savePrivately } from './temporary';

/** In milliseconds. Hosts stop a hook after 10 s, and it may need 2 s for git. */
const LOCK_TIMEOUT = 2_000;

export interface StampFile<T> {
  /** Undefined where there is none yet. */
  read(): T | undefined;
  /** False if it cannot be saved. */
  save(stamp: T): boolean;
  /** Runs `action` while no other hook runs one on this stamp. Undefined if the lock or the action fails. */
  withLock<R>(action: () => R | Promise<R>): Promise<R | undefined>;
}

export function openStamp<T>(key: unknown[]): StampFile<T> {
  const path = privatePath(key);
  return {
    read() {
      try {
        return JSON.parse(readFileSync(path, 'utf8'));
      } catch {
        return undefined;
      }
    },
    save: (stamp) => savePrivately(path, JSON.stringify(stamp)),
    async withLock(action) {
      const { acquireLock } = await import('./lock.js');
      let lock: Lock | undefined;
      try {
        if (!claimFolder()) return undefined;
        lock = acquireLock(path, LOCK_TIMEOUT);
        return await action();
      } catch (error) {
        if (isExpected(error)) return undefined;
        throw error;
      } finally {
        lock?.release();
      }
    },
  };
}
