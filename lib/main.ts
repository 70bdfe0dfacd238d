// argv → command → print → exit code. The only file that prints.

import { writeSync } from 'node:fs';
import { dispatch } from './commands/table';
import { Failure, type Reply, render, systemCode, toFailure } from './signal';
import { sleep } from './system/clock';

export async function main(argv: string[]): Promise<void> {
  Error.stackTraceLimit = 0; // No stack is ever printed, and each costs time to take.
  // Whatever is thrown, here or in a callback, ends as a token. Only a hook must exit 0, so as not to block a prompt.
  const fail = (error: unknown) => finish(argv[0] === 'hook' ? { output: '' } : toFailure(error));
  process.on('uncaughtException', fail);
  try {
    finish(await dispatch(argv));
  } catch (error) {
    fail(error);
  }
}

function finish(reply: Reply): never {
  print('output' in reply ? reply.output : render(reply));
  process.exit(reply instanceof Failure || ('failed' in reply && reply.failed) ? 1 : 0);
}

/** Writes to the descriptor itself: `process.stdout` is slow to load, and `exit` would cut its queue short. */
function print(text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(1, bytes, written);
    } catch (error) {
      if (systemCode(error) !== 'EAGAIN') return; // The reader has gone.
      sleep(2);
    }
  }
}
