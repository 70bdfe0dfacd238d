// Where one side changes a task and the other archives it, the change belongs in archive.md, and copies.ts puts it
// there. But that needs the changed block in the merged active.md. It is missing in two cases, so it is then taken from
// its side's commit:
//
// - Git's rerere has replayed an earlier resolution of active.md, and knows nothing of what was done to archive.md.
// - The change is one that a formatter could have made, so it was no reason to keep the block (see tasks/edits.ts).
//   But a person may have typed it, as with the `>` in `>5 errors`, or a tab in a fence.

import { Failure } from '../signal';
import { idsOf } from '../tasks/identity';
import { joinLines, type Line } from '../tasks/lines';
import { linesOfTask } from '../tasks/read/block';
import type { BothFiles, Task, TaskFile } from '../tasks/read/model';
import { formatName } from '../tasks/show/as-typed';
import { unindentedBlock } from '../tasks/write/append-to-archive';
import { withSplices } from '../tasks/write/keep-headings';
import { replacementOfTask, type Splice } from '../tasks/write/splice';
import { baseLines } from './copies';
import { findOrigins, type MergeHistory } from './match';
import { isEdited, mergeTask } from './merge-task';
import { Clash, type Versions } from './versions';

interface Restored {
  lines: Line[];
  /** A formatter could have made the change. */
  isFormatting: boolean;
}

export function restoreLostEdits(
  files: BothFiles<TaskFile>,
  history: MergeHistory,
): BothFiles<TaskFile> & { report: string[] } {
  const { active, archive } = files;
  const origins = findOrigins(files, history);
  const stillActive = new Set(active.tasks.flatMap(idsOf));
  const splices: Splice[] = [];
  const report: string[] = [];
  const reformatted: string[] = [];
  for (const task of archive.tasks) {
    const origin = origins.get(task);
    if (!origin || idsOf(task).some((id) => stillActive.has(id))) continue;
    const before = linesOfTask(archive, task);
    const after = withChangeOfOtherSide(before, origin, history);
    if (!after || joinLines(after.lines) === joinLines(before)) continue;
    splices.push(replacementOfTask(archive.lines, task, after.lines));
    const subject = task.id ?? 'A task with no id';
    if (after.isFormatting) reformatted.push(formatName(task));
    else report.push(`${subject} stays finished, in archive.md, and gets the other side's edit: ${task.title}`);
  }
  // A formatter changes many tasks at once, so they share one line.
  if (reformatted.length > 0) {
    report.push(
      `archive.md gets the other side's small changes, such as spacing or markup, in ${reformatted.join(', ')}.`,
    );
  }
  return { active, archive: splices.length > 0 ? withSplices(archive, splices) : archive, report };
}

function withChangeOfOtherSide(archived: Line[], origin: Versions<Task>, history: MergeHistory): Restored | undefined {
  const isActiveIn = (version: keyof MergeHistory) => history[version].active.tasks.includes(origin[version] as Task);
  // It was in active.md at first, and still is on just one side.
  if (!isActiveIn('base') || isActiveIn('ours') === isActiveIn('theirs')) return undefined;
  const blockIn = (version: keyof MergeHistory) => unindentedBlock(history[version].active, origin[version] as Task);
  const original = blockIn('base');
  const changed = blockIn(isActiveIn('ours') ? 'ours' : 'theirs');
  if (joinLines(changed) === joinLines(original)) return undefined;

  const isFormatting = !isEdited(original, changed);
  const base = isFormatting ? original : baseLines(history.base.active, origin.base as Task, { withFields: false });
  try {
    const lines = mergeTask({ base, ours: archived, theirs: changed }) ?? archived;
    // Formatting must not change what the archived block says, as by bringing back a line that was deleted from it.
    return isFormatting && isEdited(archived, lines) ? undefined : { lines, isFormatting };
  } catch (error) {
    // Both sides changed one line, or the result has half a fence. For a real edit, a person has already resolved
    // that conflict. Formatting is not worth a conflict.
    if (error instanceof Clash || error instanceof Failure) return undefined;
    throw error;
  }
}
