// Where one side edits a task and the other archives it, the edit belongs in archive.md, and copies.ts puts it there.
// But that needs the edited block in active.md. Git's rerere replays an earlier resolution of active.md, which no
// longer has the block, and knows nothing of what was done to archive.md then. So such an edit is taken from its side's
// commit.

import { idsOf } from '../tasks/identity';
import { joinLines, type Line } from '../tasks/lines';
import { linesOfTask } from '../tasks/read/block';
import type { BothFiles, Task, TaskFile } from '../tasks/read/model';
import { withSplices } from '../tasks/write/keep-headings';
import { replacementOfTask, type Splice } from '../tasks/write/splice';
import { baseLines } from './copies';
import { findOrigins, type MergeHistory } from './match';
import { isEdited, mergeTask } from './merge-task';
import { Clash, type Versions } from './versions';

export function restoreLostEdits(
  files: BothFiles<TaskFile>,
  history: MergeHistory,
): BothFiles<TaskFile> & { report: string[] } {
  const { active, archive } = files;
  const origins = findOrigins(files, history);
  const stillActive = new Set(active.tasks.flatMap(idsOf));
  const splices: Splice[] = [];
  const report: string[] = [];
  for (const task of archive.tasks) {
    const origin = origins.get(task);
    if (!origin || idsOf(task).some((id) => stillActive.has(id))) continue;
    const before = linesOfTask(archive, task);
    const after = withEditOfOtherSide(before, origin, history);
    if (joinLines(after) === joinLines(before)) continue;
    splices.push(replacementOfTask(archive.lines, task, after));
    report.push(`${task.id} stays finished, in archive.md, and gets the other side's edit: ${task.title}`);
  }
  return { active, archive: splices.length > 0 ? withSplices(archive, splices) : archive, report };
}

function withEditOfOtherSide(archived: Line[], origin: Versions<Task>, history: MergeHistory): Line[] {
  const isActiveIn = (version: keyof MergeHistory) => history[version].active.tasks.includes(origin[version] as Task);
  // It was in active.md at first, and still is on just one side.
  if (!isActiveIn('base') || isActiveIn('ours') === isActiveIn('theirs')) return archived;
  const side = isActiveIn('ours') ? 'ours' : 'theirs';
  const edited = linesOfTask(history[side].active, origin[side] as Task);
  if (!isEdited(linesOfTask(history.base.active, origin.base as Task), edited)) return archived;
  try {
    const base = baseLines(history.base.active, origin.base as Task, { withFields: false });
    return mergeTask({ base, ours: archived, theirs: edited }) ?? archived;
  } catch (error) {
    // Both sides changed one line, so a person has resolved the conflict, and has chosen.
    if (error instanceof Clash) return archived;
    throw error;
  }
}
