// The one place that answers "are these two blocks the same task?", for active.md and archive.md alike.
//
// The evidence is a block's ids, its added date and its title. None is enough alone: two branches may each give out
// P1-A3, add a task in the same second, or add "Update the docs". How much is needed depends on what else is known:
//
//   the blocks are                 they are one task if they share                       function
//   in the same files              an id, the date and the title                         findCopies
//   on two branches                the date and the title, and an id or the project      pairAcrossBranches
//   in a version and a later one   any two of the three                                  findInLaterVersion
//
// A former id counts as an id: `P1-A5 … was P1-A3` shares one with `P1-A3`. A block that a person typed may lack an id
// or a date, and each function says what then holds. Without enough evidence, both stay: see findLookalikes.

import { comparisonKey, sharesMostWords } from './compare';
import { idsIn, splitId } from './ids';
import { findLinked, groupBy, pairByRules, type Rule } from './pairing';
import { type Collision, isUnfinished, type Task } from './read/model';

/** The evidence. The hook saves it, to find a task again after the file has changed. */
export type Identity = Pick<Task, 'id' | 'formerIds' | 'added' | 'title'> & { project: { name: string } };

/** Its id, then those that it had before. */
export function idsOf({ id, formerIds }: Identity): string[] {
  return id ? [id, ...formerIds] : [];
}

const projectInId = (id: string | undefined) => id && splitId(id)[0];
const byTitle = ({ title }: Identity) => comparisonKey(title);
const byDateAndTitle = (task: Identity) => task.added && `${task.added} ${byTitle(task)}`;
const byIdAndTitle = (task: Identity) =>
  (task.id ? idsOf(task) : [`no id in ${task.project.name}`]).map((id) => `${id} ${byTitle(task)}`);
const byIdAndDate = (task: Identity) => (task.added ? idsOf(task).map((id) => `${id} ${task.added}`) : []);
const byAllThree = (task: Identity) => byIdAndTitle(task).map((key) => `${task.added} ${key}`);

/** Copies and collisions share an id. So a text that mentions none of these ids need not even be parsed. */
export function mentionsAnyId(text: string, ids: string[]): boolean {
  const wanted = new Set(ids);
  return idsIn(text).some((id) => wanted.has(id));
}

export function findSameIds(tasks: Task[]): Task[][] {
  return findLinked(tasks, ({ id }) => id);
}

/** Once copies are joined, the blocks that still look like one were pasted into another project. */
export function findPasted(tasks: Task[]): Task[] {
  const alike = findLinked(tasks, byAllThree).flat();
  return alike.filter(({ id, project }) => projectInId(id) !== project.number);
}

/**
 * Each group is the blocks of one task, those of archive.md first. A finished block needs no date: typing
 * `- [x] P1-A1: Deploy` finishes that task.
 */
export function findCopies(archived: Task[], active: Task[]): Task[][] {
  const inArchive = new Set(archived);
  return findLinked([...archived, ...active], idsOf).flatMap((suspects) => {
    const ticked = new Set(suspects.filter((task) => !task.added && !isUnfinished(task)).flatMap(byIdAndTitle));
    const keysOf = (task: Task) => [...byAllThree(task), ...byIdAndTitle(task).filter((key) => ticked.has(key))];
    return findLinked(suspects, keysOf).flatMap((blocks) => {
      // One side may have moved a task to another project while the other finished it.
      const isPartlyFinished = blocks.some(isUnfinished) && !blocks.every(isUnfinished);
      if (isPartlyFinished || inArchive.has(blocks[0] as Task)) return [blocks];
      // Otherwise a block that a person pasted into another project, or typed again, is meant as a task of its own.
      // An open block with no date was typed again, so it gets no key.
      return findLinked(blocks, (task) => (task.added || !isUnfinished(task)) && task.project);
    });
  });
}

// An archived task has no project but the one in its id.
const byProjectDateAndTitle = (task: Identity) => task.added && `${projectInId(task.id)} ${byDateAndTitle(task)}`;
const byIdAndTitleIfUndated = (task: Identity) => !task.added && byIdAndTitle(task);
const ON_TWO_BRANCHES: Rule<Identity>[] = [
  [byAllThree],
  [byProjectDateAndTitle],
  [byIdAndTitleIfUndated, byIdAndTitle],
  [byIdAndTitle, byIdAndTitleIfUndated],
];

/**
 * Each task of one branch with the same task on another. With no date the id must match, and with no id the project.
 */
export function pairAcrossBranches(ours: Task[], theirs: Task[]): Map<Task, Task> {
  return pairByRules<Task>(ours, theirs, ON_TWO_BRANCHES);
}

/** Each task of a version with what it has become in a later one. */
export function findInLaterVersion<T extends Identity>(earlier: T[], later: T[]): Map<T, T> {
  const pairs = pairByRules<T>(earlier, later, [
    ...ON_TWO_BRANCHES,
    // It got an id of another project from a release that recorded no former ids.
    [byDateAndTitle],
    // It was reworded.
    [(task) => byIdAndDate(task)[0]],
    // It was typed by hand, and has since got its id and date.
    [(task) => !task.id && byTitle(task), byTitle],
    // It was typed by hand, each branch gave it a date, and a merge kept the other one.
    [byIdAndTitle],
  ]);
  // It was reworded and renumbered. A task that another branch added in the same second looks just like that.
  const paired = new Set([...pairs].flat());
  const isEarlier = new Set(earlier);
  const rest = [...earlier, ...later].filter((task) => !paired.has(task));
  for (const [task, only, rival] of findLinked(rest, byIdAndDate) as [T, T, T?][]) {
    if (!rival && isEarlier.has(task) && !isEarlier.has(only)) pairs.set(task, only);
  }
  return pairs;
}

/**
 * Like `findInLaterVersion`, for a file that is being edited. An agent knows a task by its id, so a block with no date
 * may be reworded and still be the same task. An undo may take a task's id and date away again.
 */
export function followTasks<T extends Identity>(earlier: T[], later: T[]): Map<T, T> {
  const steps: ((earlier: T[], later: T[]) => Map<T, T>)[] = [
    // Nearly all tasks are unchanged, and this finds them quickly.
    (a, b) => pairByRules(a, b, [[({ id, added, title, project }) => `${id} ${added} ${project.name} ${title}`]]),
    findInLaterVersion,
    (a, b) =>
      pairByRules(a, b, [
        [idIfUndated, ownId],
        [ownId, idIfUndated],
        [byTitle, (task) => !task.id && byTitle(task)],
      ]),
    pairGrownTitles,
  ];
  const pairs = new Map<T, T>();
  for (const step of steps) {
    // At the start of a conversation there is nothing to follow, and the steps would take 20 ms at 1,000 tasks.
    if (pairs.size === earlier.length) break;
    const paired = new Set(pairs.values());
    const found = step(
      earlier.filter((task) => !pairs.has(task)),
      later.filter((task) => !paired.has(task)),
    );
    for (const [task, version] of found) pairs.set(task, version);
  }
  return pairs;
}

/** A task with no id has only its title, which grows when a person types behind it, or indented right below it. */
function pairGrownTitles<T extends Identity>(earlier: T[], later: T[]): Map<T, T> {
  const titleIfNoId = (task: T) => (task.id ? '' : byTitle(task));
  const lengths = [...new Set(earlier.map((task) => titleIfNoId(task).length))];
  const startsOfTitle = (task: T) => {
    const title = titleIfNoId(task);
    return lengths.map((length) => title.slice(0, length));
  };
  return pairByRules(earlier, later, [[titleIfNoId, startsOfTitle]]);
}

const ownId = ({ id }: Identity) => id;
const idIfUndated = ({ id, added }: Identity) => !added && id;

/** The side from which a task has just arrived, if it has. A typed task that has just got its id stands for itself. */
export type ArrivedFrom = 'ours' | 'theirs' | Task | undefined;

/**
 * Each open task with another that it may repeat, which only a person or an agent can tell. The two must have arrived
 * from different places, so that they are reported only once, when they are first in one file.
 */
export function findLookalikes(tasks: Task[], arrivedFrom: (task: Task) => ArrivedFrom): [open: Task, other: Task][] {
  const keysOf = (task: Task) => [...byIdAndDate(task), arrivedFrom(task) !== undefined && byTitle(task)];
  return findLinked(tasks, keysOf).flatMap((group) =>
    group.filter(isUnfinished).flatMap((open): [Task, Task][] => {
      const mayBeIt = (other: Task) =>
        !isUnfinished(other) || (group.indexOf(other) < group.indexOf(open) && hasSimilarTitle(open, other));
      const other = group.find((one) => arrivedFrom(one) !== arrivedFrom(open) && mayBeIt(one));
      return other ? [[open, other]] : [];
    }),
  );
}

/** Agents that start together often add unrelated tasks in the same second. */
function hasSimilarTitle(one: Task, other: Task): boolean {
  return sharesMostWords(byTitle(one).split(' '), byTitle(other).split(' '));
}

/** Each task of active.md that duplicates another block, or its id. A duplicate within archive.md gets no warning. */
export function findCollisions(archived: Task[], active: Task[]): Map<Task, Collision> {
  const collisions = new Map<Task, Collision>();
  const all = [...archived, ...active];
  // Where every task has an id of its own, as nearly always, nothing can collide. Stopping here saves 2 ms.
  const isPlain = all.every(({ formerIds }) => formerIds.length === 0);
  if (isPlain && new Set(all.map((task) => task.id ?? task)).size === all.length) return collisions;

  const inArchive = new Set(archived);
  const record = (task: Task, kind: Collision['kind'], other: Task | undefined) => {
    if (other && other !== task && !inArchive.has(task))
      collisions.set(task, { kind, other, inArchive: inArchive.has(other) });
  };
  // The collision that matters most is recorded last.
  const holders = groupBy(all, idsOf);
  const formerHolder = (task: Task) => holders.get(task.id)?.find(({ id }) => id !== task.id);
  for (const task of active) record(task, 'sameId', formerHolder(task));
  for (const tasks of findSameIds(all)) for (const task of tasks) record(task, 'sameId', tasks[0]);
  for (const copies of findCopies(archived, active)) {
    const finished = copies.find((task) => !isUnfinished(task));
    for (const task of copies) {
      if (finished && isUnfinished(task)) record(task, 'finishedCopy', finished);
      else record(task, 'copy', copies[0]);
    }
  }
  return collisions;
}
