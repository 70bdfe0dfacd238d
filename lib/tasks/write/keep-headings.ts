// Keeps a change from turning a heading into text, or text into a heading. Some lines are one or the other by what is
// next to them, so a task that comes or goes could hand them to another owner. Such a line gets a comment below it:
//
//   **Staging:**                           Check these:
//   <!-- label -->                         <!-- not a label -->
//   (its last task has been archived)      - P1-A2: a task that has been added below

import { isBlank, type Line, newLines } from '../lines';
import { LABEL_COMMENT, TEXT_COMMENT } from '../read/asides';
import { isLabel, readHeading, readLabel } from '../read/headings';
import { fileError } from '../read/markdown';
import type { TaskFile } from '../read/model';
import { parseTaskFile } from '../read/parse';
import { applySplices, type Splice } from './splice';

/** Applies the splices and parses the result, which has the headings that the file had. */
export function withSplices(file: TaskFile, splices: Splice[]): TaskFile {
  const headings = new Set(file.headings.flatMap(({ at }) => file.lines[at] ?? []));
  return keepHeadings(
    parseTaskFile(applySplices(file.lines, splices), 'active.md', () => file.archive),
    headings,
  );
}

/** `expected` has the first line of each heading. Each repair can change how another line reads, so this repeats. */
export function keepHeadings(file: TaskFile, expected: Set<Line>): TaskFile {
  const repairs = [...restoreLostHeadings(file, expected), ...undoNewLabels(file, expected)];
  if (repairs.length === 0) return file;
  return keepHeadings(
    parseTaskFile(applySplices(file.lines, repairs), 'active.md', () => file.archive),
    expected,
  );
}

function restoreLostHeadings({ lines, infos, headings }: TaskFile, expected: Set<Line>): Splice[] {
  const stillRead = new Set(headings.map(({ at }) => lines[at]));
  const lost = [...expected].filter((line) => !stillRead.has(line)).map((line) => lines.indexOf(line));
  return lost
    .filter((at) => at >= 0)
    .map((at) => {
      // Right below text, a label goes on with its paragraph, and `---` underlines it.
      if (!isBlank(lines[at - 1])) return insertion(at, '');
      if (readLabel(infos, at) && !readHeading(infos, at)) return insertion(at + 1, LABEL_COMMENT);
      const cure = 'Give the tasks around it one form, as in `- P1-A1: title`';
      throw fileError(at, 'active.md', 'the change would make a heading near here part of a task', cure);
    });
}

/** If a new label was the last line of a task's text, it is marked as text. If it was a heading's text, it is left. */
function undoNewLabels({ lines, headings, tasks }: TaskFile, expected: Set<Line>): Splice[] {
  return headings.flatMap((heading, i) => {
    if (!isLabel(heading) || expected.has(lines[heading.at] as Line)) return [];
    const headingAbove = headings[i - 1];
    const isBelowTask = tasks.some((task) => task.heading === headingAbove);
    return isBelowTask ? insertion(heading.body, TEXT_COMMENT) : [];
  });
}

function insertion(at: number, text: string): Splice {
  return { at, remove: 0, insert: newLines(text) };
}
