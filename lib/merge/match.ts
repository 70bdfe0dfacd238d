// Finds each task, and each project, in all three versions. tasks/identity.ts says what makes a task the same.
//
//   base                  ours                    theirs
//   P1-A1 Paint, 09:00    P1-A1 Repaint, 09:00    P1-A1 Paint, 09:00     one task, followed from the base
//                         P1-A5 Dig, 10:00        P1-A2 Dig, 10:00       one task, which both sides added
//                         P1-A3 Mow, 11:00        P1-A3 Saw, 11:00       two tasks

import { comparisonKey } from '../tasks/compare';
import { findInLaterVersion, pairAcrossBranches } from '../tasks/identity';
import { pairByRules, type Rule } from '../tasks/pairing';
import type { BothFiles, Project, Task, TaskFile } from '../tasks/read/model';
import { mapThree, type Three, type Versions } from './versions';

/** Both files in each version. A task that a side has archived is still there, and does not count as deleted. */
export type MergeHistory = Three<BothFiles<TaskFile>>;

/** archive.md comes first: where a version has a task in both files, the one in active.md is only a copy. */
export function tasksOf({ active, archive }: BothFiles<TaskFile>): Task[] {
  return [...archive.tasks, ...active.tasks];
}

export function fileOf({ active, archive }: BothFiles<TaskFile>, task: Task): TaskFile {
  return archive.tasks.includes(task) ? archive : active;
}

/** Every value of the three lists with its versions. `pairAdded` finds what both sides added. */
export function groupVersions<T>(
  { base, ours, theirs }: Three<T[]>,
  followFromBase: (base: T[], side: T[]) => Map<T, T>,
  pairAdded: (ours: T[], theirs: T[]) => Map<T, T>,
): Map<T, Versions<T>> {
  const matches = new Map<T, Versions<T>>();
  const record = (versions: Versions<T>) => {
    for (const value of Object.values(versions)) if (value) matches.set(value, versions);
  };
  const unmatched = (side: T[]) => side.filter((value) => !matches.has(value));
  const inOurs = followFromBase(base, ours);
  const inTheirs = followFromBase(base, theirs);
  for (const value of base) record({ base: value, ours: inOurs.get(value), theirs: inTheirs.get(value) });
  const twins = pairAdded(unmatched(ours), unmatched(theirs));
  for (const value of unmatched(ours)) record({ ours: value, theirs: twins.get(value) });
  for (const value of unmatched(theirs)) record({ theirs: value });
  return matches;
}

export function groupTaskVersions(tasks: Three<Task[]>): Map<Task, Versions<Task>> {
  return groupVersions(tasks, findInLaterVersion, pairAcrossBranches);
}

/** Each task of the merged files with the versions that it came from. */
export function findOrigins(files: BothFiles<TaskFile>, history: MergeHistory | undefined): Map<Task, Versions<Task>> {
  if (!history) return new Map();
  const tasks = mapThree(history, tasksOf);
  const matches = groupTaskVersions(tasks);
  const pairs = [tasks.ours, tasks.theirs].flatMap((side) => [...pairAcrossBranches(side, tasksOf(files))]);
  return new Map(pairs.map(([version, task]) => [task, matches.get(version) as Versions<Task>]));
}

/** By name. Since the base, a project may also have been renamed and kept its number. */
export function groupProjectVersions(projects: Three<Project[]>): Map<Project, Versions<Project>> {
  const byName: Rule<Project> = [({ name }) => comparisonKey(name)];
  return groupVersions(
    projects,
    (base, side) => pairByRules(base, side, [byName, [({ number }) => `${number}`]]),
    (ours, theirs) => pairByRules(ours, theirs, [byName]),
  );
}
