// The vocabulary of the merge. Git keeps three versions of a conflicted file: the base that both sides started from,
// ours and theirs. Every stage finds one thing in all three, and then keeps the side that changed it:
//
//   base    ours    theirs    result
//   TODO    TODO    done      done       only they changed it
//   a       (gone)  a         (gone)     we deleted it
//   a       (gone)  b         b          an edit beats a deletion
//   a       b       c         ?          the caller decides, or throws a Clash
//
// commands/merge.ts runs these stages, of which the first and the last are in stages.ts:
//
//   mergeConflict        only for a file that git left conflicted; merge-file.ts does it, by calling:
//     match.ts           finds each task and project in all three versions, with tasks/identity.ts
//     merge-task.ts      merges one task, and its note (merge-notes.ts)
//     file-chunks.ts     cuts the file into chunks (chunks.ts)
//     merge-chunks.ts    finds each chunk in all three versions (prose.ts), and puts the results in order (order.ts)
//     disputes.ts        finds the ids that both sides gave out
//   clean-merge.ts       redoes the merge where git reported no conflict, but put text under the wrong task
//   repairFiles          always
//     lost-edits.ts      gives an archived task the other side's change, where active.md no longer has it
//     copies.ts          makes one block of a task that appears twice
//     renumber.ts        replaces the ids that could mean two tasks
//     unseen-edits.ts    quotes what one side typed in a task that the other side completed

export type Side = 'ours' | 'theirs';

export interface Three<T> {
  base: T;
  ours: T;
  theirs: T;
}

/** One thing, such as a task, in each version that has it. */
export type Versions<T> = Partial<Three<T>>;

/** One text that each side changed in its own way. */
export class Clash extends Error {}

export function throwClash(ours: string, theirs: string): never {
  throw new Clash(`ours "${ours.trim()}", theirs "${theirs.trim()}"`);
}

export const VERSIONS = ['base', 'ours', 'theirs'] as const;

export function mapThree<T, U>(three: Three<T>, map: (value: T, version: keyof Three<T>) => U): Three<U> {
  return { base: map(three.base, 'base'), ours: map(three.ours, 'ours'), theirs: map(three.theirs, 'theirs') };
}

/** The table above. `read` gives what is compared, and `ifBothChanged` decides its last row. */
export function chooseVersion<T>(
  { base, ours, theirs }: Versions<T>,
  read: (value: T) => unknown,
  ifBothChanged: (ours: T, theirs: T) => T | undefined,
): T | undefined {
  const isChanged = (side: T) => base === undefined || read(side) !== read(base);
  if (ours === undefined || theirs === undefined) {
    const only = ours ?? theirs;
    return only !== undefined && isChanged(only) ? only : undefined;
  }
  if (!isChanged(theirs) || read(ours) === read(theirs)) return ours;
  return isChanged(ours) ? ifBothChanged(ours, theirs) : theirs;
}
