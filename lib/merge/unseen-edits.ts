// Where one side completes a task while the other types in it, holds it or cancels it, the task stays completed and
// gets the new words. But the work was done without them, so the user is told.

import { clip } from '../signal';
import { contentOf, findEdits } from '../tasks/edits';
import { joinLines } from '../tasks/lines';
import { isEmptyAnswer, isEntryOfGate } from '../tasks/note-entries';
import { linesOfTask } from '../tasks/read/block';
import { type BothFiles, isUnfinished, type Task, type TaskFile } from '../tasks/read/model';
import { statusState } from '../tasks/read/syntax';
import { formatName, indent } from '../tasks/show/as-typed';
import { firstRows, formatStatus, formatUntickClause } from '../tasks/show/view';
import { fileOf, type MergeHistory, tasksOf } from './match';
import type { Side, Three, Versions } from './versions';

const MOST_LINES = 10;

/** `origins` has the versions of each task in `files`. */
export function describeUnseenEdits(
  files: BothFiles<TaskFile>,
  origins: Map<Task, Versions<Task>>,
  history: MergeHistory,
): string[] {
  return tasksOf(files).flatMap((task) => {
    const { base, ours, theirs } = origins.get(task) ?? {};
    if (task.state !== 'completed' || !base || !ours || !theirs) return [];
    const home = fileOf(files, task);
    const unseen = findUnseenLines({ base, ours, theirs }, history, joinLines(linesOfTask(home, task)));
    if (unseen.length === 0) return [];
    const move = home === files.archive ? 'move its block from archive.md to active.md, and ' : '';
    const isCancelled = [ours, theirs].some(({ state }) => state === 'cancelled');
    return [
      `${formatName(task)} was completed on one side, without these words from the other:`,
      ...indent(firstRows(unseen, MOST_LINES, (line) => clip(line, 300), 'lines')),
      isCancelled
        ? 'That side has cancelled it, so check whether the work must be undone.'
        : `If the work does not meet them, ${move}set its Status back to TODO${formatUntickClause([task])}.`,
    ];
  });
}

/**
 * What the side that has not completed the task has typed in it, and the other side does not have. `merged` is the
 * task as it is now. A line that is missing there has been removed by hand, and is left out. The Status is always
 * given, since the merge itself has replaced it.
 */
function findUnseenLines(task: Three<Task>, history: MergeHistory, merged: string): string[] {
  const isCompletedIn = (side: Side) => task[side].state === 'completed';
  if (!isUnfinished(task.base) || isCompletedIn('ours') === isCompletedIn('theirs')) return [];
  const [completing, typing]: [Side, Side] = isCompletedIn('ours') ? ['ours', 'theirs'] : ['theirs', 'ours'];
  const read = (version: keyof MergeHistory) => contentOf(fileOf(history[version], task[version]), task[version]);
  const addedSince = (version: keyof MergeHistory) =>
    findEdits(read(version), read(typing)).flatMap(({ part, was, now }) => {
      if (!now || now === was || isEmptyAnswer(now) || isEntryOfGate(now)) return [];
      if (part === 'Status') return quoteStatus(task[typing]);
      return merged.includes(now.trim()) ? now.trim() : [];
    });
  const notInCompleted = new Set(addedSince(completing));
  return addedSince('base').filter((line) => notInCompleted.has(line));
}

/** The Status as typed, unless it only says that the task is open. */
function quoteStatus(task: Task): string[] {
  const { state, typedStatus, remark } = task;
  if (state === 'todo') return remark ? [typedStatus.replace(/^TODO\s+/, '')] : [];
  // A box such as `[~]`, or a struck-through title, may have overruled the Status line.
  return [statusState(typedStatus) === state ? typedStatus : formatStatus(task)];
}
