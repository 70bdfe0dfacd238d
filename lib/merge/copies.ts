// Joins the blocks of a task that appears more than once. Git can duplicate a task without any conflict, where
// both sides moved a task, or where a squash merge brought it twice.
// Archiving is finishing, not deleting, so a copy in archive.md wins, unless a side reopened the task. It gains what
// the others have:
//
//   active.md                   archive.md                      archive.md afterwards
//   - P1-A1: Migrate            - P1-A1: Migrate                - P1-A1: Migrate
//     - Status: TODO              - Status: COMPLETED             - Status: COMPLETED
//     - Note: needs a backup      - Note: ran at noon             - Note: ran at noon | needs a backup

import { findCopies } from '../tasks/identity';
import type { Line } from '../tasks/lines';
import { findLinked } from '../tasks/pairing';
import { isFieldLine, linesOfTask } from '../tasks/read/block';
import { type BothFiles, isUnfinished, type Task, type TaskFile } from '../tasks/read/model';
import { parseTaskFile } from '../tasks/read/parse';
import { withSplices } from '../tasks/write/keep-headings';
import { removalOf, replacementOfTask, type Splice } from '../tasks/write/splice';
import { fileOf, findOrigins, type MergeHistory, tasksOf } from './match';
import { mergeTask } from './merge-task';
import type { Versions } from './versions';

/** A file in which nothing changes comes back as the same object. */
export function joinCopies(
  files: BothFiles<TaskFile>,
  history?: MergeHistory,
): BothFiles<TaskFile> & { report: string[] } {
  const { active, archive } = files;
  const splices = new Map([active, archive].map((file) => [file, [] as Splice[]]));
  const report: string[] = [];
  const origins = findOrigins(files, history);
  const copiesOf = new Map(findCopies(archive.tasks, active.tasks).flatMap((all) => all.map((task) => [task, all])));

  // A block that was reworded does not look like a copy, but the history shows where it came from.
  // One with no id may have been typed since.
  for (const blocks of findLinked(tasksOf(files), (task) => [copiesOf.get(task), task.id && origins.get(task)])) {
    const origin = blocks.map((task) => origins.get(task)).find((versions) => versions?.base) ?? {};
    const open = blocks.find((task) => isUnfinished(task) && fileOf(files, task) === active);
    const isReopened = !!open && wasReopened(origin);
    const kept = open && (isReopened || blocks.every(isUnfinished)) ? open : (blocks[0] as Task);
    const base =
      history && origin.base && baseLines(fileOf(history.base, origin.base), origin.base, { withFields: isReopened });

    const home = fileOf(files, kept);
    let lines = linesOfTask(home, kept);
    for (const copy of blocks.filter((task) => task !== kept)) {
      const file = fileOf(files, copy);
      lines = mergeTask({ base, ours: lines, theirs: linesOfTask(file, copy) }) ?? lines;
      splices.get(file)?.push(removalOf(file.lines, copy));
    }
    splices.get(home)?.push(replacementOfTask(home.lines, kept, lines));

    const task = parseTaskFile(lines).tasks[0] ?? kept;
    let outcome = 'appeared twice, and is one task again';
    if (isReopened && isUnfinished(task)) outcome = 'was reopened on one side, and stays open';
    else if (home === archive && blocks.some((one) => fileOf(files, one) === active))
      outcome = 'stays finished, in archive.md';
    report.push(`${task.id} ${outcome}: ${task.title}`);
  }
  const apply = (file: TaskFile) => {
    const own = splices.get(file) ?? [];
    if (own.length === 0) return file;
    const joined = withSplices(file, own);
    joined.ids.reserveAll(file.ids);
    return joined;
  };
  return { active: apply(active), archive: apply(archive), report };
}

function wasReopened({ base, ours, theirs }: Versions<Task>): boolean {
  return !!base && !isUnfinished(base) && [ours, theirs].some((side) => side && isUnfinished(side));
}

/**
 * The base tells who changed the title or a step. Its fields count only for a reopening: a copy that git brought back
 * may be older than the base, and would seem to have reverted the Status and the notes.
 */
export function baseLines(file: TaskFile, task: Task, { withFields }: { withFields: boolean }): Line[] | undefined {
  if (!task.id) return undefined;
  return linesOfTask(file, task).filter((_, i) => withFields || !isFieldLine(task, task.start + i));
}
