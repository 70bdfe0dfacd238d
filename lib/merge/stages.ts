// Runs the stages of a merge on active.md and archive.md. versions.ts explains the terms.
//
//   a conflicted file's three versions  →  mergeConflict  →  one file, with its disputed ids  ┐
//   a file that git merged by itself, or that nobody merged  ─────────────────────────────────┴→  repairFiles

import { type ArrivedFrom, findLookalikes } from '../tasks/identity';
import type { Line } from '../tasks/lines';
import { takeSide } from '../tasks/read/markers';
import { type BothFiles, isUnfinished, type Task, type TaskFile } from '../tasks/read/model';
import { parseOrEmpty, parseTaskFile, tryParse } from '../tasks/read/parse';
import { joinCopies } from './copies';
import { restoreLostEdits } from './lost-edits';
import { findOrigins, type MergeHistory, tasksOf } from './match';
import { type MergedFile, type MergeOptions, mergeFile } from './merge-file';
import { type Doubts, renumber } from './renumber';
import { describeUnseenEdits } from './unseen-edits';
import { mapThree, type Three, type Versions } from './versions';

export function mergeConflict({ base, ours, theirs }: Three<Line[]>, name: string, options: MergeOptions): MergedFile {
  const files = {
    base: readVersion(base),
    ours: parseTaskFile(ours, `Our ${name}`),
    theirs: parseTaskFile(theirs, `Their ${name}`),
  };
  // A version that has a task twice could have the wrong copy matched.
  return mergeFile(
    mapThree(files, (active) => joinCopies({ active, archive: parseTaskFile([]) }).active),
    options,
  );
}

/**
 * Reads a version from git's history, which counts as empty if it is unreadable. Where two branches have merged each
 * other, git builds a base from several commits, and may leave conflicts in it. Both sides of those conflicts are older
 * than this merge, so such a base is read as both together.
 */
export function readVersion(lines: Line[]): TaskFile {
  const readable = tryParse(lines);
  if (readable) return readable;
  const empty = parseTaskFile([]);
  const sides = [takeSide(lines, 'ours'), takeSide(lines, 'theirs')];
  if (sides.some((side) => side.length === lines.length)) return empty;
  const [ours, theirs] = sides.map(readVersion) as [TaskFile, TaskFile];
  return mergeFile({ base: empty, ours, theirs }, { keepBoth: true }).file;
}

export interface Repair extends Doubts {
  history: MergeHistory | undefined;
  isCommitted: boolean;
  now: string;
}

/** Joins copies and replaces ambiguous ids, so that every task appears once, under an id that means only that task. */
export function repairFiles(files: BothFiles<TaskFile>, repair: Repair): BothFiles<Line[]> & { report: string[] } {
  const { history, isCommitted, now } = repair;
  // What a committed archive.md lacks, a person may have deleted on purpose.
  const restored = history && !isCommitted ? restoreLostEdits(files, history) : { ...files, report: [] };
  const joined = joinCopies(restored, history);
  const { active, archive, report } = renumber(joined, repair, now);
  const after = { active: parseOrEmpty(active), archive: parseOrEmpty(archive) };
  const origins = findOrigins(after, history);
  const doubts = [
    ...describeLookalikes(joined, after, origins),
    ...(history ? describeUnseenEdits(after, origins, history) : []),
  ];
  return { active, archive, report: [...restored.report, ...joined.report, ...report, ...doubts] };
}

/** Names only tasks that are in one file for the first time: one side added them, or they have just got their ids. */
function describeLookalikes(
  before: BothFiles<TaskFile>,
  after: BothFiles<TaskFile>,
  origins: Map<Task, Versions<Task>>,
): string[] {
  const oldIds = new Set(tasksOf(before).map(({ id }) => id));
  const arrivedFrom = (task: Task): ArrivedFrom => {
    const { base, ours, theirs } = origins.get(task) ?? {};
    if (!base && ours && !theirs) return 'ours';
    if (!base && theirs && !ours) return 'theirs';
    return oldIds.has(task.id) ? undefined : task;
  };
  const name = ({ id, title }: Task) => `${id ?? 'the task'} ("${title}")`;
  return findLookalikes(tasksOf(after), arrivedFrom).map(([open, other]) => {
    const verb = open.title === other.title ? 'repeats' : 'rewords';
    return `If ${name(open)} only ${verb} ${isUnfinished(other) ? '' : 'the finished '}${name(other)}, cancel it.`;
  });
}
