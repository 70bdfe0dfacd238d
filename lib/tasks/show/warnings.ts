// What in the file needs a person's or an agent's attention, although it stops no command.
// Lines with the same problem make one warning: thirty copies of a sentence would push the tasks out of `list`.

import { clip } from '../../signal';
import { textAt } from '../lines';
import { findProject, isUpcoming, openSteps, type Queue } from '../queue';
import { type Collision, isUnfinished, type Task, type TaskFile } from '../read/model';
import { isFinishedStatus } from '../read/syntax';
import { findStrays, type Stray, type StrayKind } from './strays';

type WarningKind = 'oddStatus' | 'ambiguousStatus' | 'openStep' | 'unknownProject' | StrayKind | Collision['kind'];

/** One line's problem. `advice` gives the cause, then the cure. */
interface Finding {
  kind: WarningKind;
  at: number;
  advice: string;
}

export interface Warning {
  positions: number[];
  /** The advice for the first line, and that line's text. */
  advice: string;
  text: string;
}

/** One for each kind: first those that `merge` fixes, so that a clipped list still shows them, then by first line. */
export function findWarnings(queue: Queue): Warning[] {
  const { file, project } = queue;
  // Where the current project has nothing open, more lines are suspect, since the queue will be reported as empty.
  // The same goes where tasks have just been typed, since they may be only part of a pasted plan.
  const nothingOpen = !project?.tasks.some(isUnfinished);
  const suspects = { suspectAll: nothingOpen || !!queue.gaveIds, suspectHeadings: !hasHadTask(queue) };
  const findings = [
    ...findHeldWithNothingReady(queue).map(examineStatus),
    ...file.tasks.filter(hasAmbiguousStatus).map(examineAmbiguousStatus),
    ...examineStrays(findStrays(file, suspects)),
    ...(nothingOpen ? (project?.tasks ?? []).flatMap((task) => examineSteps(file, task)) : []),
    ...examineCurrentProject(file),
  ];
  return [...findMergeWarnings(queue), ...groupByKind(file, findings)];
}

/** The counter outlives the tasks. A project with no heading exists only because a task was typed in it. */
function hasHadTask({ file, project }: Queue): boolean {
  if (!project) return false;
  return project.tasks.length > 0 || file.ids.nextTask(project.number) > 1 || project.sections[0]?.body === 0;
}

/** Duplicates that git has left, and errors in archive.md. These are shown even while there is work to do. */
export function findMergeWarnings({ file }: Queue): Warning[] {
  const findings = file.tasks.filter((task) => task.collision).map(examineCollision);
  const ofArchive = file.archive.problem ? [{ positions: [], advice: file.archive.problem, text: '' }] : [];
  return [...ofArchive, ...groupByKind(file, findings)];
}

function groupByKind({ lines }: TaskFile, findings: Finding[]): Warning[] {
  const warnings = new Map<WarningKind, Warning>();
  for (const { kind, at, advice } of findings.sort((a, b) => a.at - b.at)) {
    const warning = warnings.get(kind) ?? { positions: [], advice, text: textAt(lines, at).trim() };
    warnings.set(kind, warning);
    warning.positions.push(at);
  }
  return [...warnings.values()];
}

/** As in `Warning: lines 3-7, 12: not read as a task; …. The first is: - Buy paint`. */
export function formatWarning({ positions, advice, text }: Warning, mostRanges = 50): string {
  if (positions.length === 0) return `Warning: ${advice}`;
  const ranges: [first: number, last: number][] = [];
  for (const at of positions) {
    const range = ranges.at(-1);
    if (range?.[1] === at) range[1] = at + 1;
    else ranges.push([at + 1, at + 1]);
  }
  const numbers = ranges.slice(0, mostRanges).map(([first, last]) => (first === last ? first : `${first}-${last}`));
  const more = ranges.length > mostRanges ? `, … (${positions.length} in all)` : '';
  const lines = positions.length === 1 ? 'line' : 'lines';
  const first = positions.length === 1 ? 'It is' : 'The first is';
  return `Warning: ${lines} ${numbers.join(', ')}${more}: ${advice}. ${first}: ${clip(text, 60)}`;
}

export function formatAllWarnings(queue: Queue): string[] {
  return findWarnings(queue).map((warning) => formatWarning(warning));
}

/** A Status such as `on hold` is how people park work, and its row shows it. It needs a warning only if work stops. */
function findHeldWithNothingReady({ file, project }: Queue): Task[] {
  if (project?.tasks.some(isUpcoming)) return [];
  const stopped = file.projects.filter(({ tasks }) => !tasks.some(isUpcoming));
  return stopped.flatMap(({ tasks }) => tasks.filter((task) => task.state === 'other' && !hasAmbiguousStatus(task)));
}

/** It is held although its Status is a finished one. See `mayBeText` in read/block.ts. */
function hasAmbiguousStatus({ state, status }: Task): boolean {
  return state === 'other' && isFinishedStatus(status);
}

function examineAmbiguousStatus({ fields, start }: Task): Finding {
  const advice =
    'a finished Status below an empty box; tick the box or, if the line is text, put its label in backticks';
  return { kind: 'ambiguousStatus', at: fields.status?.at ?? start, advice };
}

/** One warning stands for all the lines of a kind, so its advice must work for each of them. */
function examineStrays(strays: Stray[]): Finding[] {
  const inSection = 'under a heading like `## P1: name`';
  const fence = 'put it between two lines of ```';
  const areLists = strays.every(({ kind, isList }) => kind !== 'notATask' || isList);
  const advice: Record<StrayKind, string> = {
    notATask: `not read as a task; for one, type \`- [ ] title\` ${inSection}; for text, ${areLists ? 'indent it' : fence}`,
    strayStatus: `a Status line of no task; put \`- title\` above it, and indent it, ${inSection}; for text, ${fence}`,
    swallowedTask: 'this fence or comment hides a task, and another one opens inside it; close it above the task',
  };
  return strays.map(({ kind, at }) => ({ kind, at, advice: advice[kind] }));
}

function examineStatus(task: Task): Finding {
  const at = task.status === `[${task.box}]` ? task.start : (task.fields.status?.at ?? task.start);
  const advice = `this task is held until a person changes its Status, "${clip(task.status, 40)}"`;
  return { kind: 'oddStatus', at, advice };
}

function examineCollision(task: Task): Finding {
  const collision = task.collision as Collision;
  return { kind: collision.kind, at: task.start, advice: adviseOnCollision(task, collision) };
}

function adviseOnCollision({ id }: Task, { kind, other, inArchive }: Collision): string {
  const place = inArchive ? 'in archive.md' : `at line ${other.start + 1}`;
  if (kind === 'sameId')
    return `run \`merge\`: another task ${place} ${other.id === id ? 'has' : 'had'} the id ${id} too`;
  if (kind === 'copy') return `run \`merge\`: ${id} also appears ${place}`;
  const reopen = inArchive ? 'delete it from archive.md' : 'delete that copy';
  return `run \`merge\`: ${id} is ${other.state} ${place}, so it is never next. To reopen it, ${reopen} instead`;
}

function examineSteps(file: TaskFile, task: Task): Finding[] {
  const advice = 'an open step of a completed task; tick it if it is done, or else unindent it to make it a task';
  return task.state === 'completed' ? openSteps(file, task).map((at) => ({ kind: 'openStep', at, advice })) : [];
}

function examineCurrentProject(file: TaskFile): Finding[] {
  if (!file.current?.name || findProject(file, file.current.name)) return [];
  const advice = 'the current project is none of the projects, so the first is used; run `switch`';
  return [{ kind: 'unknownProject', at: file.current.at, advice }];
}
