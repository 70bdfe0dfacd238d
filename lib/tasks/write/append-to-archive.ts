// Appends finished blocks to archive.md, under the day's heading. Tasks keep their form and their text.

import { joinLines, type Line, textAt, trimmedEnd, withoutLineEnd, withText } from '../lines';
import { linesOfTask } from '../read/block';
import type { Task, TaskFile } from '../read/model';
import { indentOf } from './block-lines';
import { withSplices } from './keep-headings';
import type { Splice } from './splice';

/** The lines of archive.md, here called the log, with the tasks at its end, under the day's heading. */
export function withArchived(log: TaskFile, from: TaskFile, tasks: Task[], day: string): Line[] {
  const blockText = (file: TaskFile, task: Task) => joinLines(unindentedBlock(file, task));
  // After a crash a block is in both files. It is not logged twice.
  const logged = new Set(log.tasks.filter((task) => task.id).map((task) => blockText(log, task)));
  const blocks = tasks.filter((task) => !logged.has(blockText(from, task))).map((task) => unindentedBlock(from, task));
  if (blocks.length === 0) return log.lines;

  const at = trimmedEnd(log.lines);
  const lastDay = log.headings.findLast(({ kind, level }) => kind === 'markdown' && level <= 2)?.name;
  const headings = [...(at === 0 ? ['# Archive'] : []), ...(lastDay === day ? [] : [`## ${day}`])];
  // A new log takes the line ends of active.md.
  const end = log.lines.length === 0 ? from.lines[0]?.end || undefined : undefined;
  const inserts = [...headings.map((text) => [{ text, end }]), ...blocks.map((block) => block.map(withoutLineEnd))];
  const splices = inserts.map((insert): Splice => ({ at, remove: 0, insert, apart: true }));
  return withSplices(log, splices).lines;
}

/** In the log, an indented block would read as part of the one above it. */
export function unindentedBlock(file: TaskFile, task: Task): Line[] {
  const indent = indentOf(textAt(file.lines, task.start));
  return linesOfTask(file, task).map((line) =>
    line.text.startsWith(indent) ? withText(line, line.text.slice(indent.length)) : line,
  );
}
