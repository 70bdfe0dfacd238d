// Replaces ranges of lines. All positions refer to the lines as they were read, so no splice shifts another.

import { isBlank, type Line } from '../lines';
import type { Block, Task } from '../read/model';

export interface Splice {
  at: number;
  remove: number;
  insert: Line[];
  /** Puts a blank line above and below the new lines, where there is none yet. */
  apart?: boolean;
}

export function applySplices(lines: Line[], splices: Splice[]): Line[] {
  const result: Line[] = [];
  let copied = 0;
  let needsBlank = false;
  const append = (part: Line[]) => {
    if (part.length === 0) return;
    if (needsBlank && !isBlank(part[0]) && !isBlank(result.at(-1))) result.push({ text: '' });
    needsBlank = false;
    for (let i = 0; i < part.length; i++) result.push(part[i] as Line);
  };
  for (const { at, remove, insert, apart } of splices.toSorted((a, b) => a.at - b.at || a.remove - b.remove)) {
    append(lines.slice(copied, at));
    if (apart) needsBlank = true;
    append(insert);
    if (apart) needsBlank = true;
    copied = Math.max(copied, at + remove);
  }
  append(lines.slice(copied));
  return result;
}

/** Removes a task with its text, and the blank line above it where that would leave two. */
export function removalOf(lines: Line[], task: Task): Splice {
  const { start, end } = task;
  const at = start > 0 && isBlank(lines[start - 1]) && isBlank(lines[end]) ? start - 1 : start;
  return { at, remove: end - at, insert: fileLinesIn(lines, task) };
}

/** Replaces a task with its text. The file's own lines in that text end up below it. */
export function replacementOfTask(lines: Line[], task: Task, insert: Line[]): Splice {
  return { at: task.start, remove: task.end - task.start, insert: [...insert, ...fileLinesIn(lines, task)] };
}

/** Replaces a block, and leaves the text below it. */
export function replacementOfBlock({ start, blockEnd }: Block, insert: Line[]): Splice {
  return { at: start, remove: blockEnd - start, insert };
}

function fileLinesIn(lines: Line[], { fileLines }: Task): Line[] {
  return fileLines.flatMap((at) => lines[at] ?? []);
}
