// The user's private folder in the system's temporary folder. It holds the hook's stamps and the output of a failed
// `verify`, which must not be in the work tree. No command fails because it cannot be written.

import { lstatSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { ignoreSystemError } from './files';

/** A key may come from outside, as a conversation's id does, so only its hash is used as a name. */
export function privatePath(key: unknown[]): string {
  return join(tmpdir(), `signal-task-${process.getuid?.() ?? 'stamps'}`, hash(JSON.stringify(key)));
}

/** FNV-1a, since loading `node:crypto` would slow every hook. */
function hash(text: string): string {
  let value = 0xcbf29ce484222325n;
  for (let i = 0; i < text.length; i++)
    value = BigInt.asUintN(64, (value ^ BigInt(text.charCodeAt(i))) * 0x100000001b3n);
  return value.toString(16);
}

/** Creates the folder of a private path. False if that fails, or if another user has put a folder or link there. */
export function claimFolder(path: string): boolean {
  const user = process.getuid?.();
  const isOwn = ignoreSystemError(() => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    return user === undefined || lstatSync(dirname(path)).uid === user;
  });
  return isOwn ?? false;
}

/** False if the text cannot be saved. A reader sees the old text or the new one, never a part. */
export function savePrivately(path: string, text: string): boolean {
  const save = () => {
    writeFileSync(`${path}.${process.pid}`, text);
    renameSync(`${path}.${process.pid}`, path);
    return true;
  };
  return claimFolder(path) && (ignoreSystemError(save) ?? false);
}
