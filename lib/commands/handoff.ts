// `handoff`: a summary over all projects, for a person who comes back to the work.

import { readTaskFile } from '../flows/store';
import { ok, type Signal } from '../signal';
import { HOUR, parseTime } from '../system/clock';
import { openWorkspace } from '../system/workspace';
import { findCopies } from '../tasks/identity';
import { formatItems, isOpen, itemsOf, openQuestions, type QuestionKind } from '../tasks/note-entries';
import { awaitsAnswer, isFinishedByHand, isUpcoming, toQueue } from '../tasks/queue';
import type { Source, Task, TaskFile } from '../tasks/read/model';
import { formatTitle } from '../tasks/show/as-typed';
import { formatLabelledText } from '../tasks/show/details';
import {
  countOf,
  firstRows,
  formatPlace,
  formatRemark,
  formatRow,
  formatUnusedHeadings,
  ONLY_ANSWER_COUNTS,
} from '../tasks/show/view';
import { formatAllWarnings } from '../tasks/show/warnings';
import { textOf } from '../tasks/show/written';
import { type Args, usageError } from './table';

/** A pasted checklist may have any number of ticked boxes. */
const MOST_BY_HAND = 5;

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
  const held = file.tasks
    .filter(({ state, waiting }) => state === 'other' && !waiting)
    .flatMap((task) => [`- ${formatRow(task)}`, ...formatWritten(file, task)]);
  const finished = findFinishedSince(file, workspace.now - hours * HOUR);
  return ok('HANDOFF', [
    ...formatPart(
      `Done in the last ${countOf(hours, 'hour')}`,
      finished.filter((one) => !one.isByHand).flatMap(formatDone),
    ),
    ...formatFinishedByHand(finished.filter((one) => one.isByHand)),
    ...formatPart('To decide', [...formatQuestions(file, 'urgent'), ...formatQuestions(file, 'decide')]),
    ...formatPart('To configure', formatQuestions(file, 'configure')),
    ...(held.length > 0 ? formatPart('Held by their Status', held) : []),
    ...formatPart('Next', next),
    ...formatUnusedHeadings(file),
    ...formatAllWarnings(queue),
  ]);
}

interface Finished {
  task: Task;
  source: Source;
  isByHand: boolean;
  /** The day under which it is in archive.md, if it is. */
  archivedOn?: string;
}

/**
 * What was finished by hand has no date. It counts for as long as it is in active.md, and then by its day in
 * archive.md.
 */
function findFinishedSince(file: TaskFile, since: number): Finished[] {
  const { archive } = file;
  const archived = archive.tasks.map((task) => {
    // The day is its only heading, and is not shown as one.
    const [archivedOn = ''] = task.heading.path;
    return { task: { ...task, heading: { ...task.heading, path: [] } }, source: archive, archivedOn };
  });
  const all = [...archived, ...file.tasks.map((task) => ({ task, source: file }))];
  const isRecent = ({ task, isByHand, archivedOn }: Finished) => {
    if (!isByHand) return parseTime(task.completed ?? '') >= since;
    return archivedOn === undefined || parseTime(archivedOn) + 24 * HOUR > since;
  };
  const recent = all.map((one) => ({ ...one, isByHand: isFinishedByHand(one.source, one.task) })).filter(isRecent);
  // A crash or a merge may have left a task in both files.
  const repeats = new Set(
    findCopies(
      recent.map(({ task }) => task),
      [],
    ).flatMap((copies) => copies.slice(0, -1)),
  );
  return recent.filter(({ task }) => !repeats.has(task));
}

function formatDone({ task, source }: Finished): string[] {
  return [...formatBullet(task), ...formatWritten(source, task)];
}

/** Tasks with an id come first. A ticked box with none was never in the queue. */
function formatFinishedByHand(finished: Finished[]): string[] {
  if (finished.length === 0) return [];
  const sorted = [...finished.filter(({ task }) => task.id), ...finished.filter(({ task }) => !task.id)];
  const show = ({ task, source, archivedOn }: Finished) => [
    `- ${formatRow(task)}${archivedOn === undefined ? '' : ` (archived ${archivedOn})`}`,
    ...formatWritten(source, task),
  ];
  return formatPart(
    'Marked done or cancelled by hand, at an unknown time',
    firstRows(sorted, MOST_BY_HAND, show, 'of these'),
  );
}

/** Its text, and then its note. The other way round, the text could read as part of an answer. */
function formatWritten(source: Source, task: Task): string[] {
  return [...formatLabelledText(source, task, LONGEST_TEXT), ...formatNotes(task)];
}

function formatPart(heading: string, lines: string[]): string[] {
  return lines.length > 0 ? [`${heading}:`, ...lines] : [`${heading}: nothing.`];
}

function formatBullet(task: Task): string[] {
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
    return [
      ...formatBullet(task),
      ...formatWritten(file, task),
      ...(textOf(file, task).length > 0 ? [ONLY_ANSWER_COUNTS] : []),
      ...asked.map((question) => `  ASK(${question.kind}): ${question.text}`),
    ];
  });
}
