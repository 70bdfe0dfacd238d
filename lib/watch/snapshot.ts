// A snapshot is what active.md and the goal said when the hook last read them. It is plain data, so it can be saved.

import { redact } from '../secrets';
import { type Content, contentOf } from '../tasks/edits';
import { type Identity, idsOf } from '../tasks/identity';
import { textAt } from '../tasks/lines';
import { isUpcoming, originalOf, type Queue } from '../tasks/queue';
import { type Archive, isUnfinished, type Source, type State, type Task, type TaskFile } from '../tasks/read/model';
import { readField } from '../tasks/read/paragraph';
import { statusState } from '../tasks/read/syntax';
import { quoteName } from '../tasks/show/details';
import { headingsOver, headingsOverAny, textOfNoOwner, textUnder } from '../tasks/show/written';

export interface Snapshot {
  /** Those of `selectTasks`, in the order of the file, and then the watched tasks that are gone from it. */
  tasks: TaskSnapshot[];
  /** All text that is not a task's own. */
  texts: SharedText[];
  /** The name of the current project. */
  project: string | undefined;
  goal: string[];
}

export interface TaskSnapshot extends Identity {
  content: Content;
  state: State;
  /** The line that gives its Status, in the words that were typed: `Status: dropped`, or `- [x] Export`. */
  statusLine: string;
  /** It is in the current project, and could be next. */
  isReady: boolean;
  /** The names of the headings that it is under, as in `Billing > Staging`. */
  heading: string;
  /** Where the text of each of those headings is in `texts`. */
  textIndexes: number[];
  isWatched?: boolean;
  /** It is no longer in active.md. It may be in archive.md. */
  isGone?: boolean;
}

export interface SharedText {
  /** As in `under "Billing"`. */
  place: string;
  lines: string[];
  /** An open task is shown with this text. */
  isForOpenTask: boolean;
}

export const EMPTY_SNAPSHOT: Snapshot = { tasks: [], texts: [], project: undefined, goal: [] };

/** The agent may get this far down the queue within one tool call. */
const READY_TASKS_KEPT = 5;

/**
 * Leaves out the ready tasks that are far down the queue, unless they are watched or named. With them in the snapshot,
 * the hook takes about 1.5 times as long at 1,000 tasks.
 */
export function selectTasks({ file, project }: Queue, before: Snapshot, named: string[]): Task[] {
  const soon = new Set(project?.tasks.filter(isUpcoming).slice(0, READY_TASKS_KEPT));
  const watched = before.tasks.filter(({ isWatched }) => isWatched);
  const names = new Set([...named, ...watched.flatMap((task) => [...idsOf(task), task.title])]);
  const isNamed = ({ id = '', title, formerIds }: Task) =>
    names.has(id) || names.has(title) || formerIds.some((former) => names.has(former));
  return file.tasks.filter((task) => soon.has(task) || !isUpcoming(task) || isNamed(task));
}

/** `archived` has the tasks that have gone to archive.md since the last snapshot. */
export function takeSnapshot({ file, project }: Queue, selected: Task[], archived: Archive, goal: string[]): Snapshot {
  const indexOf = new Map(file.headings.map((heading, i) => [heading, i]));
  const inFile = (task: Task): TaskSnapshot => {
    const described = describeTask(file, task);
    described.isReady = task.project === project && isUpcoming(task);
    described.textIndexes = headingsOver(task).map((heading) => indexOf.get(heading) as number);
    return described;
  };
  const inArchive = (source: Source, task: Task) => ({ ...describeTask(source, task), heading: '', isGone: true });
  // An open copy of a finished task counts as finished, as it does for `list`.
  const tasks = selected.flatMap((task) => {
    if (originalOf(task) === task) return inFile(task);
    return task.collision?.inArchive ? inArchive(file.archive, originalOf(task)) : [];
  });
  return {
    tasks: [...tasks, ...archived.tasks.map((task) => inArchive(archived, task))],
    texts: [
      ...readHeadingTexts(file),
      { place: 'between the tasks', lines: textOfNoOwner(file), isForOpenTask: false },
    ],
    project: project?.name,
    goal,
  };
}

function describeTask(source: Source, task: Task): TaskSnapshot {
  const { id, formerIds, added, state } = task;
  const content = contentOf(source, task);
  return {
    id,
    formerIds,
    added,
    title: content.title,
    project: { name: task.project.name },
    content,
    state,
    statusLine: statusLineOf(source, task),
    isReady: false,
    heading: task.heading.path.join(' > '),
    textIndexes: [],
  };
}

/** A ticked box or a struck-through title overrides the Status field. */
function statusLineOf({ lines }: Source, task: Task): string {
  const status = readField(lines, task.fields.status);
  return redact(
    task.fields.status && statusState(status) === task.state ? `Status: ${status}` : textAt(lines, task.start),
  );
}

function readHeadingTexts(file: TaskFile): SharedText[] {
  const overOpenTasks = headingsOverAny(file.tasks.filter(isUnfinished));
  return file.headings.map((heading) => ({
    place: heading.kind === 'top' ? 'at the top' : `under ${quoteName(heading)}`,
    lines: textUnder(file, heading),
    isForOpenTask: overOpenTasks.has(heading),
  }));
}
