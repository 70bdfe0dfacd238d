// Finds each chunk in all three versions. Prose has no key, so it is matched by its text and its place.
// `git merge-file` is not enough: it conflicts where the sides edit adjacent lines, as they do here.
//
//   base           ours           theirs         result
//   Buy paint.     Buy oil.       Buy paint.     Buy oil.         a line deleted and a line added in the same
//   Ask Sam.       Ask Sam.       Ask Kim.       Ask Kim.         place are one line, edited
//                  Tidy up.       Tidy up.       Tidy up.         the same new line in the same place is one line

import { groupBy, pairByRules } from '../tasks/pairing';
import { type Chunk, chunkText, isHeading } from './chunks';
import { groupVersions } from './match';
import type { Three, Versions } from './versions';

/** Past this many comparisons, lines are paired by their text alone. */
const LARGEST_TABLE = 4_000_000;

const proseOf = (chunks: Chunk[]) => chunks.filter((chunk) => chunk.key === undefined);
const pairByKey = (first: Chunk[], second: Chunk[]) => pairByRules(first, second, [[(chunk) => chunk.key]]);

/** Each chunk of the three lists with its versions. A landmark is a chunk that two lists share, and marks a place. */
export function groupChunkVersions(three: Three<Chunk[]>): Map<Chunk, Versions<Chunk>> {
  const followed = new Map([three.ours, three.theirs].map((side) => [side, followChunks(three.base, side)]));
  const follow = (_: Chunk[], side: Chunk[]) => followed.get(side) as Map<Chunk, Chunk>;

  // The landmarks that both sides have: chunks with the same key, and lines of the base that both kept.
  const landmarks = pairByKey(three.ours, three.theirs);
  const inTheirs = follow(three.base, three.theirs);
  for (const [old, ours] of follow(three.base, three.ours)) {
    const theirs = inTheirs.get(old);
    if (theirs) landmarks.set(ours, theirs);
  }
  const places = findPlaces(three.ours, three.theirs, landmarks);
  const headingNames = new Map([...nameHeadings(three.ours), ...nameHeadings(three.theirs)]);
  return groupVersions(three, follow, (ours, theirs) => pairAddedChunks(ours, theirs, places, headingNames));
}

/** Each chunk of the base with what it has become on one side. */
function followChunks(base: Chunk[], side: Chunk[]): Map<Chunk, Chunk> {
  const unchanged = new Map([...pairByKey(base, side), ...longestCommonLines(proseOf(base), proseOf(side))]);
  const places = findPlaces(base, side, unchanged);
  // A step that was only ticked finds its own line first, even where the one above it was deleted.
  const asStep = (chunk: Chunk) => places.has(chunk) && `${places.get(chunk)} ${chunkText(chunk).replace(/\[.\]/, '')}`;
  const byPlace = (chunk: Chunk) => places.has(chunk) && `${places.get(chunk)} ${chunk.kind}`;
  const edited = pairByRules(proseOf(base), proseOf(side), [[asStep], [byPlace]]);
  return new Map([...unchanged, ...edited]);
}

/** New prose is the same on both sides if it has the same text, in the same place, under the same heading. */
function pairAddedChunks(
  ours: Chunk[],
  theirs: Chunk[],
  places: Map<Chunk, string>,
  headingNames: Map<Chunk, string>,
): Map<Chunk, Chunk> {
  const placeOf = (chunk: Chunk) => `${places.get(chunk)} ${headingNames.get(chunk.heading ?? chunk)}`;
  // Two new fences both start with ```. Their lines are the same only if the whole fences are, so each text gets a
  // number.
  const fenceNumbers = new Map<string, number>();
  const fenceOf = new Map<Chunk, number | undefined>();
  for (const side of [ours, theirs]) {
    for (const fence of groupBy(side, (one) => 'isHidden' in one && one.isHidden && placeOf(one)).values()) {
      const text = fence.map(chunkText).join('\n');
      if (!fenceNumbers.has(text)) fenceNumbers.set(text, fenceNumbers.size);
      for (const chunk of fence) fenceOf.set(chunk, fenceNumbers.get(text));
    }
  }
  return pairByRules(ours, theirs, [[(one) => one.key ?? `${placeOf(one)} ${fenceOf.get(one)} ${chunkText(one)}`]]);
}

/** A name for each heading. All breaks have the same text, so a break is named after its first task. */
function nameHeadings(chunks: Chunk[]): [Chunk, string][] {
  const tasksUnder = groupBy(chunks, (chunk) => chunk.kind === 'task' && chunk.heading);
  return chunks.filter(isHeading).map((heading) => {
    const firstTask = heading.kind === 'heading' && heading.isBreak ? tasksUnder.get(heading)?.[0] : undefined;
    return [heading, firstTask?.key ?? heading.key ?? chunkText(heading)];
  });
}

/**
 * Names the place of every chunk that is not a landmark, in a way that means the same in both lists. `3 true` is
 * "below landmark 3, with a task between". Tasks are reordered too often to be landmarks that name a place.
 */
function findPlaces(first: Chunk[], second: Chunk[], landmarks: Map<Chunk, Chunk>): Map<Chunk, string> {
  const numbers = new Map([...landmarks].flatMap((pair, i) => pair.map((chunk) => [chunk, i] as const)));
  const places = new Map<Chunk, string>();
  for (const chunks of [first, second]) {
    let place = { landmark: -1, isPastTask: false };
    for (const chunk of chunks) {
      const number = numbers.get(chunk);
      if (number === undefined) places.set(chunk, `${place.landmark} ${place.isPastTask}`);
      else if (chunk.kind === 'task') place.isPastTask = true;
      else place = { landmark: number, isPastTask: false };
    }
  }
  return places;
}

/** A `---` in a fence is not the same line as a break. */
function kindAndText(chunk: Chunk): string {
  return `${chunk.kind} ${chunkText(chunk)}`;
}

/**
 * The longest common subsequence, by the usual table: `best(i, j)` is its length for the lines from i and from j on.
 */
function longestCommonLines(first: Chunk[], second: Chunk[]): Map<Chunk, Chunk> {
  if (first.length * second.length > LARGEST_TABLE) return pairByRules(first, second, [[kindAndText]]);
  const a = first.map(kindAndText);
  const b = second.map(kindAndText);
  const table = new Uint16Array((a.length + 1) * (b.length + 1));
  const best = (i: number, j: number) => table[i * (b.length + 1) + j] ?? 0;
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      table[i * (b.length + 1) + j] = a[i] === b[j] ? best(i + 1, j + 1) + 1 : Math.max(best(i + 1, j), best(i, j + 1));
    }
  }
  const pairs = new Map<Chunk, Chunk>();
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    if (a[i] === b[j]) pairs.set(first[i++] as Chunk, second[j++] as Chunk);
    else if (best(i + 1, j) >= best(i, j + 1)) i++;
    else j++;
  }
  return pairs;
}
