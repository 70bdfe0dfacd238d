import { fstatSync, readSync } from 'node:fs';
import { Failure, systemCode } from '../signal';
import { elapsed, sleep } from './clock';

const MIB = 1024 * 1024;

/** Reads until the input ends, passes `limit` bytes, or has nothing more to give at the deadline. */
function read(limit: number, deadline = Number.POSITIVE_INFINITY): Buffer {
  const chunks: Buffer[] = [];
  const buffer = Buffer.allocUnsafe(64 * 1024);
  for (let size = 0, count = -1; count !== 0 && size <= limit; ) {
    try {
      count = readSync(0, buffer, 0, buffer.length, null);
      chunks.push(Buffer.from(buffer.subarray(0, count)));
      size += count;
    } catch (error) {
      if (systemCode(error) === 'EOF') break; // How Windows ends a pipe.
      if (systemCode(error) !== 'EAGAIN') throw error;
      if (elapsed() > deadline) break;
      sleep(1);
    }
  }
  return Buffer.concat(chunks);
}

/** All of standard input. A terminal counts as empty, since the program never prompts. */
export function readStdin(): Buffer {
  const bytes = fstatSync(0).isCharacterDevice() ? Buffer.alloc(0) : read(MIB);
  if (bytes.length > MIB) throw new Failure('TOO_LONG', 'Standard input is over 1 MiB.', 'Send it in smaller parts.');
  return bytes;
}

/** A hook's event. A host that keeps the pipe open holds it up for two seconds at most. Throws if it is no JSON. */
export function readEvent(): Record<string, unknown> {
  const stats = fstatSync(0);
  if (stats.isCharacterDevice()) return {};
  if (stats.isFIFO() || stats.isSocket()) unblockStdin();
  return JSON.parse(
    read(128 * MIB, elapsed() + 2000)
      .toString()
      .trim(),
  );
}

/** Node has no call for this, but opening the pipe does it. `process.stdin` would load the network stack to open it. */
function unblockStdin(): void {
  type Binding = (name: string) => { Pipe: new (type: number) => { open(fd: number): void } };
  try {
    new ((process as unknown as { binding: Binding }).binding('pipe_wrap').Pipe)(0).open(0);
  } catch {
    process.stdin.pause();
  }
}
