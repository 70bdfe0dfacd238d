// A task's title or lines as they were typed. Error messages need no more than this of tasks/show/.

import { redactLines } from '../../secrets';
import { clip } from '../../signal';
import type { Source, Task } from '../read/model';

export function formatTitle({ id, title }: Pick<Task, 'id' | 'title'>): string {
  return `${id ?? '(no id)'}: ${title}`;
}

/** For use in a sentence: its id, or else its title in quotes. */
export function formatName({ id, title }: Pick<Task, 'id' | 'title'>): string {
  return id ?? `"${clip(title, 60)}"`;
}

/** A task's lines as they are in the file. Unindented text is indented, so that it cannot pass for a line of ours. */
export function formatAsTyped(file: Source, task: Task): string[] {
  // A private key may start in one of the file's own lines, so those are left out only after the redaction.
  const typed = file.lines.slice(task.start, task.end).map(({ text }) => text);
  const fileLines = new Set(task.fileLines);
  const lines = redactLines(typed)
    .filter((line, i) => !fileLines.has(task.start + i) && (line || !typed[i]))
    .map((line) => line.replace(/^\t+/, (tabs) => '    '.repeat(tabs.length)));
  const firstUnindented = lines.findIndex((line, i) => i > 0 && /^\S/.test(line));
  return firstUnindented < 0 ? lines : [...lines.slice(0, firstUnindented), ...indent(lines.slice(firstUnindented))];
}

export function indent(lines: string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}
