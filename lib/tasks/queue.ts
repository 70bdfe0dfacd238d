// Finds things in a parsed file: the current project, a task by its id, and the tasks that are ready.
// The order in the file is the only priority.

import { Failure } from '../signal';
import { comparisonKey } from './compare';
import { extraLines } from './read/block';
import { infoAt } from './read/markdown';
import { isUnfinished, type Project, type Source, type Task, type TaskFile } from './read/model';
import { readField } from './read/paragraph';
import { boxState, readBox } from './read/syntax';

/** The file as one agent sees it. */
export interface Queue {
  file: TaskFile;
  /** The current project. Undefined in a file that has none. */
  project: Project | undefined;
  /** TASK_PROJECT chose the project, so `switch` would not move this agent. */
  pinned: boolean;
  /** This command has just given ids to tasks that were typed by hand. */
  gaveIds?: boolean;
}

export function isReady(task: Task): boolean {
  return originalOf(task).state === 'todo' && task.id !== undefined && !task.waiting;
}

/** The task itself or, if it is an open copy that git brought back, its finished original. */
export function originalOf(task: Task): Task {
  return task.collision?.kind === 'finishedCopy' ? task.collision.other : task;
}

/** Nobody is asked about a task that is finished already. */
export function awaitsAnswer(task: Task): boolean {
  return originalOf(task).waiting;
}

/** A task typed by hand, which the next write gives an id. Ticked boxes and odd statuses are left as they are. */
export function needsId({ id, state, box, fields }: Task): boolean {
  return !id && (state === 'todo' || (state !== 'other' && !box && fields.status !== undefined));
}

/** Ready, or typed by hand and ready as soon as `list` gives it an id. */
export function isUpcoming(task: Task): boolean {
  return isReady(task) || (task.state === 'todo' && !task.id && !task.waiting);
}

/** `complete` always writes a date and the word COMPLETED. A date with another word is from before a reopening. */
export function isFinishedByHand({ lines }: Source, task: Task): boolean {
  return !isUnfinished(task) && !(task.completed && readField(lines, task.fields.status).startsWith('COMPLETED'));
}

/** The positions of the open checkboxes among a task's extra lines. */
export function openSteps({ infos }: TaskFile, task: Task): number[] {
  return extraLines(task).filter((at) => {
    const { kind, content } = infoAt(infos, at);
    const box = kind === 'bullet' && readBox(content);
    return box && boxState(box.mark) !== 'completed';
  });
}

export function findProject({ projects }: TaskFile, name: string): Project | undefined {
  const wanted = comparisonKey(name);
  return projects.find((project) => comparisonKey(project.name) === wanted);
}

/** Undefined in a file with no project. `override` is TASK_PROJECT. */
export function currentProject(file: TaskFile, override?: string): Project | undefined {
  const project = findProject(file, override ?? file.current?.name ?? '');
  if (project || !override) return project ?? file.projects[0];
  throw new Failure(
    'CONFIG',
    `TASK_PROJECT is "${override}", but active.md has no such project.`,
    'Unset it, correct it, or create the project with `switch`.',
  );
}

export function toQueue(file: TaskFile, override: string | undefined): Queue {
  return { file, project: currentProject(file, override), pinned: override !== undefined };
}

export function notFound(id: string): Failure {
  return new Failure(`NOT_FOUND:${id}`, `There is no task ${id} in active.md.`, 'Run `list all` to see the ids.');
}

export function findTask({ tasks }: TaskFile, id: string): Task {
  const found = tasks.filter((task) => task.id === id);
  if (!found[0]) throw notFound(id);
  if (found.length === 1) return found[0];
  const places = found.slice(0, 10).map((task) => `line ${task.start + 1}`);
  throw new Failure(
    `DUPLICATE_ID:${id}`,
    `${id} appears at ${places.join(' and ')} of active.md.`,
    'Run `merge` to sort them out, or delete the id from the copy.',
  );
}

export function rejectWaiting(task: Task): Task {
  if (!task.waiting) return task;
  throw new Failure(
    `WAITING:${task.id}`,
    `${task.id} waits for a person to answer its question.`,
    `Take another task. If a person has given you the answer, record it first: note ${task.id} 'ANSWER: …'`,
  );
}
