// A snapshot is what active.md and INTENT.md said when the hook last read them. It is plain data, so it can be saved.
// No text in it may hold a key.

import { redact } from '../secrets';
import { hash } from '../system/temporary';
import { type Content, contentOf } from '../tasks/edits';
import type { Identity } from '../tasks/identity';
import { isFinishedByHand, isUpcoming, originalOf, type Queue } from '../tasks/queue';
import { type Archive, isUnfinished, type Source, type State, type Task, type TaskFile } from '../tasks/read/model';
import { quoteName } from '../tasks/show/details';
import { headingsOver, headingsOverAny, textOfNoOwner, textUnder } from '../tasks/show/written';

export interface Snapshot extends IntentSnapshot {
  /** In the order of the file, and then the watched tasks that are gone from it. */
  tasks: TaskSnapshot[];
  /** All text that is not a task's own. */
  texts: SharedText[];
  /** The name of the current project. */
  project: string | undefined;
}

export interface IntentSnapshot {
  /** As much of the goal as the agent is sent, in one line. */
  goal: string;
  /** The hash of the whole text. The saved text cannot be compared instead, since its secrets are hidden. */
  intentHash: string;
}

export interface TaskSnapshot extends Identity {
  content: Content;
  state: State;
  box: Task['box'];
  isFinishedByHand: boolean;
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

export const EMPTY_SNAPSHOT: Snapshot = { tasks: [], texts: [], project: undefined, goal: '', intentHash: hash('') };

/** `archived` has the tasks that have gone to archive.md since the last snapshot. */
export function takeSnapshot({ file, project }: Queue, archived: Archive, intent: IntentSnapshot): Snapshot {
  const indexOf = new Map(file.headings.map((heading, i) => [heading, i]));
  const inFile = (task: Task): TaskSnapshot => {
    const described = describeTask(file, task);
    described.isReady = task.project === project && isUpcoming(task);
    described.textIndexes = headingsOver(task).map((heading) => indexOf.get(heading) as number);
    return described;
  };
  const inArchive = (source: Source, task: Task) => ({ ...describeTask(source, task), heading: '', isGone: true });
  // An open copy of a finished task counts as finished, as it does for `list`.
  const tasks = file.tasks.flatMap((task) => {
    if (originalOf(task) === task) return inFile(task);
    return task.collision?.inArchive ? inArchive(file.archive, originalOf(task)) : [];
  });
  return {
    tasks: [...tasks, ...archived.tasks.map((task) => inArchive(archived, task))],
    texts: [
      ...readHeadingTexts(file),
      { place: 'between the tasks', lines: textOfNoOwner(file), isForOpenTask: false },
    ],
    project: project && redact(project.name),
    ...intent,
  };
}

function describeTask(source: Source, task: Task): TaskSnapshot {
  const { id, formerIds, added, state, box } = task;
  const content = contentOf(source, task);
  return {
    id,
    formerIds,
    added,
    title: content.title,
    project: { name: redact(task.project.name) },
    content,
    state,
    box,
    isFinishedByHand: isFinishedByHand(source, task),
    isReady: false,
    heading: redact(task.heading.path.join(' > ')),
    textIndexes: [],
  };
}

function readHeadingTexts(file: TaskFile): SharedText[] {
  const overOpenTasks = headingsOverAny(file.tasks.filter(isUnfinished));
  return file.headings.map((heading) => ({
    place: heading.kind === 'top' ? 'at the top' : `under ${quoteName(heading)}`,
    lines: textUnder(file, heading),
    isForOpenTask: overOpenTasks.has(heading),
  }));
}

/** The text of each heading that the task is under. */
export function textsOver({ texts }: Snapshot, task: TaskSnapshot): SharedText[] {
  return task.textIndexes.map((i) => texts[i] as SharedText);
}

export function findNext({ tasks }: Snapshot): TaskSnapshot | undefined {
  return tasks.find(({ isReady }) => isReady);
}

/** A watched task stays in the snapshot when it is gone from the file, since it may come back. */
export function markWatched(
  snapshot: Snapshot,
  gone: TaskSnapshot[],
  isWatched: (task: TaskSnapshot) => boolean,
): Snapshot {
  const present = snapshot.tasks.flatMap((task) => {
    if (isWatched(task)) return { ...task, isWatched: true };
    return task.isGone ? [] : task;
  });
  const absent = gone.filter(isWatched).map((task) => ({ ...task, isWatched: true, isGone: true, isReady: false }));
  return { ...snapshot, tasks: [...present, ...absent] };
}
