// Finds a file's age sentences in a JSON Lines transcript, which is read as a stream.

import { closeSync, openSync, readSync } from 'node:fs';
import { parseTime } from '../system/clock';

export interface Cue {
  hours: number;
  time: number;
}

/** A longer line is skipped, so that memory stays bounded. */
const LONGEST = 64 * 1024 * 1024;

function* streamLines(path: string): Generator<Buffer> {
  const fd = openSync(path, 'r');
  try {
    let parts: Buffer[] = [];
    let length = 0;
    for (;;) {
      const buffer = Buffer.allocUnsafe(256 * 1024);
      let chunk = buffer.subarray(0, readSync(fd, buffer));
      if (chunk.length === 0) return yield Buffer.concat(parts);
      for (let end = chunk.indexOf('\n'); end >= 0; end = chunk.indexOf('\n')) {
        if (length <= LONGEST) yield Buffer.concat([...parts, chunk.subarray(0, end)]);
        parts = [];
        length = 0;
        chunk = chunk.subarray(end + 1);
      }
      length += chunk.length;
      parts = length > LONGEST ? [] : [...parts, chunk];
    }
  } finally {
    closeSync(fd);
  }
}

function timeOf(line: string): number {
  try {
    const { timestamp } = JSON.parse(line.trim());
    // A number is in seconds or, if too large for that, in milliseconds.
    if (typeof timestamp === 'number') return timestamp < 1e11 ? timestamp * 1000 : timestamp;
    return parseTime(timestamp);
  } catch {
    return Number.NaN;
  }
}

/** Each distinct sentence once, at the time of the first line that holds it. */
export function readCues(path: string, file: string): Cue[] {
  // In JSON the name may follow an escaped line end. It must not be the tail of a longer path.
  const name = `(?<=\\\\[nrt]|[^\\w./-])${file.replaceAll('.', '\\.')}`;
  const sentence = new RegExp(`${name} last changed (at least )?(\\d+\\.\\d) hours(?: and (\\d+) commits)? ago`, 'g');
  // A match is a slice of its line, and would keep all of that line in memory. So the key is made from its numbers.
  const keyOf = ([, atLeast, hours, commits]: RegExpMatchArray) => `${!!atLeast} ${Number(hours)} ${Number(commits)}`;
  const cues = new Map<string, Cue>();
  for (const bytes of streamLines(path)) {
    if (!bytes.includes(' last changed ')) continue;
    const line = bytes.toString();
    const fresh = [...line.matchAll(sentence)].filter((match) => !cues.has(keyOf(match)));
    const time = fresh.length > 0 ? timeOf(line) : Number.NaN;
    if (!Number.isNaN(time)) for (const match of fresh) cues.set(keyOf(match), { hours: Number(match[2]), time });
  }
  return [...cues.values()];
}
