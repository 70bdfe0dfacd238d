// Standard input, which is read only for a lone `-` and by `hook`. A terminal counts as empty: we never prompt.

import { Failure } from '../signal';

const MIB = 1024 * 1024;

/** A hook waits this many milliseconds for its event, which with Node's own start stays under two seconds. */
const EVENT_TIMEOUT = 1500;

/** Reads until the input ends, passes `limit` bytes, is whole by `isWhole`, or has taken `timeout` milliseconds. */
function readUpTo(limit: number, isWhole?: (chunks: Buffer[]) => boolean, timeout?: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const finish = () => resolve(Buffer.concat(chunks));
    if (process.stdin.isTTY) return finish();
    if (timeout) setTimeout(finish, timeout);
    process.stdin.on('end', finish).on('error', reject);
    process.stdin.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limit || isWhole?.(chunks)) finish();
    });
  });
}

export async function readStdin(): Promise<Buffer> {
  const bytes = await readUpTo(MIB);
  if (bytes.length > MIB) throw new Failure('TOO_LONG', 'Standard input is over 1 MiB.', 'Send it in smaller parts.');
  return bytes;
}

export type HookEvent = Record<string, unknown>;

/** A hook's event, or undefined if none comes. A host may keep the pipe open, so a whole event ends the wait. */
export async function readEvent(): Promise<HookEvent | undefined> {
  const isWhole = (chunks: Buffer[]) =>
    String(chunks.at(-1)).trimEnd().endsWith('}') && parseEvent(Buffer.concat(chunks)) !== undefined;
  return parseEvent(await readUpTo(128 * MIB, isWhole, EVENT_TIMEOUT));
}

function parseEvent(bytes: Buffer): HookEvent | undefined {
  try {
    return JSON.parse(bytes.toString().trim());
  } catch {
    return undefined;
  }
}
