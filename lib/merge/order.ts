// Puts merged chunks in order. In each project one side leads: theirs if only they reordered it, otherwise ours.
// The leader's order stays. What only the other side, the follower, has is inserted after the neighbour that it had.
//
// With H and N for headings, and the other letters for tasks:
//
//   base     leader     follower     result
//   A B      A x B      A y B        A x y B       y goes after what the leader added at the same spot
//   A B      B A        A B y        B A y         y was appended, so it goes after all of the leader's tasks
//   H A      H x A      H text A     H text x A    a heading's text stays above its first task
//   A        A x        A N y        A x N y       a new heading does not get the leader's new tasks,
//   A B C    B A C      A B N C      B A N C       or any task that was above it on the follower's side

import { groupBy } from '../tasks/pairing';
import { type Chunk, isHeading, opensSection } from './chunks';
import { mapThree, type Side, type Three, VERSIONS, type Versions } from './versions';

export type VersionsOf = (chunk: Chunk) => Versions<Chunk>;
type Test = (chunk: Chunk) => boolean;

/** Our chunks and theirs that are kept, each once, in the merged order. */
export function orderChunks(three: Three<Chunk[]>, versionsOf: VersionsOf, isKept: Test) {
  const ledBy = (side: Side) => arrange(compareSides(three, side, versionsOf), isKept).filter(isKept);
  const { theirsLeads, bothReordered } = findReordered(three, versionsOf);
  if (theirsLeads.size === 0) return { order: ledBy('ours'), bothReordered };

  // Everything is ordered with ours leading. The chunks of each project that they lead are then replaced, one by one,
  // with the same chunks in their order.
  const projectOf = (chunk: Chunk) => (versionsOf(chunk).ours ?? chunk).under;
  const inTheirOrder = ledBy('theirs');
  const queues = new Map(
    [...theirsLeads].map((project) => [project, inTheirOrder.filter((chunk) => projectOf(chunk) === project).values()]),
  );
  const order = ledBy('ours').map((chunk) => queues.get(projectOf(chunk))?.next().value ?? chunk);
  return { order, bothReordered };
}

/** The projects that only they reordered, and those that both did. Only chunks that stay in a project are compared. */
function findReordered(three: Three<Chunk[]>, versionsOf: VersionsOf) {
  const theirsLeads = new Set<Chunk['under']>();
  const bothReordered = new Set<Chunk['under']>();
  const positionsInBase = new Map(three.base.map((chunk, at) => [versionsOf(chunk), at]));
  for (const project of new Set(three.base.map(({ under }) => under))) {
    const staysHere = (versions: Versions<Chunk>) =>
      VERSIONS.every((one) => versions[one] && versions[one].under === project);
    const orderOf = (chunks: Chunk[]) =>
      chunks
        .map(versionsOf)
        .filter(staysHere)
        .map((versions) => positionsInBase.get(versions))
        .join();
    const { base, ours, theirs } = mapThree(three, orderOf);
    if (theirs === base || theirs === ours) continue;
    if (ours === base) theirsLeads.add(project);
    else bothReordered.add(project);
  }
  return { theirsLeads, bothReordered };
}

/** The two sides, and what can be asked of a chunk of either. */
interface Sides {
  leader: Chunk[];
  follower: Chunk[];
  /** Its index in its own side. */
  indexOf(chunk: Chunk): number;
  /** The same chunk on the opposite side. A chunk that has one is called shared. */
  counterpartOf(chunk: Chunk): Chunk | undefined;
  /** Neither the base nor the opposite side has it. */
  isNew: Test;
}

function compareSides(three: Three<Chunk[]>, leading: Side, versionsOf: VersionsOf): Sides {
  const leader = three[leading];
  const follower = three[leading === 'ours' ? 'theirs' : 'ours'];
  const indexes = new Map([leader, follower].flatMap((side) => side.map((chunk, index) => [chunk, index])));
  const counterpartOf = (chunk: Chunk) => {
    const { ours, theirs } = versionsOf(chunk);
    return chunk === ours ? theirs : ours;
  };
  return {
    leader,
    follower,
    indexOf: (chunk) => indexes.get(chunk) as number,
    counterpartOf,
    isNew: (chunk) => !versionsOf(chunk).base && !counterpartOf(chunk),
  };
}

/** Chunks in a row that only the follower has. They are inserted together. */
interface Run {
  /** By its first chunk. A `section` is a project's heading with no shared task under it. */
  kind: 'text' | 'tasks' | 'heading' | 'section';
  chunks: Chunk[];
  /** The index of the leader's chunk at which the search for the run's spot starts, or -1 at the top. */
  anchor: number;
  /** No shared task follows it under its heading, and it either follows one or is itself a heading. */
  isAppended: boolean;
}

/** The leader's chunks, with the follower's runs inserted among them. */
function arrange(sides: Sides, isKept: Test): Chunk[] {
  const runs = findRuns(sides, isKept);
  // At the same spot a new section goes last, or the other runs would become part of it.
  const sorted = [...runs.filter(({ kind }) => kind !== 'section'), ...runs.filter(({ kind }) => kind === 'section')];
  const runsBySpot = groupBy(sorted, (run) => sides.leader[findSpot(sides, run)] ?? 'top');
  const insertedAfter = (spot: Chunk | 'top') => runsBySpot.get(spot)?.flatMap(({ chunks }) => chunks) ?? [];
  return [...insertedAfter('top'), ...sides.leader.flatMap((chunk) => [chunk, ...insertedAfter(chunk)])];
}

function findRuns(sides: Sides, isKept: Test): Run[] {
  const aboveSharedTask = findAboveSharedTask(sides);
  const movedAway = findMovedAway(sides);
  const runs: Run[] = [];
  let openRun: Run | undefined;
  // The leader's indexes of the latest shared chunk, and of the lowest one since the latest shared heading.
  let latest = -1;
  let lowest = -1;
  let isBelowSharedTask = false;

  for (const chunk of sides.follower) {
    const counterpart = sides.counterpartOf(chunk);
    if (counterpart) {
      if (chunk.kind === 'task' || isHeading(chunk)) isBelowSharedTask = chunk.kind === 'task';
      if (movedAway.has(chunk)) continue;
      latest = sides.indexOf(counterpart);
      lowest = isHeading(chunk) ? latest : Math.max(lowest, latest);
      openRun = undefined;
    } else if (isKept(chunk)) {
      const hasNoSharedTaskBelow = !aboveSharedTask.has(chunk);
      const kind = kindOfRun(chunk, { hasNoSharedTaskBelow });
      if (!openRun || !continuesRun(openRun, kind)) {
        const isAppended = hasNoSharedTaskBelow && (isBelowSharedTask || kind === 'heading');
        openRun = { kind, chunks: [], anchor: kind === 'heading' ? lowest : latest, isAppended };
        runs.push(openRun);
      }
      openRun.chunks.push(chunk);
    }
  }
  return runs;
}

function kindOfRun(first: Chunk, { hasNoSharedTaskBelow }: { hasNoSharedTaskBelow: boolean }): Run['kind'] {
  if (opensSection(first) && hasNoSharedTaskBelow) return 'section';
  if (isHeading(first)) return 'heading';
  return first.kind === 'text' ? 'text' : 'tasks';
}

/** All that is under a new heading stays with it. Otherwise text and tasks are placed separately. */
function continuesRun(run: Run, kind: Run['kind']): boolean {
  return kind !== 'section' && (run.kind === kind || run.kind === 'heading' || run.kind === 'section');
}

/** The follower's chunks whose next shared task comes before the next shared heading. */
function findAboveSharedTask({ follower, counterpartOf }: Sides): Set<Chunk> {
  const found = new Set<Chunk>();
  let isAbove = false;
  for (const chunk of follower.toReversed()) {
    if (isAbove) found.add(chunk);
    if (counterpartOf(chunk) && (chunk.kind === 'task' || isHeading(chunk))) isAbove = chunk.kind === 'task';
  }
  return found;
}

/**
 * The follower's shared chunks that the leader has in another project, or under another of the shared headings. They
 * are not anchors, since the follower's new neighbours would move along with them.
 */
function findMovedAway({ leader, follower, counterpartOf }: Sides): Set<Chunk> {
  const sharedHeadingOf = new Map<Chunk, Chunk | undefined>();
  for (const side of [leader, follower]) {
    let heading: Chunk | undefined;
    for (const chunk of side) {
      if (isHeading(chunk) && counterpartOf(chunk)) heading = side === leader ? chunk : counterpartOf(chunk);
      sharedHeadingOf.set(chunk, heading);
    }
  }
  const isMovedAway = (chunk: Chunk) => {
    const counterpart = counterpartOf(chunk);
    if (!counterpart) return false;
    const isInOtherProject = !!chunk.under && !!counterpart.under && chunk.under !== counterpart.under;
    return isInOtherProject || sharedHeadingOf.get(chunk) !== sharedHeadingOf.get(counterpart);
  };
  return new Set(follower.filter(isMovedAway));
}

/** The index of the leader's chunk after which a run is inserted: its anchor, or a later one. */
function findSpot(sides: Sides, run: Run): number {
  let spot = run.anchor;
  while (spot + 1 < sides.leader.length && goesAfter(sides, run, sides.leader[spot + 1] as Chunk)) spot++;
  return spot;
}

/** Whether a run moves down past the leader's next chunk. */
function goesAfter(sides: Sides, run: Run, next: Chunk): boolean {
  const isNew = sides.isNew(next);
  const isLeadersOnly = !sides.counterpartOf(next);
  const staysLast = run.isAppended && !cameBefore(sides, run, next);
  switch (run.kind) {
    case 'text':
      // Text stays above every task, or it would become that task's text.
      return isNew && next.kind !== 'task' && !isHeading(next);
    case 'tasks':
      // Tasks stay under their heading. They go below the leader's text, or that would become theirs.
      return !isHeading(next) && (isNew || (isLeadersOnly && next.kind === 'text') || staysLast);
    case 'heading':
      // A heading goes below all that only the leader has, including its new subheadings.
      return isHeading(next) ? isNew && !opensSection(next) : isLeadersOnly || staysLast;
    case 'section':
      // A project goes to the end of the anchor's section, and below the projects that the leader added there.
      return !opensSection(next) || isNew;
  }
}

/**
 * Whether `chunk` is shared, is not a task, and is below the run on the follower's side, as a link definition may be.
 */
function cameBefore({ indexOf, counterpartOf }: Sides, run: Run, chunk: Chunk): boolean {
  const counterpart = counterpartOf(chunk);
  return chunk.kind !== 'task' && !!counterpart && indexOf(counterpart) > indexOf(run.chunks[0] as Chunk);
}
