// Finds git's conflicts in our files, for `merge` to resolve and for `check` to report.
// The merge starts afresh from git's index, so it would undo whatever a person has changed in the conflicted file
// since. It therefore runs only on a file that is still as git left it.

import { join } from 'node:path';
import { mapThree, type Side, type Three } from '../merge/versions';
import { Failure } from '../signal';
import { GitError, ifGitFails } from '../system/git';
import { ACTIVE, ARCHIVE, INTENT } from '../system/root';
import { findUnmerged, redoTextMerge, TrackedFile } from '../system/unmerged';
import type { GitSession, Workspace } from '../system/workspace';
import { decode } from '../tasks/encoding';
import type { Line } from '../tasks/lines';
import { conflictAt } from '../tasks/read/markdown';
import { CONFLICT_MARKER, findConflictMarker, takeSide } from '../tasks/read/markers';
import { tryParse } from '../tasks/read/parse';
import { formatIntentConflict, readIntent } from './intent';

/** A file that git lists as conflicted. */
export interface Conflict {
  versions: Three<Line[]>;
  theirBytes: Buffer;
  /** A person, or an earlier `merge`, has taken the markers out. */
  isResolved: boolean;
}

export async function readConflict(
  { root, git }: Workspace,
  name: string,
  lines: Line[],
): Promise<Conflict | undefined> {
  const file = new TrackedFile(git, join(root, name));
  try {
    const stages = await file.unmerged();
    if (!stages) {
      if (!hasMarkersOutsideFences(lines)) return undefined;
      const byHand = 'Resolve them by hand, and then stage the file with `git add`.';
      const cure = (await file.canUnresolve()) ? `${byHand} Or ${formatMergeAfresh(name)}.` : byHand;
      throw conflictError(name, lines, 'git no longer holds the versions behind its markers', cure);
    }
    const versions = mapThree(stages, (bytes) => decode(bytes, name));
    const conflict = { versions, theirBytes: stages.theirs, isResolved: false };
    const hasMarkers = hasMarkersOutsideFences(lines) || hasNewMarkers(lines, versions);
    // A binary file gets no markers, so commands may have changed it since the conflict. All of that counts as ours.
    if (!hasMarkers && (await file.isBinary(stages))) return { ...conflict, versions: { ...versions, ours: lines } };

    // Git does not always record what it wrote, and then it is asked to merge the versions once more.
    const record = decode(await file.at('AUTO_MERGE'), name);
    if (hasSameSides(lines, record) || (await isGitsOwnMerge(git, lines, stages))) return conflict;
    if (!hasMarkers) return { ...conflict, isResolved: true };
    const cause =
      'it is not as git would have left it. `merge` cannot tell why, and if there is an edit, it would be lost';
    throw conflictError(name, lines, cause, `Resolve the rest by hand. Or ${formatMergeAfresh(name)}.`);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    if (!hasMarkersOutsideFences(lines)) return undefined;
    throw new Failure('NO_GIT', `${name} has conflict markers, but ${error.message}.`, 'Resolve them by hand.');
  }
}

/** The copy comes first, because the checkout erases all that was typed since the conflict. */
export function formatMergeAfresh(name: string): string {
  return `copy ${name} aside, run \`git checkout --merge ${name}\` and \`merge\`, and redo any edit from the copy`;
}

/** Whether the lines are what git makes of the three versions, so that nobody has edited them since. */
export async function isGitsOwnMerge(git: GitSession, lines: Line[], versions: Three<Buffer>): Promise<boolean> {
  for (const algorithm of ['histogram', 'myers']) {
    if (hasSameSides(lines, decode(await redoTextMerge(git, versions, algorithm), 'The merged file'))) return true;
  }
  return false;
}

/** The parser reads markers in a fence as an example. Only git can tell whether they are a conflict after all. */
export async function rejectConflictInFence({ root, git }: Workspace, lines: Line[]): Promise<void> {
  const stages = await new TrackedFile(git, join(root, ACTIVE)).unmerged().catch(ifGitFails(undefined));
  const versions = stages && mapThree(stages, (bytes) => decode(bytes, ACTIVE));
  if (versions && hasNewMarkers(lines, versions)) throw conflictAt(findConflictMarker(lines), ACTIVE);
}

/** Markers that are only an example were in one side's version already. */
function hasNewMarkers(lines: Line[], { ours, theirs }: Three<Line[]>): boolean {
  const count = (version: Line[]) => version.filter(({ text }) => CONFLICT_MARKER.test(text)).length;
  return [ours, theirs].every((side) => count(lines) > count(side));
}

/** Markers that are only in a fence are an example. */
function hasMarkersOutsideFences(lines: Line[]): boolean {
  return findConflictMarker(lines) >= 0 && !tryParse(lines);
}

/** Compares both sides of the conflicts, so that the markers' style, blank lines and trailing spaces do not count. */
function hasSameSides(lines: Line[], other: Line[]): boolean {
  const textOf = (version: Line[], side: Side) =>
    takeSide(version, side)
      .flatMap(({ text }) => text.trimEnd() || [])
      .join('\n');
  return (['ours', 'theirs'] as const).every((side) => textOf(lines, side) === textOf(other, side));
}

export function conflictError(name: string, lines: Line[], cause: string, cure: string): Failure {
  const at = Math.max(findConflictMarker(lines), 0);
  return new Failure(`CONFLICT:${at + 1}`, `${name} stays as it is: ${cause}.`, cure);
}

/**
 * Each of our files that git lists as conflicted, with a line that says what to do. Markers would not show them all:
 * there are none where one side has deleted the file, and those in a fence read as an example.
 */
export async function describeConflicts({ root, git }: Workspace): Promise<Map<string, string>> {
  const lines = new Map<string, string>();
  for (const name of await findUnmerged(git, root, [ACTIVE, ARCHIVE, INTENT])) {
    const cure = name === INTENT ? 'Resolve it by hand' : 'Run `merge`';
    lines.set(name, `Git has a conflict in ${name}. ${cure}, and then stage it with \`git add\`.`);
  }
  // Markers give the line, and they may have been staged.
  for (const line of formatIntentConflict(readIntent(root))) lines.set(INTENT, line);
  return lines;
}
