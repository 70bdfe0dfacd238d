// Shows what was written about a task, within a character budget. Every line is indented, so that nothing that a
// person typed can pass for a line of ours.
//
//   Next: P1-A2: Deploy (under Billing)
//     Note: tried a retry
//     Do not delete CNAME.
//     For all tasks under "Billing":
//       Never touch production.
//
// Typed text and answers are clipped at their end, since they start with what matters. The rest of a note is clipped at
// its start, which is oldest.

import { clip, printable } from '../../signal';
import { entriesOf, isAnswer, isQuestion } from '../note-entries';
import type { Heading, Source, Task, TaskFile } from '../read/model';
import { indent } from './as-typed';
import { answerLinesOf, type HeadingText, headingTextsOf, textOf } from './written';

/** In characters. The note and the task's own text share `detail`. */
export interface Budget {
  detail: number;
  answers: number;
  headings: number;
}

/** With fewer characters left than this, no further piece of text is begun. */
const SHORTEST_PIECE = 20;

interface Clipped {
  lines: string[];
  isWhole: boolean;
}

/** The note, the task's own text and the text of its headings. */
export function formatDetails(file: TaskFile, task: Task, budget: Budget): string[] {
  // The note gets at least half of the budget for details, and also what the text leaves.
  const text = clipLines(textOf(file, task), budget.detail - Math.min(task.note.length, budget.detail / 2));
  const note = clipNote(task.note, budget.answers, budget.detail - sizeOf(text.lines));
  const restOfAnswer = clipLines(answerLinesOf(file, task), budget.answers - sizeOf(note.answers));
  const headings = formatHeadingTexts(headingTextsOf(file, task), budget.headings);

  // Right below a question or its answer, the text would read as part of the answer.
  const isSetApart = text.lines.length > 0 && entriesOf(task.note).some(isQuestion);
  const isWhole = [text, note, restOfAnswer, headings].every((part) => part.isWhole);
  return indent([
    ...note.lines,
    ...restOfAnswer.lines,
    ...(isSetApart ? ['Its text (not part of the answer):', ...indent(text.lines)] : text.lines),
    ...headings.lines,
    ...(isWhole ? [] : [formatClipNotice(task)]),
  ]);
}

/** The task's own text alone, for a task that is not the next. */
export function formatText(file: Source, task: Task, budget: number): string[] {
  const { lines, isWhole } = clipLines(textOf(file, task), budget);
  return indent(isWhole ? lines : [...lines, formatClipNotice(task)]);
}

/** The same under a label, for views that also show the task's questions. */
export function formatLabelledText(file: Source, task: Task, budget: number): string[] {
  const text = formatText(file, task, budget);
  return text.length > 0 ? indent(['Its text:', ...text]) : [];
}

function formatClipNotice({ id }: Task): string {
  return id ? `(Clipped; see \`list ${id}\`.)` : '(Clipped.)';
}

export function formatHeadingTexts(texts: HeadingText[], budget: number): Clipped {
  const parts = clipEach(
    texts.map(({ lines }) => lines),
    budget,
  );
  const lines = texts.flatMap(({ heading }, i) => [
    heading.kind === 'top' ? 'For all tasks:' : `For all tasks under ${quoteName(heading)}:`,
    ...indent(parts[i]?.lines ?? []),
  ]);
  return { lines, isWhole: parts.every(({ isWhole }) => isWhole) };
}

export function quoteName({ name }: Heading): string {
  return `"${clip(name, 40) || '---'}"`;
}

/** Each text gets an equal share of the budget, or more where the others need less. */
export function clipEach(texts: string[][], budget: number): Clipped[] {
  const total = sizeOf(texts.flat());
  return texts.map((lines) => clipLines(lines, Math.max(budget / texts.length, budget - (total - sizeOf(lines)))));
}

/** The characters that lines take up, with their indent and line end. */
function sizeOf(lines: string[]): number {
  return lines.reduce((size, line) => size + line.length + '  \n'.length, 0);
}

/** The first lines, as far as they fit. An ellipsis ends them where some are left out. */
export function clipLines(all: string[], budget: number): Clipped {
  const lines: string[] = [];
  let left = Math.floor(budget);
  for (const line of all.map(printable)) {
    if (line.length > left) {
      const isWorthStarting = lines.length === 0 || left >= SHORTEST_PIECE;
      const last = isWorthStarting ? clip(line, Math.max(left, SHORTEST_PIECE)) : '…';
      return { lines: [...lines, last], isWhole: false };
    }
    lines.push(line);
    left -= sizeOf([line]);
  }
  return { lines, isWhole: true };
}

/** The `Note:` line. Its answers have a budget of their own. Of the other entries, the questions are kept first. */
function clipNote(note: string, forAnswers: number, forOthers: number): Clipped & { answers: string[] } {
  const entries = entriesOf(note).map((text) => ({ text }));
  const questions = entries.filter(({ text }) => isQuestion(text));
  const remarks = entries.filter(({ text }) => !isAnswer(text) && !isQuestion(text));
  const answers = keepLatest(
    entries.filter(({ text }) => isAnswer(text)),
    forAnswers,
    'start',
  );
  const kept = new Map([...answers, ...keepLatest([...remarks, ...questions], forOthers, 'end')]);

  const shown = entries.map((entry) => kept.get(entry));
  const isWhole = entries.every(({ text }, i) => shown[i] === printable(text));
  // One ellipsis stands for each run of entries that are left out.
  const parts = shown.flatMap((text, i) => text ?? (i === 0 || shown[i - 1] ? '…' : []));
  const lines = note ? [`Note: ${isWhole ? note : parts.join(' | ')}`] : [];
  return { lines, isWhole, answers: [...answers.values()] };
}

/**
 * The entries that fit, from the last one back, each with what is shown of it. `keep` is the side of one that is cut.
 */
function keepLatest<T extends { text: string }>(entries: T[], budget: number, keep: 'start' | 'end'): Map<T, string> {
  const kept = new Map<T, string>();
  let left = Math.floor(budget);
  for (const entry of entries.toReversed()) {
    if (left < Math.min(SHORTEST_PIECE, entry.text.length)) break;
    const shown = clip(entry.text, left, keep);
    kept.set(entry, shown);
    left -= shown.length + ' | '.length;
  }
  return kept;
}
