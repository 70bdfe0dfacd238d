// How single tasks and whole files are shown. The answer to "what now?", which has a budget, is in overview.ts.

import { clip } from '../../signal';
import { textAt } from '../lines';
import { needsId, openSteps } from '../queue';
import { linesOfTask } from '../read/block';
import type { Task, TaskFile } from '../read/model';
import { belowFinished, formatPlace, formatStatus } from './written';

export function formatTitle({ id, title }: Task): string {
  return `${id ?? '(no id)'}: ${title}`;
}

/** The first rows of a group, and a count of the rest. */
export function firstRows<T>(items: T[], rows: number, show: (item: T) => string | string[], what: string): string[] {
  const rest = items.length > rows ? [`… and ${items.length - rows} more ${what}`] : [];
  return [...items.slice(0, rows).flatMap(show), ...rest];
}

/** As in "1 task" and "2 tasks". */
export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatIdsGiven(count: number): string {
  return `Saved active.md, to give ids to ${countOf(count, 'task')} typed by hand.`;
}

export function formatOpenSteps(file: TaskFile, task: Task): string[] {
  const steps = textsAt(file, openSteps(file, task));
  const name = task.id ?? `"${clip(task.title, 60)}"`;
  return steps[0]
    ? [`${name} still has ${countOf(steps.length, 'open step')} to do or to tick, from: ${clip(steps[0], 80)}`]
    : [];
}

function textsAt({ lines }: TaskFile, positions: number[]): string[] {
  return positions.map((at) => textAt(lines, at).trim()).filter(Boolean);
}

export function formatRow(task: Task): string {
  const status = needsId(task) ? 'not saved' : `${formatStatus(task)}${task.waiting ? ', waiting' : ''}`;
  return `${task.id ?? '(no id)'} [${status}] ${task.title}${formatPlace(task)}`;
}

/** Every task of every project, one line each. */
export function formatAllTasks({ projects }: TaskFile): string[] {
  return projects.flatMap(({ number, name, tasks }) => [
    `P${number}: ${name}`,
    ...tasks.map((task) => `  ${formatRow(task)}`),
  ]);
}

/** One task as it is in the file, with the text around it. */
export function formatTask(file: TaskFile, task: Task): string[] {
  const block = linesOfTask(file, task).map((line) => line.text);
  const [above, below] = [textsAt(file, [...task.above.flat(), ...belowFinished(task)]), textsAt(file, task.below)];
  return [`Project ${task.project.name}, line ${task.start + 1}${formatPlace(task)}:`, ...above, ...block, ...below];
}

export function toJson({ id, project, title, status, added, completed, note, waiting }: Task) {
  return {
    id: id ?? null,
    project: project.name,
    title,
    status,
    added: added ?? null,
    completed: completed ?? null,
    note,
    waiting,
  };
}
