import { fstatSync, readSync } from 'node:fs';
import { Failure, systemCode } from '../signal';
import { sleep } from './clock';

const LIMIT = 1024 * 1024;

/** All of standard input. A terminal counts as empty, since the program never prompts. */
export function readStdin(): Buffer {
  if (fstatSync(0).isCharacterDevice()) return Buffer.alloc(0);
  const buffer = Buffer.allocUnsafe(LIMIT + 1);
  let size = 0;
  for (let count = -1; count !== 0 && size <= LIMIT; ) {
    try {
      count = readSync(0, buffer, size, buffer.length - size, null);
      size += count;
    } catch (error) {
      if (systemCode(error) === 'EOF') break; // How Windows ends a pipe.
      if (systemCode(error) !== 'EAGAIN') throw error;
      sleep(2);
    }
  }
  if (size > LIMIT) throw new Failure('TOO_LONG', 'Standard input is over 1 MiB.', 'Send it in smaller parts.');
  return buffer.subarray(0, size);
}
