// All that people wrote about a task besides its title, Status and note, as lines that are ready to be shown.
//
//   ## Billing
//   Never touch production.                      headingTextsOf
//   - P1-A2: Deploy
//     - Note: ASK(decide): Now? | ANSWER: Yes.
//
//   But not on Friday.                           answerLinesOf
//     - Dates: added … as P1-A2 by noon          textOf: "by noon",
//     - [ ] a step                                       this line,
//   Do not delete CNAME.                                 and this one

import { redact, redactLines } from '../../secrets';
import { ACTIVE_TEMPLATE, sentencePatternOf } from '../../templates';
import { positionsBetween, textAt } from '../lines';
import { answersOf } from '../note-entries';
import { hasTextAfterComment, opensComment } from '../read/asides';
import { extraLines } from '../read/block';
import { remarkInDates } from '../read/dates';
import { describeLine, infoAt, isHidden } from '../read/markdown';
import type { BlockWithText, NestedHeading, Source, Task, TaskFile } from '../read/model';
import { linesOfNoOwner, linesUnder } from '../read/outline';
import { readField } from '../read/paragraph';

export interface HeadingText {
  heading: NestedHeading;
  lines: string[];
}

/** The task's own text. */
export function textOf(file: Source, task: Task): string[] {
  const positions = extraLines(task).filter((at) => !isAnswerLine(task, at));
  return [...textInDates(file, task), ...readLines(file, task.start, positions)];
}

/** Its own text, together with the lines on which an answer goes on. */
export function allTextOf(file: Source, task: BlockWithText): string[] {
  // Most tasks have none. Returning early saves the hook 10 ms at 1,000 tasks.
  if (infoAt(file.infos, task.start).kind === 'canonicalTask' && task.end === task.blockEnd) return [];
  return [...textInDates(file, task), ...readLines(file, task.start, extraLines(task))];
}

function textInDates({ lines }: Source, { fields }: BlockWithText): string[] {
  const remark = remarkInDates(readField(lines, fields.dates));
  return remark ? [redact(remark)] : [];
}

/** An answer may go on between the Note and the Dates line. */
export function answerLinesOf(file: Source, task: Task): string[] {
  const positions = extraLines(task).filter((at) => isAnswerLine(task, at));
  return readLines(file, task.start, positions);
}

function isAnswerLine({ fields, note, waiting }: Task, at: number): boolean {
  const isBelowNote = !!fields.note && !!fields.dates && at > fields.note.at && at < fields.dates.at;
  return isBelowNote && !waiting && answersOf(note).length > 0;
}

/** The text of each heading that the task is under, outermost first. */
export function headingTextsOf(file: TaskFile, task: Task): HeadingText[] {
  return headingsOver(task).flatMap((heading) => {
    const lines = textUnder(file, heading);
    return lines.length > 0 ? { heading, lines } : [];
  });
}

export function headingsOver({ heading }: Task): NestedHeading[] {
  return [...heading.parents, heading];
}

/** The headings that at least one of the tasks is under. */
export function headingsOverAny(tasks: Task[]): Set<NestedHeading> {
  const nearest = new Set(tasks.map(({ heading }) => heading));
  return new Set([...nearest].flatMap((heading) => [...heading.parents, heading]));
}

export function textUnder(file: TaskFile, heading: NestedHeading): string[] {
  if (heading.end <= heading.body) return [];
  return withoutTemplate(readLines(file, heading.at, linesUnder(file, heading)));
}

export function textOfNoOwner(file: TaskFile): string[] {
  const positions = linesOfNoOwner(file);
  return readLines(file, positions[0] ?? 0, positions);
}

/**
 * The lines at `positions`, with their relative indents, and without secrets, comments and blank lines between
 * paragraphs. `start` is the first line of their task or heading.
 */
function readLines({ lines, infos }: Source, start: number, positions: number[]): string[] {
  const end = (positions.at(-1) ?? start - 1) + 1;
  // A private key spans many lines, and may start in a line that is not asked for, such as the note or a heading.
  const redacted = redactLines(positionsBetween(start, end).map((at) => textAt(lines, at)));
  const isShown = (at: number) => {
    const isBlankInFence = isHidden(infoAt(infos, at)) && !textAt(lines, at).trim();
    return isBlankInFence || !!redacted[at - start]?.trim();
  };
  const shown = withoutComments({ lines, infos }, positions).filter(isShown);
  return unindent(shown.map((at) => redacted[at - start] ?? ''));
}

/** An unindented comment is left out, except for a line on which text follows the comment's end. */
function withoutComments({ lines, infos }: Source, positions: number[]): number[] {
  let isInComment = false;
  return positions.filter((at) => {
    const line = infoAt(infos, at);
    if (line.kind !== 'hiddenRest') isInComment = opensComment(line);
    return !isInComment || hasTextAfterComment(textAt(lines, at));
  });
}

/**
 * From each line, removes the smallest indent seen up to that line. A block's lines and the text below it then both
 * start at the left.
 */
function unindent(lines: string[]): string[] {
  let smallest = Infinity;
  return lines.map((line) => {
    const { kind, indent } = describeLine(line);
    if (kind === 'blank') return '';
    smallest = Math.min(smallest, indent);
    return ' '.repeat(indent - smallest) + line.trim();
  });
}

/** The template's sentences are for the person. */
function withoutTemplate(lines: string[]): string[] {
  const text = lines.join('\n').replace(new RegExp(`${sentencePatternOf(ACTIVE_TEMPLATE)} *\n?`, 'g'), '');
  return text.trim() ? text.trimEnd().split('\n') : [];
}
