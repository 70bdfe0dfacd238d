// How single tasks and whole files are shown. The answer to "what now?", which has a budget, is in overview.ts.

import { clip, printable } from '../../signal';
import { needsId, openSteps } from '../queue';
import type { Block, NestedHeading, Task, TaskFile } from '../read/model';
import { boxState } from '../read/syntax';
import { formatAsTyped, formatName } from './as-typed';
import { formatHeadingTexts, quoteName } from './details';
import { headingsOverAny, headingTextsOf, textOf, textUnder } from './written';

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

/** For `archive`, which takes a task's text along. */
export function formatTextArchived(file: TaskFile, task: Task): string[] {
  const text = textOf(file, task);
  if (!text[0]) return [];
  const steps = openSteps(file, task).length;
  const size = countOf(text.length, 'line') + (steps > 0 ? `, with ${countOf(steps, 'open step')}` : '');
  return [`Archived ${formatName(task)} with its text (${size}): ${clip(text[0], 80)}`];
}

/** Goes between the text of a task that waits and its question, so that the text is not taken for the answer. */
export const ONLY_ANSWER_COUNTS = '  Only what is typed right after `ANSWER:` answers this:';

/** An open Status with a remark is given as typed, since it may be one phrase, as in `pending, running or failed`. */
export function formatStatus({ state, status, typedStatus, remark }: Block): string {
  if (!remark) return status;
  return state === 'todo' ? typedStatus : `${status} ${remark}`;
}

/** Follows the advice to set a Status back to TODO, because a ticked box keeps a task completed whatever its Status. */
export function formatUntickClause(tasks: Pick<Block, 'box'>[]): string {
  return tasks.some(({ box }) => box && boxState(box) === 'completed') ? ' and untick the box' : '';
}

/** One line of a task, cut to a width. Where some is left out, it says where to find the rest. */
export function clipText({ id }: Task, text: string, width: number): string {
  return printable(text).length > width && id ? `${clip(text, width)} (see \`list ${id}\`)` : clip(text, width);
}

/** To follow a task's title. Of headings that are too long, the innermost is kept. */
export function formatPlace({ heading }: Task, width = Infinity): string {
  return heading.path.length > 0 ? ` (under ${clip(heading.path.join(' > '), width, 'end')})` : '';
}

/** A line for its Status, if that has a remark. */
export function formatRemark(task: Task, width = Infinity): string[] {
  return task.remark ? [`  Status: ${clipText(task, formatStatus(task), width)}`] : [];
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

/**
 * One line that names the headings whose text no task is shown with. The text may be left over from archived work, so
 * it is not printed. A project's own text, and that of a file with no task yet, will be shown with the first task.
 */
export function formatUnusedHeadings(file: TaskFile, most = 20): string[] {
  const used = headingsOverAny(file.tasks);
  const awaitsTask = ({ kind, at, path }: NestedHeading) =>
    file.sections.some(({ start, body }) => body > 0 && start === at) ||
    (file.tasks.length === 0 && kind !== 'break' && path.length === 0);
  const unused = file.headings.filter((one) => !used.has(one) && !awaitsTask(one) && textUnder(file, one).length > 0);
  if (unused.length === 0) return [];
  const names = firstRows(unused, most, (heading) => `${quoteName(heading)} (line ${heading.at + 1})`, 'headings');
  return [`Text under a heading with no task is not shown: ${names.join(', ')}.`];
}

/** One task whole, with the text of its headings. */
export function formatTask(file: TaskFile, task: Task): string[] {
  return [
    `Project ${task.project.name}, line ${task.start + 1}${formatPlace(task)}:`,
    ...formatHeadingTexts(headingTextsOf(file, task), Infinity).lines,
    ...formatAsTyped(file, task),
  ];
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
