// The user's private folder in the system's temporary folder. It holds the hook's stamps and the output of a failed
// `verify`, which must not be in the work tree. No command fails because it cannot be written.

import { lstatSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HOUR } from './clock';
import { ignoreSystemError } from './files';

const KEPT_FOR = 30 * 24 * HOUR;

function privateFolder(): string {
  return join(tmpdir(), `signal-task-${process.getuid?.() ?? 'stamps'}`);
}

/** A key may come from outside, as a conversation's id does, so only its hash is used as a name. */
export function privatePath(key: unknown[]): string {
  return join(privateFolder(), hash(JSON.stringify(key)));
}

/** FNV-1a, since loading `node:crypto` would slow every hook. */
export function hash(text: string): string {
  let value = 0xcbf29ce484222325n;
  for (let i = 0; i < text.length; i++)
    value = BigInt.asUintN(64, (value ^ BigInt(text.charCodeAt(i))) * 0x100000001b3n);
  return value.toString(16);
}

/** Creates the folder. False if that fails, or if another user has put a folder or link there. */
export function claimFolder(): boolean {
  const user = process.getuid?.();
  const isOwn = ignoreSystemError(() => {
    mkdirSync(privateFolder(), { recursive: true, mode: 0o700 });
    return user === undefined || lstatSync(privateFolder()).uid === user;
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
  return claimFolder() && (ignoreSystemError(save) ?? false);
}

/** A hash, alone or as in `HASH.log`, `HASH.PID` and `.HASH.lock`. */
const OWN_NAME = /^\.?[\da-f]{1,16}(?:\.log|\.lock|\.\d+)?$/;

/** The system dates the files, so TASK_NOW does not count here. */
export function removeOldFiles(): void {
  const names = (claimFolder() && ignoreSystemError(() => readdirSync(privateFolder()))) || [];
  for (const name of names.filter((one) => OWN_NAME.test(one))) {
    const path = join(privateFolder(), name);
    // Another hook may be removing it too.
    ignoreSystemError(() => {
      if (Date.now() - lstatSync(path).mtimeMs > KEPT_FOR) rmSync(path, { recursive: true });
    });
  }
}
