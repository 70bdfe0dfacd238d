// argv → command → print → exit code.
// Commands return their reply or throw, and only this file prints. So no run ends without its token, or its JSON.

import { fstatSync, writeSync } from 'node:fs';
import { dispatch, replyToError } from './commands/dispatch';
import { CutOffText } from './commands/normalize';
import { printable, type Reply, systemCode, toOutput } from './signal';
import { sleep } from './system/clock';
import { ignoreSystemError } from './system/files';

export async function main(argv: string[]): Promise<void> {
  // An error in a callback bypasses `dispatch`, but must end as a token too.
  process.on('uncaughtException', (error) => finish(replyToError(argv, error)));
  finish(await dispatch(argv, (line) => print(`${printable(line)}\n`)));
}

function finish(reply: Reply): never {
  const { output, failed } = toOutput(reply);
  print(output);
  // In `note P1-A1 'a > b'`, cmd.exe has sent standard output to a file named `b'`, where nobody would see the token.
  if (reply instanceof CutOffText) ignoreSystemError(() => fstatSync(1).isFile() && writeSync(2, output));
  process.exit(failed ? 1 : 0);
}

/** Writes to the descriptor itself, because `process.exit` drops whatever `process.stdout` still has queued. */
function print(text: string): void {
  // A Windows console would read our bytes in its own code page. The stream sends it characters, synchronously.
  if (process.platform === 'win32' && process.stdout.isTTY) {
    process.stdout.write(text);
    return;
  }
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(1, bytes, written);
    } catch (error) {
      // EAGAIN means that the pipe is full, so we wait for its reader. Any other error means that the reader has gone.
      if (systemCode(error) !== 'EAGAIN') return;
      sleep(2);
    }
  }
}
