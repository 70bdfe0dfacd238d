// Reads files that may be missing. A missing file gives undefined; any other error is thrown, and becomes an IO token.

import { closeSync, constants, openSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { Failure, systemCode } from '../signal';
import { elapsed, sleep } from './clock';

/** A file's bytes, or undefined where there is no file. */
export type Content = Buffer | undefined;

/** The result of `action`, or undefined on a system error (with one of `codes`, if any are given). */
export function ignoreSystemError<T>(action: () => T, ...codes: string[]): T | undefined {
  try {
    return action();
  } catch (error) {
    const code = systemCode(error);
    if (!code || (codes.length > 0 && !codes.includes(code))) throw error;
    return undefined;
  }
}

/** Windows refuses a file that an editor, a sync client or a virus scanner has open. That is usually brief. */
export function retryWhileHeldOpen<T>(path: string, action: () => T, moreCodes: string[] = []): T {
  for (const deadline = elapsed() + 1500; ; sleep(20)) {
    try {
      return action();
    } catch (error) {
      const code = systemCode(error) ?? '';
      if (code !== 'EBUSY' && !moreCodes.includes(code)) throw error;
      if (elapsed() < deadline) continue;
      throw new Failure(
        `IO:${code}`,
        `Another program holds ${basename(path)} open.`,
        'Close it there, then try again.',
      );
    }
  }
}

export function isFile(path: string): boolean {
  return ignoreSystemError(() => statSync(path), 'ENOENT', 'ENOTDIR')?.isFile() ?? false;
}

/** A value that changes whenever the file is saved. Undefined for a file that is missing or empty. */
export function versionOfFile(path: string): string | undefined {
  const stats = ignoreSystemError(() => statSync(path));
  return stats?.size ? [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join() : undefined;
}

export function readIfPresent(path: string): Content {
  // Non-blocking, so that a named pipe in the file's place cannot hang us.
  const open = () => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const fd = ignoreSystemError(() => retryWhileHeldOpen(path, open), 'ENOENT', 'ENOTDIR');
  if (fd === undefined) return undefined;
  try {
    return readFileSync(fd);
  } catch (error) {
    throw Object.assign(error as Error, { message: `${(error as Error).message} '${path}'` });
  } finally {
    closeSync(fd);
  }
}

/** The file behind any symlinks, also where it does not exist yet. */
export function realPath(path: string): string {
  const real = ignoreSystemError(() => realpathSync.native(path), 'ENOENT');
  if (real) return real;
  const link = ignoreSystemError(() => readlinkSync(path), 'ENOENT', 'EINVAL');
  return link ? realPath(resolve(dirname(path), link)) : join(realPath(dirname(path)), basename(path));
}
