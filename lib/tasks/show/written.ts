// All that was written about a task, and the forms in which it is shown. The next task is shown with all of it. Views of
// many tasks take their parts from here too.
//
//   ## Billing                                        P1-A2: Deploy (under Billing)
//   - P1-A2: Deploy                                     Status: TODO (after the audit)
//     - Status: TODO (after the audit)          →       Note: tried a retry
//     - Note: tried a retry                             by Friday
//     - Dates: added … as P1-A2 by Friday               - [ ] a step
//     - [ ] a step                                      Do not delete CNAME.
//   Do not delete CNAME.

import { clip, printable } from '../../signal';
import { textAt } from '../lines';
import { entriesOf, isAnswer, isQuestion } from '../note';
import { extraLines } from '../read/block';
import { remarkInDates } from '../read/dates';
import { isUnfinished, type Task, type TaskFile } from '../read/model';
import { readField } from '../read/paragraph';

interface TypedLine {
  at: number;
  text: string;
}

/** What people typed above a task, as one line for each source. */
function linesAbove({ lines }: TaskFile, task: Task): TypedLine[] {
  const labelled = (label: string, positions: number[]) => {
    const text = positions.map((at) => textAt(lines, at).trim()).join(' ');
    return text ? [{ at: task.start - 1, text: `${label}: ${text}` }] : [];
  };
  return [
    ...labelled('Above it', task.above.flat()),
    ...labelled(`Above it, below a ${task.previous?.state} task`, belowFinished(task)),
  ];
}

/** What people typed in and below a task, other than its title, its Status and its note. */
function typedLines({ lines }: TaskFile, task: Task): TypedLine[] {
  return [
    { at: (task.fields.dates?.end ?? 0) - 1, text: remarkInDates(readField(lines, task.fields.dates)) },
    ...[...extraLines(task), ...task.below].map((at) => ({ at, text: textAt(lines, at).trim() })),
  ].filter(({ text }) => text);
}

/** A finished task is not shown any more, and the text below it may have been meant for the task that follows. */
export function belowFinished({ previous }: Task): number[] {
  return previous && !isUnfinished(previous) ? previous.below : [];
}

/** These may be the answer, in the wrong place. */
export function linesBelowQuestion(file: TaskFile, task: Task): TypedLine[] {
  return task.waiting ? typedLines(file, task).filter(({ at }) => at > (task.fields.note?.at ?? 0)) : [];
}

export function formatStatus({ status, remark }: Task): string {
  return remark ? `${status} ${remark}` : status;
}

/** Text of a task, cut to a width. Where some is left out, it says where to find the rest. */
export function clipText({ id }: Task, text: string, width: number): string {
  return printable(text).length > width && id ? `${clip(text, width)} (see \`list ${id}\`)` : clip(text, width);
}

/** To follow a task's title. Of headings that are too long, the innermost is kept. */
export function formatPlace({ headings }: Task, width = Number.POSITIVE_INFINITY): string {
  return headings.length > 0 ? ` (under ${clip(headings.join(' > '), width, 'end')})` : '';
}

/** A line for its Status, if that has a remark. */
export function formatRemark(task: Task, width = Number.POSITIVE_INFINITY): string[] {
  return task.remark ? [`  Status: ${clipText(task, formatStatus(task), width)}`] : [];
}

/** A note's entry or a typed line, and as much of it as there is room for. */
interface Piece {
  text: string;
  shown?: string;
}

/**
 * The note and the typed lines. Answers get `answers` characters of their own, and the rest share `detail`.
 * Where that is too little, the end is shown, since the latest news is there.
 */
export function formatDetails(file: TaskFile, task: Task, room: { answers: number; detail: number }): string[] {
  const entries: Piece[] = entriesOf(task.note).map((text) => ({ text }));
  const lines: (Piece & TypedLine)[] = [...linesAbove(file, task), ...typedLines(file, task)];
  const answers = entries.filter(({ text }) => isAnswer(text));
  const questions = entries.filter(({ text }) => isQuestion(text));
  const notes = entries.filter(({ text }) => !isAnswer(text) && !isQuestion(text));
  // An answer may go on between the Note and the Dates line.
  const { note, dates } = task.fields;
  const goesOn = ({ at }: TypedLine) => answers.length > 0 && note && dates && at > note.at && at < dates.at;

  keepLatest([...lines.filter(goesOn), ...answers], room.answers);
  // The note is sure of half the room, and gets what the other lines leave.
  const forNote = Math.min(task.note.length, room.detail / 2);
  const others = lines.filter((line) => !goesOn(line));
  const leftOver = keepLatest(others, room.detail - forNote);
  keepLatest([...notes, ...questions], forNote + leftOver);

  const isWhole = ({ text, shown }: Piece) => shown === printable(text);
  const shownLines = lines.flatMap(({ shown }) => (shown ? `  ${shown}` : []));
  const shownEntries = entries.flatMap(({ shown }, i) => shown ?? (i === 0 || entries[i - 1]?.shown ? '…' : []));
  return [
    ...(task.note ? [`  Note: ${entries.every(isWhole) ? task.note : shownEntries.join(' | ')}`] : []),
    ...(shownLines.length < lines.length ? [`  … ${lines.length - shownLines.length} earlier lines`] : []),
    ...shownLines,
    ...([...entries, ...lines].every(isWhole) ? [] : [`  (Clipped; see \`list ${task.id}\`.)`]),
  ];
}

/** Shows pieces from the last one back, and returns the room that is left. */
function keepLatest(pieces: Piece[], room: number): number {
  let left = room;
  for (const piece of pieces.toReversed()) {
    if (left < Math.min(20, piece.text.length)) break;
    piece.shown = clip(piece.text, left, 'end');
    left -= piece.shown.length + ' | '.length;
  }
  return Math.max(left, 0);
}
