// `handoff`: a summary over all projects, for a person who comes back to the work.

import { readTaskFile } from '../flows/store';
import { ok, type Signal } from '../signal';
import { HOUR, parseTime } from '../system/clock';
import { openWorkspace } from '../system/workspace';
import { findCopies } from '../tasks/identity';
import { formatItems, isOpen, itemsOf, openQuestions, type QuestionKind } from '../tasks/note';
import { awaitsAnswer, isFinishedByHand, isUpcoming, toQueue } from '../tasks/queue';
import type { Task, TaskFile } from '../tasks/read/model';
import { formatText } from '../tasks/show/details';
import { countOf, formatPlace, formatRemark, formatRow, formatTitle, ONLY_ANSWER_COUNTS } from '../tasks/show/view';
import { formatAllWarnings } from '../tasks/show/warnings';
import { type Args, usageError } from './table';

/** In characters, for the text of one task. */
const LONGEST_TEXT = 500;

export async function run({ words: [word = '24'] }: Args): Promise<Signal> {
  const hours = Number(word);
  if (!/^\s*\d*\.?\d+\s*$/.test(word)) throw usageError('handoff', `"${word}" is not a number of hours.`);
  const workspace = openWorkspace();
  const file = await readTaskFile(workspace, { wholeArchive: true });
  const queue = toQueue(file, workspace.projectOverride);
  const next = file.projects.flatMap(({ name, tasks }) => {
    const [first, ...rest] = tasks.filter(isUpcoming);
    if (!first) return [];
    const more = rest.length > 0 ? `, then ${rest.length} more` : '';
    return [`- ${formatTitle(first)}${formatPlace(first)} (${name}${more})`, ...formatRemark(first)];
  });
  const held = file.tasks.flatMap((task) =>
    task.state === 'other' && !task.waiting ? [`- ${formatRow(task)}`, ...formatNotes(task)] : [],
  );
  return ok('HANDOFF', [
    ...formatFinished(file, hours, workspace.now),
    ...formatPart('To decide', [...formatQuestions(file, 'urgent'), ...formatQuestions(file, 'decide')]),
    ...formatPart('To configure', formatQuestions(file, 'configure')),
    ...(held.length > 0 ? formatPart('Held by their Status', held) : []),
    ...formatPart('Next', next),
    ...formatAllWarnings(queue),
  ]);
}

function formatFinished(file: TaskFile, hours: number, now: number): string[] {
  const { archive } = file;
  const since = now - hours * HOUR;
  const inArchive = new Set(archive.tasks);
  const isByHand = (task: Task) => isFinishedByHand(inArchive.has(task) ? archive : file, task);
  // What was finished by hand has no date. It counts for as long as it is in active.md, and then by its day in archive.md.
  const endOfDay = (task: Task) => parseTime(dayOf(task)) + 24 * HOUR - 1;
  const isRecent = (task: Task) =>
    isByHand(task) ? !inArchive.has(task) || endOfDay(task) >= since : parseTime(task.completed ?? '') >= since;
  const recent = [...archive.tasks, ...file.tasks].filter(isRecent);
  const repeats = new Set(findCopies(recent, []).flatMap((copies) => copies.slice(0, -1)));
  const finished = recent.filter((task) => !repeats.has(task));
  // The only heading of an archived task is its day.
  const unplaced = (task: Task) => (inArchive.has(task) ? { ...task, heading: { ...task.heading, path: [] } } : task);
  const done = finished.flatMap((task) =>
    isByHand(task) ? [] : [...formatHead(unplaced(task)), ...formatNotes(task)],
  );
  const byHand = finished.filter(isByHand).flatMap((task) => {
    const day = inArchive.has(task) ? ` (archived ${dayOf(task)})` : '';
    return [`- ${formatRow(unplaced(task))}${day}`, ...formatNotes(task)];
  });
  return [
    ...formatPart(`Done in the last ${countOf(hours, 'hour')}`, done),
    ...(byHand.length > 0 ? formatPart('Finished or dropped by hand, with no date and no gate', byHand) : []),
  ];
}

/** The day under which a task is in archive.md. */
function dayOf({ heading }: Task): string {
  return heading.path[0] ?? '';
}

function formatPart(heading: string, lines: string[]): string[] {
  return lines.length > 0 ? [`${heading}:`, ...lines] : [`${heading}: nothing.`];
}

function formatHead(task: Task): string[] {
  return [`- ${formatTitle(task)}${formatPlace(task)}`, ...formatRemark(task)];
}

/** Every entry, since any of them may be the result, or what was tried. Questions that wait are shown apart. */
function formatNotes({ note, waiting }: Task): string[] {
  return itemsOf(note).flatMap((item) => (waiting && isOpen(item) ? [] : `  ${formatItems([item])}`));
}

function formatQuestions(file: TaskFile, wanted: QuestionKind): string[] {
  return file.tasks.filter(awaitsAnswer).flatMap((task) => {
    const asked = openQuestions(task.note).filter(({ kind }) => kind === wanted);
    if (asked.length === 0) return [];
    const text = formatText(file, task, LONGEST_TEXT);
    return [
      ...formatHead(task),
      ...formatNotes(task),
      ...(text.length > 0 ? [...text, ONLY_ANSWER_COUNTS] : []),
      ...asked.map((question) => `  ASK(${question.kind}): ${question.text}`),
    ];
  });
}
