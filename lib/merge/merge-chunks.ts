// Merges three lists of chunks: finds each chunk in all three, has the caller merge its lines, and orders the results.

import { type Line, withoutLineEnd } from '../tasks/lines';
import { groupBy } from '../tasks/pairing';
import { type Chunk, isHeading } from './chunks';
import { orderChunks, type VersionsOf } from './order';
import { groupChunkVersions } from './prose';
import { chooseVersion, type Three, type Versions } from './versions';

/** Gives a chunk's merged lines, or undefined to drop it. `chunk` is ours, or else theirs. */
export type Resolver = (chunk: Chunk, versions: Versions<Chunk>) => Line[] | undefined;

/** `bothReordered` has the projects in which each side moved tasks in its own way. */
export function mergeChunks(three: Three<Chunk[]>, resolve: Resolver) {
  const matches = groupChunkVersions(three);
  const versionsOf: VersionsOf = (chunk) => matches.get(chunk) as Versions<Chunk>;
  const merged = new Map<Versions<Chunk>, Chunk>();
  for (const versions of new Set([...three.ours, ...three.theirs].map(versionsOf))) {
    const lines = resolve((versions.ours ?? versions.theirs) as Chunk, versions);
    if (lines) merged.set(versions, withLines(versions, lines));
  }

  const isKept = (chunk: Chunk) => merged.has(versionsOf(chunk));
  for (const chunk of [three.ours, three.theirs].flatMap((side) => findNeededHeadings(side, versionsOf, isKept))) {
    merged.set(versionsOf(chunk), withLines(versionsOf(chunk), chunk.lines));
  }

  const { order, bothReordered } = orderChunks(three, versionsOf, isKept);
  return { chunks: order.map((chunk) => merged.get(versionsOf(chunk)) as Chunk), bothReordered };
}

/** The merged chunk. What comes from their side takes the line ends of our file. */
function withLines(versions: Versions<Chunk>, lines: Line[]): Chunk {
  const { ours, theirs } = versions;
  if (ours) return { ...ours, lines, gap: mergeGap(ours, versions) };
  const chunk = theirs as Chunk;
  return { ...chunk, lines: lines.map(withoutLineEnd), gap: chunk.gap.map(withoutLineEnd) };
}

function mergeGap(ours: Chunk, versions: Versions<Chunk>): Line[] {
  const sizeOfGap = ({ gap }: Chunk) => gap.length;
  const chosen = chooseVersion(versions, sizeOfGap, () => ours) ?? ours;
  return chosen === ours ? ours.gap : chosen.gap.map(withoutLineEnd);
}

/**
 * One side may delete a heading under which the opposite side, given here, has added something. That would then belong
 * to the heading or task above. So for each deleted heading, this returns:
 *
 * - the heading and its text, if nothing shared is left under it, and `side` has text or a task there that is kept;
 * - only the heading, if something shared is left under it, and `side` has typed text there;
 * - otherwise nothing.
 */
function findNeededHeadings(side: Chunk[], versionsOf: VersionsOf, isKept: (chunk: Chunk) => boolean): Chunk[] {
  const isShared = (chunk: Chunk) => !!versionsOf(chunk).ours && !!versionsOf(chunk).theirs;
  const byHeading = groupBy(side, (chunk) => chunk.heading);
  const deletedHeadings = side.filter((chunk) => isHeading(chunk) && !isKept(chunk));
  return deletedHeadings.flatMap((heading) => {
    const chunks = byHeading.get(heading) ?? [];
    const text = chunks.filter(({ kind }) => kind === 'text');
    const tasks = chunks.filter(({ kind }) => kind === 'task');
    const hasNewText = text.some((line) => isKept(line) && !isShared(line));
    if ([...text, ...tasks].some(isShared)) return hasNewText ? [heading] : [];
    return hasNewText || tasks.some(isKept) ? [heading, ...text] : [];
  });
}
