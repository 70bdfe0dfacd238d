// Tells a running agent what a person has changed about its task. The after-tool hook calls this whenever active.md has
// been saved. No task is ever marked as in progress, so these are watched: the next task, and any that was next earlier
// and is still ready.
//
// The agent's own commands are not reported. Notes and questions are not compared, `complete` leaves a date, and a new
// next task is skipped if the tool's output has a token which shows that the agent caused it.

import { clip, isExpected } from '../signal';
import { ACTIVE, ARCHIVE } from '../system/root';
import { hash } from '../system/stamps';
import { openWorkspace, QUICK, type Workspace } from '../system/workspace';
import { idsOf } from '../tasks/identity';
import { type Counter, idsIn, splitId } from '../tasks/ids';
import { answersOf } from '../tasks/note-entries';
import { isFinishedByHand, isUpcoming, type Queue, toQueue } from '../tasks/queue';
import { isUnfinished, type Task, type TaskFile } from '../tasks/read/model';
import { formatWhatNow, formatWhole } from '../tasks/show/overview';
import { formatStatus } from '../tasks/show/view';
import { answerLinesOf, headingTextsOf, textOf } from '../tasks/show/written';
import { readArchive } from './read-archive';
import { readTaskFile } from './store';

/** What the hook saw when it last read active.md. */
export interface Snapshot {
  /** The next task, then the others that the agent may be working on. */
  tasks: WatchedTask[];
  /** The current project's counter. A task of that project at or above it has been added since. */
  counter: Required<Counter>;
}

interface WatchedTask {
  id: string | undefined;
  title: string;
  /** A hash of each part that a person can have written, under the name that the message uses. */
  hashes: Record<string, string>;
}

/**
 * The lines for the agent, and the snapshot for the next call. With no earlier snapshot, or while the file cannot be
 * read, there are no lines. `event` is what the host sent, which has the tool's output.
 */
export async function findChanges(root: string, before: Snapshot | undefined, event: object) {
  try {
    const workspace = openWorkspace({ ...QUICK, root, readSettings: false });
    const queue = toQueue(await readTaskFile(workspace), workspace.projectOverride);
    return {
      lines: before ? formatChanges(workspace, queue, before, event) : [],
      snapshot: takeSnapshot(queue, before),
    };
  } catch (error) {
    if (!isExpected(error)) throw error;
    return { lines: [], snapshot: before };
  }
}

function takeSnapshot({ file, project }: Queue, before: Snapshot | undefined): Snapshot {
  const projectNumber = project?.number ?? 1;
  const earlier = before?.tasks.map((watched) => findAgain(file, watched)) ?? [];
  const tasks = [...new Set([project?.tasks.find(isUpcoming), ...earlier])].flatMap((task) =>
    task && isUpcoming(task) && task.project === project ? task : [],
  );
  return {
    tasks: tasks.map((task) => ({ id: task.id, title: shortTitle(task), hashes: hashParts(file, task) })),
    counter: { project: projectNumber, task: file.ids.nextTask(projectNumber) },
  };
}

/** White space does not count, so that a formatter changes nothing. */
function hashParts(file: TaskFile, task: Task): WatchedTask['hashes'] {
  const hashOf = (lines: string[]) => hash(lines.join(' ').replace(/\s+/g, ' '));
  // While a task waits, the rest of an earlier answer counts as its text. The agent's `ask` must not change the hashes.
  const asIfAnswered = { ...task, waiting: false };
  return {
    title: hashOf([task.title]),
    Status: hashOf([formatStatus(task)]),
    text: hashOf(textOf(file, asIfAnswered)),
    answer: hashOf([...answersOf(task.note), ...answerLinesOf(file, asIfAnswered)]),
    'heading text': hashOf([...task.heading.path, ...headingTextsOf(file, task).flatMap(({ lines }) => lines)]),
  };
}

/** A task that was typed by hand had no id, and may have got one since. */
function findAgain({ tasks }: TaskFile, { id, title }: WatchedTask): Task | undefined {
  if (id)
    return (
      tasks.find((task) => task.id === id) ??
      tasks.find((task) => shortTitle(task) === title && idsOf(task).includes(id))
    );
  const namesakes = tasks.filter((task) => shortTitle(task) === title);
  return namesakes.find(isUnfinished) ?? namesakes.at(-1);
}

function shortTitle({ title }: Task): string {
  return clip(title, 120);
}

function nameOf({ id, title }: Pick<Task, 'id' | 'title'>): string {
  return id ?? `"${clip(title, 120)}"`;
}

function formatChanges(workspace: Workspace, queue: Queue, before: Snapshot, event: object): string[] {
  const next = queue.project?.tasks.find(isUpcoming);
  const lines = before.tasks.flatMap((watched) => {
    const task = findAgain(queue.file, watched);
    if (!task) return formatGone(workspace, watched);
    const news = formatEdits(queue.file, watched, task);
    // The next task is shown below anyway.
    return news.length > 0 && task !== next ? [...news, ...formatWhole(queue.file, task)] : news;
  });
  if (next && !isNamedInToken(next, event)) lines.push(...formatNewNext(queue.file, before, next));
  return lines.length > 0 ? [`${ACTIVE} has been edited.`, ...lines, ...formatWhatNow(queue)] : [];
}

function formatGone(workspace: Workspace, watched: WatchedTask): string[] {
  const { id } = watched;
  if (!id) return [`${nameOf(watched)} has been removed or reworded.`];
  const archive = readArchive(workspace, () => [id]);
  const archived = archive.tasks.findLast((task) => idsOf(task).includes(id));
  if (!archived) return [`${id} is no longer in ${ACTIVE}, so stop work on that task: ${watched.title}`];
  return isFinishedByHand(archive, archived)
    ? [`${id} is ${archived.status} and in ${ARCHIVE}, so stop work on it.`]
    : [];
}

function formatEdits(file: TaskFile, watched: WatchedTask, task: Task): string[] {
  const name = nameOf(task);
  if (isFinishedByHand(file, task)) return [`${name} has been marked ${task.status}, so stop work on it.`];
  if (task.state === 'other')
    return [`${name} now has the Status "${clip(task.status, 60)}", so stop work on it for now.`];

  const hashes = hashParts(file, task);
  // The Status that `complete` has written is not reported.
  const isNews = (part: string) => hashes[part] !== watched.hashes[part] && (part !== 'Status' || isUnfinished(task));
  const parts = Object.keys(hashes).filter(isNews);
  const cure = isUnfinished(task)
    ? 'Read it again before you go on.'
    : 'If your work does not satisfy the changed task, set its Status to TODO.';
  return [
    ...(watched.id && watched.id !== task.id ? [`${watched.id} is now ${name}.`] : []),
    ...(parts.length > 0 ? [`Changed in ${name}: ${parts.join(', ')}. ${cure}`] : []),
  ];
}

/** Nothing if the earlier next task is no longer ready, as after the agent's own `complete` or `ask`. */
function formatNewNext(file: TaskFile, before: Snapshot, next: Task): string[] {
  const [watched] = before.tasks;
  if (!watched) {
    const [project, task] = next.id ? splitId(next.id) : [0, 0];
    const isJustAdded = project === before.counter.project && task >= before.counter.task;
    return isJustAdded ? [] : [`${nameOf(next)} has become ready.`];
  }
  const earlier = findAgain(file, watched);
  if (!earlier || earlier === next || !isUpcoming(earlier)) return [];
  const news =
    next.project === earlier.project
      ? `${nameOf(next)} has been put ahead of ${nameOf(earlier)}.`
      : `${nameOf(earlier)} is no longer in the current project.`;
  return [`${news} If you are working on ${nameOf(earlier)}, you may finish it first.`];
}

/** The agent has made the task the next one itself: with `add --top`, `switch`, or a note that answers its question. */
function isNamedInToken({ id }: Task, event: object): boolean {
  const tokens = JSON.stringify(event).match(/@@OK:(?:ADDED|EXISTS|NOTED|SWITCH):[^@]*/g) ?? [];
  return tokens.some((token) => token.startsWith('@@OK:SWITCH') || idsIn(token).includes(id ?? ''));
}
