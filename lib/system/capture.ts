// Collects the end of a child's output in a temporary file.
// A pipe would be simpler, but in Codex's sandbox a Node program loses whatever it writes to one. The file is deleted
// as soon as it is open, so a crash leaves nothing, and it is emptied whenever it grows large, so it fills no disk.

import { closeSync, fstatSync, ftruncateSync, openSync, readSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const KEPT_BYTES = 1024 * 1024;
const LARGEST_FILE = 4 * 1024 * 1024;
/** From this size on, the file is emptied even while the child is writing. */
const FLOOD = 4 * LARGEST_FILE;

export interface Capture {
  /** For both of the child's streams, which keeps their lines in order. */
  fd: number;
  /** Closes the file, and gives the end of the output. */
  finish(): string;
}

export function startCapture(): Capture {
  const path = join(tmpdir(), `signal-task-output-${process.pid}-${Math.random().toString(36).slice(2)}`);
  // The child appends, so it writes at the start again once the file has been emptied.
  const fd = openSync(path, 'ax+', 0o600);
  const own = openSync(path, 'r+');
  unlinkSync(path);
  let earlier = '';

  const readEnd = () => {
    const start = Math.max(0, fstatSync(own).size - KEPT_BYTES);
    const buffer = Buffer.alloc(2 * KEPT_BYTES);
    return { start, bytes: buffer.subarray(0, readSync(own, buffer, 0, buffer.length, start)) };
  };
  // Where the start is cut off, the first word is dropped: it could be a key without the prefix that identifies it.
  const afterGap = (bytes: Buffer) => bytes.toString().replace(/^\S*/, '…');
  const timer = setInterval(() => {
    if (fstatSync(own).size <= LARGEST_FILE) return;
    const { start, bytes } = readEnd();
    // What the child has written since that read would be lost, and may be the end of its output. So we try later.
    const { size } = fstatSync(own);
    if (size > start + bytes.length && size < FLOOD) return;
    ftruncateSync(own);
    earlier = afterGap(bytes);
  }, 50);

  return {
    fd,
    finish() {
      clearInterval(timer);
      const { start, bytes } = readEnd();
      for (const open of [fd, own]) closeSync(open);
      return start > 0 ? afterGap(bytes) : earlier + bytes.toString();
    },
  };
}
