// Reads the finished tasks in archive.md. No command fails because of that file: an error is returned as `problem`.

import { join } from 'node:path';
import { isExpected, toFailure } from '../signal';
import { readIfPresent } from '../system/files';
import { ARCHIVE } from '../system/root';
import type { Workspace } from '../system/workspace';
import { decode, encodingOf } from '../tasks/encoding';
import { mentionsAnyId } from '../tasks/identity';
import type { Line } from '../tasks/lines';
import { findConflictMarker, takeSide } from '../tasks/read/markers';
import { type Archive, NO_ARCHIVE } from '../tasks/read/model';
import { parseOrEmpty, parseTaskFile } from '../tasks/read/parse';

/**
 * archive.md only grows. Given `ids`, it is therefore parsed only if it has one of them: with 1,000 archived tasks,
 * `complete` would otherwise take a fifth longer.
 */
export function readArchive({ root }: Workspace, ids?: () => string[]): Archive {
  try {
    const bytes = readIfPresent(join(root, ARCHIVE));
    if (!bytes || (ids && !isWorthParsing(bytes, ids()))) return NO_ARCHIVE;
    return parseArchive(decode(bytes, ARCHIVE));
  } catch (error) {
    if (!isExpected(error)) throw error;
    return { ...NO_ARCHIVE, problem: toFailure(error).message };
  }
}

function isWorthParsing(bytes: Buffer, ids: string[]): boolean {
  if (encodingOf(bytes).startsWith('utf16')) return true;
  const text = bytes.toString('latin1');
  return text.includes('<<<<<<<') || mentionsAnyId(text, ids);
}

/** If it has conflict markers, the tasks of both sides count as archived. */
function parseArchive(lines: Line[]): Archive {
  try {
    return parseTaskFile(lines, ARCHIVE);
  } catch (error) {
    if (findConflictMarker(lines) < 0) throw error;
    const bothSides = [...takeSide(lines, 'ours'), ...takeSide(lines, 'theirs')];
    return { ...parseOrEmpty(bothSides), problem: toFailure(error).message };
  }
}
