// Where one side completes a task while the other types in it, the task stays completed and gets the new words. But
// the work was done without them, so the user is told.

import { clip } from '../signal';
import { contentOf, findEdits } from '../tasks/edits';
import { joinLines } from '../tasks/lines';
import { isEmptyAnswer, isEntryOfGate } from '../tasks/note-entries';
import { linesOfTask } from '../tasks/read/block';
import { type BothFiles, isUnfinished, type Task, type TaskFile } from '../tasks/read/model';
import { formatName, indent } from '../tasks/show/as-typed';
import { firstRows, formatUntick } from '../tasks/show/view';
import { fileOf, type MergeHistory, tasksOf } from './match';
import type { Three, Versions } from './versions';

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
    const merged = joinLines(linesOfTask(home, task));
    const unseen = findUnseenLines({ base, ours, theirs }, history).filter((line) => merged.includes(line));
    if (unseen.length === 0) return [];
    const move = home === files.archive ? 'move its block from archive.md to active.md, and ' : '';
    return [
      `${formatName(task)} was completed on one side, without these words from the other:`,
      ...indent(firstRows(unseen, MOST_LINES, (line) => clip(line, 300), 'lines')),
      `If the work does not meet them, ${move}set its Status back to TODO${formatUntick([task])}.`,
    ];
  });
}

/** What the side that left the task open has typed in it, and the other side does not have. */
function findUnseenLines(task: Three<Task>, history: MergeHistory): string[] {
  if (!isUnfinished(task.base) || isUnfinished(task.ours) === isUnfinished(task.theirs)) return [];
  const open = isUnfinished(task.ours) ? 'ours' : 'theirs';
  const read = (version: keyof MergeHistory) => contentOf(fileOf(history[version], task[version]), task[version]);
  const addedSince = (version: keyof MergeHistory) =>
    findEdits(read(version), read(open)).flatMap(({ part, was, now }) => {
      if (!now || now === was || isEmptyAnswer(now) || isEntryOfGate(now)) return [];
      // The merged Status no longer says TODO, but it keeps a remark or the reason for a hold.
      return part === 'Status' ? task[open].remark || now : now.trim();
    });
  const notInFinished = new Set(addedSince(open === 'ours' ? 'theirs' : 'ours'));
  return addedSince('base').filter((line) => notInFinished.has(line));
}
