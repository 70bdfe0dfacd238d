// Reads a hook's event from standard input. A host that sends nothing and keeps the pipe open cannot hold the hook up.

import { isObject, type JsonObject } from './settings';

const PATIENCE = 2_000;
const LARGEST = 128 * 1024 * 1024;

export function readEvent(): Promise<JsonObject | undefined> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const parsed = () => {
      try {
        const event: unknown = JSON.parse(Buffer.concat(chunks).toString().trim());
        return isObject(event) ? event : undefined;
      } catch {
        return undefined;
      }
    };
    setTimeout(() => resolve(parsed()), PATIENCE);
    process.stdin.on('error', () => resolve(undefined));
    process.stdin.on('end', () => resolve(parsed()));
    process.stdin.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= LARGEST) chunks.push(chunk);
      // A small event arrives whole, and need not wait for the pipe to close.
      const event = chunks.length === 1 && parsed();
      if (event) resolve(event);
    });
  });
}
