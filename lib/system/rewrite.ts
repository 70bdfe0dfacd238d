// Replaces files so that nothing is lost.
//
// `rewrite` takes these steps, in this order:
//   1. lock each file, which keeps other commands out;
//   2. read them, and let the caller work out their new bytes;
//   3. write and flush every temporary file, so that a full disk stops us before anything has changed;
//   4. read the files again, and go back to 2 if an editor, which takes no lock, has saved meanwhile;
//   5. rename each into place, in the caller's order, and flush its folder.
// A reader, or a crash, therefore finds the old file or the new one, never a part.

import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsyncSync,
  openSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { Failure, isExpected, systemCode } from '../signal';
import { elapsed, sleep } from './clock';
import { type Content, ignoreSystemError, readIfPresent, realPath, retryWhileHeldOpen } from './files';
import { acquireLock, type Lock, lockFolder } from './lock';

/**
 * `change` returns each file's new bytes, or undefined to leave it, and a result for the caller. It may run again.
 * `timeout` is how many milliseconds to wait for one running writer, and also how long to keep retrying.
 */
export async function rewrite<T>(
  files: { path: string; read?: (path: string) => Promise<Content> }[],
  change: (contents: Content[]) => Promise<{ contents: Content[]; result: T }>,
  timeout = 10_000,
): Promise<T> {
  const paths = files.map(({ path }) => path);
  const targets = paths.map(realPath);
  if (new Set(targets).size < targets.length) {
    throw new Failure('CONFIG', `Two of ${paths.join(', ')} are one file.`, 'Give each a file of its own.');
  }
  for (let deadline: number | undefined; elapsed() < (deadline ?? Number.POSITIVE_INFINITY); sleep(10)) {
    const locks: Lock[] = [];
    try {
      for (const target of targets) locks.push(acquireLock(target, timeout));
      const before = await Promise.all(targets.map((target, i) => (files[i]?.read ?? readIfPresent)(target)));
      const { contents, result } = await change(before);
      if (replace(locks, before, contents)) return result;
    } catch (error) {
      if (!wasDisturbed(error, locks, targets)) throw error;
    } finally {
      for (const lock of locks) lock.release();
    }
    deadline ??= elapsed() + timeout;
  }
  throw new Failure('LOCKED', 'Another program keeps saving the file.', 'Stop it, then try again.');
}

/** Whether to retry: another writer has removed our claim, `git clean` our temporary file, or a checkout the file. */
function wasDisturbed(error: unknown, locks: Lock[], targets: string[]): boolean {
  if (!systemCode(error)) return false;
  const isFileGone = systemCode(error) === 'ENOENT' && targets.every((target) => existsSync(dirname(target)));
  return isFileGone || !locks.every((lock) => lock.held());
}

/** Removes the lock that a crash left on a file that this command does not write. A running writer's lock stays. */
export function clearDeadLock(path: string): void {
  try {
    const target = existsSync(path) ? realPath(path) : path;
    if (existsSync(lockFolder(target))) acquireLock(target, 0).release();
  } catch (error) {
    if (!isExpected(error)) throw error;
  }
}

/** False, with nothing changed, if a file is no longer what was read. */
function replace(locks: Lock[], before: Content[], after: Content[]): boolean {
  const staged = locks.flatMap((lock, i) => {
    const bytes = after[i];
    return bytes && !before[i]?.equals(bytes) ? [{ from: stage(lock, bytes), to: lock.file }] : [];
  });
  if (staged.length === 0) return true;
  const unchanged = locks.every(({ file }, i) => {
    const earlier = before[i];
    const current = readIfPresent(file);
    return earlier && current ? earlier.equals(current) : earlier === current;
  });
  if (!unchanged) return false;
  for (const { from, to } of staged) {
    // On Windows the file's permissions are known to be fine by now, so these codes too mean that it is held open.
    retryWhileHeldOpen(to, () => renameSync(from, to), process.platform === 'win32' ? ['EPERM', 'EACCES'] : []);
    flushFolder(dirname(to));
  }
  return true;
}

function stage(lock: Lock, bytes: Buffer): string {
  const old = statSync(lock.file, { throwIfNoEntry: false });
  if (old) accessSync(lock.file, constants.W_OK); // A rename alone would replace a read-only file.
  const temporary = lock.temporary();
  const fd = openSync(temporary, 'wx', old?.mode);
  try {
    writeFileSync(fd, bytes);
    const made = fstatSync(fd);
    if (old && (old.uid !== made.uid || old.gid !== made.gid || old.mode !== made.mode)) {
      // The group first: any member may keep that, while only root may keep the owner.
      ignoreSystemError(() => fchownSync(fd, -1, old.gid));
      ignoreSystemError(() => fchownSync(fd, old.uid, -1));
      ignoreSystemError(() => fchmodSync(fd, old.mode));
    }
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
  return temporary;
}

/** Windows and some file systems cannot flush a folder. The file is in place by now, so that is not a failure. */
function flushFolder(folder: string): void {
  const fd = ignoreSystemError(() => openSync(folder, 'r'));
  if (fd === undefined) return;
  ignoreSystemError(() => fsyncSync(fd));
  closeSync(fd);
}
