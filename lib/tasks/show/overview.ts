// The answer to "what now?". `list` gives it in full; `complete`, `ask` and the gate's last round give the next task.
// An agent reads it many times an hour, so it stays under 2,000 characters whatever the file holds: it is built with
// smaller and smaller limits until it fits, and counts what it leaves out.

import { clip, ok, printable } from '../../signal';
import { entriesOf, isAnswer, lastEntry, openQuestions } from '../note-entries';
import { awaitsAnswer, isReady, isUpcoming, openSteps, type Queue } from '../queue';
import { isUnfinished, type Project, type Task, type TaskFile } from '../read/model';
import { formatTitle } from './as-typed';
import { formatDetails, formatLabelledText, formatText } from './details';
import {
  clipText,
  countOf,
  firstRows,
  formatPlace,
  formatRemark,
  formatRow,
  formatUntickClause,
  formatUnusedHeadings,
  ONLY_ANSWER_COUNTS,
} from './view';
import { findMergeWarnings, findWarnings, formatWarning, type Warning } from './warnings';

/** In characters. The rest of the 2,000 is for the token. */
const BUDGET = 1940;

/**
 * The characters for a title, a last note entry, and the next task's details (see `Budget`); then each group's rows.
 */
const SCALES = [
  { width: 310, entry: 200, detail: 1000, answers: 1500, headings: 600, rows: 10, ready: 10 },
  { width: 160, entry: 100, detail: 600, answers: 1500, headings: 500, rows: 5, ready: 10 },
  { width: 100, entry: 50, detail: 400, answers: 1500, headings: 400, rows: 3, ready: 10 },
  { width: 60, entry: 30, detail: 250, answers: 1500, headings: 300, rows: 2, ready: 10 },
  { width: 60, entry: 30, detail: 200, answers: 1500, headings: 300, rows: 2, ready: 4 },
  { width: 50, entry: 30, detail: 150, answers: 1500, headings: 250, rows: 1, ready: 2 },
  { width: 50, entry: 30, detail: 100, answers: 1000, headings: 200, rows: 1, ready: 1 },
  { width: 30, entry: 30, detail: 100, answers: 500, headings: 150, rows: 1, ready: 1 },
  { width: 30, entry: 30, detail: 100, answers: 200, headings: 100, rows: 0, ready: 1 },
];
type Scale = (typeof SCALES)[number];

function fitBudget(build: (scale: Scale) => string[], budget = BUDGET): string[] {
  let lines: string[] = [];
  for (const scale of SCALES) {
    lines = build(scale);
    if (lines.join('\n').length < budget) break;
  }
  return lines;
}

export function listToken({ project }: Queue): string {
  const next = project?.tasks.find(isReady);
  return ok(next ? `LIST:NEXT:${next.id}` : project?.tasks.some(isUnfinished) ? 'LIST:WAITING' : 'LIST:EMPTY').token;
}

/** The current project at a glance. `notices` are the caller's own lines, which go last and count toward the budget. */
export function formatOverview(queue: Queue, notices: string[]): string[] {
  const { file, project } = queue;
  const tasks = project?.tasks ?? [];
  const ready = tasks.filter(isReady);
  const waiting = tasks.filter(awaitsAnswer);
  const held = tasks.filter((task) => isUnfinished(task) && !isReady(task) && !awaitsAnswer(task));
  const completed = tasks.filter((task) => task.state === 'completed');
  const others = file.projects
    .filter((other) => other !== project && other.tasks.some(isUnfinished))
    .sort((a, b) => Number(b.tasks.some(isJustAnswered)) - Number(a.tasks.some(isJustAnswered)));
  const warnings = findWarnings(queue);
  const counts = Object.entries({ ready, waiting, 'not ready': held, completed })
    .filter(([name, group]) => name === 'ready' || group.length > 0)
    .map(([name, group]) => `${group.length} ${name}`);

  const showReady = (task: Task, scale: Scale) =>
    task === ready[0] ? formatNext(file, task, scale) : formatReady(task, scale);
  return fitBudget((scale) => [
    project ? `Project ${clip(project.name, 80)}: ${counts.join(', ')}.` : 'No tasks yet. Add one with `add`.',
    ...firstRows(ready, scale.ready, (task) => showReady(task, scale), 'ready'),
    ...firstRows(waiting, scale.rows, (task) => formatWaiting(file, task, scale), 'waiting'),
    ...firstRows(held, scale.rows, (task) => `Not ready: ${clipText(task, formatRow(task), scale.width)}`, 'not ready'),
    ...firstRows(others, scale.rows, (other) => formatOtherProject(other, scale), 'projects with open work'),
    ...formatUnusedHeadings(file, scale.rows),
    ...formatReadyElsewhere(queue, scale.rows),
    ...formatWarningsAndNotices(warnings, notices, scale),
  ]);
}

interface News {
  /** The caller's own lines, which go last. */
  notices?: string[];
  /** The task that has just been completed. Its text goes first. */
  completed?: Task;
  /** The next task gets only its title, and a pointer to the rest. */
  titleOnly?: boolean;
  /** In characters. */
  budget?: number;
}

/** The next task with all that was written about it, or else why there is none and where work is ready. */
export function formatWhatNow(queue: Queue, { notices = [], completed, titleOnly, budget }: News = {}): string[] {
  const tasks = queue.project?.tasks ?? [];
  const next = tasks.find(isUpcoming);
  const warnings = next && !queue.gaveIds ? findMergeWarnings(queue) : findWarnings(queue);
  let why = warnings.length > 0 ? 'No task is ready.' : 'No task is left to do.';
  if (tasks.some(isUnfinished)) why = 'No task is ready; `list` shows what waits.';
  return fitBudget(
    (scale) => [
      ...(completed ? formatCompletedText(queue.file, completed, scale) : []),
      ...(next ? (titleOnly ? formatTitleOfNext : formatNext)(queue.file, next, scale) : [why]),
      ...(next && !next.id ? ['Run `list` to give it an id.'] : []),
      ...formatReadyElsewhere(queue, scale.rows),
      ...formatWarningsAndNotices(warnings, notices, scale),
    ],
    budget,
  );
}

/** Each form in which a command may print the next task, from the longest to the shortest. */
export function formatNextAtEachScale({ file, project }: Queue): string[][] {
  const next = project?.tasks.find(isUpcoming);
  return next ? SCALES.map((scale) => formatNext(file, next, scale).map(printable)) : [];
}

/** Nothing while the current project has a ready task, or where TASK_PROJECT keeps the agent on it. */
export function formatReadyElsewhere({ file, project, pinned }: Queue, most = 10): string[] {
  if (pinned || project?.tasks.some(isUpcoming)) return [];
  const others = file.projects.filter(({ tasks }) => tasks.some(isUpcoming));
  if (!others[0]) return [];
  const describe = ({ name, tasks }: Project) => `${clip(name, 80)} (${tasks.filter(isUpcoming).length} ready)`;
  const names = firstRows(others, most, describe, 'projects').join(', ');
  // A name that single quotes cannot hold is given by its number, which `switch` takes too.
  const name = /^[^'@:]{1,80}$/.test(others[0].name) ? `'${others[0].name}'` : `P${others[0].number}`;
  return [`Work is ready in ${names}. To take it: switch ${name}`];
}

function formatWarningsAndNotices(warnings: Warning[], notices: string[], { width, rows }: Scale): string[] {
  const show = (one: Warning) => clip(formatWarning(one, rows * 3), 120 + width);
  return [
    ...firstRows(warnings, rows, show, 'warnings; `list all` shows them'),
    ...firstRows(notices, rows + 1, (notice) => clip(notice, 80 + width), 'like this; `age` shows them'),
  ];
}

function formatHead(label: string, task: Task, width: number): string[] {
  return [
    `${label}${clipText(task, formatTitle(task), width)}${formatPlace(task, width)}`,
    ...formatRemark(task, width),
  ];
}

function formatNext(file: TaskFile, task: Task, scale: Scale): string[] {
  return [...formatHead('Next: ', task, Math.max(scale.width, 120)), ...formatDetails(file, task, scale)];
}

function formatTitleOfNext(file: TaskFile, task: Task, scale: Scale): string[] {
  const title = `Next: ${clip(formatTitle(task), 120)}`;
  const hasMore = task.id && formatNext(file, task, scale).join('\n') !== title;
  return [hasMore ? `${title} (see \`list ${task.id}\`)` : title];
}

/** A person may have typed it while the agent was at work on the task. */
function formatCompletedText(file: TaskFile, task: Task, { detail }: Scale): string[] {
  const text = formatText(file, task, detail / 2);
  const steps = openSteps(file, task).length;
  const what = steps > 0 ? `this text, with ${countOf(steps, 'open step')}` : 'this text';
  const advice = `${task.id} has ${what}. If your work does not meet it, set its Status back to TODO${formatUntickClause([task])}:`;
  return text.length > 0 ? [advice, ...text] : [];
}

function formatReady(task: Task, { width, entry }: Scale): string[] {
  const note = task.note ? [`  Note: ${clipText(task, lastEntry(task.note), entry)}`] : [];
  return [...formatHead('', task, width), ...note];
}

function formatWaiting(file: TaskFile, task: Task, { width, rows }: Scale): string[] {
  const cut = (text: string) => clipText(task, text, width);
  const text = formatLabelledText(file, task, width);
  return [
    ...formatHead('Waiting on a person: ', task, width),
    ...(text.length > 0 ? [...text, ONLY_ANSWER_COUNTS] : []),
    ...firstRows(openQuestions(task.note), rows, ({ kind, text }) => `  ASK(${kind}): ${cut(text)}`, 'questions'),
  ];
}

/** Nobody has noted anything on it since its question was answered. */
function isJustAnswered(task: Task): boolean {
  return isReady(task) && isAnswer(entriesOf(task.note).at(-1) ?? '');
}

function formatOtherProject({ name, tasks }: Project, { width }: Scale): string {
  const waiting = tasks.filter(awaitsAnswer).length;
  const open = `${tasks.filter(isUnfinished).length} open${waiting > 0 ? `, ${waiting} of them waiting` : ''}`;
  const [answered, ...more] = tasks.filter(isJustAnswered);
  const news = answered ? ` An answer has come for ${answered.id}${more[0] ? ` and ${more.length} more` : ''}.` : '';
  return `Other project ${clip(name, Math.min(width, 80))}: ${open}.${news}`;
}
