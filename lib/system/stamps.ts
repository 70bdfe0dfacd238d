// What the after-tool hook remembers of a conversation. Stamps are kept in the temporary folder, not in the work tree.

import { lstatSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ignoreSystemError } from './files';

/** FNV-1a, since loading `node:crypto` would slow every hook. */
export function hash(text: string): string {
  let value = 0xcbf29ce484222325n;
  for (let i = 0; i < text.length; i++)
    value = BigInt.asUintN(64, (value ^ BigInt(text.charCodeAt(i))) * 0x100000001b3n);
  return value.toString(16);
}

export interface StampFile<T> {
  /** Undefined where there is none yet. */
  read(): T | undefined;
  /** False if it cannot be saved. */
  save(stamp: T): boolean;
}

export function openStamp<T>(conversation: string): StampFile<T> {
  const user = process.getuid?.();
  const folder = join(tmpdir(), `signal-task-${user ?? 'stamps'}`);
  // A conversation's id comes from outside, so only its hash is used as a name.
  const file = join(folder, hash(conversation));
  return {
    read() {
      try {
        return JSON.parse(readFileSync(file, 'utf8'));
      } catch {
        return undefined;
      }
    },
    save(stamp) {
      const saved = ignoreSystemError(() => {
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        // The temporary folder is shared, so a folder or a link that another user put there is not written to.
        if (user !== undefined && lstatSync(folder).uid !== user) return false;
        // Hosts run tools in parallel, and another hook must not read half a stamp.
        writeFileSync(`${file}.${process.pid}`, JSON.stringify(stamp));
        renameSync(`${file}.${process.pid}`, file);
        return true;
      });
      return saved ?? false;
    },
  };
}
